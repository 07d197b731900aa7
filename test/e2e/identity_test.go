package e2e_test

import (
	"errors"
	"fmt"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

// identifyToWebhooks gives the apiserver's flag for showing webhooks a client certificate.
func identifyToWebhooks(sandbox *local.Sandbox) (string, error) {
	pair, pairErr := sandbox.Issue("kube-apiserver")
	kubeconfig, kubeconfigErr := sandbox.WriteFile("webhooks-*.yaml", fmt.Appendf(nil,
		`{apiVersion: v1, kind: Config, users: [{name: "*", user: {client-certificate: %q, client-key: %q}}]}`, pair.Cert, pair.Key))
	admission, err := sandbox.WriteFile("admission-*.yaml", fmt.Appendf(nil, `
apiVersion: apiserver.config.k8s.io/v1
kind: AdmissionConfiguration
plugins:
- name: MutatingAdmissionWebhook
  configuration: &webhooks {apiVersion: apiserver.config.k8s.io/v1, kind: WebhookAdmissionConfiguration, kubeConfigFile: %q}
- name: ValidatingAdmissionWebhook
  configuration: *webhooks
`, kubeconfig))
	return "--admission-control-config-file=" + admission, errors.Join(pairErr, kubeconfigErr, err)
}

func TestTheShimCanRequireTheAPIServersCertificate(t *testing.T) {
	only := func(identity string) local.ProductOptions {
		return local.ProductOptions{ShimArgs: []string{"--apiserver-ca-file", shared.CAFile(), "--apiserver-identity", identity}}
	}
	stack := enforce(t, only("kube-apiserver"))
	pod := harness.PodIn(newTenant(t, stack, "east"))
	local.Check(t, hasClass(mustCreate(t, stack, pod), "east"))
	if _, err := stack.Post(t.Context(), "/mutate", nil); err == nil || errors.As(err, new(*local.StatusError)) {
		t.Errorf("a caller with no certificate got past the handshake: %v", err)
	}

	other := shared.PlacementForTest(t, harness.StackOptions{Product: only("another-apiserver")})
	local.Check(t, other.InstallWebhooks(t.Context(), other.Shim.Address, harness.Webhooks))
	_, err := other.CreatePod(t.Context(), pod)
	wantRefusal(t, err, apierrors.IsInternalError, "failed calling webhook")
}
