// Package rules holds every decision that Placement makes. A rule is a function of its arguments
// and of what a Cluster tells it. A refusal is a value; an error means that it could not decide.
package rules

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cozystack/placement/services/placement/state"
)

// Cluster is what the rules may ask. A nil object with no error is known not to exist.
type Cluster interface {
	Namespace(name string) (*state.Namespace, error)
	// CurrentNamespace reads past any cache.
	CurrentNamespace(name string) (*state.Namespace, error)
	Class(name string) (*state.Class, error)
	Node(name string) (*state.Node, error)
	Application(namespace string, ref state.ApplicationRef) (*state.Release, error)
	// ApplicationOf follows a pod's owners.
	ApplicationOf(pod *state.Pod) (*state.Release, error)
	AnyApplicationNamesClass(namespace string) bool
	// ClassesInstalled reports whether the SchedulingClass CRD is.
	ClassesInstalled() (bool, error)

	AllNamespaces() []*state.Namespace
	AllNodes() []*state.Node
	Applications(namespace string) []*state.Release
}

// Verdict is a rule's answer on one object.
type Verdict struct {
	Violations []Violation
	Warnings   []string
}

// Violation is one reason to refuse.
type Violation struct {
	Field   string
	Type    field.ErrorType
	Message string
}

// Allowed reports whether nothing refuses the object.
func (v *Verdict) Allowed() bool { return len(v.Violations) == 0 }

// forbid refuses a sound value by policy. The message goes on from "Postgres db: spec.field ".
func (v *Verdict) forbid(subject, path, format string, args ...any) {
	v.refuse(field.ErrorTypeForbidden, subject, path, format, args...)
}

// reject refuses a malformed value.
func (v *Verdict) reject(subject, path, format string, args ...any) {
	v.refuse(field.ErrorTypeInvalid, subject, path, format, args...)
}

func (v *Verdict) refuse(kind field.ErrorType, subject, path, format string, args ...any) {
	v.Violations = append(v.Violations, Violation{path, kind, subject + ": " + path + " " + fmt.Sprintf(format, args...)})
}

// Include adds errors in Kubernetes' own form.
func (v *Verdict) Include(subject string, errs field.ErrorList) {
	for _, err := range errs {
		v.Violations = append(v.Violations, Violation{err.Field, err.Type, subject + ": " + err.Error()})
	}
}

// Warn adds a warning about subject.
func (v *Verdict) Warn(subject, format string, args ...any) {
	v.Warnings = append(v.Warnings, subject+": "+fmt.Sprintf(format, args...))
}

// Quote makes a user's value safe for a message: one line, and no longer than any real name.
func Quote(value string) string {
	if len(value) <= 253 && !strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		return `"` + value + `"` // An audit may quote tens of thousands of plain names.
	}
	return fmt.Sprintf("%.253q", value)
}

// oneOf writes `"a", "b" or "c"`.
func oneOf(choices []string) string {
	quoted := make([]string, len(choices))
	for i, choice := range choices {
		quoted[i] = Quote(choice)
	}
	if last := len(quoted) - 1; last > 0 {
		return strings.Join(quoted[:last], ", ") + " or " + quoted[last]
	}
	return strings.Join(quoted, "")
}

func annotationPath(key string) string { return "metadata.annotations[" + key + "]" }
func labelPath(key string) string      { return "metadata.labels[" + key + "]" }
