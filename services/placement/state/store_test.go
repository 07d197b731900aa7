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
