package survey

// A stored pod holds admission's answer, where its successor will hold only its author's wishes.
// This file tells the two apart: by the pod's managedFields, then by its controller's template or
// the file that kubectl applied, and with none of them by whether it would have got the same unasked.

import (
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/state"
)

// template is what a controller puts into each of its pods.
type template struct {
	state.Meta
	class, constraintsJSON string
}

func parseTemplate(data []byte) (*template, error) {
	var workload struct {
		Metadata struct {
			Namespace string `json:"namespace"`
			Name      string `json:"name"`
			UID       string `json:"uid"`
		} `json:"metadata"`
		Spec struct {
			Template *podObject `json:"template"`
		} `json:"spec"`
	}
	if err := json.Unmarshal(data, &workload, state.Lenient); err != nil || workload.Spec.Template == nil {
		return nil, err
	}
	meta, pod := workload.Metadata, workload.Spec.Template
	return &template{state.Meta{Namespace: meta.Namespace, Name: meta.Name, UID: meta.UID}, pod.Metadata.Annotations[names.Class], pod.Spec.text()}, nil
}

// HasTemplate reports whether objects of a kind make pods from their spec.template.
func HasTemplate(apiVersion, kind string) bool {
	switch state.Group(apiVersion) {
	case "":
		return kind == "ReplicationController"
	case "apps", names.KruiseGroup:
		return slices.Contains([]string{"Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "CloneSet"}, kind)
	case "batch":
		return kind == "Job"
	}
	return false
}

func (s *Survey) templateOf(pod *Pod) (*template, error) {
	if len(pod.Links.Owners) == 0 || !HasTemplate(pod.Links.Owners[0].APIVersion, pod.Links.Owners[0].Kind) {
		return nil, nil
	}
	return s.templates.get(s.ctx, pod.Namespace, pod.Links.Owners[0])
}

// Successor gives the pod that would be sent to admission in place of a stored one, as far as
// its class depends on it.
func (s *Survey) Successor(policy rules.Policy, pod *Pod) (*state.Pod, error) {
	if pod.Stamped() {
		return pod.asking(""), nil
	}
	switch template, err := s.templateOf(pod); {
	case err != nil:
		return nil, err
	case template != nil:
		return pod.asking(template.class), nil
	case pod.applied != nil:
		return pod.asking(*pod.applied), nil
	case pod.written != nil:
		return &pod.Pod, nil
	}
	silent := pod.asking("")
	unasked, err := s.ResolvePod(policy, silent)
	if err != nil || unasked.ClassName() == pod.Class() || unasked.Source == rules.FromApplication {
		return silent, err
	}
	return &pod.Pod, nil
}

// asking gives a copy whose class annotation is class.
func (p *Pod) asking(class string) *state.Pod {
	successor := p.Pod
	successor.Annotations = make(map[string]string, len(p.Annotations)+1)
	maps.Copy(successor.Annotations, p.Annotations)
	successor.Annotations[names.Class] = class
	return &successor
}

// OwnConstraints gives a pod's constraints without those that inline delivery merged into them.
func (s *Survey) OwnConstraints(pod *Pod) (state.Constraints, error) {
	if pod.Class() == "" || pod.SchedulerName == names.Scheduler || pod.ConstraintsJSON == "" {
		return pod.Constraints()
	}
	if pod.written != nil && !pod.written.constraints {
		return state.Constraints{}, nil
	}
	template, err := s.templateOf(pod)
	if err != nil {
		return state.Constraints{}, err
	}
	// A DaemonSet ties each pod to a node, which its template does not show.
	if template != nil && pod.Links.Owners[0].Kind != "DaemonSet" {
		return (&state.Pod{Name: pod.Name, ConstraintsJSON: template.constraintsJSON}).Constraints()
	}
	merged, err := pod.Constraints()
	if err != nil {
		return merged, err
	}
	class, err := s.Class(pod.Class())
	if class != nil {
		subtractNodeConstraints(&merged, class.Spec.Constraints())
	}
	return merged, err
}

// subtractNodeConstraints also takes out what the pod and the class both asked for.
func subtractNodeConstraints(merged *state.Constraints, class state.Constraints) {
	maps.DeleteFunc(merged.NodeSelector, func(key, value string) bool {
		wanted, set := class.NodeSelector[key]
		return set && wanted == value
	})
	own, added := merged.RequiredNodes(), class.RequiredNodes()
	if own == nil || added == nil {
		return
	}
	fromClass := func(requirement corev1.NodeSelectorRequirement) bool {
		return slices.ContainsFunc(added.NodeSelectorTerms, func(term corev1.NodeSelectorTerm) bool {
			return slices.ContainsFunc(slices.Concat(term.MatchExpressions, term.MatchFields), func(other corev1.NodeSelectorRequirement) bool {
				return equality.Semantic.DeepEqual(requirement, other)
			})
		})
	}
	for i := range own.NodeSelectorTerms {
		term := &own.NodeSelectorTerms[i]
		term.MatchExpressions, term.MatchFields = slices.DeleteFunc(term.MatchExpressions, fromClass), slices.DeleteFunc(term.MatchFields, fromClass)
		if len(term.MatchExpressions)+len(term.MatchFields) == 0 {
			merged.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution = nil
			return
		}
	}
}

// Carries reports whether a pod's constraints keep it to the nodes of a class, which may be nil.
func Carries(pod state.Constraints, class *state.Class) bool {
	if class == nil || class.Unreadable != nil {
		return false
	}
	merged, err := rules.Merge(pod, class.Spec.Constraints())
	return err == nil && maps.Equal(merged.NodeSelector, pod.NodeSelector) && equality.Semantic.DeepEqual(merged.RequiredNodes(), pod.RequiredNodes())
}
