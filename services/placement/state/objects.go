// Package state holds what the rules read: Kubernetes objects, trimmed to the fields that matter.
// An object is never changed once it is made, so it can be shared without a lock.
package state

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// Meta identifies one version of an object.
type Meta struct {
	Namespace, Name string
	UID             string
	Version         string
}

// Identity lets a Store and its feeders handle every kind alike.
func (m *Meta) Identity() *Meta { return m }

// Is reports whether a reference with this UID means this object and not a namesake. Manifests
// and references by label have no UIDs, and go by name.
func (m *Meta) Is(uid string) bool { return uid == "" || m.UID == "" || uid == m.UID }

// Entry is a *Namespace, *Class, *Release or *Node.
type Entry interface{ Identity() *Meta }

// Namespace is a tenant's own settings, before inheritance.
type Namespace struct {
	Meta
	Parent, ParentUID string
	Class             string
	Allowed           []string
	// UnreadLabel is the value of names.UnreadClassLabel.
	UnreadLabel string
	// System says that it has names.SystemLabel, and so is left out by the webhooks.
	System bool
}

// SplitList reads an allowlist annotation.
func SplitList(list string) []string {
	var classes []string
	for class := range strings.SplitSeq(list, ",") {
		if class = strings.TrimSpace(class); class != "" {
			classes = append(classes, class)
		}
	}
	return classes
}

// Class is a SchedulingClass.
type Class struct {
	Meta
	Spec ClassSpec
	// Unreadable says why Spec is empty though the object has one. One bad class must not stop
	// the cache for all, so this fails only the decisions that need its constraints.
	Unreadable error
}

// ApplicationRef names an application within a namespace. The zero value is none.
type ApplicationRef struct{ Kind, Name string }

func (a ApplicationRef) String() string { return a.Kind + " " + a.Name }

// IsZero reports whether a names no application.
func (a ApplicationRef) IsZero() bool { return a == ApplicationRef{} }

// Release is a HelmRelease: an application, or else a hop on the way to one.
type Release struct {
	Meta
	Application ApplicationRef
	// Class is what the application asks for its pods.
	Class string
	// Links is set only on a hop.
	Links *Links
}

// Node is what the scheduler matches constraints against.
type Node struct {
	Meta
	Labels map[string]string
	Taints []corev1.Taint
}
