package change

// An edit to a class may leave its pods the same nodes, and still change which of them they land on.

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/cozystack/placement/services/placement/report/words"
	"github.com/cozystack/placement/services/placement/state"
)

// editedTerms names the parts of a class that change and that no set of nodes shows, or gives "".
func (p *previewer) editedTerms(name string) string {
	terms, known := p.terms[name]
	if was, is := p.before.Store.Class(name), p.after.Store.Class(name); !known && was != nil && is != nil {
		terms = differences(was.Spec, is.Spec, len(p.before.Nodes.All()) > 0)
		p.terms[name] = terms
	}
	return terms
}

// differences counts the required node terms too if there are no nodes to try them on.
func differences(was, is state.ClassSpec, haveNodes bool) string {
	var parts []string
	note := func(part string, a, b any) {
		if !equality.Semantic.DeepEqual(a, b) {
			parts = append(parts, part)
		}
	}
	wasNodes, isNodes := orEmpty(was.NodeAffinity), orEmpty(is.NodeAffinity)
	if !haveNodes {
		note("node selector", was.NodeSelector, is.NodeSelector)
		note("node affinity", wasNodes.RequiredDuringSchedulingIgnoredDuringExecution, isNodes.RequiredDuringSchedulingIgnoredDuringExecution)
	}
	note("node preferences", wasNodes.PreferredDuringSchedulingIgnoredDuringExecution, isNodes.PreferredDuringSchedulingIgnoredDuringExecution)
	note("pod affinity", orEmpty(was.PodAffinity), orEmpty(is.PodAffinity))
	note("pod anti-affinity", orEmpty(was.PodAntiAffinity), orEmpty(is.PodAntiAffinity))
	note("spread", was.Spread, is.Spread)
	return words.Series(parts, "and")
}

func orEmpty[T corev1.NodeAffinity | corev1.PodAffinity | corev1.PodAntiAffinity](terms *T) *T {
	return cmp.Or(terms, new(T))
}
