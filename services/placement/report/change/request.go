// Package change foresees what a set of manifests would do: Check says whether admission takes
// them, and Preview what they would move. Both work on a copy of the state, and write nothing.
package change

import (
	"cmp"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/report/survey"
	"github.com/cozystack/placement/services/placement/source"
	"github.com/cozystack/placement/services/placement/state"
	"github.com/cozystack/placement/services/platform/manifests"
)

// MaxManifests is the most objects in one call.
const MaxManifests = 10_000

// object is one manifest, in its namespace.
type object struct {
	manifests.Document
	// stored is nil unless a state.Store holds its kind.
	stored  *state.Kind
	deleted bool
	// makes is the namespace of a Tenant, or of its HelmRelease. An overlay sets it.
	makes string
}

// key has no version: one object is served in all of its group's.
type key struct{ group, kind, namespace, name string }

func keyOf(ref source.Ref) key {
	return key{state.Group(ref.APIVersion), ref.Kind, ref.Namespace, ref.Name}
}

func (o *object) ref() source.Ref {
	return source.Ref{APIVersion: o.APIVersion, Kind: o.Kind, Namespace: o.Namespace, Name: o.Name}
}

func (o *object) is(group, kind string) bool {
	return state.Group(o.APIVersion) == group && o.Kind == kind
}
func (o *object) isApplication() bool { return state.Group(o.APIVersion) == names.ApplicationGroup }
func (o *object) isTenant() bool      { return o.is(names.ApplicationGroup, names.TenantKind) }
func (o *object) String() string      { return fmt.Sprintf("%.63s %.253s", o.Kind, o.Name) }

func (o *object) application() state.ApplicationRef {
	return state.ApplicationRef{Kind: o.Kind, Name: o.Name}
}

func (o *object) malformed(err error) error {
	return fault.InvalidRequest.Errorf("%s: %s: %w", o.Position, o, manifests.Explain(err))
}

// readObjects refuses what is malformed, and whatever is outside the caller's rights.
func readObjects(s *survey.Survey, namespace string, apply, remove []*pb.Manifest) ([]*object, error) {
	if count := len(apply) + len(remove); count > MaxManifests {
		return nil, fault.LimitExceeded.Errorf("there are %d objects; the most in one call is %d", count, MaxManifests)
	}
	var objects []*object
	for i, manifest := range append(apply[:len(apply):len(apply)], remove...) {
		document, err := manifests.NewDocument(cmp.Or(manifest.GetPosition(), fmt.Sprintf("object %d", i+1)), []byte(manifest.GetJson()))
		if err != nil {
			return nil, fault.InvalidRequest.Errorf("%w", err)
		}
		if err := state.CheckSpelling(document.APIVersion, document.Kind); err != nil {
			return nil, fault.InvalidRequest.Errorf("%s: %w", document.Position, err)
		}
		o := &object{Document: document, stored: state.KindOf(document.APIVersion, document.Kind), deleted: i >= len(apply)}
		if o.stored != nil && !o.stored.Namespaced {
			o.Namespace = ""
		} else if o.Document, err = document.InNamespace(cmp.Or(namespace, metav1.NamespaceDefault)); err != nil {
			return nil, o.malformed(err)
		}
		if o.Name == "" && (o.stored != nil || o.isApplication() || o.deleted) {
			return nil, fault.InvalidRequest.Errorf("%s: this %.63s has no metadata.name", o.Position, o.Kind)
		}
		if !s.ClusterWide && o.Namespace != namespace {
			return nil, fault.Forbidden.Errorf("%s: %s is not in %s; asking about it needs get on %s.%s cluster-wide", o.Position, o, namespace, names.AccessResource, names.Group)
		}
		objects = append(objects, o)
	}
	return objects, nil
}
