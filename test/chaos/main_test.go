// Package chaos_test breaks Placement's processes, links and rights while a real kube-apiserver
// sends it pods. The tests share one control plane; each has its own Placement and tenants.
package chaos_test

import (
	"context"
	"flag"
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
	// These tests mostly wait for time-outs, so more of them fit than there are cores.
	_ = flag.Set("test.parallel", "6")
	harness.Main(m, &shared, func(*local.Sandbox) (harness.ClusterOptions, error) { return harness.ClusterOptions{}, nil })
}

// unique gives a name that no other test has, nor this one under -count.
func unique(prefix string) string { return fmt.Sprintf("%s-%d", prefix, serial.Add(1)) }

// enforce sends the new pods of some namespaces to a stack's shim. It may be called again.
func enforce(t *testing.T, stack *harness.Stack, namespaces ...string) {
	t.Helper()
	for kind, path := range map[string]string{"Mutating": "/mutate", "Validating": "/validate"} {
		local.Check(t, stack.InstallWebhooks(t.Context(), stack.Shim.Address, fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: %sWebhookConfiguration
metadata: {name: %s}
webhooks:
- name: pods.placement.cozystack.io
  clientConfig: {service: {path: %s}}
  admissionReviewVersions: [v1]
  sideEffects: None
  namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [%s]}]}
  rules: [{apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}]
`, kind, namespaces[0], path, strings.Join(namespaces, ", "))))
	}
}

// admit creates a pod, with no retry, and gives its class. A dry run passes all of admission, and
// lets a long run keep etcd small.
func admit(ctx context.Context, stack *harness.Stack, pod *corev1.Pod) (class string, err error) {
	var created corev1.Pod
	err = stack.Client.CoreV1().RESTClient().Post().Namespace(pod.Namespace).Resource("pods").
		Param("dryRun", metav1.DryRunAll).MaxRetries(0).Body(pod).Do(ctx).Into(&created)
	return created.Annotations[names.Class], err
}

// awaitClass waits until a pod is admitted with a class.
func awaitClass(t *testing.T, stack *harness.Stack, pod *corev1.Pod, want string) {
	t.Helper()
	local.Eventually(t, "a pod of class "+want, func(ctx context.Context) error {
		got, err := admit(ctx, stack, pod)
		if err == nil && got != want {
			return fmt.Errorf("it got %q", got)
		}
		return err
	})
}

// awaitUnready waits until /readyz fails, and says all these words.
func awaitUnready(t *testing.T, replica *local.Server, words ...string) {
	t.Helper()
	local.Eventually(t, "a replica to be unready", func(ctx context.Context) error {
		complaint := fmt.Sprint(replica.Ready(ctx))
		for _, word := range append(words, "HTTP 503") {
			if !strings.Contains(complaint, word) {
				return fmt.Errorf("/readyz does not say %q: %s", word, complaint)
			}
		}
		return nil
	})
}

func metric(t *testing.T, server *local.Server, name string, labels ...string) float64 {
	t.Helper()
	value, err := server.Metric(t.Context(), name, labels...)
	local.Check(t, err)
	return value
}

func decisions(t *testing.T, replica *local.Server) float64 {
	t.Helper()
	return metric(t, replica, "placement_decisions_total")
}

// awaitInUse waits until a replica is ready, and the shim has had more answers from it.
func awaitInUse(t *testing.T, replica *local.Server) {
	t.Helper()
	local.Check(t, replica.AwaitReady())
	before := decisions(t, replica)
	local.Eventually(t, "a replica to get calls", func(context.Context) error {
		if t.Failed() {
			return local.ErrHopeless
		}
		if more := decisions(t, replica) - before; more < 3 {
			return fmt.Errorf("it has had %v", more)
		}
		return nil
	})
}
