// Package admission turns an AdmissionReview into calls to the PlacementService, and their answers
// into a response. It holds no rule and knows no transport:
//
//	review, err := admission.Read(body)
//	decision := review.Mutate(ctx, client) // Or Validate, or Admit for both.
//	reply := decision.AppendResponse(nil, review.UID)
package admission

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/cozystack/placement/services/placement/names"
)

const (
	// MaxNesting is far past any real object, and keeps the stack of each review small.
	MaxNesting = 1000
	// MaxOwners is as many objects as the service visits in one owner walk.
	MaxOwners = 128
	// MaxListItems bounds the memory for a Tenant's list. The service has a lower limit of its own.
	MaxListItems = 4096

	reviewVersion = "admission.k8s.io/v1"
	reviewKind    = "AdmissionReview"
	// uidWithin covers what the apiserver writes before the end of the UID.
	uidWithin = 1024
)

// Subject is the sort of object under review. There are few, so it may label a metric.
type Subject string

// An object of any other kind is OtherSubject, and passes.
const (
	PodSubject         Subject = "pod"
	ApplicationSubject Subject = "application"
	TenantSubject      Subject = "tenant"
	NamespaceSubject   Subject = "namespace"
	ClassSubject       Subject = "class"
	SpreadSubject      Subject = "workloadspread"
	OtherSubject       Subject = "other"
)

// Review is the little that placement needs of an AdmissionReview. It points into the bytes that
// it was read from, which must not change while it is in use.
type Review struct {
	UID                  string
	Group, Version, Kind string
	SubResource          string
	Operation            string
	Namespace, Name      string
	Subject              Subject

	sentByNode  bool
	object, old object
}

// Read picks a Review out of the JSON of an AdmissionReview. An error means that it is not one.
func Read(body []byte) (*Review, error) {
	if len(body) == 0 {
		return nil, errors.New("the body is empty")
	}
	if nestsDeeper(body, MaxNesting) {
		return nil, fmt.Errorf("it is nested more than %d levels deep", MaxNesting)
	}
	r := new(Review)
	var rightVersion, rightKind bool
	err := scan(body, func(s *scanner) {
		for name := range s.members() {
			switch string(name) {
			case "apiVersion":
				rightVersion = string(s.bytes()) == reviewVersion
			case "kind":
				rightKind = string(s.bytes()) == reviewKind
			case "request":
				r.readRequest(s)
			}
		}
	})
	switch {
	case err != nil:
		return nil, err
	case !rightVersion || !rightKind:
		return nil, errors.New("apiVersion must be " + reviewVersion + " and kind " + reviewKind)
	case r.UID == "" || r.Kind == "" || r.Operation == "":
		return nil, errors.New("request.uid, request.kind and request.operation are required")
	}
	return r, r.finish()
}

// ReadUID finds the UID in the first bytes of a review that cannot be read whole, or gives "".
func ReadUID(start []byte) string {
	var r Review
	_ = scan(start[:min(len(start), uidWithin)], func(s *scanner) { // It is cut off, so it must fail.
		for name := range s.members() {
			if string(name) == "request" {
				r.readRequest(s)
			}
		}
	})
	return r.UID
}

func (r *Review) readRequest(s *scanner) {
	for name := range s.members() {
		switch string(name) {
		case "uid":
			r.UID = s.text()
		case "kind":
			r.readKind(s)
		case "subResource":
			r.SubResource = s.text()
		case "operation":
			r.Operation = s.text()
		case "namespace":
			r.Namespace = s.text()
		case "name":
			r.Name = s.text()
		case "userInfo":
			r.sentByNode = readIsNode(s)
		case "object":
			r.object.read(s, r.Subject)
		case "oldObject":
			r.old.read(s, r.Subject)
		}
	}
}

func (r *Review) readKind(s *scanner) {
	for name := range s.members() {
		switch string(name) {
		case "group":
			r.Group = s.text()
		case "version":
			r.Version = s.text()
		case "kind":
			r.Kind = s.text()
		}
	}
	r.Subject = SubjectOf(r.Group, r.Kind)
}

// SubjectOf sorts the objects of a kind.
func SubjectOf(group, kind string) Subject {
	switch {
	case group == "" && kind == "Pod":
		return PodSubject
	case group == "" && kind == "Namespace":
		return NamespaceSubject
	case group == names.ApplicationGroup && kind == names.TenantKind:
		return TenantSubject
	case group == names.ApplicationGroup:
		return ApplicationSubject
	case group == names.ClassGroup && kind == names.ClassKind:
		return ClassSubject
	case group == names.KruiseGroup && kind == names.SpreadKind:
		return SpreadSubject
	}
	return OtherSubject
}

func readIsNode(s *scanner) (isNode bool) {
	for name := range s.members() {
		if string(name) == "groups" {
			for range s.items() {
				isNode = string(s.bytes()) == "system:nodes" || isNode
			}
		}
	}
	return isNode
}

// finish reads any object that came before the request's kind, as the apiserver's never do.
func (r *Review) finish() error {
	if err := errors.Join(r.object.readAs(r.Subject), r.old.readAs(r.Subject)); err != nil {
		return err
	}
	r.Name = cmp.Or(r.object.name, r.Name, r.old.name, r.object.generateName)
	switch {
	case !r.checked():
	case r.Operation != "DELETE" && r.object.raw == nil:
		return errors.New("request.object is required on " + r.Operation)
	case r.Operation != "CREATE" && r.old.raw == nil:
		return errors.New("request.oldObject is required on " + r.Operation)
	}
	return nil
}

// checked reports whether the service has anything to say of this request.
func (r *Review) checked() bool {
	switch {
	case r.Subject == OtherSubject:
		return false
	case r.SubResource != "":
		// A write to a pod's status may change its labels and annotations too.
		return r.Subject == PodSubject && r.SubResource == "status" && r.Operation == "UPDATE"
	}
	return r.Operation == "CREATE" || r.Operation == "UPDATE" || r.Operation == "DELETE" && r.Subject == ClassSubject
}

// CreatesPod reports whether this is the one kind of request that Mutate acts on.
func (r *Review) CreatesPod() bool {
	return r.Subject == PodSubject && r.Operation == "CREATE" && r.SubResource == ""
}

// CarriedClass is the class annotation that a pod came with.
func (r *Review) CarriedClass() string { return r.object.annotations[names.Class] }
