package chaos_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

// podThatAsksForWest makes a tenant on east with a Postgres on west, and gives a pod of that.
func podThatAsksForWest(t *testing.T, cluster *harness.Cluster) *corev1.Pod {
	t.Helper()
	namespace := unique("tenant")
	cluster.MustApply(t, harness.Class("east", "{}"), harness.Class("west", "{}"), harness.Tenant(namespace, "east", "west"),
		harness.Release(namespace, "Postgres", "db", "west"))
	return harness.PodOf(cluster.MustStore(t, harness.Database(namespace, "db", "postgres-db")))
}

func TestATenantWhoseReadsHangHoldsUpNoOther(t *testing.T) {
	t.Parallel()
	const tenantsShare = 16
	greedy, modest := podThatAsksForWest(t, shared), podThatAsksForWest(t, shared)
	stack := shared.PlacementForTest(t, harness.StackOptions{Proxied: true})
	enforce(t, stack, modest.Namespace)
	var hanging atomic.Int32
	stack.Proxies[0].SetFault(func(r *http.Request) int {
		if strings.Contains(r.URL.Path, "/"+greedy.Namespace+"/") {
			hanging.Add(1)
			defer hanging.Add(-1)
			<-r.Context().Done()
		}
		return 0
	})

	var flood sync.WaitGroup
	t.Cleanup(flood.Wait)
	for i := range 100 { // More than all the reads that may be in flight.
		greedy.OwnerReferences[0].Name = fmt.Sprint("db-", i)
		request := reviewOf(t, greedy)
		flood.Go(func() { _, _ = stack.Review(t.Context(), "/mutate", request) })
	}
	local.Eventually(t, "the tenant's reads to stop at its share", func(context.Context) error {
		if got := hanging.Load(); got != tenantsShare {
			return fmt.Errorf("%d hang", got)
		}
		return nil
	})
	if class, err := admit(t.Context(), stack, modest); class != "west" {
		t.Errorf("the other tenant's pod got %q and %v", class, err)
	}
}

// Cozystack does not enforce its schemas, so a release's values can be anything that the apiserver stores.
func TestOneTenantsOddValuesStopNoCache(t *testing.T) {
	t.Parallel()
	stack := harness.StackForTest(t, harness.StackOptions{})
	pod := podThatAsksForWest(t, stack.Cluster)
	const depth = 10_000 - 3 // The most that the apiserver takes, less the object, its spec and its values.
	nested := `{"a":` + strings.Repeat("[", depth) + strings.Repeat("]", depth) + "}"
	for i, values := range []string{`null`, `"text"`, `[1]`, `{"schedulingClass": {"a": 1e300}}`, `{"schedulingClass": "\ud800"}`, nested} {
		release := fmt.Appendf(nil, `{"apiVersion": "helm.toolkit.fluxcd.io/v2", "kind": "HelmRelease", "metadata": {"name": "odd-%d"}, "spec": {"values": %s}}`, i, values)
		local.Check(t, stack.Client.CoreV1().RESTClient().Post().AbsPath("/apis/helm.toolkit.fluxcd.io/v2/namespaces", pod.Namespace, "helmreleases").
			SetHeader("Content-Type", "application/json").Body(release).Do(t.Context()).Error())
	}
	followsEdit := func(class string) {
		stack.MustApply(t, harness.Release(pod.Namespace, "Postgres", "db", class))
		awaitClass(t, stack, pod, class)
	}
	followsEdit("east")
	local.Check(t, stack.Replicas[0].Restart()) // It lists what it has so far only watched.
	followsEdit("west")
}
