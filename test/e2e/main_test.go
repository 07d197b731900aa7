// Package e2e_test shows Placement through a real kube-apiserver, controller manager and scheduler.
//
// The tests share one control plane. Each starts its own Placement and points the webhooks at it,
// so they run one at a time.
package e2e_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

var (
	shared *harness.Cluster
	serial atomic.Int32
)

func TestMain(m *testing.M) {
	harness.Main(m, &shared, func(sandbox *local.Sandbox) (harness.ClusterOptions, error) {
		audit, auditErr := auditPods(sandbox)
		identity, identityErr := identifyToWebhooks(sandbox)
		return harness.ClusterOptions{ControllerManager: true, Scheduler: true, APIServerArgs: append(audit, identity)}, errors.Join(auditErr, identityErr)
	})
}

// enforce starts Placement, behind a proxy, with the classes east, west and gpu.
func enforce(t *testing.T, product local.ProductOptions) *harness.Stack {
	t.Helper()
	stack := shared.PlacementForTest(t, harness.StackOptions{Product: product, Proxied: true})
	local.Check(t, stack.InstallWebhooks(t.Context(), stack.Shim.Address, harness.Webhooks))
	for _, class := range []string{"east", "west", "gpu"} {
		stack.MustApply(t, harness.Class(class, "{nodeSelector: {pool: "+class+"}}"))
	}
	return stack
}

// unique gives a name that no other test has, nor this one under -count.
func unique(prefix string) string { return fmt.Sprintf("%s-%d", prefix, serial.Add(1)) }

func newTenant(t *testing.T, stack *harness.Stack, class string, allowed ...string) string {
	t.Helper()
	namespace := unique("tenant")
	stack.MustApply(t, harness.Tenant(namespace, class, allowed...))
	return namespace
}

// podOfPostgres installs a Postgres that asks for a class, and gives a pod of it to create.
func podOfPostgres(t *testing.T, stack *harness.Stack, namespace, name, class string) *corev1.Pod {
	t.Helper()
	stack.MustApply(t, harness.Release(namespace, "Postgres", name, class))
	return harness.PodOf(stack.MustStore(t, harness.Database(namespace, name, harness.ReleaseName("Postgres", name))))
}

func mustCreate(t *testing.T, stack *harness.Stack, pod *corev1.Pod) *corev1.Pod {
	t.Helper()
	created, err := stack.CreatePod(t.Context(), pod)
	local.Check(t, err)
	return created
}

// hasClass checks all three marks of a class that is delivered by scheduler.
func hasClass(pod *corev1.Pod, class string) error {
	scheduler := names.Scheduler
	if class == "" {
		scheduler = corev1.DefaultSchedulerName
	}
	if pod.Annotations[names.Class] != class || pod.Labels[names.Class] != class || pod.Spec.SchedulerName != scheduler {
		return fmt.Errorf("pod %s has annotation %q, label %q and scheduler %q, want class %q",
			pod.Name, pod.Annotations[names.Class], pod.Labels[names.Class], pod.Spec.SchedulerName, class)
	}
	return nil
}

// awaitClass creates pods until one gets a class, for a change that a watch has to bring.
func awaitClass(t *testing.T, stack *harness.Stack, pod *corev1.Pod, class string) {
	t.Helper()
	local.Eventually(t, "a pod of class "+class, func(ctx context.Context) error {
		created, err := stack.CreatePod(ctx, pod)
		if err != nil {
			return err
		}
		return hasClass(created, class)
	})
}

// awaitPods gives the pods with the label app=name, once there are so many and all pass a check.
func awaitPods(t *testing.T, stack *harness.Stack, namespace, name string, count int, check func(*corev1.Pod) error) (pods []corev1.Pod) {
	t.Helper()
	local.Eventually(t, "the pods of "+name, func(ctx context.Context) error {
		list, err := stack.Client.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{LabelSelector: "app=" + name})
		if err != nil {
			return err
		}
		if pods = list.Items; len(pods) != count {
			return fmt.Errorf("there are %d, want %d", len(pods), count)
		}
		for _, pod := range pods {
			err = errors.Join(err, check(&pod))
		}
		return err
	})
	return pods
}

func deployment(namespace, name, release string, replicas int) string {
	return fmt.Sprintf(`
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: %[1]s, name: %[2]s, labels: {%[3]s: %[4]q}}
spec:
  replicas: %[5]d
  selector: {matchLabels: {app: %[2]s}}
  template:
    metadata: {labels: {app: %[2]s}}
    spec: {containers: [{name: main, image: "example.com/app:1"}]}
`, namespace, name, names.FluxName, release, replicas)
}

func wantWords(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Errorf("%q is missing from: %s", word, text)
		}
	}
}

func wantRefusal(t *testing.T, err error, is func(error) bool, words ...string) {
	t.Helper()
	if !is(err) {
		t.Fatalf("got %v, want a refusal that says %q", err, words)
	}
	wantWords(t, err.Error(), words...)
}
