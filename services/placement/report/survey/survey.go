// Package survey shows the rules a cluster for one call that asks about much of it. Where a view
// makes a live read for each miss, a survey remembers what it was told and reads in bulk, and it
// keeps what it learns out of the caches that admission lives on.
package survey

import (
	"context"
	"slices"
	"strings"

	"github.com/cozystack/placement/services/placement/lineage"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/source"
	"github.com/cozystack/placement/services/placement/state"
	"github.com/cozystack/placement/services/placement/view"
)

// Options are the same for every question of one call.
type Options struct {
	// ClusterWide lets the answer name nodes and other tenants.
	ClusterWide bool
	// Exempt are the namespaces that the webhooks leave out by name.
	Exempt []string
}

// Survey implements rules.Cluster, for one goroutine.
type Survey struct {
	*view.View
	Options
	Nodes *Nodes

	ctx       context.Context
	cluster   source.Reader
	owners    *index[*state.Owner]
	templates *index[*template]
}

// New starts a survey, whose reads wait in the queue that ctx names. Those in the background
// end with ctx.
func New(ctx context.Context, world *view.World, options Options) *Survey {
	s := Survey{
		Options:   options,
		Nodes:     &Nodes{store: world.Store},
		ctx:       ctx,
		cluster:   world.Reader,
		owners:    &index[*state.Owner]{reader: world.Reader, parse: state.ParseOwner, metadataOnly: true},
		templates: &index[*template]{reader: world.Reader, parse: parseTemplate},
	}
	return s.Of(&view.World{Store: world.Store, Reader: &misses{Reader: world.Reader, answers: map[source.Ref][]byte{}}})
}

// Of surveys a world that has the same nodes, pods and owners as s, and shares what is read of them.
func (s Survey) Of(world *view.World) *Survey {
	s.View = world.View(s.ctx, source.Queue(s.ctx))
	return &s
}

// Read gives a whole object from the real cluster, or nil if there is none.
func (s *Survey) Read(ref source.Ref) ([]byte, error) { return s.cluster.Get(s.ctx, ref) }

// Context is the call's.
func (s *Survey) Context() context.Context { return s.ctx }

// IsExempt reports whether the webhooks never see a namespace's pods.
func (o Options) IsExempt(namespace *state.Namespace) bool {
	return namespace.System || slices.Contains(o.Exempt, namespace.Name)
}

// ExemptWarning is what to say of a namespace for which IsExempt holds.
func ExemptWarning(namespace string) string {
	return namespace + " is exempt from the webhooks, so its pods get no class"
}

// Tenant is a namespace with its policy.
type Tenant struct {
	Own *state.Namespace
	rules.Policy
}

// Tenant looks one up, and fails if there is none.
func (s *Survey) Tenant(namespace string) (Tenant, error) {
	own, err := s.Namespace(namespace)
	if err != nil {
		return Tenant{}, err
	}
	return s.tenant(namespace, own)
}

// TenantOf is Tenant for a namespace that has been looked up.
func (s *Survey) TenantOf(own *state.Namespace) (Tenant, error) { return s.tenant(own.Name, own) }

// tenant starts the climb from own, which may have been deleted since it was listed.
func (s *Survey) tenant(namespace string, own *state.Namespace) (Tenant, error) {
	policy, err := rules.PolicyOf(func(name string) (*state.Namespace, error) {
		if name == namespace {
			return own, nil
		}
		return s.Namespace(name)
	}, namespace)
	return Tenant{own, policy}, err
}

// Tenants gives the one named or, for an empty name, all that are not exempt, by name.
func (s *Survey) Tenants(namespace string) ([]Tenant, error) {
	if namespace != "" {
		tenant, err := s.Tenant(namespace)
		return []Tenant{tenant}, err
	}
	namespaces := slices.DeleteFunc(s.AllNamespaces(), s.IsExempt)
	slices.SortFunc(namespaces, func(a, b *state.Namespace) int { return strings.Compare(a.Name, b.Name) })
	tenants := make([]Tenant, len(namespaces))
	for i, own := range namespaces {
		var err error
		if tenants[i], err = s.TenantOf(own); err != nil {
			return nil, err
		}
	}
	return tenants, nil
}

// Ancestry gives the names from the top of a namespace's tree down to the namespace itself.
func (s *Survey) Ancestry(namespace *state.Namespace) []string {
	path := []string{namespace.Name}
	for namespace.Parent != "" {
		parent := s.Store.Namespace(namespace.Parent)
		if parent == nil || !parent.Is(namespace.ParentUID) {
			break
		}
		if cycle := slices.Index(path, parent.Name); cycle >= 0 {
			// Its first name stands at the top, wherever the climb began, so that it shows as one tree.
			path = path[:slices.Index(path, slices.Min(path[cycle:]))+1]
			break
		}
		path, namespace = append(path, parent.Name), parent
	}
	slices.Reverse(path)
	return path
}

// Owner reads an object's links. It is cheapest when asked one namespace at a time, as pods are listed.
func (s *Survey) Owner(namespace string, ref state.OwnerRef) (*state.Owner, error) {
	return s.owners.get(s.ctx, namespace, ref)
}

// ApplicationOf follows a pod's owners.
func (s *Survey) ApplicationOf(pod *state.Pod) (*state.Release, error) { return lineage.Walk(s, pod) }
