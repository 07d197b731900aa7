package rules

// Works with the terms that select nodes. Within a term requirements are ANDed, terms are ORed,
// and an empty term matches no node.

import (
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/cozystack/placement/services/placement/state"
)

// NodeMatcher tests nodes against the selector and required node affinity of c, as the scheduler
// does. The function that it returns is for one goroutine.
func NodeMatcher(c state.Constraints) func(*state.Node) bool {
	required := nodeaffinity.NewRequiredNodeAffinity(c.NodeSelector, c.Affinity)
	var subject corev1.Node
	return func(node *state.Node) bool {
		subject.Name, subject.Labels = node.Name, node.Labels
		matches, _ := required.Match(&subject) // A term that does not parse matches nothing.
		return matches
	}
}

// Contradictions gives the keys of a nodeSelector that no node satisfying c can have, in order.
func Contradictions(selector map[string]string, c state.Constraints) []string {
	var keys []string
	for key, value := range selector {
		if want, set := c.NodeSelector[key]; set && want != value {
			keys = append(keys, key)
		}
	}
	if required := c.RequiredNodes(); required != nil && len(selector) > 0 {
		keys = append(keys, keysAgainstEveryTerm(selector, required.NodeSelectorTerms)...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func keysAgainstEveryTerm(selector map[string]string, terms []corev1.NodeSelectorTerm) []string {
	against := map[string]bool{}
	node := &state.Node{Labels: selector}
	for _, term := range terms {
		possible := !isEmptyTerm(term)
		for _, requirement := range term.MatchExpressions {
			if _, set := selector[requirement.Key]; set && !satisfies(node, requirement) {
				against[requirement.Key], possible = true, false
			}
		}
		if possible {
			return nil
		}
	}
	return slices.Collect(maps.Keys(against))
}

func satisfies(node *state.Node, requirement corev1.NodeSelectorRequirement) bool {
	return NodeMatcher(RequireTerm(corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{requirement}}))(node)
}

// RequireTerm gives the constraints that require one term and nothing else.
func RequireTerm(term corev1.NodeSelectorTerm) state.Constraints {
	return state.Constraints{Affinity: &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{term}},
	}}}
}

func requireLabel(key, value string) *corev1.NodeSelector {
	requirement := corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{value}}
	return RequireTerm(corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{requirement}}).RequiredNodes()
}

// andNodeTerms gives the cross product. Each of own's terms keeps its place, and is left alone
// if it already holds one of add's.
func andNodeTerms(own, add *corev1.NodeSelector) *corev1.NodeSelector {
	choices := slices.DeleteFunc(slices.Clone(add.NodeSelectorTerms), isEmptyTerm)
	if len(choices) == 0 {
		return &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{}}}
	}
	if own == nil {
		return &corev1.NodeSelector{NodeSelectorTerms: choices}
	}
	terms := slices.Clone(own.NodeSelectorTerms)
	for i, term := range own.NodeSelectorTerms {
		if holdsOneOf(term, choices) {
			continue
		}
		terms[i] = andTerm(term, choices[0])
		for _, choice := range choices[1:] {
			terms = append(terms, andTerm(term, choice))
		}
	}
	return &corev1.NodeSelector{NodeSelectorTerms: terms}
}

func carriesNodeTerms(own, add *corev1.NodeSelector) bool {
	return !slices.ContainsFunc(own.NodeSelectorTerms, func(term corev1.NodeSelectorTerm) bool {
		return !holdsOneOf(term, add.NodeSelectorTerms)
	})
}

func holdsOneOf(term corev1.NodeSelectorTerm, choices []corev1.NodeSelectorTerm) bool {
	return isEmptyTerm(term) || slices.ContainsFunc(choices, func(choice corev1.NodeSelectorTerm) bool {
		return !isEmptyTerm(choice) && TermImplies(term, choice)
	})
}

// TermImplies reports whether each requirement of wide follows from one of narrow.
func TermImplies(narrow, wide corev1.NodeSelectorTerm) bool {
	all := func(have, want []corev1.NodeSelectorRequirement) bool {
		return !slices.ContainsFunc(want, func(w corev1.NodeSelectorRequirement) bool {
			return !slices.ContainsFunc(have, func(h corev1.NodeSelectorRequirement) bool { return implies(h, w) })
		})
	}
	return all(narrow.MatchExpressions, wide.MatchExpressions) && all(narrow.MatchFields, wide.MatchFields)
}

func implies(have, want corev1.NodeSelectorRequirement) bool {
	if have.Key != want.Key {
		return false
	}
	if have.Operator == want.Operator && slices.Equal(have.Values, want.Values) {
		return true
	}
	switch have.Operator {
	case corev1.NodeSelectorOpIn:
		return !slices.ContainsFunc(have.Values, func(value string) bool { return !admits(want, value) })
	case corev1.NodeSelectorOpNotIn:
		return want.Operator == have.Operator && !slices.ContainsFunc(want.Values, func(value string) bool { return admits(have, value) })
	case corev1.NodeSelectorOpDoesNotExist:
		return want.Operator == corev1.NodeSelectorOpNotIn
	case corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt:
		return want.Operator == corev1.NodeSelectorOpExists || want.Operator == have.Operator && len(have.Values) == 1 && admits(want, have.Values[0])
	}
	return false
}

// admits reports whether a node with this value under the requirement's key meets it.
func admits(requirement corev1.NodeSelectorRequirement, value string) bool {
	switch requirement.Operator {
	case corev1.NodeSelectorOpIn:
		return slices.Contains(requirement.Values, value)
	case corev1.NodeSelectorOpNotIn:
		return !slices.Contains(requirement.Values, value)
	case corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt:
		if len(requirement.Values) != 1 {
			return false
		}
		number, err := strconv.ParseInt(value, 10, 64)
		bound, boundErr := strconv.ParseInt(requirement.Values[0], 10, 64)
		return err == nil && boundErr == nil && number != bound && (number > bound) == (requirement.Operator == corev1.NodeSelectorOpGt)
	}
	return requirement.Operator == corev1.NodeSelectorOpExists
}

func andTerm(a, b corev1.NodeSelectorTerm) corev1.NodeSelectorTerm {
	return corev1.NodeSelectorTerm{
		MatchExpressions: slices.Concat(a.MatchExpressions, b.MatchExpressions),
		MatchFields:      slices.Concat(a.MatchFields, b.MatchFields),
	}
}

func isEmptyTerm(term corev1.NodeSelectorTerm) bool {
	return len(term.MatchExpressions) == 0 && len(term.MatchFields) == 0
}
