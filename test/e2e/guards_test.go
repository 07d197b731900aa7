package e2e_test

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

func kubectlApply(t *testing.T, stack *harness.Stack, manifest string) (string, error) {
	t.Helper()
	kubectl, err := harness.Binary("kubectl")
	local.Check(t, err)
	command := exec.CommandContext(t.Context(), kubectl, "--kubeconfig", stack.Kubeconfig, "--cache-dir", stack.Path("kubectl"), "apply", "-f", "-")
	command.Stdin = strings.NewReader(manifest)
	output, err := command.CombinedOutput()
	return string(output), err
}

func TestKubectlShowsEveryFaultOfAWorkloadSpreadAtOnce(t *testing.T) {
	stack := enforce(t, local.ProductOptions{})
	namespace := newTenant(t, stack, "")
	stack.MustApply(t, deployment(namespace, "shop", "", 0))
	spread := func(patch string) string {
		return fmt.Sprintf(`
apiVersion: apps.kruise.io/v1alpha1
kind: WorkloadSpread
metadata: {namespace: %s, name: shop}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}
  subsets:
  - name: east
    requiredNodeSelectorTerm: {matchExpressions: [{key: pool, operator: In, values: [east]}]}
    patch: {spec: %s}
`, namespace, patch)
	}
	output, err := kubectlApply(t, stack, spread(`{nodeName: west-1, nodeSelector: {pool: west},
      affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: disk, operator: Exists}]}]}}}}`))
	if err == nil {
		t.Fatalf("kubectl said: %s", output)
	}
	t.Log(output)
	wantWords(t, output, "spec.subsets[0].patch.spec.nodeName", "spec.subsets[0].patch.spec.nodeSelector", "spec.subsets[0].patch.spec.affinity")

	if output, err := kubectlApply(t, stack, spread(`{nodeSelector: {disk: fast}}`)); err != nil || strings.Contains(output, "Warning") {
		t.Errorf("for a patch that only narrows placement, kubectl said: %s", output)
	}
	templates, err := stack.Client.CoreV1().PodTemplates(namespace).List(t.Context(), metav1.ListOptions{})
	if err != nil || len(templates.Items) > 0 {
		t.Errorf("the dry runs left %v and %v", templates, err)
	}
}

func TestAHamiPolicyIsStoredTrimmedOrRefused(t *testing.T) {
	stack := enforce(t, local.ProductOptions{})
	pod := harness.PodIn(newTenant(t, stack, "east"))
	pod.Annotations = map[string]string{names.HamiGPUPolicy: " spread "}
	if got := mustCreate(t, stack, pod).Annotations[names.HamiGPUPolicy]; got != "spread" {
		t.Errorf("it is stored as %q", got)
	}
	pod.Annotations[names.HamiGPUPolicy] = "sprad"
	if _, err := stack.CreatePod(t.Context(), pod); err == nil {
		t.Error("a misspelt policy was admitted")
	} else {
		wantWords(t, err.Error(), names.HamiGPUPolicy, "binpack")
	}
}

func TestAPodCannotLeaveItsClassByANodeNameOrAnEdit(t *testing.T) {
	stack := enforce(t, local.ProductOptions{})
	namespace := newTenant(t, stack, "east")
	const cordoned = "spec: {unschedulable: true}" // Keeps the scheduler's tests off these nodes.
	stack.MustApply(t, harness.Node("east-1", "pool: east")+cordoned, harness.Node("west-1", "pool: west")+cordoned)

	pod := harness.PodIn(namespace)
	pod.Spec.NodeName = "west-1"
	_, err := stack.CreatePod(t.Context(), pod)
	wantRefusal(t, err, apierrors.IsForbidden, `"west-1" is outside class "east"`)

	pod.Spec.NodeName = "east-1"
	pod = mustCreate(t, stack, pod)
	_, err = patch(t, stack, pod, `{"metadata": {"annotations": null}}`)
	wantRefusal(t, err, apierrors.IsForbidden, "cannot be removed")
	_, err = patch(t, stack, pod, `{"metadata": {"labels": {"`+names.Class+`": "gpu"}}}`, "status")
	wantRefusal(t, err, apierrors.IsForbidden, `"gpu" is not allowed`)
}

func TestAClassInUseCannotBeDeletedNorAMissingOneGivenToATenant(t *testing.T) {
	stack := enforce(t, local.ProductOptions{})
	name := unique("class")
	wantRefusal(t, stack.Apply(t.Context(), harness.Tenant(unique("tenant"), name)), apierrors.IsForbidden, "does not exist")

	class := harness.Class(name, "{}")
	stack.MustApply(t, class)
	namespace := newTenant(t, stack, name)
	local.Check(t, stack.AwaitCaches(t.Context(), namespace))
	wantRefusal(t, stack.Delete(t.Context(), class), apierrors.IsForbidden, namespace, names.AllowDelete)

	stack.MustApply(t, harness.Tenant(namespace, ""))
	local.Eventually(t, "the unused class to be deleted", func(ctx context.Context) error { return stack.Delete(ctx, class) })
}
