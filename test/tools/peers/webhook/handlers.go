package main

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"

	"gomodules.xyz/jsonpatch/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

var decoder = admission.NewDecoder(scheme.Scheme)

// usual follows controller-runtime's documentation: decode the pod, change it, and diff.
func (w *world) usual(_ context.Context, request admission.Request) admission.Response {
	var pod corev1.Pod
	if err := decoder.Decode(request, &pod); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	class := w.classOf(request.Namespace, &pod.ObjectMeta)
	if class == "" {
		return admission.Allowed("")
	}
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, classKey, class)
	metav1.SetMetaDataLabel(&pod.ObjectMeta, classKey, class)
	pod.Spec.SchedulerName = scheduler
	changed, err := json.Marshal(&pod)
	if err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}
	return admission.PatchResponseFromRaw(request.Object.Raw, changed)
}

// tuned decodes only the metadata that it needs, and builds its patch by hand.
func (w *world) tuned(_ context.Context, request admission.Request) admission.Response {
	var pod struct {
		Metadata struct {
			Labels      map[string]string       `json:"labels"`
			Annotations map[string]string       `json:"annotations"`
			Owners      []metav1.OwnerReference `json:"ownerReferences"`
		} `json:"metadata"`
	}
	if err := json.Unmarshal(request.Object.Raw, &pod); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	meta := pod.Metadata
	class := w.classOf(request.Namespace, &metav1.ObjectMeta{Annotations: meta.Annotations, OwnerReferences: meta.Owners})
	if class == "" {
		return admission.Allowed("")
	}
	return admission.Patched("",
		setClass("/metadata/annotations", meta.Annotations, class),
		setClass("/metadata/labels", meta.Labels, class),
		jsonpatch.NewOperation("add", "/spec/schedulerName", scheduler))
}

var classPointer = "/" + strings.ReplaceAll(classKey, "/", "~1")

func setClass(path string, entries map[string]string, class string) jsonpatch.Operation {
	if entries == nil {
		return jsonpatch.NewOperation("add", path, map[string]string{classKey: class})
	}
	return jsonpatch.NewOperation("add", path+classPointer, class)
}
