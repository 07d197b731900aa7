package view

import (
	"context"

	"github.com/cozystack/placement/services/placement/lineage"
	"github.com/cozystack/placement/services/placement/source"
	"github.com/cozystack/placement/services/placement/state"
)

// ApplicationOf follows a pod's owners.
func (v *View) ApplicationOf(pod *state.Pod) (*state.Release, error) { return lineage.Walk(v, pod) }

// Owner reads an object's links, through the cache.
func (v *View) Owner(namespace string, ref state.OwnerRef) (*state.Owner, error) {
	if owner := v.Owners.Cached(namespace, ref); owner != nil {
		return owner, nil
	}
	reader, target := v.Reader, refTo(namespace, ref)
	target.MetadataOnly = true
	uid := ref.UID
	return v.Owners.Load(v.live(), namespace, ref, func(ctx context.Context) (*state.Owner, error) {
		owner, err := get(ctx, reader, target, state.ParseOwner)
		if owner == nil || !owner.Is(uid) {
			return nil, err
		}
		return owner, nil
	})
}

// Release looks a HelmRelease up. A stored one with another UID may be the namesake before it.
func (v *View) Release(namespace string, ref state.OwnerRef) (*state.Release, error) {
	release, err := confirmed(v, state.Releases, namespace, ref.Name, ifIs(v.Store.Release(namespace, ref.Name), ref.UID))
	return ifIs(release, ref.UID), err
}

// OwningApplication looks an application up by reference. Cozystack gives it its release's UID.
func (v *View) OwningApplication(namespace string, ref state.OwnerRef) (*state.Release, error) {
	if stored := ifIs(v.Store.Application(namespace, state.ApplicationRef{Kind: ref.Kind, Name: ref.Name}), ref.UID); stored != nil {
		v.note(state.Releases, &stored.Meta)
		return stored, nil
	}
	application, err := get(v.live(), v.Reader, refTo(namespace, ref), state.ParseApplication)
	return ifIs(application, ref.UID), err
}

func ifIs(release *state.Release, uid string) *state.Release {
	if release == nil || !release.Is(uid) {
		return nil
	}
	return release
}

func refTo(namespace string, ref state.OwnerRef) source.Ref {
	return source.Ref{APIVersion: ref.APIVersion, Kind: ref.Kind, Namespace: namespace, Name: ref.Name}
}
