// Package fault names the ways in which the service can fail to decide. A refusal is not one of
// them: that is an answer.
package fault

import (
	"errors"
	"fmt"
)

// Kind says what a caller can do about a failure.
type Kind int

// The kinds mirror the API's ErrorReason, where each is described.
const (
	Internal Kind = iota
	InvalidRequest
	LimitExceeded
	NamespaceNotFound
	ObjectNotFound
	Stale
	ReadFailed
	Overloaded
	Unauthenticated
	Forbidden
)

type failure struct {
	error
	kind Kind
}

func (f failure) Unwrap() error { return f.error }

// Errorf is fmt.Errorf for a failure of this kind.
func (k Kind) Errorf(format string, args ...any) error {
	return failure{fmt.Errorf(format, args...), k}
}

// KindOf gives the outermost kind in err's chain, or Internal if there is none.
func KindOf(err error) Kind {
	f, _ := errors.AsType[failure](err)
	return f.kind
}
