package workloadspread_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/rules/workloadspread"
	"github.com/cozystack/placement/services/placement/state"
)

// target is a cluster with one workload, whose apiserver has no complaints.
type target string

func (t target) Object(string, state.OwnerRef) ([]byte, error) { return []byte(t), nil }

func (target) DryRun(_ string, templates []*corev1.PodTemplateSpec) ([]field.ErrorList, error) {
	return make([]field.ErrorList, len(templates)), nil
}

// list numbers its items by the one %d in format.
func list(count int, format string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return "[" + strings.Join(items, ",") + "]"
}

func withEnv(prefix string, count int) string {
	return `{"spec": {"containers": [{"name": "app", "env": ` + list(count, `{"name": "`+prefix+`%d"}`) + `}]}}`
}

func validate(template, subsets string) (rules.Verdict, error) {
	return workloadspread.Validate(target(`{"spec": {"template": `+template+`}}`), rules.DefaultHami(), workloadspread.Spread{
		Namespace: "acme", Name: "web", APIVersion: "apps.kruise.io/v1beta1",
		SpecJSON: `{"targetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"}, "subsets": ` + subsets + `}`,
	})
}

func TestASpreadPastALimitIsRefusedBeforeAnyMerge(t *testing.T) {
	subsets := func(count, env int) string { return list(count, `{"name": "s%d", "patch": `+withEnv("P", env)+`}`) }
	large := `{"metadata": {"annotations": {"script": "` + strings.Repeat("x", 200<<10) + `"}}}`
	for name, test := range map[string]struct{ template, subsets, want string }{
		"subsets":       {withEnv("T", 1), subsets(257, 1), "257 subsets"},
		"one pod":       {withEnv("T", 1000), subsets(1, 999), "spec.subsets[0] and its target's template have 2001 list items"},
		"items in all":  {withEnv("T", 997), subsets(33, 1), "33000 list items"},
		"bytes in all":  {large, subsets(100, 1), "19 MiB"},
		"a long subset": {withEnv("T", 1), `[{"name": "s", "patch": {}, "tolerations": ` + list(2000, `{"key": "k%d"}`) + `}]`, "2002 list items"},
	} {
		if _, err := validate(test.template, test.subsets); fault.KindOf(err) != fault.LimitExceeded || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want %q", name, err, test.want)
		}
	}
	if v, err := validate(withEnv("T", 999), subsets(1, 999)); err != nil || !v.Allowed() {
		t.Errorf("at the limit: got %v and %v", v.Violations, err)
	}
}

func BenchmarkValidate(b *testing.B) {
	for _, size := range [][3]int{{50, 10, 2}, {1, 250, 250}, {256, 100, 2}, {16, 999, 999}} {
		template, subsets := withEnv("T", size[1]), list(size[0], `{"name": "s%d", "patch": `+withEnv("P", size[2])+`}`)
		b.Run(fmt.Sprintf("subsets=%d/env=%d/patched=%d", size[0], size[1], size[2]), func(b *testing.B) {
			for b.Loop() {
				if v, err := validate(template, subsets); err != nil || !v.Allowed() {
					b.Fatal(v, err)
				}
			}
		})
	}
}
