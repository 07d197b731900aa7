package explain

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/report/survey"
	"github.com/cozystack/placement/services/placement/report/words"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/state"
)

const maxExamples = 3

// wishes are all that decides which nodes a pod may use, whatever else runs on them.
type wishes struct {
	// class is nil for none.
	class       *state.Class
	own         state.Constraints
	tolerations []corev1.Toleration
	// anyTaint is set for an application, whose pods' tolerations are unknown.
	anyTaint bool
}

// filter is one constraint on nodes.
type filter struct {
	words  string
	allows func(*state.Node) bool
}

func (e *explainer) nodes(w wishes) {
	e.answer.TotalNodes = int32(len(e.Nodes.All()))
	e.answer.MatchingNodes, e.answer.Exclusions = e.sift(w)
}

// sift puts each node down to the first constraint that rules it out: the class's, the pod's, then taints.
func (e *explainer) sift(w wishes) (matching int32, exclusions []*pb.Exclusion) {
	filters := e.filters("the pod", w.own)
	switch {
	case w.class == nil:
	case w.class.Unreadable != nil:
		filters = []filter{{words.Class(w.class.Name) + " is malformed", func(*state.Node) bool { return false }}}
	default:
		filters = append(e.filters(words.Class(w.class.Name), w.class.Spec.Constraints()), filters...)
	}
	byWords := map[string]*pb.Exclusion{}
	exclusion := func(words string) *pb.Exclusion {
		if byWords[words] == nil {
			byWords[words] = &pb.Exclusion{Constraint: words}
			exclusions = append(exclusions, byWords[words])
		}
		return byWords[words]
	}
	for _, f := range filters {
		exclusion(f.words) // In the order in which they apply.
	}
	for _, node := range e.Nodes.All() {
		var by *pb.Exclusion
		if i := slices.IndexFunc(filters, func(f filter) bool { return !f.allows(node) }); i >= 0 {
			by = exclusion(filters[i].words)
		} else if taint := survey.Untolerated(node, w.tolerations); taint != nil && !w.anyTaint {
			by = exclusion("the pod does not tolerate " + e.taintWords(taint))
		} else {
			matching++
			continue
		}
		if by.Nodes++; e.ClusterWide && len(by.Examples) < maxExamples {
			by.Examples = append(by.Examples, node.Name)
		}
	}
	return matching, slices.DeleteFunc(exclusions, func(x *pb.Exclusion) bool { return x.GetNodes() == 0 })
}

func (e *explainer) filters(whose string, c state.Constraints) []filter {
	var filters []filter
	shown := e.Shown(c, e.tenant.Namespace)
	add := func(where string, one state.Constraints) {
		filters = append(filters, filter{whose + " needs a node where " + where, rules.NodeMatcher(one)})
	}
	for _, key := range slices.Sorted(maps.Keys(c.NodeSelector)) {
		add(words.Label(key, shown.NodeSelector[key]), state.Constraints{NodeSelector: map[string]string{key: c.NodeSelector[key]}})
	}
	if c.RequiredNodes() != nil {
		add(words.NodeTerms(shown.RequiredNodes().NodeSelectorTerms), state.Constraints{Affinity: c.Affinity})
	}
	return filters
}

// taintWords names only Kubernetes' own taints to a tenant: the others often name whom a node is kept for.
func (e *explainer) taintWords(taint *corev1.Taint) string {
	if e.ClusterWide || strings.HasPrefix(taint.Key, "node.kubernetes.io/") {
		return "the taint " + taint.ToString()
	}
	return "a taint of the node"
}
