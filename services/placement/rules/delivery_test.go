package rules_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/state"
)

var anyPod = rapid.Custom(func(t *rapid.T) *corev1.Pod {
	own := anySpec.Draw(t, "constraints").Constraints()
	return &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Labels:      map[string]string{"app": "db", names.Class: anyClassName.Draw(t, "label")},
			Annotations: map[string]string{"note": "kept", names.Class: anyClassName.Draw(t, "annotation")},
		},
		Spec: corev1.PodSpec{
			SchedulerName: rapid.SampledFrom([]string{corev1.DefaultSchedulerName, names.Scheduler, "hami-scheduler"}).Draw(t, "scheduler"),
			NodeSelector:  own.NodeSelector, Affinity: own.Affinity, TopologySpreadConstraints: own.Spread,
		},
	}
})

var anyDelivery = rapid.Map(rapid.Bool(), func(inline bool) rules.Delivery {
	return rules.Delivery{Inline: inline, InlineSchedulers: []string{"hami-scheduler"}}
})

func constraintsOf(pod *corev1.Pod) state.Constraints {
	return state.Constraints{NodeSelector: pod.Spec.NodeSelector, Affinity: pod.Spec.Affinity, Spread: pod.Spec.TopologySpreadConstraints}
}

func trimmed(pod *corev1.Pod) *state.Pod {
	return &state.Pod{
		Namespace: "acme", Labels: pod.Labels, Annotations: pod.Annotations,
		SchedulerName: pod.Spec.SchedulerName, ConstraintsJSON: toJSON(constraintsOf(pod)),
	}
}

// stamped applies the edits with the library that the apiserver uses.
func stamped(t *rapid.T, d rules.Delivery, c *cluster, pod *corev1.Pod) (*corev1.Pod, rules.Stamp) {
	stamp, err := d.Stamp(c, rules.Question{Namespace: "acme", Pod: trimmed(pod)})
	if err != nil {
		t.Fatal(err)
	}
	operations := []map[string]any{}
	for _, edit := range stamp.Edits {
		operation := map[string]any{"op": "add", "path": edit.Pointer, "value": edit.Value}
		if edit.Value == nil {
			operation = map[string]any{"op": "remove", "path": edit.Pointer}
		}
		operations = append(operations, operation)
	}
	patch, err := jsonpatch.DecodePatch([]byte(toJSON(operations)))
	if err != nil {
		t.Fatal(err)
	}
	data, err := patch.Apply([]byte(toJSON(pod)))
	if err != nil {
		t.Fatalf("%s does not apply: %v", toJSON(operations), err)
	}
	var result corev1.Pod
	if err := json.Unmarshal(data, &result); err != nil {
		t.Fatal(err)
	}
	return &result, stamp
}

func TestASecondPassGivesNoEdits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d, c := anyDelivery.Draw(t, "delivery"), anyCluster.Draw(t, "cluster")
		pod, _ := stamped(t, d, c, anyPod.Draw(t, "pod"))
		if _, again := stamped(t, d, c, pod); len(again.Edits) > 0 {
			t.Fatalf("a second pass would make the edits %s", toJSON(again.Edits))
		}
	})
}

func TestTheBackstopRefusesAStampedPodOnlyForAContradictingSelector(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := anyCluster.Draw(t, "cluster")
		pod, _ := stamped(t, anyDelivery.Draw(t, "delivery"), c, anyPod.Draw(t, "pod"))
		verdict, err := rules.ValidatePod(c, trimmed(pod), nil)
		if err != nil || slices.ContainsFunc(verdict.Violations, func(v rules.Violation) bool { return !strings.HasPrefix(v.Field, "spec.nodeSelector") }) {
			t.Fatalf("got %v and %v for %s", verdict.Violations, err, toJSON(pod))
		}
	})
}

func TestAPodThatPassesTheBackstopOnAnotherSchedulerFitsNoNodeOutsideItsClass(t *testing.T) {
	nodes := everyNode()
	rapid.Check(t, func(t *rapid.T) {
		spec := anySpec.Draw(t, "class")
		spec.PodAffinity, spec.PodAntiAffinity, spec.Spread = nil, nil, nil
		c := newCluster(tenant("acme", "", "a"), class("a", spec))
		pod, _ := stamped(t, rules.Delivery{Inline: true}, c, anyPod.Draw(t, "pod"))
		pod.Spec.SchedulerName = corev1.DefaultSchedulerName

		switch other := anySpec.Draw(t, "tampering").Constraints(); rapid.IntRange(0, 2).Draw(t, "field") {
		case 0:
			pod.Spec.NodeSelector = other.NodeSelector
		case 1:
			pod.Spec.Affinity = other.Affinity
		default:
			if required := constraintsOf(pod).RequiredNodes(); required != nil {
				required.NodeSelectorTerms = append(required.NodeSelectorTerms, anyNodeTerm.Draw(t, "term"))
			}
		}
		verdict, err := rules.ValidatePod(c, trimmed(pod), nil)
		if err != nil {
			t.Fatal(err)
		}
		for _, node := range nodes {
			if verdict.Allowed() && fits(t, node, constraintsOf(pod)) && !fits(t, node, spec.Constraints()) {
				t.Fatalf("%s is allowed, and fits node %v", toJSON(pod.Spec), node.Labels)
			}
		}
	})
}

func TestInlineEditsGiveTheMergedConstraints(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, before := class("a", anySpec.Draw(t, "class")), anyPod.Draw(t, "pod")
		c := newCluster(tenant("acme", "", "a"), a)
		after, _ := stamped(t, rules.Delivery{Inline: true}, c, before)
		bound, _, err := rules.BindClass(c, trimmed(before), a)
		if err != nil {
			t.Fatal(err)
		}
		if got, want := toJSON(constraintsOf(after)), toJSON(mustMerge(t, constraintsOf(before), bound)); got != want {
			t.Fatalf("got  %s\nwant %s", got, want)
		}
		if after.Spec.SchedulerName != before.Spec.SchedulerName || after.Labels["app"] != "db" || after.Annotations["note"] != "kept" {
			t.Fatalf("the edits touched more than the class: %s", toJSON(after))
		}
	})
}
