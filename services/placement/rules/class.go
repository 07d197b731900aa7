package rules

// Reads a SchedulingClass's name and spec, and the nodes' labels and taints.
//
//	SchedulingClass gpu: spec.nodeSelector: Invalid value: "very fast": a valid label must be …

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/rules/podspec"
	"github.com/cozystack/placement/services/placement/state"
)

// ValidateClass refuses a spec that would make its pods invalid, and warns of one that would
// leave them Pending. oldSpec is empty on CREATE.
func ValidateClass(cluster Cluster, name, specJSON, oldSpecJSON string) Verdict {
	var v Verdict
	if oldSpecJSON != "" && specJSON == oldSpecJSON {
		return v // A class from before this check must still be able to take an annotation.
	}
	subject, path := names.ClassKind+" "+name, field.NewPath("spec")
	var spec state.ClassSpec
	if specJSON != "" && !v.Decode(subject, path, []byte(specJSON), &spec) {
		return v
	}
	v.Include(subject, slices.Concat(
		podspec.NodeSelector(spec.NodeSelector, path.Child("nodeSelector")),
		podspec.NodeAffinity(spec.NodeAffinity, path.Child("nodeAffinity")),
		podspec.PodAffinity(spec.PodAffinity, path.Child("podAffinity")),
		podspec.PodAffinity((*corev1.PodAffinity)(spec.PodAntiAffinity), path.Child("podAntiAffinity")),
		podspec.Spread(spec.Spread, path.Child("topologySpreadConstraints")),
	))
	if !v.Allowed() {
		return v
	}
	if classLabel(name) == "" {
		v.Warn(subject, "its name is longer than %d characters, so no tenant or application can name it, and its pods get no class label", content.LabelValueMaxLength)
	}
	v.warnOfPendingPods(subject, spec.Constraints(), cluster.AllNodes())
	return v
}

// NoNodeMatches ends the warning about a class that no node satisfies.
const NoNodeMatches = "no node matches, so its pods stay Pending"

func (v *Verdict) warnOfPendingPods(subject string, c state.Constraints, nodes []*state.Node) {
	matches := NodeMatcher(c)
	if !slices.ContainsFunc(nodes, func(node *state.Node) bool { return matches(node) && !slices.ContainsFunc(node.Taints, Repels) }) {
		if slices.ContainsFunc(nodes, matches) {
			v.Warn(subject, "every node that matches is tainted; a class adds no tolerations, so pods without their own stay Pending")
		} else {
			v.Warn(subject, NoNodeMatches)
		}
	}
	pinned := len(c.NodeSelector) > 0 || c.RequiredNodes() != nil
	if pinned && slices.ContainsFunc(c.Spread, func(s corev1.TopologySpreadConstraint) bool { return s.WhenUnsatisfiable == corev1.DoNotSchedule }) {
		v.Warn(subject, "under %s a node pin with a DoNotSchedule spread strands replicas; use ScheduleAnyway, or inline delivery", names.Scheduler)
	}
}

// Repels reports whether a taint keeps out the pods that do not tolerate it.
func Repels(taint corev1.Taint) bool { return taint.Effect != corev1.TaintEffectPreferNoSchedule }
