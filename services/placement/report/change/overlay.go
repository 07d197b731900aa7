package change

import (
	"context"

	"github.com/cozystack/placement/services/placement/lineage"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/report/survey"
	"github.com/cozystack/placement/services/placement/source"
	"github.com/cozystack/placement/services/placement/state"
	"github.com/cozystack/placement/services/placement/view"
)

// overlay is the cluster at one moment, and the same with a change made.
type overlay struct {
	before, after *survey.Survey
	// Reader is the real cluster's.
	source.Reader
	// files holds nil for what is deleted.
	files map[key][]byte
	// released has the namespaces whose HelmReleases or applications change.
	released map[string]bool
	// merging keeps a Namespace's parent if its manifest names none, as kubectl apply would.
	merging bool
}

func newOverlay(s *survey.Survey, objects []*object, merging bool) (*overlay, error) {
	v := &overlay{Reader: s.Reader, files: map[key][]byte{}, released: map[string]bool{}, merging: merging}
	snapshot := s.Store.Fork()
	v.before = s.Of(&view.World{Store: snapshot, Reader: s.Reader})
	v.after = s.Of(&view.World{Store: snapshot.Fork(), Reader: v, Owners: lineage.NewCache(nil)})
	// Applications go last, to find the releases that store them.
	for _, applications := range []bool{false, true} {
		for _, o := range objects {
			if o.isApplication() != applications {
				continue
			}
			apply := v.put
			if o.deleted {
				apply = v.remove
			}
			if err := apply(o); err != nil {
				return nil, err
			}
		}
	}
	return v, v.followTenants(objects)
}

// Get implements source.Reader.
func (v *overlay) Get(ctx context.Context, ref source.Ref) ([]byte, error) {
	// A pod's owner is looked for in the pod's namespace. Finding a Namespace there would tell a tenant of others.
	if state.KindOf(ref.APIVersion, ref.Kind) == state.Namespaces && ref.Namespace == "" {
		if namespace := v.after.Store.Namespace(ref.Name); namespace != nil {
			return namespace.JSON()
		}
	}
	if data, changed := v.files[keyOf(ref)]; changed {
		return data, nil
	}
	return v.Reader.Get(ctx, ref)
}

func (v *overlay) put(o *object) error {
	v.files[keyOf(o.ref())] = o.JSON
	if o.isApplication() {
		application, err := state.ParseApplication(o.JSON)
		if err != nil {
			return o.malformed(err)
		}
		v.after.Store.PutApplication(application)
		v.released[o.Namespace] = true
		return nil
	}
	if o.stored == nil {
		return nil
	}
	entry, err := o.stored.Parse(o.JSON)
	if err != nil {
		return o.malformed(err)
	}
	// What refers to the object now must still do so, whatever UID its manifest has.
	switch entry := entry.(type) {
	case *state.Namespace:
		if old := v.before.Store.Namespace(o.Name); old != nil {
			if entry.UID = old.UID; v.merging && entry.Parent == "" {
				entry.Parent, entry.ParentUID = old.Parent, old.ParentUID
			}
		}
	case *state.Release:
		if old := v.before.Store.Release(o.Namespace, o.Name); old != nil {
			entry.UID = old.UID
		}
		// Manifests may hold the application as such, under a name that no HelmRelease has.
		if old := v.after.Store.Application(o.Namespace, entry.Application); old != nil && !isHelmRelease(old) {
			v.after.Store.Delete(state.Releases, &old.Meta)
		}
		v.released[o.Namespace] = true
	}
	v.after.Store.Put(o.stored, entry)
	return nil
}

func (v *overlay) remove(o *object) error {
	v.files[keyOf(o.ref())] = nil
	switch {
	case o.isApplication():
		v.removeRelease(v.after.Store.Application(o.Namespace, o.application()))
	case o.stored == state.Releases:
		v.removeRelease(v.after.Store.Release(o.Namespace, o.Name))
	case o.stored != nil:
		v.removeEntry(o.stored, &state.Meta{Name: o.Name})
	}
	return nil
}

func (v *overlay) removeRelease(release *state.Release) {
	if release != nil {
		v.removeEntry(state.Releases, &release.Meta)
		v.files[key{names.ApplicationGroup, release.Application.Kind, release.Namespace, release.Application.Name}] = nil
		v.released[release.Namespace] = true
	}
}

func (v *overlay) removeEntry(kind *state.Kind, meta *state.Meta) {
	v.after.Store.Delete(kind, meta)
	v.files[key{state.Group(kind.APIVersion), kind.Name, meta.Namespace, meta.Name}] = nil
}
