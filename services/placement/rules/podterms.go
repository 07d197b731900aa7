package rules

// Works with the terms that select other pods: affinity, anti-affinity and spread.

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cozystack/placement/services/placement/state"
)

// openSelectors gives the places where a term has no labelSelector.
func openSelectors(c state.Constraints) []**metav1.LabelSelector {
	var open []**metav1.LabelSelector
	note := func(selector **metav1.LabelSelector) {
		if *selector == nil {
			open = append(open, selector)
		}
	}
	for _, terms := range []*corev1.PodAffinity{c.Affinity.PodAffinity, (*corev1.PodAffinity)(c.Affinity.PodAntiAffinity)} {
		if terms == nil {
			continue
		}
		for i := range terms.RequiredDuringSchedulingIgnoredDuringExecution {
			note(&terms.RequiredDuringSchedulingIgnoredDuringExecution[i].LabelSelector)
		}
		for i := range terms.PreferredDuringSchedulingIgnoredDuringExecution {
			note(&terms.PreferredDuringSchedulingIgnoredDuringExecution[i].PodAffinityTerm.LabelSelector)
		}
	}
	for i := range c.Spread {
		note(&c.Spread[i].LabelSelector)
	}
	return open
}

func selectorOf(labels map[string]string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: maps.Clone(labels)}
}

func samePodTerm(own, class corev1.PodAffinityTerm) bool {
	if own.TopologyKey != class.TopologyKey {
		return false
	}
	own.LabelSelector = unfolded(own.LabelSelector, class.LabelSelector, class.MatchLabelKeys, class.MismatchLabelKeys)
	return same(own, class)
}

func sameSpread(own, class corev1.TopologySpreadConstraint) bool {
	own.LabelSelector = unfolded(own.LabelSelector, class.LabelSelector, class.MatchLabelKeys, nil)
	return same(own, class)
}

// unfolded takes out what the apiserver appends to a selector between mutation and validation:
// the pod's own value for each of matchLabelKeys and mismatchLabelKeys. The class's expressions
// come before those, and stay even if they look the same.
func unfolded(own, class *metav1.LabelSelector, match, mismatch []string) *metav1.LabelSelector {
	if own == nil || class == nil || len(own.MatchExpressions) <= len(class.MatchExpressions) {
		return own
	}
	written := len(class.MatchExpressions)
	for _, r := range own.MatchExpressions[written:] {
		folded := r.Operator == metav1.LabelSelectorOpIn && slices.Contains(match, r.Key) ||
			r.Operator == metav1.LabelSelectorOpNotIn && slices.Contains(mismatch, r.Key)
		if !folded || len(r.Values) != 1 {
			return own
		}
	}
	return &metav1.LabelSelector{MatchLabels: own.MatchLabels, MatchExpressions: own.MatchExpressions[:written]}
}
