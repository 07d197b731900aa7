package state_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cozystack/placement/services/placement/state"
)

func parse[T state.Entry](t *testing.T, kind *state.Kind, object string) T {
	t.Helper()
	entry, err := kind.Parse([]byte(object))
	if err != nil {
		t.Fatal(err)
	}
	return entry.(T)
}

func release(kind, values string) string {
	return fmt.Sprintf(`{"metadata": {"name": "r", "labels": {"apps.cozystack.io/application.group": "apps.cozystack.io",
		"apps.cozystack.io/application.kind": %q, "apps.cozystack.io/application.name": "db"}}, "spec": {"values": %s}}`, kind, values)
}

func TestOnlyAStringAtTheTopOfTheValuesIsAClass(t *testing.T) {
	for values, want := range map[string]string{
		`{"password": "x", "schedulingClass": "gpu"}`: "gpu",
		`{"schedulingClass": "g\u0070u"}`:             "gpu",
		`{"schedulingClass": 7}`:                      "",
		`{"schedulingClass": ["gpu"]}`:                "",
		`{"schedulingClass": null}`:                   "",
		`{"SchedulingClass": "gpu"}`:                  "",
		`{"backup": {"schedulingClass": "gpu"}}`:      "",
		`"gpu"`:                                       "",
		`null`:                                        "",
	} {
		if got := parse[*state.Release](t, state.Releases, release("Postgres", values)); got.Class != want || got.Application.Name != "db" {
			t.Errorf("%s gives %+v, want class %q", values, got, want)
		}
	}
}

func TestATenantsClassIsNotThatOfItsOwnPods(t *testing.T) {
	if got := parse[*state.Release](t, state.Releases, release("Tenant", `{"schedulingClass": "gpu"}`)); got.Class != "" {
		t.Errorf("got %q", got.Class)
	}
}

func TestANamespaceKeepsItsParentAndItsTrimmedList(t *testing.T) {
	got := parse[*state.Namespace](t, state.Namespaces, `{"metadata": {"name": "child",
		"ownerReferences": [{"apiVersion": "other.example/v1", "kind": "Namespace", "name": "no"}, {"apiVersion": "v1", "kind": "Namespace", "name": "parent", "uid": "1"}],
		"annotations": {"namespace.cozystack.io/allowed-scheduling-classes": " a,, b\n,"}}}`)
	want := &state.Namespace{Meta: state.Meta{Name: "child"}, Parent: "parent", ParentUID: "1", Allowed: []string{"a", "b"}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAMalformedClassIsKeptAndMarked(t *testing.T) {
	if got := parse[*state.Class](t, state.Classes, `{"metadata": {"name": "bad"}, "spec": {"nodeSelector": []}}`); got.Name != "bad" || got.Unreadable == nil {
		t.Errorf("got %+v", got)
	}
}
