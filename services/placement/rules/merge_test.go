package rules_test

import (
	"slices"
	"strconv"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"pgregory.net/rapid"

	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/state"
)

// fits is the scheduler's own test.
func fits(t *rapid.T, node *corev1.Node, c state.Constraints) bool {
	matches, err := nodeaffinity.NewRequiredNodeAffinity(c.NodeSelector, c.Affinity).Match(node)
	if err != nil {
		t.Fatalf("the scheduler cannot read %s: %v", toJSON(c), err)
	}
	return matches
}

func mustMerge(t *rapid.T, pod, class state.Constraints) state.Constraints {
	merged, err := rules.Merge(pod, class)
	if err != nil {
		t.Fatal(err)
	}
	return merged
}

func drawPodAndClass(t *rapid.T) (pod, class state.Constraints) {
	return anySpec.Draw(t, "pod").Constraints(), anySpec.Draw(t, "class").Constraints()
}

func TestANodeFitsTheMergedPodExactlyWhenItFitsBothPodAndClass(t *testing.T) {
	nodes := everyNode()
	rapid.Check(t, func(t *rapid.T) {
		pod, class := drawPodAndClass(t)
		merged := mustMerge(t, pod, class)
		for _, node := range nodes {
			if got, want := fits(t, node, merged), fits(t, node, pod) && fits(t, node, class); got != want {
				t.Fatalf("node %s %v fits: %t, want %t\nmerged: %s", node.Name, node.Labels, got, want, toJSON(merged))
			}
		}
	})
}

func TestMergingTwiceChangesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pod, class := drawPodAndClass(t)
		once := mustMerge(t, pod, class)
		if twice := mustMerge(t, once, class); !equality.Semantic.DeepEqual(once, twice) {
			t.Fatalf("once:  %s\ntwice: %s", toJSON(once), toJSON(twice))
		}
	})
}

// A class is shared by every call, with no lock.
func TestMergingChangesNeitherArgument(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pod, class := drawPodAndClass(t)
		before := toJSON([]any{pod, class})
		mustMerge(t, mustMerge(t, pod, class), anySpec.Draw(t, "another").Constraints())
		if after := toJSON([]any{pod, class}); after != before {
			t.Fatalf("before: %s\nafter:  %s", before, after)
		}
	})
}

func TestAClassSpreadReplacesOnlyThePodsOfTheSameKeyAndAction(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pod, class := drawPodAndClass(t)
		want := map[string]corev1.TopologySpreadConstraint{}
		for _, spread := range slices.Concat(pod.Spread, class.Spread) {
			want[spreadPair(spread)] = spread
		}
		got := mustMerge(t, pod, class).Spread
		differs := func(spread corev1.TopologySpreadConstraint) bool {
			return !equality.Semantic.DeepEqual(spread, want[spreadPair(spread)])
		}
		if len(got) != len(want) || slices.ContainsFunc(got, differs) {
			t.Fatalf("got %s, want %s", toJSON(got), toJSON(want))
		}
	})
}

func TestNoNodeFitsASelectorThatIsCalledAContradiction(t *testing.T) {
	nodes := everyNode()
	rapid.Check(t, func(t *rapid.T) {
		selector, class := anyLabels.Draw(t, "selector"), anySpec.Draw(t, "class").Constraints()
		keys := rules.Contradictions(selector, class)
		for _, node := range nodes {
			if len(keys) > 0 && fits(t, node, class) && fits(t, node, state.Constraints{NodeSelector: selector}) {
				t.Fatalf("%v are called contradictions, but node %v fits both", keys, node.Labels)
			}
		}
	})
}

func TestATermThatImpliesAnotherMatchesNoNodeOutsideIt(t *testing.T) {
	nodes := everyNode()
	stated := anyNodeTerm.Filter(func(term corev1.NodeSelectorTerm) bool { return len(term.MatchExpressions) > 0 })
	rapid.Check(t, func(t *rapid.T) {
		narrow, wide := stated.Draw(t, "narrow"), stated.Draw(t, "wide")
		for _, node := range nodes {
			if rules.TermImplies(narrow, wide) && fits(t, node, rules.RequireTerm(narrow)) && !fits(t, node, rules.RequireTerm(wide)) {
				t.Fatalf("node %v fits the narrow term only", node.Labels)
			}
		}
	})
}

func TestACrossProductPastTheLimitIsRefused(t *testing.T) {
	terms := func(key string, count int) state.Constraints {
		c := rules.RequireTerm(corev1.NodeSelectorTerm{})
		c.RequiredNodes().NodeSelectorTerms = nil
		for i := range count {
			c.RequiredNodes().NodeSelectorTerms = append(c.RequiredNodes().NodeSelectorTerms, corev1.NodeSelectorTerm{
				MatchExpressions: []corev1.NodeSelectorRequirement{{Key: key, Operator: "In", Values: []string{strconv.Itoa(i)}}},
			})
		}
		return c
	}
	class := terms("rack", 32)
	merged, err := rules.Merge(terms("zone", 32), class)
	if err != nil || len(merged.RequiredNodes().NodeSelectorTerms) != rules.MaxNodeTerms {
		t.Fatalf("at the limit: %v", err)
	}
	if _, err := rules.Merge(merged, class); err != nil {
		t.Errorf("the backstop could not check a pod at the limit: %v", err)
	}
	if _, err := rules.Merge(terms("zone", 33), class); fault.KindOf(err) != fault.LimitExceeded {
		t.Errorf("past the limit: %v", err)
	}
}
