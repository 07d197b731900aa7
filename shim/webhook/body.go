package webhook

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"sync/atomic"
)

const (
	// MaxBodyBytes fits a review with an old and a new object of 3 MiB each.
	MaxBodyBytes = 8 << 20
	// MaxReviews may be in flight at once: more than an apiserver sends with its default limits.
	MaxReviews = 1024
	// MaxLargeBytes is shared by the reviews in flight that outgrow ordinaryBytes. Ordinary ones
	// take none of it, so a tenant with huge objects holds up nobody's pods.
	MaxLargeBytes = 32 << 20

	firstBytes    = 16 << 10
	ordinaryBytes = 64 << 10
	// maxDiscardBytes is how much of a refused body is read, since many clients hear no answer
	// until they have sent it all.
	maxDiscardBytes = 64 << 20
)

var (
	errTooLarge   = fmt.Errorf("the review is larger than %d MiB", MaxBodyBytes>>20)
	errOverloaded = errors.New("placement-shim has too many reviews in flight")
)

// bodies bounds the memory that requests hold.
type bodies struct {
	reviews, largeBytes atomic.Int64
	pool                sync.Pool
}

// body is a request's bytes, and its share of the limits.
type body struct {
	data    []byte
	owner   *bodies
	charged int64
}

// read always gives a body to release. With an error it holds the first bytes, for their UID.
func (b *bodies) read(r *http.Request) (*body, error) {
	body, _ := b.pool.Get().(*body)
	if body == nil {
		body = newBody(b)
	}
	var refusal error
	switch reviews := b.reviews.Add(1); {
	case r.ContentLength > MaxBodyBytes:
		refusal = errTooLarge
	case reviews > MaxReviews:
		refusal = errOverloaded
	}
	for {
		n, err := r.Body.Read(body.data[len(body.data):cap(body.data)])
		body.data = body.data[:len(body.data)+n]
		switch {
		case len(body.data) > MaxBodyBytes:
			return body, errTooLarge
		case err == io.EOF:
			return body, refusal
		case err != nil:
			return body, err
		case len(body.data) < cap(body.data):
		case refusal != nil:
			return body, refusal
		case !body.grow(r.ContentLength):
			return body, errOverloaded
		}
	}
}

func newBody(owner *bodies) *body { return &body{data: make([]byte, 0, firstBytes), owner: owner} }

// grow follows the bytes that have come. The length that the client declared can only lower it.
func (b *body) grow(declared int64) bool {
	size := min(4*int64(cap(b.data)), MaxBodyBytes+1) // One more, to see the end or the excess.
	if size > ordinaryBytes && declared >= int64(len(b.data)) {
		size = min(size, declared+1)
	}
	if size > ordinaryBytes {
		total := b.owner.largeBytes.Add(size - b.charged)
		if b.charged = size; total > MaxLargeBytes {
			return false
		}
	}
	b.data = append(make([]byte, 0, size), b.data...)
	return true
}

func (b *body) release() {
	b.owner.reviews.Add(-1)
	if b.charged > 0 {
		b.owner.largeBytes.Add(-b.charged)
		return
	}
	b.data = b.data[:0]
	b.owner.pool.Put(b)
}

func discard(rest io.Reader) { _, _ = io.CopyN(io.Discard, rest, maxDiscardBytes) }
