package lineage

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/cozystack/placement/services/placement/memo"
	"github.com/cozystack/placement/services/placement/state"
)

const (
	// LinkLife is how long an adoption or a new Flux label may go unseen.
	LinkLife = time.Minute
	// cacheSize is about 20 MiB, and more owners than create pods within one LinkLife.
	cacheSize = 40_000
)

// Cache keeps owners' links, and never a class: that is read from the informer each time.
type Cache struct {
	owners       *memo.Cache[key, state.Owner]
	hits, misses prometheus.Counter
}

// key has more than the UID because a pod's author can write any UID into a reference.
type key struct {
	namespace string
	ref       state.OwnerRef
}

// NewCache makes an empty cache. metrics may be nil.
func NewCache(metrics prometheus.Registerer) *Cache {
	owners := memo.New[key, state.Owner](cacheSize, LinkLife)
	lookups := promauto.With(metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "placement_owner_cache_lookups_total", Help: "Look-ups of pods' owners, by hit or miss.",
	}, []string{"result"})
	promauto.With(metrics).NewGaugeFunc(prometheus.GaugeOpts{
		Name: "placement_owner_cache_entries", Help: "Owners in the cache.",
	}, func() float64 { return float64(owners.Len()) })
	return &Cache{owners, lookups.WithLabelValues("hit"), lookups.WithLabelValues("miss")}
}

// Cached gives an owner only if the cache has it.
func (c *Cache) Cached(namespace string, ref state.OwnerRef) *state.Owner {
	owner := c.owners.Peek(key{namespace, ref})
	if owner != nil {
		c.hits.Inc()
	}
	return owner
}

// Load reads an owner that the cache lacks, once for all who miss it meanwhile.
func (c *Cache) Load(ctx context.Context, namespace string, ref state.OwnerRef, read func(context.Context) (*state.Owner, error)) (*state.Owner, error) {
	c.misses.Inc()
	return c.owners.Get(ctx, key{namespace, ref}, read)
}
