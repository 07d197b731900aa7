package workloadspread

import (
	"cmp"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/state"
)

// isWorkload keeps a targetRef from making the service read whatever its author likes.
func isWorkload(ref state.OwnerRef) bool {
	switch state.Group(ref.APIVersion) {
	case "apps":
		return ref.Kind == "Deployment" || ref.Kind == "ReplicaSet" || ref.Kind == "StatefulSet"
	case "batch":
		return ref.Kind == "Job"
	case names.KruiseGroup:
		return ref.Kind == "CloneSet" || ref.Kind == "StatefulSet"
	}
	return false
}

// targetPod gives the pod that the target would create, or a placeholder if it is not found.
func targetPod(cluster Cluster, namespace string, ref state.OwnerRef) (pod *corev1.Pod, found bool, err error) {
	var data []byte
	if isWorkload(ref) {
		if data, err = cluster.Object(namespace, ref); err != nil {
			return nil, false, err
		}
	}
	var target struct {
		Spec struct {
			Template corev1.PodTemplateSpec `json:"template"`
			Claims   []struct {
				Metadata metav1.ObjectMeta `json:"metadata"`
			} `json:"volumeClaimTemplates"`
		} `json:"spec"`
	}
	if data == nil {
		target.Spec.Template.Spec.Containers = []corev1.Container{{Name: "placeholder", Image: "placeholder"}}
	} else if json.Unmarshal(data, &target) != nil {
		// The decoder's own error may quote the template, env and all.
		return nil, false, fault.ReadFailed.Errorf("the pod template of %s %s is malformed", ref.Kind, ref.Name)
	}
	pod = &corev1.Pod{ObjectMeta: target.Spec.Template.ObjectMeta, Spec: target.Spec.Template.Spec}
	pod.Name, pod.Namespace = "pod", namespace
	pod.Spec.SchedulerName = cmp.Or(pod.Spec.SchedulerName, corev1.DefaultSchedulerName)
	for _, claim := range target.Spec.Claims {
		name := claim.Metadata.Name
		pod.Spec.Volumes = append(slices.DeleteFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == name }),
			corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name}}})
	}
	return pod, data != nil, nil
}
