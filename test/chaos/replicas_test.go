package chaos_test

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

func threeReplicas(t *testing.T, options local.ProductOptions) *harness.Stack {
	t.Helper()
	options.Replicas = 3
	return shared.PlacementForTest(t, harness.StackOptions{Product: options, Proxied: true})
}

func TestNoReviewFailsWhileOneReplicaAtATime(t *testing.T) {
	t.Parallel()
	for name, faults := range map[string][]fault{"is killed, frozen or rolled": {killed, frozen, stopped, stopped, stopped}, "loses the apiserver": {cutOff, silenced}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			stack := threeReplicas(t, local.ProductOptions{})
			load := steadyLoad(t, stack)
			for i, fault := range faults {
				victim := victims(stack)[i%3]
				awaitInUse(t, victim.Server)
				local.Check(t, fault.begin(victim))
				if fault.complaint != "" {
					awaitUnready(t, victim.Server, fault.complaint)
				}
				load.await(30)
				local.Check(t, fault.end(victim))
				ended := time.Now()
				awaitInUse(t, victim.Server)
				t.Logf("%s: back in use after %s", fault.name, time.Since(ended).Round(100*time.Millisecond))
			}
		})
	}
}

func TestBothTiersFinishAReviewThatIsUnderWayAtSIGTERM(t *testing.T) {
	t.Parallel()
	noDelay := []string{"--drain-delay=0"}
	stack := shared.PlacementForTest(t, harness.StackOptions{Product: local.ProductOptions{ServiceArgs: noDelay, ShimArgs: noDelay}, Proxied: true})
	request := reviewOf(t, podThatAsksForWest(t, shared))

	tiers := []*local.Server{stack.Shim, stack.Replicas[0]}
	terminate := sync.OnceValue(func() (err error) {
		for _, tier := range tiers {
			err = errors.Join(err, tier.Signal(syscall.SIGTERM), local.Wait(t.Context(), tier.Name+" to drain", func(context.Context) error {
				if !strings.Contains(tier.Log(), `"draining"`) {
					return errors.New("it has not begun")
				}
				return nil
			}))
		}
		return err
	})
	stack.Proxies[0].SetFault(func(r *http.Request) int {
		if strings.HasSuffix(r.URL.Path, "/clusters/db") {
			_ = terminate() // Its error is checked below.
		}
		return 0
	})
	admission, err := stack.Admit(t.Context(), request, "/mutate")
	local.Check(t, errors.Join(err, terminate()))
	if admission.Refusal != nil || !strings.Contains(string(admission.Object), `"west"`) {
		t.Errorf("got %v and %s", admission.Refusal, admission.Object)
	}
	for _, tier := range tiers {
		<-tier.Exited()
	}
}

func reviewOf(t *testing.T, pod *corev1.Pod) *admissionv1.AdmissionRequest {
	t.Helper()
	object, err := json.Marshal(pod)
	local.Check(t, err)
	request, err := local.NewRequest(pod.Namespace, object, nil)
	local.Check(t, err)
	return request
}
