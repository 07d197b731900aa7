package admission

import (
	"net/http"
	"slices"

	"github.com/cozystack/placement/clients/placement"
	pb "github.com/cozystack/placement/proto/placement/v1"
)

// Decision is the answer to a review. Its zero value allows the object as it is.
type Decision struct {
	// Violations are the reasons to refuse the object.
	Violations []*pb.Violation
	Warnings   []string
	// Patch is a JSON Patch, or nil.
	Patch []byte
	// Resolved is the service's answer on the class of a new pod, or nil.
	Resolved *pb.ResolveClassResponse
	// Err is why there is no answer. The object is then refused as well.
	Err error

	review *Review
}

// Allowed reports whether the object is admitted.
func (d *Decision) Allowed() bool { return d.Err == nil && len(d.Violations) == 0 }

// Undecided reports whether the object is refused through no fault of its own.
func (d *Decision) Undecided() bool { return d.Code() == http.StatusServiceUnavailable }

// Code is the HTTP status that the apiserver's caller gets.
func (d *Decision) Code() int {
	switch {
	case d.Allowed():
		return http.StatusOK
	case d.Err != nil:
		if reason := placement.Reason(d.Err); reason != pb.ErrorReason_ERROR_REASON_INVALID_REQUEST && reason != pb.ErrorReason_ERROR_REASON_LIMIT_EXCEEDED {
			return http.StatusServiceUnavailable
		}
	case d.review.Subject == ClassSubject && d.review.Operation != "DELETE", d.review.Subject == SpreadSubject:
		// Here "forbidden" is Kubernetes' word for a field that may not be set, not a tenant's policy.
	case slices.ContainsFunc(d.Violations, func(v *pb.Violation) bool { return v.GetType() == "FieldValueForbidden" }):
		return http.StatusForbidden
	}
	return http.StatusUnprocessableEntity
}

// verdict is what the responses of all the calls have in common.
type verdict interface {
	GetViolations() []*pb.Violation
	GetWarnings() []string
}

func (d *Decision) add(answer verdict, err error) {
	d.Violations = append(d.Violations, answer.GetViolations()...)
	d.Warnings = append(d.Warnings, answer.GetWarnings()...)
	d.Err = err
}

// overLimit refuses an object that was not read whole. A pod that exists is spared, so that its
// finalizers can always come off.
func (d *Decision) overLimit() bool {
	r := d.review
	over := r.object.overLimit
	if over == nil || r.Subject == PodSubject && !r.CreatesPod() {
		return false
	}
	d.Violations = []*pb.Violation{{Field: over.GetField(), Type: over.GetType(), Message: r.Kind + " " + r.Name + ": " + over.GetMessage()}}
	return true
}
