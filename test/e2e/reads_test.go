package e2e_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"path"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cozystack/placement/services/placement/state"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

// podsOfColdOwners gives pods of one Postgres, each with an owner of its own.
func podsOfColdOwners(t *testing.T, stack *harness.Stack, namespace, class string, count int) []*corev1.Pod {
	t.Helper()
	stack.MustApply(t, harness.Release(namespace, "Postgres", "db", class))
	databases, err := stack.Resource(t.Context(), "postgresql.cnpg.io/v1", "Cluster", namespace)
	local.Check(t, err)
	pods := make([]*corev1.Pod, count)
	for i := range pods {
		objects, err := harness.Decode(harness.Database(namespace, unique("db"), "postgres-db"))
		local.Check(t, err)
		owner, err := databases.Create(t.Context(), objects[0], metav1.CreateOptions{})
		local.Check(t, err)
		pods[i] = harness.PodOf(owner)
	}
	return pods
}

func TestFailedReadsGiveNoPodTheWrongClassOrNone(t *testing.T) {
	stack := enforce(t, local.ProductOptions{})
	pods := podsOfColdOwners(t, stack, newTenant(t, stack, "east", "west"), "west", 200)
	var mu sync.Mutex
	dice, failed := rand.New(rand.NewPCG(1, 1)), 0
	stack.Proxies[0].SetFault(func(*http.Request) int {
		mu.Lock()
		defer mu.Unlock()
		if dice.IntN(10) > 0 {
			return 0
		}
		failed++
		return http.StatusInternalServerError
	})

	admitted := 0
	for _, pod := range pods {
		if created, err := stack.CreatePod(t.Context(), pod); !apierrors.IsServiceUnavailable(err) {
			local.Check(t, err)
			local.Check(t, hasClass(created, "west"))
			admitted++
		}
	}
	mu.Lock()
	defer mu.Unlock()
	t.Logf("%d reads failed; %d of %d pods were admitted at the first try", failed, admitted, len(pods))
	if failed < 10 || admitted < 190 {
		t.Error("want at least 10 failed reads, and retries to hide nearly all of them")
	}
}

func TestFiveHundredPodsAtOnceAreAllAdmittedAtOneReadAnOwner(t *testing.T) {
	for name, owners := range map[string]int{"each with a cold owner of its own": 500, "with five cold owners between them": 5} {
		t.Run(name, func(t *testing.T) {
			stack := enforce(t, local.ProductOptions{})
			namespace := newTenant(t, stack, "east", "west")
			pods := podsOfColdOwners(t, stack, namespace, "west", owners)
			var reads atomic.Int32
			stack.Proxies[0].SetFault(func(r *http.Request) int {
				if strings.HasSuffix(path.Dir(r.URL.Path), namespace+"/clusters") {
					reads.Add(1)
					if accept := r.Header.Get("Accept"); !strings.Contains(accept, "as=PartialObjectMetadata") {
						t.Errorf("an owner was read whole, as %s", accept)
					}
				}
				return 0
			})

			var group errgroup.Group
			for i := range 500 {
				group.Go(func() error {
					created, err := stack.Client.CoreV1().Pods(namespace).Create(t.Context(), pods[i%owners], metav1.CreateOptions{})
					if err != nil {
						return err
					}
					return hasClass(created, "west")
				})
			}
			local.Check(t, group.Wait())
			// On a starved machine a read can time out, and has to be made again.
			failed, err := stack.Replicas[0].Metric(t.Context(), "placement_live_reads_total", `result="failed"`)
			local.Check(t, err)
			if got := int(reads.Load()); got < owners || got > owners+int(failed) {
				t.Errorf("%d owners took %d reads, of which %v failed", owners, got, failed)
			}
			repeated, err := stack.Shim.Metric(t.Context(), "placement_shim_reviews_total", `outcome="undecided"`)
			local.Check(t, err)
			t.Logf("client-go had to repeat %v requests", repeated)
		})
	}
}

func TestAWarmDecisionMakesNoAPIServerRequest(t *testing.T) {
	stack := enforce(t, local.ProductOptions{})
	namespace := newTenant(t, stack, "east", "west")
	owned := podOfPostgres(t, stack, namespace, "db", "west")
	decide := func() {
		local.Check(t, hasClass(mustCreate(t, stack, owned), "west"))
		local.Check(t, hasClass(mustCreate(t, stack, harness.PodIn(namespace)), "east"))
		stack.MustApply(t, postgres(namespace, "west"), postgres(namespace, "east"))
	}
	local.Check(t, stack.AwaitCaches(t.Context(), namespace))
	decide()

	before := stack.Proxies[0].Reads()
	for range 20 {
		decide()
	}
	if after := stack.Proxies[0].Reads(); before == 0 || after != before {
		t.Errorf("there were %d reads while cold, and %d more while warm", before, after-before)
	}
}

// client-go lists again after a watch that it finds too short, and these last just one second.
func TestShortWatchesResumeWithoutListingAgain(t *testing.T) {
	stack := shared.PlacementForTest(t, harness.StackOptions{Product: local.ProductOptions{ServiceArgs: []string{"--max-staleness=5s"}}, Proxied: true})
	var watches, lists atomic.Int32
	stack.Proxies[0].SetFault(func(r *http.Request) int {
		if query := r.URL.Query(); query.Has("watch") {
			watches.Add(1)
		} else if query.Get("limit") != "1" {
			lists.Add(1)
		}
		return 0
	})
	local.Eventually(t, "four rounds of watches", func(context.Context) error {
		if got := int(watches.Load()); got < 4*len(state.Kinds) {
			return fmt.Errorf("there were %d", got)
		}
		return nil
	})
	if lists.Load() > 0 {
		t.Errorf("there were %d lists", lists.Load())
	}
}
