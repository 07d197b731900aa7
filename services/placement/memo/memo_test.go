package memo_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/cozystack/placement/services/placement/memo"
)

// counting takes a second to give the number of its call.
func counting(calls *atomic.Int32) func(context.Context) (*int32, error) {
	return func(ctx context.Context) (*int32, error) {
		number := calls.Add(1)
		time.Sleep(time.Second)
		return &number, ctx.Err()
	}
}

func TestConcurrentMissesShareOneLoad(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := memo.New[string, int32](8, time.Minute)
		var calls atomic.Int32
		var callers sync.WaitGroup
		for range 100 {
			callers.Go(func() {
				if got, err := cache.Get(t.Context(), "key", counting(&calls)); err != nil || *got != 1 {
					t.Errorf("got %v and %v", got, err)
				}
			})
		}
		callers.Wait()
	})
}

func TestALoadOutlivesTheCallerThatBeganIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache := memo.New[string, int32](8, time.Minute)
		var calls atomic.Int32
		hasty, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		if _, err := cache.Get(hasty, "key", counting(&calls)); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("the first caller got %v", err)
		}
		if got, err := cache.Get(t.Context(), "key", counting(&calls)); err != nil || *got != 1 {
			t.Errorf("the second caller got %v and %v", got, err)
		}
	})
}

func TestAnEntrysLifeRunsFromTheStartOfItsLoad(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cache, start := memo.New[string, int32](8, time.Minute), time.Now()
		if _, err := cache.Get(t.Context(), "key", counting(new(atomic.Int32))); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Until(start.Add(time.Minute - 1)))
		if cache.Peek("key") == nil {
			t.Error("it expired early")
		}
		time.Sleep(time.Nanosecond)
		if cache.Peek("key") != nil {
			t.Error("it outlived its life")
		}
	})
}

func TestNeitherErrorsNorAbsenceAreKept(t *testing.T) {
	cache := memo.New[string, int](8, time.Minute)
	for _, answer := range []struct {
		value *int
		err   error
	}{{new(1), errors.New("500")}, {nil, nil}, {new(3), nil}} {
		got, err := cache.Get(t.Context(), "key", func(context.Context) (*int, error) { return answer.value, answer.err })
		if got != answer.value || !errors.Is(err, answer.err) {
			t.Errorf("got %v and %v, want %+v", got, err, answer)
		}
	}
}
