package patch_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cozystack/placement/clients/placement-dashboard/patch"
)

func TestAShellHandsKubectlEachValueUnchanged(t *testing.T) {
	for _, c := range []struct {
		patch patch.Patch
		want  []string
	}{
		{
			patch.Application("tenant-acme", "VMInstance", "web", "it's $HOME `pwd`"),
			[]string{"vminstance.apps.cozystack.io/web", "-n", "tenant-acme", "--type", "merge", "-p", `{"spec":{"schedulingClass":"it's $HOME ` + "`pwd`" + `"}}`},
		},
		{
			patch.Tenant("tenant-root", "acme", "", nil),
			[]string{"tenant.apps.cozystack.io/acme", "-n", "tenant-root", "--type", "merge", "-p", `{"spec":{"allowedSchedulingClasses":null,"schedulingClass":null}}`},
		},
		{
			patch.Namespace("tenant-acme", "east", []string{"a", "b"}),
			[]string{"namespace/tenant-acme", "--type", "merge", "-p",
				`{"metadata":{"annotations":{"namespace.cozystack.io/allowed-scheduling-classes":"a,b"},"labels":{"scheduler.cozystack.io/scheduling-class":"east"}}}`},
		},
	} {
		command, err := c.patch.Command()
		if err != nil {
			t.Fatal(err)
		}
		words, err := exec.CommandContext(t.Context(), "sh", "-c", `kubectl() { shift; printf '%s\n' "$@"; }; `+command).Output()
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(c.want, strings.Split(strings.TrimSpace(string(words)), "\n")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", command, diff)
		}
	}
}

func TestAClassThatLooksLikeAnotherTypeStaysAString(t *testing.T) {
	for _, class := range []string{"no", "null", "1.10"} {
		got, err := patch.Application("tenant-acme", "Postgres", "db", class).YAML()
		if want := "spec:\n  schedulingClass: \"" + class + "\"\n"; got != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
}
