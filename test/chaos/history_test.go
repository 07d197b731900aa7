package chaos_test

import (
	"slices"
	"sync"
	"testing"
	"time"
)

// history has every value that an object has had.
type history[T any] struct {
	mu       sync.Mutex
	versions []version[T]
}

// version may have been current from the start of its write to the end of the next one.
type version[T any] struct {
	value       T
	from, until time.Time
}

func (h *history[T]) write(value T, store func() error) error {
	h.mu.Lock()
	previous := len(h.versions) - 1
	h.versions = append(h.versions, version[T]{value: value, from: time.Now()})
	h.mu.Unlock()

	err := store()

	h.mu.Lock()
	defer h.mu.Unlock()
	if previous >= 0 && err == nil {
		h.versions[previous].until = time.Now()
	}
	return err
}

// between gives the values that may have been current at some moment from one time to another.
func (h *history[T]) between(from, to time.Time) (values []T) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, v := range h.versions {
		if !v.from.After(to) && (v.until.IsZero() || !v.until.Before(from)) {
			values = append(values, v.value)
		}
	}
	return values
}

func TestAHistoryGivesOnlyTheValuesOfATimeSpan(t *testing.T) {
	at := func(second int64) time.Time { return time.Unix(second, 0) }
	h := history[string]{versions: []version[string]{{"a", at(1), at(11)}, {"b", at(10), at(21)}, {"c", at(20), time.Time{}}}}
	for span, want := range map[[2]int64][]string{{2, 9}: {"a"}, {11, 12}: {"a", "b"}, {12, 20}: {"b", "c"}, {22, 99}: {"c"}} {
		if got := h.between(at(span[0]), at(span[1])); !slices.Equal(got, want) {
			t.Errorf("in %v: got %v, want %v", span, got, want)
		}
	}
}
