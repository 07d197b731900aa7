package state

import (
	"github.com/go-json-experiment/json"
	corev1 "k8s.io/api/core/v1"

	"github.com/cozystack/placement/services/placement/fault"
)

// Pod is the part of a pod that the rules read.
type Pod struct {
	Namespace, Name string
	// Labels and Annotations need hold only the keys of names.PodLabel and names.PodAnnotation.
	Labels, Annotations map[string]string
	Links               Links
	SchedulerName       string
	NodeName            string
	// ConstraintsJSON stays text until a rule asks, which most decisions never do.
	ConstraintsJSON string
	Terminating     bool
	SentByNode      bool
}

// Constraints decodes ConstraintsJSON into a value that the caller may change.
func (p *Pod) Constraints() (Constraints, error) {
	var constraints Constraints
	if p.ConstraintsJSON == "" {
		return constraints, nil
	}
	if err := json.Unmarshal([]byte(p.ConstraintsJSON), &constraints, Lenient); err != nil {
		return constraints, fault.InvalidRequest.Errorf("the constraints of pod %s: %w", p.Name, err)
	}
	return constraints, nil
}

// Constraints are the fields of a pod's spec that say where it may run.
type Constraints struct {
	NodeSelector map[string]string                 `json:"nodeSelector,omitempty"`
	Affinity     *corev1.Affinity                  `json:"affinity,omitempty"`
	Spread       []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
}

// ClassSpec is the spec of a SchedulingClass.
type ClassSpec struct {
	NodeSelector    map[string]string                 `json:"nodeSelector,omitempty"`
	NodeAffinity    *corev1.NodeAffinity              `json:"nodeAffinity,omitempty"`
	PodAffinity     *corev1.PodAffinity               `json:"podAffinity,omitempty"`
	PodAntiAffinity *corev1.PodAntiAffinity           `json:"podAntiAffinity,omitempty"`
	Spread          []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
}

// Constraints gives the spec in a pod's shape. It shares memory with the spec.
func (s ClassSpec) Constraints() Constraints {
	return Constraints{
		NodeSelector: s.NodeSelector,
		Affinity:     &corev1.Affinity{NodeAffinity: s.NodeAffinity, PodAffinity: s.PodAffinity, PodAntiAffinity: s.PodAntiAffinity},
		Spread:       s.Spread,
	}
}

// Clone gives a copy that shares no memory with c.
func (c Constraints) Clone() Constraints {
	spec := (&corev1.PodSpec{NodeSelector: c.NodeSelector, Affinity: c.Affinity, TopologySpreadConstraints: c.Spread}).DeepCopy()
	return Constraints{NodeSelector: spec.NodeSelector, Affinity: spec.Affinity, Spread: spec.TopologySpreadConstraints}
}

// RequiredNodes gives the required node affinity, or nil.
func (c Constraints) RequiredNodes() *corev1.NodeSelector {
	if c.Affinity == nil || c.Affinity.NodeAffinity == nil {
		return nil
	}
	return c.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
}
