package survey

import (
	"regexp"

	corev1 "k8s.io/api/core/v1"

	"github.com/cozystack/placement/services/placement/state"
)

// hidden stands for a name that the caller may not see.
const hidden = "(hidden)"

var (
	objectName = regexp.MustCompile(`[a-z0-9]([-a-z0-9.]*[a-z0-9])?`)
	// taint is how a scheduler writes one, which often names the tenant that a node is kept for.
	taint = regexp.MustCompile(`\{[^{}]*\}`)
)

// Shown gives constraints as the caller may see them, asking about namespace: without the names
// of nodes and of other tenants, unless it has cluster-wide rights.
func (s *Survey) Shown(c state.Constraints, namespace string) state.Constraints {
	if s.ClusterWide {
		return c
	}
	c = c.Clone()
	for key, value := range c.NodeSelector {
		if s.namesNode(key, value) {
			c.NodeSelector[key] = hidden
		}
	}
	if c.Affinity == nil {
		return c
	}
	if required := c.RequiredNodes(); required != nil {
		for _, term := range required.NodeSelectorTerms {
			s.hideNodes(term)
		}
	}
	if nodes := c.Affinity.NodeAffinity; nodes != nil {
		for _, preferred := range nodes.PreferredDuringSchedulingIgnoredDuringExecution {
			s.hideNodes(preferred.Preference)
		}
	}
	for _, terms := range []*corev1.PodAffinity{c.Affinity.PodAffinity, (*corev1.PodAffinity)(c.Affinity.PodAntiAffinity)} {
		if terms == nil {
			continue
		}
		for _, term := range terms.RequiredDuringSchedulingIgnoredDuringExecution {
			hideTenants(term, namespace)
		}
		for _, preferred := range terms.PreferredDuringSchedulingIgnoredDuringExecution {
			hideTenants(preferred.PodAffinityTerm, namespace)
		}
	}
	return c
}

// ShownText is Shown for a scheduler's words, which may name nodes and taints.
func (s *Survey) ShownText(text string) string {
	if s.ClusterWide {
		return text
	}
	return objectName.ReplaceAllStringFunc(taint.ReplaceAllLiteralString(text, hidden), func(word string) string {
		if s.Store.Node(word) != nil {
			return hidden
		}
		return word
	})
}

func (s *Survey) namesNode(key, value string) bool {
	return key == corev1.LabelHostname || key == "metadata.name" || s.Store.Node(value) != nil
}

func (s *Survey) hideNodes(term corev1.NodeSelectorTerm) {
	for _, requirements := range [][]corev1.NodeSelectorRequirement{term.MatchExpressions, term.MatchFields} {
		for _, requirement := range requirements {
			hide(requirement.Values, func(value string) bool { return s.namesNode(requirement.Key, value) })
		}
	}
}

func hideTenants(term corev1.PodAffinityTerm, own string) {
	other := func(name string) bool { return name != own }
	hide(term.Namespaces, other)
	if term.NamespaceSelector == nil {
		return
	}
	if name, set := term.NamespaceSelector.MatchLabels[corev1.LabelMetadataName]; set && other(name) {
		term.NamespaceSelector.MatchLabels[corev1.LabelMetadataName] = hidden
	}
	for _, requirement := range term.NamespaceSelector.MatchExpressions {
		if requirement.Key == corev1.LabelMetadataName {
			hide(requirement.Values, other)
		}
	}
}

func hide(values []string, secret func(string) bool) {
	for i, value := range values {
		if secret(value) {
			values[i] = hidden
		}
	}
}
