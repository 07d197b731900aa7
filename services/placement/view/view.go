// Package view shows the rules a cluster for the length of one call. It answers from the store,
// confirms each miss by a live read, and notes the versions that it gave out.
package view

import (
	"context"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/lineage"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/source"
	"github.com/cozystack/placement/services/placement/state"
)

// maxVersions is more than one decision reads. It keeps a call that reads everything from
// noting everything.
const maxVersions = 16

// World is what views are made of.
type World struct {
	Store  *state.Store
	Reader source.Reader
	Owners *lineage.Cache
}

// View implements rules.Cluster, for one goroutine.
type View struct {
	*World
	ctx      context.Context
	queue    string
	versions []Version
}

// Version is one object that an answer rests on.
type Version struct {
	Kind *state.Kind
	*state.Meta
}

// View starts a view whose live reads end with ctx, and wait in the named queue.
func (w *World) View(ctx context.Context, queue string) *View {
	return &View{World: w, ctx: ctx, queue: queue, versions: make([]Version, 0, 4)}
}

// Versions lists the namespaces, classes and releases given out so far, each at its last version.
func (v *View) Versions() []Version { return v.versions }

// Namespace looks a namespace up.
func (v *View) Namespace(name string) (*state.Namespace, error) {
	return confirmed(v, state.Namespaces, "", name, v.Store.Namespace(name))
}

// CurrentNamespace reads past the store.
func (v *View) CurrentNamespace(name string) (*state.Namespace, error) {
	return confirmed[state.Namespace](v, state.Namespaces, "", name, nil)
}

// Class looks a class up.
func (v *View) Class(name string) (*state.Class, error) {
	return confirmed(v, state.Classes, "", name, v.Store.Class(name))
}

// Node looks a node up.
func (v *View) Node(name string) (*state.Node, error) {
	return confirmed(v, state.Nodes, "", name, v.Store.Node(name))
}

// Application looks an application up. Only labels tell which release stores it.
func (v *View) Application(namespace string, ref state.ApplicationRef) (*state.Release, error) {
	release := v.Store.Application(namespace, ref)
	if release == nil && len(content.IsLabelValue(ref.Kind))+len(content.IsLabelValue(ref.Name)) == 0 {
		err := v.Reader.List(v.live(), source.Query{
			APIVersion: state.Releases.APIVersion, Kind: state.Releases.Name, Namespace: namespace,
			Labels: map[string]string{
				names.ApplicationGroupLabel: names.ApplicationGroup, names.ApplicationKindLabel: ref.Kind, names.ApplicationNameLabel: ref.Name,
			},
		}, func(in *jsontext.Decoder) error {
			entry, err := state.Releases.Decode(in)
			release, _ = entry.(*state.Release)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	if release != nil {
		v.note(state.Releases, &release.Meta)
	}
	return release, nil
}

// ClassesInstalled reports whether the SchedulingClass CRD is.
func (v *View) ClassesInstalled() (bool, error) { return v.Reader.Installed(v.live(), state.Classes) }

// AnyApplicationNamesClass answers from the store alone, as do the listings.
func (v *View) AnyApplicationNamesClass(namespace string) bool {
	return v.Store.AnyApplicationNamesClass(namespace)
}

// AllNamespaces lists the namespaces.
func (v *View) AllNamespaces() []*state.Namespace { return v.Store.AllNamespaces() }

// AllNodes lists the nodes.
func (v *View) AllNodes() []*state.Node { return v.Store.AllNodes() }

// Applications lists those of one namespace.
func (v *View) Applications(namespace string) []*state.Release {
	return v.Store.Applications(namespace)
}

// confirmed gives stored or, if that is nil, what a live read finds.
func confirmed[T any, P interface {
	*T
	state.Entry
}](v *View, kind *state.Kind, namespace, name string, stored P) (P, error) {
	if stored == nil {
		ref := source.Ref{APIVersion: kind.APIVersion, Kind: kind.Name, Namespace: namespace, Name: name}
		entry, err := get(v.live(), v.Reader, ref, kind.Parse)
		if entry == nil {
			return nil, err
		}
		stored = entry.(P)
	}
	v.note(kind, stored.Identity())
	return stored, nil
}

// get reads and parses one object. It gives the zero value if there is none.
func get[T any](ctx context.Context, reader source.Reader, ref source.Ref, parse func([]byte) (T, error)) (T, error) {
	var none T
	data, err := reader.Get(ctx, ref)
	if data == nil || err != nil {
		return none, err
	}
	parsed, err := parse(data)
	if err != nil {
		return none, fault.ReadFailed.Errorf("decoding %s %s: %w", ref.Kind, ref.Name, err)
	}
	return parsed, nil
}

func (v *View) live() context.Context { return source.WithQueue(v.ctx, v.queue) }

func (v *View) note(kind *state.Kind, meta *state.Meta) {
	if len(v.versions) == maxVersions {
		return
	}
	if i := slices.IndexFunc(v.versions, func(seen Version) bool { return seen.Kind == kind && seen.Name == meta.Name }); i >= 0 {
		v.versions[i].Meta = meta
	} else {
		v.versions = append(v.versions, Version{kind, meta})
	}
}
