package server

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cozystack/placement/services/placement/access"
	"github.com/cozystack/placement/services/placement/fault"
)

// occupy starts calls that heed no deadline, like those whose client has stopped reading.
func occupy(t *testing.T, l *lane, user string, calls int) {
	released := make(chan struct{})
	t.Cleanup(func() { close(released) })
	for range calls {
		go func() {
			_ = l.run(access.With(t.Context(), access.Caller{User: user}), func(context.Context) error {
				<-released
				return nil
			})
		}()
	}
	synctest.Wait()
}

func callAs(t *testing.T, l *lane, user string) error {
	return l.run(access.With(t.Context(), access.Caller{User: user}), func(context.Context) error { return nil })
}

func TestOneTenantCannotFillALane(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLane(reportsPerUser+1, time.Hour)
		occupy(t, l, "greedy", 20)
		if err := callAs(t, l, "other"); err != nil {
			t.Errorf("another tenant got %v", err)
		}
		if err := callAs(t, l, "greedy"); fault.KindOf(err) != fault.Overloaded {
			t.Errorf("the greedy one got %v", err)
		}
	})
}

func TestAFullLaneRefusesUntilItsCallsRunOutOfTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLane(1, time.Minute)
		occupy(t, l, "stalled", 1)
		if err := callAs(t, l, "other"); fault.KindOf(err) != fault.Overloaded {
			t.Errorf("in a full lane: %v", err)
		}
		time.Sleep(time.Minute)
		if err := callAs(t, l, "other"); err != nil || len(l.users) != 1 {
			t.Errorf("a minute later: %v, with %d users remembered", err, len(l.users))
		}
	})
}

func TestACallThatTakesTooLongIsToldToAskForLess(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		err := newLane(1, time.Minute).run(t.Context(), func(ctx context.Context) error {
			<-ctx.Done()
			return ctx.Err()
		})
		if fault.KindOf(err) != fault.LimitExceeded {
			t.Errorf("got %v", err)
		}
	})
}
