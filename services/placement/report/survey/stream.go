package survey

const (
	// itemsPerMessage keeps a message far below the transport's limit.
	itemsPerMessage = 250
	// podsPerMessage is how often a caller hears of progress when there is nothing else to say.
	podsPerMessage = 1000
)

// Stream gathers a report's items into messages.
type Stream[T any] struct {
	send     func(items []T, podsRead int32) error
	items    []T
	podsRead int32
}

// NewStream makes one that gives each message's items to send, which may keep them.
func NewStream[T any](send func(items []T, podsRead int32) error) *Stream[T] {
	return &Stream[T]{send: send}
}

// Add queues an item.
func (s *Stream[T]) Add(item T) error {
	if s.items = append(s.items, item); len(s.items) < itemsPerMessage {
		return nil
	}
	return s.Flush()
}

// PodRead counts a pod.
func (s *Stream[T]) PodRead() error {
	if s.podsRead++; s.podsRead%podsPerMessage != 0 {
		return nil
	}
	return s.Flush()
}

// Flush sends a message now.
func (s *Stream[T]) Flush() error { return s.send(s.Take()) }

// Take gives what the next message would hold, for a caller that sends that one itself.
func (s *Stream[T]) Take() (items []T, podsRead int32) {
	items, s.items = s.items, nil
	return items, s.podsRead
}
