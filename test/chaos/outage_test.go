package chaos_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

// briefStaleness shortens the tests in which a replica that is merely slow may refuse.
const briefStaleness = 5 * time.Second

var soonStale = []string{"--max-staleness", briefStaleness.String()}

// outage moves a tenant from east to west while no replica can hear of it. Once the bound has
// passed, every pod must be refused until one gets west.
func outage(t *testing.T, stack *harness.Stack, begin, end func()) {
	t.Helper()
	namespace := unique("tenant")
	stack.MustApply(t, harness.Class("east", "{}"), harness.Class("west", "{}"), harness.Tenant(namespace, "east"))
	enforce(t, stack, namespace)
	pod := harness.PodIn(namespace)
	local.Check(t, stack.AwaitCaches(t.Context(), namespace))
	awaitClass(t, stack, pod, "east")

	begin()
	stack.MustApply(t, harness.Tenant(namespace, "west"))
	time.Sleep(briefStaleness) // The promise is about this very time, so there is no condition to wait for.

	var pods sync.WaitGroup
	started := time.Now()
	for range 10 {
		pods.Go(func() {
			class, err := admit(t.Context(), stack, pod)
			_, mayRetry := apierrors.SuggestsClientDelay(err)
			if !apierrors.IsServiceUnavailable(err) || !mayRetry || !namesACause(err) {
				t.Errorf("a pod got %q and %v, want a refusal with 503, a time to retry and the cause", class, err)
			}
		})
	}
	pods.Wait()
	refusing := time.Since(started)

	end()
	ended := time.Now()
	local.Eventually(t, "a pod to be admitted", func(ctx context.Context) error {
		class, err := admit(ctx, stack, pod)
		if err == nil && class != "west" {
			return fmt.Errorf("%w: it got %q, from the state before the fault", local.ErrHopeless, class)
		}
		return err
	})
	t.Logf("refused within %s; admitted %s after the fault ended", refusing.Round(10*time.Millisecond), time.Since(ended).Round(10*time.Millisecond))
}

func namesACause(err error) bool {
	return strings.Contains(err.Error(), "stale") || strings.Contains(err.Error(), "did not answer in time")
}

func TestEveryPodIsRefusedWithTheCauseWhileAllReplicasAre(t *testing.T) {
	t.Parallel()
	for _, fault := range faults {
		t.Run(fault.name, func(t *testing.T) {
			t.Parallel()
			stack := shared.PlacementForTest(t, harness.StackOptions{Product: local.ProductOptions{Replicas: 2, ServiceArgs: soonStale}, Proxied: true})
			each := func(do func(victim) error) {
				for _, victim := range victims(stack) {
					local.Check(t, do(victim))
				}
			}
			outage(t, stack, func() {
				each(fault.begin)
				for _, replica := range stack.Replicas {
					if fault.complaint != "" {
						awaitUnready(t, replica, fault.complaint)
					}
				}
			}, func() { each(fault.end) })
		})
	}
}

func TestAReplicaThatLosesItsRightsStopsAnsweringAndSaysWhy(t *testing.T) {
	t.Parallel()
	cluster, account := shared.ForTest(t), unique("account")
	rights := strings.ReplaceAll(harness.RBAC, "placementd", account)
	cluster.MustApply(t, rights)
	token, err := cluster.Token(t.Context(), "placement-system", account)
	local.Check(t, err)
	product, err := cluster.StartProduct(local.ProductOptions{
		Kubeconfig:  func() (string, error) { return cluster.WriteKubeconfig(cluster.Config.Host, token) },
		ServiceArgs: soonStale,
	})
	local.Check(t, err)

	outage(t, &harness.Stack{Cluster: cluster, Product: product}, func() {
		cluster.MustApply(t, strings.Replace(rights, `"namespaces",`, "", 1))
		awaitUnready(t, product.Replicas[0], "Namespace cache is stale", "forbidden")
	}, func() { cluster.MustApply(t, rights) })
}
