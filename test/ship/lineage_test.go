package ship_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness/local"
)

const lineageWebhook = `
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: lineage}
webhooks:
- name: lineage.cozystack.io
  admissionReviewVersions: [v1]
  sideEffects: None
  namespaceSelector: {matchExpressions: [{key: scheduler.cozystack.io/scheduling-class, operator: Exists}]}
  rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]`

// startLineage does to new pods what Cozystack's lineage webhook does: it writes the namespace's
// class over whatever they have, and sends them to cozystack-scheduler.
func (r *release) startLineage(t *testing.T) {
	t.Helper()
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var review admissionv1.AdmissionReview
		err := json.NewDecoder(request.Body).Decode(&review)
		if err == nil {
			review.Response, err = r.stamp(request.Context(), review.Request)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		_ = json.NewEncoder(w).Encode(review)
	}))
	var err error
	server.TLS, err = r.ServerConfig("lineage")
	local.Check(t, err)
	server.StartTLS()
	local.Check(t, r.InstallWebhooks(t.Context(), strings.TrimPrefix(server.URL, "https://"), lineageWebhook))
	t.Cleanup(func() {
		local.Check(t, r.Delete(context.Background(), lineageWebhook))
		local.Check(t, r.AwaitWebhooks(context.Background(), "MutatingWebhookConfiguration"))
		server.Close()
	})
}

func (r *release) stamp(ctx context.Context, request *admissionv1.AdmissionRequest) (*admissionv1.AdmissionResponse, error) {
	namespace, err := r.Client.CoreV1().Namespaces().Get(ctx, request.Namespace, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	var pod corev1.Pod
	if err := json.Unmarshal(request.Object.Raw, &pod); err != nil {
		return nil, err
	}
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, names.Class, namespace.Labels[names.Class])
	annotations, err := json.Marshal(pod.Annotations)
	patch := fmt.Appendf(nil, `[{"op": "add", "path": "/metadata/annotations", "value": %s}, {"op": "add", "path": "/spec/schedulerName", "value": %q}]`,
		annotations, names.Scheduler)
	return &admissionv1.AdmissionResponse{UID: request.UID, Allowed: true, PatchType: new(admissionv1.PatchTypeJSONPatch), Patch: patch}, err
}
