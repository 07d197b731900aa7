package words

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/state"
)

// Meaning is Sentences, with one for there being no constraint.
func Meaning(c state.Constraints) []string {
	if sentences := Sentences(c); sentences != nil {
		return sentences
	}
	return []string{"Runs on any node."}
}

// Sentences gives one for each constraint. A pod term with no labelSelector is read as in a
// class: it selects the pods of the same application.
func Sentences(c state.Constraints) []string {
	var sentences []string
	say := func(format string, args ...any) { sentences = append(sentences, fmt.Sprintf(format, args...)) }
	if len(c.NodeSelector) > 0 {
		say("Runs only on nodes where %s.", Series(labels(c.NodeSelector), "and"))
	}
	if required := c.RequiredNodes(); required != nil {
		say("Runs only on nodes where %s.", NodeTerms(required.NodeSelectorTerms))
	}
	if affinity := c.Affinity; affinity != nil {
		if affinity.NodeAffinity != nil {
			for _, preferred := range affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution {
				say("Prefers nodes where %s (weight %d).", nodeTerm(preferred.Preference), preferred.Weight)
			}
		}
		podTerms := func(terms *corev1.PodAffinity, required, preferred string) {
			if terms == nil {
				return
			}
			for _, term := range terms.RequiredDuringSchedulingIgnoredDuringExecution {
				say("%s a %s with %s.", required, domain(term.TopologyKey), termPods(term))
			}
			for _, weighted := range terms.PreferredDuringSchedulingIgnoredDuringExecution {
				term := weighted.PodAffinityTerm
				say("%s a %s with %s (weight %d).", preferred, domain(term.TopologyKey), termPods(term), weighted.Weight)
			}
		}
		podTerms(affinity.PodAffinity, "Must share", "Prefers to share")
		podTerms((*corev1.PodAffinity)(affinity.PodAntiAffinity), "Never shares", "Prefers not to share")
	}
	for _, spread := range c.Spread {
		otherwise := "where it can"
		if spread.WhenUnsatisfiable == corev1.DoNotSchedule {
			otherwise = "or stays Pending"
		}
		say("Spreads %s by %s, at most %d apart, %s.", pods(spread.LabelSelector), domain(spread.TopologyKey), spread.MaxSkew, otherwise)
	}
	return sentences
}

// Label writes one entry of a selector.
func Label(key, value string) string { return requirement(key, "In", []string{value}) }

// NodeTerms writes the terms of a required node affinity, to follow "where".
func NodeTerms(terms []corev1.NodeSelectorTerm) string {
	if len(terms) == 0 {
		return nodeTerm(corev1.NodeSelectorTerm{})
	}
	choices := make([]string, len(terms))
	for i, term := range terms {
		choices[i] = nodeTerm(term)
	}
	return strings.Join(choices, ", or where ")
}

func nodeTerm(term corev1.NodeSelectorTerm) string {
	var all []string
	for _, r := range term.MatchExpressions {
		all = append(all, requirement(r.Key, string(r.Operator), r.Values))
	}
	for _, r := range term.MatchFields {
		all = append(all, requirement(strings.Replace(r.Key, "metadata.name", "the name", 1), string(r.Operator), r.Values))
	}
	if all == nil {
		return "an empty term holds, which is nowhere"
	}
	return strings.Join(all, " and ")
}

func labels(entries map[string]string) []string {
	var all []string
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		all = append(all, Label(key, entries[key]))
	}
	return all
}

// plainKeys are the labels that have an everyday name.
var plainKeys = map[string]string{corev1.LabelTopologyRegion: "the region", corev1.LabelTopologyZone: "the zone"}

func requirement(key, operator string, values []string) string {
	key = cmp.Or(plainKeys[key], key)
	values = slices.Clone(values)
	for i, value := range values {
		if value == "" {
			values[i] = "empty"
		}
	}
	switch operator {
	case "In":
		return key + " is " + Series(values, "or")
	case "NotIn":
		return key + " is not " + Series(values, "or")
	case "Exists":
		return key + " is set"
	case "DoesNotExist":
		return key + " is not set"
	case "Gt":
		return key + " is above " + Series(values, "or")
	case "Lt":
		return key + " is below " + Series(values, "or")
	}
	return key + " " + operator + " " + Series(values, "or")
}

func domain(topologyKey string) string {
	switch topologyKey {
	case corev1.LabelHostname:
		return "node"
	case corev1.LabelTopologyZone:
		return "zone"
	case corev1.LabelTopologyRegion:
		return "region"
	}
	return "value of " + topologyKey
}

func termPods(term corev1.PodAffinityTerm) string {
	var places []string
	if len(term.Namespaces) > 0 {
		places = append(places, "in "+Series(term.Namespaces, "or"))
	}
	if term.NamespaceSelector != nil {
		places = append(places, "in any namespace"+where(term.NamespaceSelector))
	}
	return strings.TrimSpace(pods(term.LabelSelector) + " " + Series(places, "or"))
}

func pods(selector *metav1.LabelSelector) string {
	if selector == nil {
		return "pods of the same application"
	}
	kind, name := selector.MatchLabels[names.ApplicationKindLabel], selector.MatchLabels[names.ApplicationNameLabel]
	if kind != "" && name != "" && selector.MatchLabels[names.ApplicationGroupLabel] != "" && len(selector.MatchLabels)+len(selector.MatchExpressions) == 3 {
		return "pods of " + kind + " " + name
	}
	if class := selector.MatchLabels[names.Class]; class != "" && len(selector.MatchLabels)+len(selector.MatchExpressions) == 1 {
		return "pods of class " + class
	}
	return "pods" + where(selector)
}

func where(selector *metav1.LabelSelector) string {
	all := labels(selector.MatchLabels)
	for _, r := range selector.MatchExpressions {
		all = append(all, requirement(r.Key, string(r.Operator), r.Values))
	}
	if all == nil {
		return ""
	}
	return " where " + strings.Join(all, " and ")
}
