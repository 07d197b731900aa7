// Package podspec_test holds our checks of a pod's fields to the real apiserver's.
package podspec_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	"github.com/cozystack/placement/services/placement/rules/podspec"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

const validSpec = `
nodeSelector: {pool: fast}
tolerations:
  - {key: gpu, operator: Equal, value: "yes", effect: NoExecute, tolerationSeconds: 5}
  - {key: spot, operator: Exists, effect: NoSchedule}
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms:
        - matchExpressions: [{key: zone, operator: In, values: [a]}, {key: cores, operator: Gt, values: ["4"]}, {key: gpu, operator: Exists}]
          matchFields: [{key: metadata.name, operator: NotIn, values: [node-1]}]
    preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 1, preference: {matchExpressions: [{key: zone, operator: In, values: [a]}]}}
  podAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      - topologyKey: zone
        labelSelector: {matchLabels: {app: db}, matchExpressions: [{key: tier, operator: In, values: [a]}]}
        namespaceSelector: {matchLabels: {team: a}}
        namespaces: [acme]
        matchLabelKeys: [revision]
        mismatchLabelKeys: [tenant]
  podAntiAffinity:
    preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 100, podAffinityTerm: {topologyKey: zone, labelSelector: {matchLabels: {app: db}}}}
topologySpreadConstraints:
  - {maxSkew: 1, minDomains: 2, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: db}},
     matchLabelKeys: [revision], nodeAffinityPolicy: Honor, nodeTaintsPolicy: Ignore}
  - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}
`

// stricter matches the edits that a Pod may have and a class may not.
var stricter = regexp.MustCompile(strings.Join([]string{
	// No node matches an empty required term.
	`nodeSelectorTerms\.0 = (\{\}|null)`,
	// The scheduler cannot parse these values, though the apiserver stores them.
	`nodeSelectorTerms\.0\.matchExpressions\.1\.values\.0 = `, `nodeSelectorTerms\.0\.matchExpressions\.0\.operator = "Gt"`,
	`preference\.matchExpressions\.0\.(values\.0 = |operator = "Gt")`,
	// No node has such a label.
	`topologySpreadConstraints\.\d\.topologyKey = `,
}, "|"))

// laxer matches the reverse: a class's term with no labelSelector is given one.
var laxer = regexp.MustCompile(`\.labelSelector = null`)

// edits calls try once for each way to replace one value in the tree, and leaves the tree as it was.
func edits(path string, value any, set func(any), try func(edit string)) {
	others := []any{nil}
	switch value := value.(type) {
	case string:
		others = []any{"", "not valid!", strings.Repeat("x", 64), "UPPER", "app", "revision", "Exists", "Gt", "ScheduleAnyway", "NoSchedule"}
	case float64:
		others = []any{-1, 0, 101}
	case []any:
		others = []any{[]any{}, slices.Concat(value, value)}
		for i := range value {
			edits(fmt.Sprintf("%s.%d", path, i), value[i], func(to any) { value[i] = to }, try)
		}
	case map[string]any:
		others = append(others, map[string]any{})
		for _, key := range slices.Sorted(maps.Keys(value)) {
			edits(path+"."+key, value[key], func(to any) { value[key] = to }, try)
		}
	}
	for _, other := range others {
		set(other)
		text, _ := json.Marshal(other)
		try(path + " = " + string(text))
	}
	set(value)
}

func check(spec *corev1.PodSpec) field.ErrorList {
	path, affinity := field.NewPath("spec"), spec.Affinity
	if affinity == nil {
		affinity = &corev1.Affinity{}
	}
	return slices.Concat(
		podspec.NodeSelector(spec.NodeSelector, path), podspec.Tolerations(spec.Tolerations, path), podspec.Spread(spec.TopologySpreadConstraints, path),
		podspec.NodeAffinity(affinity.NodeAffinity, path), podspec.PodAffinity(affinity.PodAffinity, path),
		podspec.PodAffinity((*corev1.PodAffinity)(affinity.PodAntiAffinity), path),
	)
}

func TestWeRefuseWhatTheAPIServerRefusesInAPod(t *testing.T) {
	cluster, err := harness.StartCluster(local.ForTest(t), harness.ClusterOptions{})
	local.Check(t, err)
	cluster.MustApply(t, harness.Tenant("acme", ""))
	var spec any
	local.Check(t, yaml.Unmarshal([]byte(validSpec), &spec))

	verdicts := map[bool]int{}
	edits("spec", spec, func(to any) { spec = to }, func(edit string) {
		pod := harness.Pod("probe")
		pod.Labels = map[string]string{"app": "db", "revision": "1", "tenant": "acme"}
		data, err := json.Marshal(spec)
		local.Check(t, err)
		local.Check(t, json.Unmarshal(data, &pod.Spec))

		ours := check(&pod.Spec)
		_, theirs := cluster.Client.CoreV1().Pods("acme").Create(t.Context(), pod, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		verdicts[theirs == nil]++
		switch {
		case theirs != nil && !apierrors.IsInvalid(theirs):
			t.Fatalf("%s: %v", edit, theirs)
		case theirs != nil && len(ours) == 0 && !laxer.MatchString(edit):
			t.Errorf("%s: only the apiserver refuses it: %v", edit, theirs)
		case theirs == nil && len(ours) > 0 && !stricter.MatchString(edit):
			t.Errorf("%s: only we refuse it: %v", edit, ours)
		}
	})
	if verdicts[true] < 100 || verdicts[false] < 100 {
		t.Errorf("the apiserver allowed %d edits and refused %d, which is too one-sided to show much", verdicts[true], verdicts[false])
	}
}
