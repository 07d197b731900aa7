package chaos_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/discovery"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

// These faults would reach the other tests, so they get a control plane of their own. Placement is never restarted.
func TestPlacementSurvives(t *testing.T) {
	t.Parallel()
	stack := harness.StackForTest(t, harness.StackOptions{})
	replica := stack.Replicas[0]
	classes := []string{harness.Class("east", "{}"), harness.Class("west", "{}"), harness.Class("gpu", "{}")}
	stack.MustApply(t, classes...)
	stack.MustApply(t, harness.Tenant("tenant-acme", "east", "west", "gpu"), harness.Release("tenant-acme", "Postgres", "db", "west"))
	pod := harness.PodOf(stack.MustStore(t, harness.Database("tenant-acme", "db", "postgres-db")))
	// Only a working watch can bring the second of these edits.
	followsEdits := func(t *testing.T) {
		for _, class := range []string{"gpu", "west"} {
			stack.MustApply(t, harness.Release("tenant-acme", "Postgres", "db", class))
			awaitClass(t, stack, pod, class)
		}
	}
	awaitGauge := func(t *testing.T, name, kind string, want float64) {
		local.Eventually(t, name+" of "+kind, func(context.Context) error {
			if got := metric(t, replica, name, `kind="`+kind+`"`); got != want {
				return fmt.Errorf("it is %v, want %v", got, want)
			}
			return nil
		})
	}

	t.Run("a cluster in which nothing happens, and is never stale", func(t *testing.T) {
		time.Sleep(defaultStaleness + 5*time.Second)
		if err := replica.Ready(t.Context()); err != nil || strings.Contains(replica.Log(), "not answering") {
			t.Errorf("it has been stale: %v", err)
		}
	})

	// The Service does not exist, so the apiserver has nothing to connect to.
	t.Run("an unrelated aggregated API that is down", func(t *testing.T) {
		stack.MustApply(t, `
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.broken.example.com}
spec: {group: broken.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 1, service: {namespace: default, name: gone}}`)
		local.Eventually(t, "full discovery to fail", func(context.Context) error {
			if _, _, err := stack.Client.Discovery().ServerGroupsAndResources(); !discovery.IsGroupDiscoveryFailedError(err) {
				return errors.Join(errors.New("it does not"), err)
			}
			return nil
		})
		followsEdits(t) // The owner's kind is looked up here for the first time.

		stranger := pod.DeepCopy()
		stranger.OwnerReferences[0].APIVersion = "broken.example.com/v1"
		if class, err := admit(t.Context(), stack, stranger); !apierrors.IsServiceUnavailable(err) {
			t.Errorf("a pod whose owner is in that API got %q and %v", class, err)
		}
	})

	t.Run("a restart of the apiserver", func(t *testing.T) {
		// A starting apiserver does not serve its CRDs at once, which must not pass for their absence.
		watchReviews(t, stack, pod, "west")
		stack.APIServer.Kill()
		awaitUnready(t, replica, "cache is stale")
		local.Check(t, stack.RestartAPIServer())
		back := time.Now()
		local.Check(t, replica.AwaitReady())
		t.Logf("it was ready %s after the apiserver", time.Since(back).Round(100*time.Millisecond))
	})
	t.Run("and follows edits after it", followsEdits)

	t.Run("etcd being restored from a backup", func(t *testing.T) {
		restore, err := stack.Backup()
		local.Check(t, err)
		for i := range 100 { // More writes than a starting apiserver makes.
			stack.MustApply(t, harness.Release("tenant-acme", "Postgres", "db", fmt.Sprint(i)))
		}
		stack.MustApply(t, harness.Release("tenant-acme", "Postgres", "db", "gpu"))
		awaitClass(t, stack, pod, "gpu")
		local.Check(t, restore())
		awaitClass(t, stack, pod, "west")
		followsEdits(t)
	})

	t.Run("the SchedulingClass CRD being removed and installed again", func(t *testing.T) {
		crd, err := harness.ClassCRD()
		local.Check(t, err)
		local.Check(t, stack.Delete(t.Context(), crd))
		awaitGauge(t, "placement_cache_installed", "SchedulingClass", 0)
		awaitClass(t, stack, pod, "")
		if metric(t, replica, "placement_fallbacks_total", `source="tenant"`, `reason="not_found"`) == 0 {
			t.Error("the pod without its class was not counted")
		}

		stack.MustApply(t, crd)
		stack.MustApply(t, classes...)
		awaitGauge(t, "placement_cache_objects", "SchedulingClass", 3)
		followsEdits(t)
	})

	t.Run("the HelmRelease CRD being removed and installed again", func(t *testing.T) {
		crd := harness.StandInCRD("helm.toolkit.fluxcd.io", "HelmRelease", "v2")
		local.Check(t, stack.Delete(t.Context(), crd))
		awaitGauge(t, "placement_cache_installed", "HelmRelease", 0)
		awaitClass(t, stack, pod, "east")

		stack.MustApply(t, crd)
		followsEdits(t)
		awaitGauge(t, "placement_cache_objects", "HelmRelease", 1)
	})
}

// watchReviews sends a pod straight to the shim until the test ends. It must get a class, or a 503.
func watchReviews(t *testing.T, stack *harness.Stack, pod *corev1.Pod, class string) {
	t.Helper()
	request := reviewOf(t, pod)
	var sending sync.WaitGroup
	t.Cleanup(sending.Wait)
	sending.Go(func() {
		for ticks := time.Tick(20 * time.Millisecond); ; <-ticks {
			got, err := stack.Admit(t.Context(), request, "/mutate")
			switch {
			case t.Context().Err() != nil:
				return
			case got.Refusal != nil && got.Refusal.Code == http.StatusServiceUnavailable:
			case err != nil || got.Refusal != nil || !strings.Contains(string(got.Object), `"`+class+`"`):
				t.Errorf("got %v, %v and %s", err, got.Refusal, got.Object)
				return
			}
		}
	})
}
