package state

import (
	"maps"
	"slices"
	"sync/atomic"
)

// table holds a cluster-scoped kind, by name.
type table[T Entry] map[string]T

func (t *table[T]) put(entry Entry) {
	if *t == nil {
		*t = table[T]{}
	}
	(*t)[entry.Identity().Name] = entry.(T)
}

func (t *table[T]) remove(meta *Meta) { delete(*t, meta.Name) }
func (t *table[T]) reset()            { *t = nil }
func (t *table[T]) size() int         { return len(*t) }
func (t *table[T]) all() []T          { return slices.AppendSeq(make([]T, 0, len(*t)), maps.Values(*t)) }

// releaseTable holds the releases, by namespace.
type releaseTable map[string]*releases

type releases struct {
	byName        map[string]*Release
	byApplication map[ApplicationRef]*Release
	// understudies have the labels of an application that a release with an earlier name also has.
	// The name decides, and not the order of events, so that all replicas agree.
	understudies []*Release
	namingClass  int
	// shared is set, under a read lock, once two stores hold these.
	shared atomic.Bool
}

func (t *releaseTable) put(entry Entry) {
	release := entry.(*Release)
	t.remove(&release.Meta)
	if *t == nil {
		*t = releaseTable{}
	}
	local := t.writable(release.Namespace)
	if local == nil {
		local = &releases{byName: map[string]*Release{}, byApplication: map[ApplicationRef]*Release{}}
		(*t)[release.Namespace] = local
	}
	local.byName[release.Name] = release
	if !release.Application.IsZero() {
		local.cast(release)
	}
	if release.Class != "" {
		local.namingClass++
	}
}

func (t *releaseTable) remove(meta *Meta) {
	local := t.writable(meta.Namespace)
	release := local.release(meta.Name)
	if release == nil {
		return
	}
	delete(local.byName, release.Name)
	if local.byApplication[release.Application] == release {
		delete(local.byApplication, release.Application)
	}
	understudies := local.understudies
	local.understudies = nil
	for _, other := range understudies {
		if other != release {
			local.cast(other)
		}
	}
	if release.Class != "" {
		local.namingClass--
	}
	if len(local.byName) == 0 {
		delete(*t, meta.Namespace)
	}
}

func (t *releaseTable) reset() { *t = nil }

func (t *releaseTable) size() (total int) {
	for _, local := range *t {
		total += len(local.byName)
	}
	return total
}

// cast makes a release the one that stores its application, or else an understudy.
func (r *releases) cast(release *Release) {
	if other := r.byApplication[release.Application]; other != nil {
		if other.Name < release.Name {
			release, other = other, release
		}
		r.understudies = append(r.understudies, other)
	}
	r.byApplication[release.Application] = release
}

func (r *releases) release(name string) *Release {
	if r == nil {
		return nil
	}
	return r.byName[name]
}

func (r *releases) application(ref ApplicationRef) *Release {
	if r == nil {
		return nil
	}
	return r.byApplication[ref]
}

// fork gives a table that shares each namespace's releases with t until either writes to them.
func (t *releaseTable) fork() releaseTable {
	for _, local := range *t {
		local.shared.Store(true)
	}
	return maps.Clone(*t)
}

// writable gives a namespace's releases, copied first if a fork has them too.
func (t *releaseTable) writable(namespace string) *releases {
	local := (*t)[namespace]
	if local != nil && local.shared.Load() {
		local = &releases{
			byName: maps.Clone(local.byName), byApplication: maps.Clone(local.byApplication),
			understudies: slices.Clone(local.understudies), namingClass: local.namingClass,
		}
		(*t)[namespace] = local
	}
	return local
}

func (r *releases) applications() []*Release {
	if r == nil {
		return nil
	}
	all := make([]*Release, 0, len(r.byApplication))
	for _, release := range r.byApplication {
		all = append(all, release)
	}
	return all
}
