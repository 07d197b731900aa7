package ship_test

import (
	"context"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

const unreachable = "failed calling webhook"

// stopBothTiers lasts until the test ends.
func (r *release) stopBothTiers(t *testing.T) {
	for _, program := range []string{local.Shim, local.Placementd} {
		server := r.programs[program]
		server.Kill()
		t.Cleanup(func() {
			local.Check(t, server.Restart())
			local.Check(t, server.AwaitReady())
		})
	}
}

func TestAnOutageBlocksOnlyWhatNeedsADecision(t *testing.T) {
	r := shared(t, "enforce")
	const in = "tenant-outage"
	r.upgrade(t, "excludedNamespaces={legacy}")
	r.addTenant(t, in)
	r.MustApply(t, application(in, "Redis", "cache", `{schedulingClass: gpu}`), application(in, "Tenant", "child", `{allowedSchedulingClasses: [gpu]}`),
		harness.Tenant("legacy", ""), `{apiVersion: v1, kind: Namespace, metadata: {name: cozy-dns, labels: {cozystack.io/system: "true"}}}`)
	held := plainPod()
	held.Finalizers = []string{"example.com/hold"}
	held = r.wantClass(t, in, held, "east")
	pods := r.Client.CoreV1().Pods(in)
	patch := func(ctx context.Context, patch string, subresource ...string) error {
		_, err := pods.Patch(ctx, held.Name, types.MergePatchType, []byte(patch), metav1.PatchOptions{}, subresource...)
		return err
	}
	r.stopBothTiers(t)

	t.Run("tenants' new pods and new classes are refused", func(t *testing.T) {
		wantRefusal(t, r.createOnce(t.Context(), in, plainPod()), unreachable)
		wantRefusal(t, r.Apply(t.Context(), application(in, "Redis", "cache", `{schedulingClass: east}`)), unreachable)
		wantRefusal(t, patch(t.Context(), `{"metadata": {"annotations": null}}`), unreachable)
	})
	t.Run("pods in system namespaces and Placement's own are admitted", func(t *testing.T) {
		for _, namespace := range []string{"kube-system", "default", "cozy-dns", "legacy"} {
			local.Check(t, r.createOnce(t.Context(), namespace, plainPod()))
		}
		own, err := r.awaitPod(t.Context(), local.Placementd)
		local.Check(t, err)
		replacement := plainPod()
		replacement.Spec = own.Spec
		local.Check(t, r.createOnce(t.Context(), home, replacement))
	})
	t.Run("a mirror pod is admitted from a node alone", func(t *testing.T) {
		mirror := plainPod()
		mirror.Annotations, mirror.Spec.NodeName = map[string]string{names.Mirror: "hash"}, "node-1"
		wantRefusal(t, r.createOnce(t.Context(), in, mirror), unreachable)
		node := rest.CopyConfig(r.Config)
		node.Impersonate = rest.ImpersonationConfig{UserName: "system:node:node-1", Groups: []string{"system:nodes", "system:masters"}}
		_, err := kubernetes.NewForConfigOrDie(node).CoreV1().Pods(in).Create(t.Context(), mirror, metav1.CreateOptions{})
		local.Check(t, err)
	})
	t.Run("edits that leave placement alone pass", func(t *testing.T) {
		local.Check(t, patch(t.Context(), `{"metadata": {"labels": {"role": "primary"}}}`))
		local.Check(t, patch(t.Context(), `{"status": {"message": "fine"}}`, "status"))
		r.MustApply(t,
			application(in, "Redis", "cache", `{schedulingClass: gpu, size: 2}`), application(in, "Redis", "cache", `{size: 2}`),
			application(in, "Redis", "empty", `{schedulingClass: ""}`), application(in, "Redis", "null-class", `{schedulingClass: null}`),
			application(in, "Tenant", "child", `{allowedSchedulingClasses: [gpu], etcd: true}`), application(in, "Tenant", "other", `{allowedSchedulingClasses: []}`),
			harness.Tenant("tenant-plain", ""))
		_, err := r.Client.CoreV1().Namespaces().Patch(t.Context(), in, types.MergePatchType, []byte(`{"metadata": {"labels": {"team": "a"}}}`), metav1.PatchOptions{})
		local.Check(t, err)
	})
	t.Run("finalizers come off", func(t *testing.T) {
		local.Check(t, pods.Delete(t.Context(), held.Name, metav1.DeleteOptions{}))
		local.Check(t, patch(t.Context(), `{"metadata": {"finalizers": null, "annotations": null}}`))
		if _, err := pods.Get(t.Context(), held.Name, metav1.GetOptions{}); !apierrors.IsNotFound(err) {
			t.Errorf("the pod is still there: %v", err)
		}
	})
	t.Run("one command lets every pod in again", func(t *testing.T) {
		r.upgrade(t, "mode=shadow")
		local.Check(t, r.createOnce(t.Context(), in, plainPod()))
	})
}
