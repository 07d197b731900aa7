package ship_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

// addTenant makes a tenant of class east, whose application Postgres db has chosen gpu.
func (r *release) addTenant(t *testing.T, namespace string) {
	t.Helper()
	r.MustApply(t, harness.Tenant(namespace, "east", "gpu"), harness.Release(namespace, "Postgres", "db", "gpu"))
}

func plainPod() *corev1.Pod {
	pod := harness.Pod("")
	pod.GenerateName = "pod-"
	return pod
}

func databasePod() *corev1.Pod {
	pod := plainPod()
	pod.Labels = map[string]string{names.FluxName: harness.ReleaseName("Postgres", "db")}
	return pod
}

func databaseDeployment(namespace, name string) string {
	return fmt.Sprintf(`
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: %s, name: %[2]s, labels: {helm.toolkit.fluxcd.io/name: postgres-db}}
spec:
  selector: {matchLabels: {app: %[2]s}}
  template: {metadata: {labels: {app: %[2]s}}, spec: {containers: [{name: main, image: example.com/app:1}]}}`, namespace, name)
}

func (r *release) create(ctx context.Context, namespace string, pod *corev1.Pod) (*corev1.Pod, error) {
	return r.Client.CoreV1().Pods(namespace).Create(ctx, pod, metav1.CreateOptions{})
}

// createOnce does not retry a 503, as client-go would.
func (r *release) createOnce(ctx context.Context, namespace string, pod *corev1.Pod) error {
	return r.Client.CoreV1().RESTClient().Post().Namespace(namespace).Resource("pods").Body(pod).MaxRetries(0).Do(ctx).Error()
}

func (r *release) wantClass(t *testing.T, namespace string, pod *corev1.Pod, want string) *corev1.Pod {
	t.Helper()
	created, err := r.create(t.Context(), namespace, pod)
	local.Check(t, err)
	if got := created.Annotations[names.Class]; got != want {
		t.Errorf("a pod in %s got the class %q, want %q", namespace, got, want)
	}
	return created
}

func application(namespace, kind, name, spec string) string {
	return fmt.Sprintf(`{apiVersion: apps.cozystack.io/v1alpha1, kind: %s, metadata: {namespace: %s, name: %s}, spec: %s}`, kind, namespace, name, spec)
}

func wantRefusal(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a refusal that says %q", err, words)
	}
}
