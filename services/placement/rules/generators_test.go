package rules_test

// Draws from a few keys and values, so that pods, classes and nodes often meet.

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/cozystack/placement/services/placement/state"
)

var (
	labelKeys   = []string{"zone", "pool", "rack"}
	labelValues = []string{"1", "2", "3"}
	anyKey      = rapid.SampledFrom(labelKeys)
	anyValue    = rapid.SampledFrom(labelValues)
	anyLabels   = rapid.MapOfN(anyKey, anyValue, 0, 2)
	// anyClassName is sometimes empty, for none.
	anyClassName = rapid.SampledFrom([]string{"", "a", "b", "c"})
	anyList      = rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c"}), 0, 3)
)

// everyNode has a node for each way to set or leave out each key, under each of two names.
func everyNode() []*corev1.Node {
	nodes := []*corev1.Node{{ObjectMeta: metav1.ObjectMeta{Name: "1"}}, {ObjectMeta: metav1.ObjectMeta{Name: "2"}}}
	for _, key := range labelKeys {
		for _, without := range nodes {
			for _, value := range labelValues {
				node := without.DeepCopy()
				metav1.SetMetaDataLabel(&node.ObjectMeta, key, value)
				nodes = append(nodes, node)
			}
		}
	}
	return nodes
}

var anyRequirement = rapid.Custom(func(t *rapid.T) corev1.NodeSelectorRequirement {
	requirement := corev1.NodeSelectorRequirement{
		Key:      anyKey.Draw(t, "key"),
		Operator: rapid.SampledFrom([]corev1.NodeSelectorOperator{"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"}).Draw(t, "operator"),
	}
	switch requirement.Operator {
	case "In", "NotIn":
		requirement.Values = rapid.SliceOfN(anyValue, 1, 3).Draw(t, "values")
	case "Gt", "Lt":
		requirement.Values = []string{anyValue.Draw(t, "bound")}
	}
	return requirement
})

var anyNodeTerm = rapid.Custom(func(t *rapid.T) corev1.NodeSelectorTerm {
	term := corev1.NodeSelectorTerm{MatchExpressions: rapid.SliceOfN(anyRequirement, 0, 2).Draw(t, "expressions")}
	if rapid.IntRange(0, 4).Draw(t, "byName") == 4 {
		term.MatchFields = []corev1.NodeSelectorRequirement{{Key: "metadata.name", Operator: "In", Values: []string{anyValue.Draw(t, "name")}}}
	}
	return term
})

var anyNodeAffinity = rapid.Custom(func(t *rapid.T) corev1.NodeAffinity {
	var affinity corev1.NodeAffinity
	if terms := rapid.SliceOfN(anyNodeTerm, 0, 3).Draw(t, "required"); len(terms) > 0 {
		affinity.RequiredDuringSchedulingIgnoredDuringExecution = &corev1.NodeSelector{NodeSelectorTerms: terms}
	}
	for _, term := range rapid.SliceOfN(anyNodeTerm, 0, 2).Draw(t, "preferred") {
		affinity.PreferredDuringSchedulingIgnoredDuringExecution = append(affinity.PreferredDuringSchedulingIgnoredDuringExecution,
			corev1.PreferredSchedulingTerm{Weight: 1, Preference: term})
	}
	return affinity
})

var anySelector = rapid.Ptr(rapid.Map(anyLabels, func(labels map[string]string) metav1.LabelSelector {
	return metav1.LabelSelector{MatchLabels: labels}
}), true)

var anyPodAffinity = rapid.Custom(func(t *rapid.T) corev1.PodAffinity {
	var affinity corev1.PodAffinity
	for _, key := range rapid.SliceOfN(anyKey, 0, 2).Draw(t, "topologyKeys") {
		term := corev1.PodAffinityTerm{TopologyKey: key, LabelSelector: anySelector.Draw(t, "selector")}
		if rapid.Bool().Draw(t, "required") {
			affinity.RequiredDuringSchedulingIgnoredDuringExecution = append(affinity.RequiredDuringSchedulingIgnoredDuringExecution, term)
		} else {
			affinity.PreferredDuringSchedulingIgnoredDuringExecution = append(affinity.PreferredDuringSchedulingIgnoredDuringExecution,
				corev1.WeightedPodAffinityTerm{Weight: 1, PodAffinityTerm: term})
		}
	}
	return affinity
})

var anySpread = rapid.Custom(func(t *rapid.T) corev1.TopologySpreadConstraint {
	return corev1.TopologySpreadConstraint{
		MaxSkew: rapid.Int32Range(1, 2).Draw(t, "maxSkew"), TopologyKey: anyKey.Draw(t, "topologyKey"),
		WhenUnsatisfiable: rapid.SampledFrom([]corev1.UnsatisfiableConstraintAction{"DoNotSchedule", "ScheduleAnyway"}).Draw(t, "action"),
		LabelSelector:     anySelector.Draw(t, "selector"),
	}
})

func spreadPair(spread corev1.TopologySpreadConstraint) string {
	return spread.TopologyKey + " " + string(spread.WhenUnsatisfiable)
}

// anySpec serves for a pod's own constraints too.
var anySpec = rapid.Custom(func(t *rapid.T) state.ClassSpec {
	return state.ClassSpec{
		NodeSelector:    anyLabels.Draw(t, "nodeSelector"),
		NodeAffinity:    rapid.Ptr(anyNodeAffinity, true).Draw(t, "nodeAffinity"),
		PodAffinity:     rapid.Ptr(anyPodAffinity, true).Draw(t, "podAffinity"),
		PodAntiAffinity: (*corev1.PodAntiAffinity)(rapid.Ptr(anyPodAffinity, true).Draw(t, "podAntiAffinity")),
		Spread:          rapid.SliceOfNDistinct(anySpread, 0, 2, spreadPair).Draw(t, "spread"),
	}
})

// anyCluster has the tenant "acme", some of the classes, and perhaps an application.
var anyCluster = rapid.Custom(func(t *rapid.T) *cluster {
	entries := []state.Entry{tenant("acme", "", anyClassName.Draw(t, "tenantClass"), anyList.Draw(t, "list")...)}
	for _, name := range []string{"a", "b", "c"} {
		if rapid.IntRange(0, 3).Draw(t, "missing") < 3 {
			entries = append(entries, class(name, anySpec.Draw(t, "spec")))
		}
	}
	if rapid.Bool().Draw(t, "hasApplication") {
		entries = append(entries, application("acme", anyClassName.Draw(t, "applicationClass")))
	}
	return newCluster(entries...)
})
