package cluster

import (
	"strconv"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/cozystack/placement/services/placement/fault"
)

// flood joins a queue with reads that do not end until release is closed.
func flood(t *testing.T, q *queues, name string, count int, running *atomic.Int32, release chan struct{}) {
	for range count {
		go func() {
			if err := q.run(t.Context(), name, func() error { running.Add(1); <-release; return nil }); err != nil {
				t.Error(err)
			}
		}()
	}
	synctest.Wait()
}

func TestOneTenantsReadsDoNotHoldUpAnothers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, release := newQueues(), make(chan struct{})
		var running atomic.Int32
		if flood(t, q, "greedy", maxWaitingPerQueue, &running, release); running.Load() != maxInFlightPerQueue {
			t.Errorf("%d reads are in flight", running.Load())
		}
		if err := q.run(t.Context(), "greedy", nil); fault.KindOf(err) != fault.Overloaded {
			t.Errorf("one more of its own: %v", err)
		}
		if err := q.run(t.Context(), "modest", func() error { return nil }); err != nil {
			t.Errorf("another tenant's: %v", err)
		}
		close(release)
		if synctest.Wait(); running.Load() != maxWaitingPerQueue || len(q.byName) > 0 {
			t.Errorf("%d reads were made, and %d queues are left", running.Load(), len(q.byName))
		}
	})
}

func TestAllTenantsTogetherAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q, release := newQueues(), make(chan struct{})
		var running atomic.Int32
		for tenant := range 8 {
			flood(t, q, strconv.Itoa(tenant), maxWaiting/8, &running, release)
		}
		if err := q.run(t.Context(), "late", nil); fault.KindOf(err) != fault.Overloaded || running.Load() != maxInFlight {
			t.Errorf("with %d reads in flight: %v", running.Load(), err)
		}
		close(release)
		synctest.Wait()
	})
}
