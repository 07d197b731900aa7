package cluster

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/source"
)

// freshness knows the last moment at which one cache is proven to have been current.
//
// A quiet watch looks just like a dead one, so silence proves nothing. The proof has two parts. A
// probe, which is a consistent read, shows that the apiserver had every write up to some revision
// at some moment. The cache then has them too once either it has applied that revision, or a
// watch that was open after the probe has been closed by the apiserver, on time, with nothing left
// to send. Watches are kept short so that this happens often.
type freshness struct {
	kind         string
	maxStaleness time.Duration
	now          func() time.Time
	// provenAt is read by every call, and so without the lock. It is nil until the first proof.
	provenAt atomic.Pointer[time.Time]

	mu sync.Mutex
	// revision is the newest of which the cache is known to hold every write.
	revision uint64
	// unproven has the probes that the cache has yet to catch up with, oldest first.
	unproven []probe
	absent   bool
	rewound  bool
	lastErr  error
	// advanced is closed when revision grows. It is nil while nobody waits.
	advanced chan struct{}
}

type probe struct {
	started, answered time.Time
	revision          uint64
}

// maxUnproven is more probes than fit in one watch.
const maxUnproven = 8

// listed records a full list that was begun at started.
func (f *freshness) listed(started time.Time, revision uint64, absent bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.revision, f.absent, f.rewound = 0, absent, false
	f.prove(probe{started: started, revision: revision})
	// A long list is old when it ends, and the probes that were sent meanwhile may vouch for it.
	f.unproven = slices.DeleteFunc(f.unproven, func(p probe) bool { return p.started.Before(started) })
	f.proveWhere(func(p probe) bool { return p.revision <= f.revision })
}

// applied records an event that is now in the store.
func (f *freshness) applied(revision uint64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.advance(revision)
	f.proveWhere(func(p probe) bool { return p.revision <= f.revision })
}

// drained records that a watch had nothing left to send at a moment.
func (f *freshness) drained(at time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.proveWhere(func(p probe) bool { return p.answered.Before(at) })
}

// probing is called before a probe, and gives the function to call with its answer.
func (f *freshness) probing() func(revision uint64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	started, known := f.now(), f.revision
	return func(revision uint64) {
		f.mu.Lock()
		defer f.mu.Unlock()
		// etcd has been restored from a backup. A watch from its future would stay silent, and look sound.
		f.rewound = f.rewound || revision < known && known <= f.revision
		f.unproven = append(f.unproven[max(0, len(f.unproven)+1-maxUnproven):], probe{started, f.now(), revision})
		f.proveWhere(func(p probe) bool { return p.revision <= f.revision })
	}
}

func (f *freshness) proveWhere(covered func(probe) bool) {
	for !f.rewound && len(f.unproven) > 0 && covered(f.unproven[0]) {
		f.prove(f.unproven[0])
		f.unproven = slices.Delete(f.unproven, 0, 1)
	}
}

func (f *freshness) prove(p probe) {
	last, now := f.provenAt.Load(), f.now()
	// A proof that would run out before the next one comes must not turn the replica ready.
	tooBrief := (last == nil || now.Sub(*last) > f.maxStaleness) && now.Sub(p.started) > f.maxStaleness/2
	if !tooBrief && (last == nil || last.Before(p.started)) {
		f.provenAt.Store(&p.started)
	}
	f.lastErr = nil
	f.advance(p.revision)
}

func (f *freshness) advance(revision uint64) {
	f.revision = max(f.revision, revision)
	if f.advanced != nil {
		close(f.advanced)
		f.advanced = nil
	}
}

func (f *freshness) failed(err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.lastErr = err
}

func (f *freshness) needsRelist() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.rewound
}

// check says why the cache must not be answered from.
func (f *freshness) check() error {
	if at := f.provenAt.Load(); at != nil && f.now().Sub(*at) <= f.maxStaleness {
		return nil
	}
	return f.status().Problem
}

func (f *freshness) status() source.Status {
	f.mu.Lock()
	defer f.mu.Unlock()
	status := source.Status{Installed: !f.absent, MaxAge: f.maxStaleness}
	if at := f.provenAt.Load(); at == nil {
		status.Problem = fmt.Errorf("the %s cache has not synced yet", f.kind)
	} else if status.Age = f.now().Sub(*at); status.Age > f.maxStaleness {
		status.Problem = fmt.Errorf("the %s cache is stale: it was last known to be current %s ago", f.kind, status.Age.Round(time.Second))
	}
	if status.Problem != nil && f.lastErr != nil {
		status.Problem = fmt.Errorf("%w: %w", status.Problem, f.lastErr)
	}
	return status
}

func (f *freshness) await(ctx context.Context, version string) error {
	wanted, err := strconv.ParseUint(version, 10, 64)
	if err != nil {
		return fault.InvalidRequest.Errorf("at_least: %.40q is not a resourceVersion", version)
	}
	for {
		f.mu.Lock()
		if f.revision >= wanted {
			f.mu.Unlock()
			return nil
		}
		if f.advanced == nil {
			f.advanced = make(chan struct{})
		}
		advanced := f.advanced
		f.mu.Unlock()
		select {
		case <-advanced:
		case <-ctx.Done():
			return fault.Stale.Errorf("the %s cache has not reached resourceVersion %d", f.kind, wanted)
		}
	}
}

// revisionOf reads a resourceVersion, which for all that etcd stores is its revision.
func revisionOf(version string) uint64 {
	revision, _ := strconv.ParseUint(version, 10, 64)
	return revision
}
