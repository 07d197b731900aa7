package cluster

import (
	"context"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/cozystack/placement/services/placement/fault"
)

// One tenant, or all token callers together, can take a quarter of the reads in flight and of the
// places to wait. A queue is long enough for a thousand pods that arrive at once.
const (
	maxInFlight         = 64
	maxInFlightPerQueue = 16
	maxWaiting          = 4096
	maxWaitingPerQueue  = 1024
)

// queues bounds the live reads, so that neither the apiserver nor other callers suffer for one.
type queues struct {
	slots *semaphore.Weighted

	mu      sync.Mutex
	byName  map[string]*queue
	members int
}

type queue struct {
	slots   *semaphore.Weighted
	members int
}

func newQueues() *queues {
	return &queues{slots: semaphore.NewWeighted(maxInFlight), byName: map[string]*queue{}}
}

// run calls work when it has a slot, or refuses at once if there is no room to wait for one.
func (q *queues) run(ctx context.Context, name string, work func() error) error {
	own := q.join(name)
	if own == nil {
		return fault.Overloaded.Errorf("too many reads of the apiserver are waiting; try again")
	}
	defer q.leave(name, own)
	for _, slots := range []*semaphore.Weighted{own.slots, q.slots} {
		if err := slots.Acquire(ctx, 1); err != nil {
			return err
		}
		defer slots.Release(1)
	}
	return work()
}

func (q *queues) join(name string) *queue {
	q.mu.Lock()
	defer q.mu.Unlock()
	own := q.byName[name]
	if q.members == maxWaiting || own != nil && own.members == maxWaitingPerQueue {
		return nil
	}
	if own == nil {
		own = &queue{slots: semaphore.NewWeighted(maxInFlightPerQueue)}
		q.byName[name] = own
	}
	own.members++
	q.members++
	return own
}

func (q *queues) leave(name string, own *queue) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.members--
	if own.members--; own.members == 0 {
		delete(q.byName, name)
	}
}
