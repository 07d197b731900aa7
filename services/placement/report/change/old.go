package change

// Admission judges an update by what it changes, so it needs each object as it is now.

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/source"
	"github.com/cozystack/placement/services/placement/state"
)

type fields = map[string]any

// old gives what admission reads of the object that o replaces, or nil if there is none.
func (v *overlay) old(o *object) ([]byte, error) {
	switch {
	case o.Name == "":
		return nil, nil
	case o.isApplication():
		return v.oldApplication(o)
	case o.stored == state.Namespaces:
		namespace, err := v.before.Namespace(o.Name)
		if namespace == nil {
			return nil, err
		}
		return namespace.JSON()
	}
	data, err := v.before.Read(o.ref())
	if apierrors.IsForbidden(err) && o.is(names.KruiseGroup, names.SpreadKind) {
		return nil, nil // Admission needs no right to read them. As a new one, it is checked in full.
	}
	return data, err
}

// oldApplication reads past the store only for what that does not keep: a Tenant's settings, and
// a class that is not a string.
func (v *overlay) oldApplication(o *object) ([]byte, error) {
	release := v.before.Store.Application(o.Namespace, o.application())
	if release == nil {
		return nil, nil
	}
	if class := classOf(o.JSON); !o.isTenant() && (release.Class != "" || len(class) == 0 || class.Kind() == '"') {
		return json.Marshal(fields{"spec": fields{"schedulingClass": release.Class}}, state.Lenient)
	}
	if !isHelmRelease(release) {
		return v.before.Read(o.ref())
	}
	data, err := v.before.Read(source.Ref{APIVersion: state.Releases.APIVersion, Kind: state.Releases.Name, Namespace: o.Namespace, Name: release.Name})
	if data == nil {
		return nil, err
	}
	application, err := applicationIn(data)
	if err != nil {
		return nil, fault.ReadFailed.Errorf("HelmRelease %s is malformed", release.Name) // The cause may quote its values.
	}
	return application, nil
}

// applicationIn gives the application that a HelmRelease stores, with only its spec.
func applicationIn(release []byte) ([]byte, error) {
	var stored struct {
		Spec struct {
			Values jsontext.Value `json:"values"`
		} `json:"spec"`
	}
	if err := json.Unmarshal(release, &stored, state.Lenient); err != nil {
		return nil, err
	}
	return json.Marshal(fields{"spec": stored.Spec.Values}, state.Lenient)
}

// isHelmRelease is false for an application that manifests give as such.
func isHelmRelease(release *state.Release) bool { return !strings.Contains(release.Name, "/") }

// classOf gives an application's field as it is written, since nothing enforces its type.
func classOf(application []byte) jsontext.Value {
	var o struct {
		Spec struct {
			Class jsontext.Value `json:"schedulingClass"`
		} `json:"spec"`
	}
	_ = json.Unmarshal(application, &o, state.Lenient) // A spec that is no object sets nothing.
	return o.Spec.Class
}
