package workloadspread

// Does to a pod what Kruise does at its creation.

import (
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
)

// inject gives a copy of the template with the subset's placement.
func inject(template *corev1.Pod, s subset) *corev1.Pod {
	pod := template.DeepCopy()
	pod.Spec.Tolerations = append(pod.Spec.Tolerations, s.Tolerations...)
	if pod.Spec.Affinity == nil {
		pod.Spec.Affinity = &corev1.Affinity{}
	}
	if pod.Spec.Affinity.NodeAffinity == nil {
		pod.Spec.Affinity.NodeAffinity = &corev1.NodeAffinity{}
	}
	nodes := pod.Spec.Affinity.NodeAffinity
	nodes.PreferredDuringSchedulingIgnoredDuringExecution = append(nodes.PreferredDuringSchedulingIgnoredDuringExecution, s.preferred...)
	if s.required == nil {
		return pod
	}
	required := nodes.RequiredDuringSchedulingIgnoredDuringExecution
	if required == nil || len(required.NodeSelectorTerms) == 0 {
		required = &corev1.NodeSelector{NodeSelectorTerms: make([]corev1.NodeSelectorTerm, 1)}
		nodes.RequiredDuringSchedulingIgnoredDuringExecution = required
	}
	for i := range required.NodeSelectorTerms {
		term := &required.NodeSelectorTerms[i]
		term.MatchExpressions = append(term.MatchExpressions, s.required.MatchExpressions...)
		term.MatchFields = append(term.MatchFields, s.required.MatchFields...)
	}
	return pod
}

// applyPatch gives the JSON of the patched pod.
func applyPatch(pod *corev1.Pod, patch []byte) (merged []byte, err error) {
	defer func() {
		// strategicpatch panics on some malformed lists, as it would in Kruise.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	if merged, err = json.Marshal(pod); err != nil {
		return nil, err
	}
	return strategicpatch.StrategicMergePatch(merged, patch, &corev1.Pod{})
}
