package cluster

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"github.com/cozystack/placement/services/placement/fault"
)

const testStaleness = 10 * time.Second

func newFreshness(now func() time.Time) *freshness {
	return &freshness{kind: "Namespace", maxStaleness: testStaleness, now: now}
}

// The model has one counter of revisions for all kinds, as etcd does, and a watch that may lag by any amount.
func TestACacheIsNeverCalledCurrentWhileItLacksAnOldWrite(t *testing.T) {
	type write struct {
		revision uint64
		at       time.Time
	}
	rapid.Check(t, func(t *rapid.T) {
		now, revision := time.Unix(0, 0), uint64(1)
		f := newFreshness(func() time.Time { return now })
		f.listed(now, revision, false)
		var undelivered []write
		answerProbe := func() {}
		t.Repeat(map[string]func(*rapid.T){
			"wait":               func(t *rapid.T) { now = now.Add(time.Duration(rapid.IntRange(1, 6).Draw(t, "seconds")) * time.Second) },
			"write another kind": func(*rapid.T) { revision++ },
			"write": func(*rapid.T) {
				revision++
				undelivered = append(undelivered, write{revision, now})
			},
			"deliver": func(*rapid.T) {
				if len(undelivered) > 0 {
					f.applied(undelivered[0].revision)
					undelivered = undelivered[1:]
				}
			},
			"end a watch": func(*rapid.T) {
				if len(undelivered) == 0 {
					f.drained(now)
				}
			},
			"send a probe": func(*rapid.T) {
				answer, read := f.probing(), revision
				answerProbe = func() { answer(read) }
			},
			"answer the probe": func(*rapid.T) {
				answerProbe()
				answerProbe = func() {}
			},
			"": func(t *rapid.T) {
				if len(undelivered) > 0 && now.Sub(undelivered[0].at) > testStaleness && f.check() == nil {
					t.Fatalf("it is called current %s after a write that it lacks", now.Sub(undelivered[0].at))
				}
				if len(undelivered) > 0 && f.revision >= undelivered[0].revision {
					t.Fatalf("it claims revision %d, and lacks %d", f.revision, undelivered[0].revision)
				}
			},
		})
	})
}

func TestAQuietKindStaysCurrentWhileOthersAreWritten(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFreshness(time.Now)
		f.listed(time.Now(), 1, false)
		for revision := range uint64(100) {
			f.probing()(revision + 2)
			time.Sleep(testStaleness / 5)
			f.drained(time.Now())
			if err := f.check(); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func TestALongListDoesNotTurnTheCacheReadyOnlyToTurnItStale(t *testing.T) {
	for probed, wantReady := range map[uint64]bool{1: true, 2: false} {
		synctest.Test(t, func(t *testing.T) {
			f, started := newFreshness(time.Now), time.Now()
			time.Sleep(testStaleness - time.Second)
			f.probing()(probed)
			if f.listed(started, 1, false); (f.check() == nil) != wantReady {
				t.Errorf("with the apiserver at revision %d, after the list: %v", probed, f.check())
			}
			time.Sleep(testStaleness / 5)
			if f.drained(time.Now()); f.check() != nil {
				t.Errorf("with the apiserver at revision %d, after the first watch: %v", probed, f.check())
			}
		})
	}
}

func TestProbesAloneDoNotVouchForADeadWatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFreshness(time.Now)
		f.listed(time.Now(), 1, false)
		f.failed(errors.New("watch is forbidden"))
		for range 11 {
			time.Sleep(time.Second)
			f.probing()(2)
		}
		if err := f.check(); err == nil || !strings.Contains(err.Error(), "Namespace cache is stale") || !strings.Contains(err.Error(), "watch is forbidden") {
			t.Errorf("got %v", err)
		}
	})
}

func TestARestoredEtcdProvesNothingUntilTheNextList(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFreshness(time.Now)
		f.listed(time.Now(), 100, false)
		time.Sleep(testStaleness + 1)
		f.probing()(50)
		if f.check() == nil || !f.needsRelist() {
			t.Error("an older revision was taken for proof")
		}
		if f.listed(time.Now(), 50, false); f.check() != nil || f.needsRelist() {
			t.Errorf("after a list: %v", f.check())
		}
	})
}

func TestAwaitEndsWhenTheWriteIsApplied(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFreshness(time.Now)
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		time.AfterFunc(time.Second, func() { f.applied(6) })
		time.AfterFunc(2*time.Second, func() { f.applied(7) })
		if err := f.await(ctx, "7"); err != nil {
			t.Error(err)
		}
		if err := f.await(ctx, "8"); fault.KindOf(err) != fault.Stale {
			t.Errorf("for a write that never comes: %v", err)
		}
		if err := f.await(ctx, "latest"); fault.KindOf(err) != fault.InvalidRequest {
			t.Errorf("for a word: %v", err)
		}
	})
}
