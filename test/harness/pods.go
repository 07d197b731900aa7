package harness

import (
	"context"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness/local"
)

// Database is the manifest of a CloudNativePG Cluster that a HelmRelease installed. It serves as
// an owner of pods on which no controller acts.
func Database(namespace, name, release string) string {
	return fmt.Sprintf(`{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {namespace: %q, name: %q, labels: {%s}}}`,
		namespace, name, entry(names.FluxName, release))
}

// MustStore applies the manifest of one object, and returns the object as stored.
func (c *Cluster) MustStore(t testing.TB, manifest string) *unstructured.Unstructured {
	t.Helper()
	objects, err := Decode(manifest)
	local.Check(t, err)
	stored, err := c.ApplyObject(t.Context(), objects[0])
	local.Check(t, err)
	return stored
}

// PodOf is a Pod, in its owner's namespace, whose name the apiserver is to make up.
func PodOf(owner *unstructured.Unstructured) *corev1.Pod {
	pod := Pod("")
	pod.Namespace, pod.GenerateName = owner.GetNamespace(), owner.GetName()+"-"
	pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(owner, owner.GroupVersionKind())}
	return pod
}

// PodIn is a Pod with no owner, whose name the apiserver is to make up.
func PodIn(namespace string) *corev1.Pod {
	pod := Pod("")
	pod.Namespace, pod.GenerateName = namespace, "plain-"
	return pod
}

// CreatePod sends one request. A typed client would hide a refusal with 503 by trying again.
func (c *Cluster) CreatePod(ctx context.Context, pod *corev1.Pod) (*corev1.Pod, error) {
	var created corev1.Pod
	err := c.Client.CoreV1().RESTClient().Post().Namespace(pod.Namespace).Resource("pods").MaxRetries(0).Body(pod).Do(ctx).Into(&created)
	return &created, err
}
