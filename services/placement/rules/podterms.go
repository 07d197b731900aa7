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

func samePodTerm(a, b corev1.PodAffinityTerm) bool {
	if a.TopologyKey != b.TopologyKey {
		return false
	}
	a.LabelSelector = unfolded(a.LabelSelector, a.MatchLabelKeys, a.MismatchLabelKeys)
	b.LabelSelector = unfolded(b.LabelSelector, b.MatchLabelKeys, b.MismatchLabelKeys)
	return same(a, b)
}

func sameSpread(a, b corev1.TopologySpreadConstraint) bool {
	a.LabelSelector = unfolded(a.LabelSelector, a.MatchLabelKeys, nil)
	b.LabelSelector = unfolded(b.LabelSelector, b.MatchLabelKeys, nil)
	return same(a, b)
}

// unfolded takes out what the apiserver folds into a selector between mutation and validation:
// the pod's own value for each of matchLabelKeys and mismatchLabelKeys.
func unfolded(selector *metav1.LabelSelector, match, mismatch []string) *metav1.LabelSelector {
	if selector == nil || len(match)+len(mismatch) == 0 {
		return selector
	}
	selector = selector.DeepCopy()
	selector.MatchExpressions = slices.DeleteFunc(selector.MatchExpressions, func(r metav1.LabelSelectorRequirement) bool {
		return len(r.Values) == 1 && (r.Operator == metav1.LabelSelectorOpIn && slices.Contains(match, r.Key) ||
			r.Operator == metav1.LabelSelectorOpNotIn && slices.Contains(mismatch, r.Key))
	})
	return selector
}
