package cluster

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/cozystack/placement/services/placement/state"
)

// resource says where the apiserver serves a kind.
type resource struct {
	apiVersion, name string
	namespaced       bool
}

type typeName struct{ apiVersion, kind string }

func resourceOf(kind *state.Kind) resource {
	return resource{kind.APIVersion, kind.Resource, kind.Namespaced}
}

func prefix(apiVersion string) string {
	if state.Group(apiVersion) == "" {
		return path.Join("/api", apiVersion)
	}
	return path.Join("/apis", apiVersion)
}

// Installed implements source.Reader.
func (r *reader) Installed(ctx context.Context, kind *state.Kind) (bool, error) {
	found, err := r.discover(ctx, typeName{kind.APIVersion, kind.Name})
	return found != nil, readFailure(err, "whether "+kind.Name+" is installed")
}

// locate gives nil for a kind that is not served. The kinds of the store are not looked up, so
// that their objects are found even before discovery lists a new CRD.
func (r *reader) locate(ctx context.Context, t typeName) (*resource, error) {
	if kind := state.KindOf(t.apiVersion, t.kind); kind != nil {
		return new(resourceOf(kind)), nil
	}
	return r.resources.Get(ctx, t, func(ctx context.Context) (*resource, error) { return r.discover(ctx, t) })
}

// discover asks about one group only, as full discovery fails with any one aggregated API. An
// owner reference can outlive its version, so the group's other versions count too.
func (r *reader) discover(ctx context.Context, t typeName) (*resource, error) {
	parsed, err := schema.ParseGroupVersion(t.apiVersion)
	if err != nil || len(validation.IsDNS1123Label(parsed.Version)) > 0 || parsed.Group != "" && len(validation.IsDNS1123Subdomain(parsed.Group)) > 0 {
		return nil, nil // It came from a user, and is no name that could be served.
	}
	if found, err := r.discoverIn(ctx, t); found != nil || err != nil || parsed.Group == "" {
		return found, err
	}
	var group metav1.APIGroup
	if err := r.discoveryDocument(ctx, "/apis/"+parsed.Group, &group); err != nil {
		return nil, err
	}
	for _, other := range group.Versions {
		if other.GroupVersion == t.apiVersion {
			continue
		}
		if found, err := r.discoverIn(ctx, typeName{other.GroupVersion, t.kind}); found != nil || err != nil {
			return found, err
		}
	}
	return nil, nil
}

func (r *reader) discoverIn(ctx context.Context, t typeName) (*resource, error) {
	var list metav1.APIResourceList
	if err := r.discoveryDocument(ctx, prefix(t.apiVersion), &list); err != nil {
		return nil, err
	}
	i := slices.IndexFunc(list.APIResources, func(served metav1.APIResource) bool {
		return served.Kind == t.kind && !strings.Contains(served.Name, "/")
	})
	if i < 0 {
		return nil, nil
	}
	return &resource{t.apiVersion, list.APIResources[i].Name, list.APIResources[i].Namespaced}, nil
}

// discoveryDocument leaves into empty if there is no such document.
func (r *reader) discoveryDocument(ctx context.Context, path string, into any) error {
	data, err := r.shared(ctx, r.client.Get().AbsPath(path), false)
	if apierrors.IsNotFound(err) {
		return nil
	}
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}
