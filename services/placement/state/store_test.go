package state_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cozystack/placement/services/placement/state"
)

// Two releases may carry the labels of one application, as while one is being renamed.
func TestTheIndexesOfReleasesAgreeWithAPlainMapAfterAnyWrites(t *testing.T) {
	refs := []state.ApplicationRef{{}, {Kind: "Postgres", Name: "db"}, {Kind: "Redis", Name: "db"}}
	anyName := rapid.SampledFrom([]string{"a", "b", "c"})
	rapid.Check(t, func(t *rapid.T) {
		var store state.Store
		model := map[string]*state.Release{}
		t.Repeat(map[string]func(*rapid.T){
			"put": func(t *rapid.T) {
				release := &state.Release{Meta: state.Meta{Namespace: "acme", Name: anyName.Draw(t, "name")}, Application: rapid.SampledFrom(refs).Draw(t, "ref")}
				if !release.Application.IsZero() {
					release.Class = rapid.SampledFrom([]string{"", "gpu"}).Draw(t, "class")
				}
				store.Put(state.Releases, release)
				model[release.Name] = release
			},
			"delete": func(t *rapid.T) {
				name := anyName.Draw(t, "name")
				store.Delete(state.Releases, &state.Meta{Namespace: "acme", Name: name})
				delete(model, name)
			},
			"": func(t *rapid.T) {
				all := slices.SortedFunc(maps.Values(model), func(a, b *state.Release) int { return strings.Compare(a.Name, b.Name) })
				if got := store.Len(state.Releases); got != len(all) {
					t.Fatalf("it holds %d releases, want %d", got, len(all))
				}
				if got := store.AnyApplicationNamesClass("acme"); got != slices.ContainsFunc(all, func(r *state.Release) bool { return r.Class != "" }) {
					t.Fatalf("AnyApplicationNamesClass is %t", got)
				}
				for _, ref := range refs[1:] {
					var want *state.Release
					if i := slices.IndexFunc(all, func(r *state.Release) bool { return r.Application == ref }); i >= 0 {
						want = all[i]
					}
					if got := store.Application("acme", ref); got != want {
						t.Fatalf("%s is %+v, want %+v", ref, got, want)
					}
				}
			},
		})
	})
}

func TestAForkAndItsOriginDoNotSeeEachOthersWrites(t *testing.T) {
	db := state.ApplicationRef{Kind: "Postgres", Name: "db"}
	asking := func(class string) *state.Release {
		return &state.Release{Meta: state.Meta{Namespace: "a", Name: "postgres-db"}, Application: db, Class: class}
	}
	origin := &state.Store{}
	origin.Put(state.Releases, asking("first"))
	edited, emptied, untouched := origin.Fork(), origin.Fork(), origin.Fork()
	edited.Put(state.Releases, asking("second"))
	edited.Put(state.Classes, &state.Class{Meta: state.Meta{Name: "second"}})
	emptied.Delete(state.Releases, &asking("").Meta)
	origin.Put(state.Releases, asking("third"))

	for want, store := range map[string]*state.Store{"first": untouched, "second": edited, "third": origin} {
		if got := store.Application("a", db).Class; got != want || (store.Class("second") != nil) != (store == edited) {
			t.Errorf("the store that should have %q has %q, and the classes %v", want, got, store.AllClasses())
		}
	}
	if emptied.AnyApplicationNamesClass("a") || !untouched.AnyApplicationNamesClass("a") {
		t.Error("a deletion did not stay in its fork")
	}
}
