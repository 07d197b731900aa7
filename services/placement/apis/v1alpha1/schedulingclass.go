// Package v1alpha1 holds the SchedulingClass type, from which its CRD is generated.
//
// +groupName=cozystack.io
package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

//go:generate sh -c "go tool -modfile=../../../../test/tools/controller-gen/go.mod controller-gen crd paths=. output:stdout > ../../../../deploy/helm/placement/files/schedulingclasses.yaml"

// SchedulingClass is a named set of constraints on where pods may run.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
type SchedulingClass struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec holds the constraints. They add to a pod's own.
	// +optional
	Spec SchedulingClassSpec `json:"spec,omitzero"`
}

// SchedulingClassSpec holds constraints that mean what they do in a Pod.
type SchedulingClassSpec struct {
	// NodeSelector lists labels that a node must have.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// NodeAffinity requires or prefers nodes by their labels.
	NodeAffinity *corev1.NodeAffinity `json:"nodeAffinity,omitempty"`
	// PodAffinity keeps pods together. A term with no labelSelector selects the pods of the same application.
	PodAffinity *corev1.PodAffinity `json:"podAffinity,omitempty"`
	// PodAntiAffinity keeps pods apart. A term with no labelSelector selects the pods of the same application.
	PodAntiAffinity *corev1.PodAntiAffinity `json:"podAntiAffinity,omitempty"`
	// TopologySpreadConstraints spread pods evenly. One with no labelSelector counts the pods of the same application.
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
}
