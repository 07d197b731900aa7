package e2e_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

// neighbour installs another mutating webhook for the pods of one namespace. Its name decides its turn.
func neighbour(t *testing.T, stack *harness.Stack, name, namespace string, mutate func(*corev1.Pod)) {
	t.Helper()
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		var pod corev1.Pod
		if json.NewDecoder(r.Body).Decode(&review) != nil || json.Unmarshal(review.Request.Object.Raw, &pod) != nil {
			http.Error(w, "not a review of a pod", http.StatusBadRequest)
			return
		}
		mutate(&pod)
		patch, _ := json.Marshal([]map[string]any{
			{"op": "add", "path": "/metadata", "value": pod.ObjectMeta},
			{"op": "add", "path": "/spec/schedulerName", "value": pod.Spec.SchedulerName},
		})
		review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true, Patch: patch, PatchType: new(admissionv1.PatchTypeJSONPatch)}
		_ = json.NewEncoder(w).Encode(review)
	}))
	var err error
	server.TLS, err = stack.ServerConfig(name)
	local.Check(t, err)
	server.StartTLS()
	t.Cleanup(server.Close)

	// With IfNeeded, a neighbour that fights for the class has the last word.
	configuration := fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: %[1]s}
webhooks:
- name: %[1]s.example.com
  admissionReviewVersions: [v1]
  sideEffects: None
  reinvocationPolicy: IfNeeded
  namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[2]s}}
  rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}]
`, name, namespace)
	local.Check(t, stack.InstallWebhooks(t.Context(), server.Listener.Addr().String(), configuration))
	t.Cleanup(func() { local.Check(t, stack.Delete(context.Background(), configuration)) })
}

const managedLabel = "internal.cozystack.io/managed-by-cozystack"

// lineage behaves as Cozystack's webhook does. It stamps the class on the namespace's own label,
// and marks the pods of applications so as not to see them again.
func lineage(t *testing.T, stack *harness.Stack, namespace string) {
	t.Helper()
	neighbour(t, stack, "lineage", namespace, func(pod *corev1.Pod) {
		tenant, err := stack.Client.CoreV1().Namespaces().Get(context.Background(), namespace, metav1.GetOptions{})
		if err != nil || pod.Labels[managedLabel] != "" {
			return
		}
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, names.Class, tenant.Labels[names.Class])
		pod.Spec.SchedulerName = names.Scheduler
		if len(pod.OwnerReferences) > 0 {
			metav1.SetMetaDataLabel(&pod.ObjectMeta, managedLabel, "true")
		}
	})
}

func patch(t *testing.T, stack *harness.Stack, pod *corev1.Pod, merge string, subresource ...string) (*corev1.Pod, error) {
	return stack.Client.CoreV1().Pods(pod.Namespace).Patch(t.Context(), pod.Name, types.MergePatchType, []byte(merge), metav1.PatchOptions{}, subresource...)
}

func TestBesideLineageTheApplicationsClassWinsAndPodsCanStillBeUpdatedAndDeleted(t *testing.T) {
	stack := enforce(t, local.ProductOptions{})
	namespace := newTenant(t, stack, "east", "west")
	lineage(t, stack, namespace)
	owned, plain := podOfPostgres(t, stack, namespace, "db", "west"), harness.PodIn(namespace)
	owned.Finalizers, plain.Finalizers = []string{"example.com/hold"}, []string{"example.com/hold"}
	owned, plain = mustCreate(t, stack, owned), mustCreate(t, stack, plain)
	local.Check(t, hasClass(owned, "west"))
	local.Check(t, hasClass(plain, "east"))
	if owned.Labels[managedLabel] == "" {
		t.Fatal("lineage did not see the pod")
	}

	// Neither pod's class is accepted any longer, and lineage has a new one to stamp.
	stack.MustApply(t, harness.Tenant(namespace, "gpu"))
	pods := stack.Client.CoreV1().Pods(namespace)
	for pod, class := range map[*corev1.Pod]string{owned: "west", plain: "gpu"} {
		updated, err := patch(t, stack, pod, `{"metadata": {"labels": {"role": "primary"}}}`)
		local.Check(t, err)
		if got := updated.Annotations[names.Class]; got != class {
			t.Errorf("after an update %s is annotated %q, want %q", pod.Name, got, class)
		}
		local.Check(t, pods.Delete(t.Context(), pod.Name, metav1.DeleteOptions{}))
		_, err = patch(t, stack, pod, `{"metadata": {"finalizers": null}}`)
		local.Check(t, err)
		if _, err := pods.Get(t.Context(), pod.Name, metav1.GetOptions{}); !apierrors.IsNotFound(err) {
			t.Errorf("with its finalizer removed, %s gives %v", pod.Name, err)
		}
	}
}

func TestAPodThatALaterWebhookTakesOutOfItsClassIsRefused(t *testing.T) {
	stack := enforce(t, local.ProductOptions{})
	for name, test := range map[string]struct {
		tamper func(*corev1.Pod)
		says   string
	}{
		"by stripping it":           {func(pod *corev1.Pod) { pod.Annotations, pod.Labels = nil, nil }, "is missing"},
		"by changing it":            {func(pod *corev1.Pod) { pod.Annotations[names.Class], pod.Labels[names.Class] = "gpu", "gpu" }, "is not allowed"},
		"by changing the scheduler": {func(pod *corev1.Pod) { pod.Spec.SchedulerName = "linstor" }, "does not enforce class"},
	} {
		t.Run(name, func(t *testing.T) {
			namespace := newTenant(t, stack, "east")
			neighbour(t, stack, "linstor-scheduler-admission", namespace, test.tamper)
			_, err := stack.CreatePod(t.Context(), harness.PodIn(namespace))
			wantRefusal(t, err, apierrors.IsForbidden, test.says)
		})
	}
}
