// Package memo spares the apiserver repeated questions.
package memo

import (
	"context"
	"fmt"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"
)

// loadTimeout bounds shared work, which no single caller's deadline may end.
const loadTimeout = 10 * time.Second

// Share runs load once for all who ask for key meanwhile. A caller that gives up leaves it
// running for the others, and for its own next try.
func Share[V any](ctx context.Context, group *singleflight.Group, key string, load func(context.Context) (V, error)) (V, error) {
	done := group.DoChan(key, func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), loadTimeout)
		defer cancel()
		return load(ctx)
	})
	select {
	case result := <-done:
		return result.Val.(V), result.Err
	case <-ctx.Done():
		var none V
		return none, ctx.Err()
	}
}

// Cache keeps answers for a fixed time. It keeps neither errors nor nil, which means "not there".
type Cache[K comparable, V any] struct {
	entries *lru.Cache[K, entry[V]]
	loading singleflight.Group
	life    time.Duration
}

type entry[V any] struct {
	value   *V
	expires time.Time
}

// New makes a Cache of at most size entries.
func New[K comparable, V any](size int, life time.Duration) *Cache[K, V] {
	entries, err := lru.New[K, entry[V]](size)
	if err != nil {
		panic(err) // Sizes are constants.
	}
	return &Cache[K, V]{entries: entries, life: life}
}

// Peek gives the live entry for key, or nil. It takes only a read lock; an entry in use is loaded
// again once a life, which keeps it from the old end of the LRU.
func (c *Cache[K, V]) Peek(key K) *V {
	if found, ok := c.entries.Peek(key); ok && time.Until(found.expires) > 0 {
		return found.value
	}
	return nil
}

// Get gives the live entry for key, or loads it. Concurrent misses share one load.
func (c *Cache[K, V]) Get(ctx context.Context, key K, load func(context.Context) (*V, error)) (*V, error) {
	if value := c.Peek(key); value != nil {
		return value, nil
	}
	return Share(ctx, &c.loading, fmt.Sprintf("%#v", key), func(ctx context.Context) (*V, error) {
		if value := c.Peek(key); value != nil {
			return value, nil // Another load ended since the look above.
		}
		expires := time.Now().Add(c.life)
		value, err := load(ctx)
		if err == nil && value != nil {
			c.entries.Add(key, entry[V]{value, expires})
		}
		return value, err
	})
}

// Forget drops the entry for key.
func (c *Cache[K, V]) Forget(key K) { c.entries.Remove(key) }

// Len counts the entries, expired ones too.
func (c *Cache[K, V]) Len() int { return c.entries.Len() }
