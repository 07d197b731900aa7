package provider_test

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

var tenants = flag.Int("tenants", 10_000, "the tenants in the benchmark's cluster, each with an application")

// A real apiserver, TLS, a token and the default rate limit: the figures are what a user waits.
func BenchmarkProvider(b *testing.B) {
	stack := largeStack(b, *tenants)
	for _, count := range []int{200, 2000} {
		b.Run(fmt.Sprintf("checks=%d", count), func(b *testing.B) { benchmarkChecks(b, stack, count) })
	}
	for _, count := range []int{20, 200} {
		b.Run(fmt.Sprintf("resources=%d", count), func(b *testing.B) { benchmarkResources(b, stack, count) })
	}
}

// largeStack fills the cluster before Placement starts, so that no webhook slows that down.
func largeStack(b *testing.B, tenants int) *harness.Stack {
	cluster, err := harness.StartCluster(local.ForTest(b), harness.ClusterOptions{})
	local.Check(b, err)
	local.Check(b, cluster.InstallCRDs(b.Context()))
	cluster.MustApply(b, harness.Node("east-1", "zone: east"), harness.Class("east", `{nodeSelector: {zone: east}}`))
	namespaces, err := cluster.Resource(b.Context(), "v1", "Namespace", "")
	local.Check(b, err)
	releases := cluster.Dynamic.Resource(schema.GroupVersionResource{Group: "helm.toolkit.fluxcd.io", Version: "v2", Resource: "helmreleases"})
	group, ctx := errgroup.WithContext(b.Context())
	group.SetLimit(16)
	for i := range tenants {
		group.Go(func() error {
			name := fmt.Sprintf("tenant-%d", i)
			objects, err := harness.Decode(harness.Tenant(name, "", "east"), harness.Release(name, "Postgres", "db", ""))
			if err == nil {
				_, err = namespaces.Create(ctx, objects[0], metav1.CreateOptions{})
			}
			if err == nil {
				_, err = releases.Namespace(name).Create(ctx, objects[1], metav1.CreateOptions{})
			}
			return err
		})
	}
	local.Check(b, group.Wait())
	stack, err := cluster.StartPlacement(b.Context(), harness.StackOptions{})
	local.Check(b, err)
	local.Check(b, cluster.InstallWebhooks(b.Context(), stack.Shim.Address, harness.Webhooks))
	return stack
}

// The empty plan has no block of the provider's, so the difference includes starting it.
func benchmarkChecks(b *testing.B, stack *harness.Stack, count int) {
	var config strings.Builder
	for i := range count {
		fmt.Fprintf(&config, `
			data "placement_application_check" "db%d" {
				namespace        = "tenant-%d"
				application_kind = "Postgres"
				application_name = "db"
				scheduling_class = "east"
			}
		`, i, i*37%*tenants)
	}
	empty, full := newWorkspace(b, stack, ""), newWorkspace(b, stack, config.String())
	took := stopwatch{}
	for b.Loop() {
		took.time("empty-plan", empty.plan)
		took.time("plan", full.plan)
	}
	took.report(b)
	b.ReportMetric(took.median("plan")-took.median("empty-plan"), "s/extra")
}

// Half are classes, and half policies that use them.
func benchmarkResources(b *testing.B, stack *harness.Stack, count int) {
	w := newWorkspace(b, stack, fmt.Sprintf(`
		resource "placement_scheduling_class" "each" {
			count         = %[1]d
			name          = "bench-${count.index}"
			node_selector = { zone = "east" }
		}
		resource "placement_tenant_policy" "each" {
			count            = %[1]d
			namespace        = "tenant-${count.index}"
			scheduling_class = placement_scheduling_class.each[count.index].name
		}`, count/2))
	took := stopwatch{}
	for b.Loop() {
		took.time("plan", w.plan, "-out=plan")
		took.time("apply", w.apply, "plan")
		took.time("second-plan", w.plan)
		took.time("destroy", w.apply, "-destroy")
	}
	took.report(b)
}

// stopwatch holds the seconds that each step has taken.
type stopwatch map[string][]float64

func (s stopwatch) time(step string, run func(...string) outcome, flags ...string) {
	start := time.Now()
	run(flags...).succeeds()
	s[step] = append(s[step], time.Since(start).Seconds())
}

func (s stopwatch) median(step string) float64 {
	return slices.Sorted(slices.Values(s[step]))[len(s[step])/2]
}

func (s stopwatch) report(b *testing.B) {
	b.ReportMetric(0, "ns/op")
	for step := range s {
		b.ReportMetric(s.median(step), "s/"+step)
	}
}
