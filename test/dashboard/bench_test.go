package dashboard_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

// BenchmarkPages times whole requests, through both programs. placementd serves manifests, so the
// pages that list pods leave out the apiserver's time.
func BenchmarkPages(b *testing.B) {
	const target = 100 * time.Millisecond
	for _, tenants := range []int{1_000, 10_000} {
		b.Run(fmt.Sprint("tenants=", tenants), func(b *testing.B) {
			d := openOn(b, largeCluster(tenants))
			second := d.visit(b).get("/tenants").attributes("[rel=next]", "href")[0]
			for _, page := range []struct {
				name, path string
				listsPods  bool
			}{
				{"overview", "/", false},
				{"tenants", "/tenants", false},
				{"tenants-next", second, false},
				{"tenants-search", "/tenants?q=t99", false},
				{"tenant", "/tenants/tenant-t10", false},
				{"picker", "/tenants/tenant-t10?application=Postgres/db&class=class-11", false},
				{"policy", "/tenants/tenant-t10/policy", false},
				{"classes", "/classes", false},
				{"explain", "/explain?namespace=tenant-t10&name=db-1", false},
				{"audit-no-pods", "/audit?pods=skip", false},
				{"policy-preview", "/tenants/tenant-t10/policy?class=class-1", true},
				{"class", "/classes/class-10", true},
				{"audit", "/audit", true},
			} {
				b.Run(page.name, func(b *testing.B) {
					var times []time.Duration
					for b.Loop() {
						start := time.Now()
						_, err := local.Get(b.Context(), http.DefaultClient, d.url(page.path))
						local.Check(b, err)
						times = append(times, time.Since(start))
					}
					slices.Sort(times)
					slowest := times[len(times)-1]
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(times[len(times)/2].Seconds()*1000, "median-ms")
					b.ReportMetric(slowest.Seconds()*1000, "slowest-ms")
					if !page.listsPods {
						b.ReportMetric(float64(slowest)/float64(target), "slowest/target")
					}
				})
			}
		})
	}
}

// The sizes of largeCluster that do not grow with its tenants.
const (
	classes = 60
	nodes   = 600
	// crowd is how many applications tenant-root holds.
	crowd = 120
)

// largeCluster has tenants in families of ten under tenant-root. Each has three applications, one
// of which falls back, and a pod that is off its class's nodes.
func largeCluster(tenants int) string {
	class := func(i int) string { return fmt.Sprint("class-", i%classes) }
	objects := []string{harness.Tenant("tenant-root", "")}
	for i := range classes {
		objects = append(objects, harness.Class(class(i), fmt.Sprintf("{nodeSelector: {pool: %s}}", class(i))))
	}
	for i := range nodes {
		objects = append(objects, harness.Node(fmt.Sprint("node-", i), "pool: "+class(i), fmt.Sprint("topology.kubernetes.io/zone: zone-", i%7)))
	}
	for i := range crowd {
		objects = append(objects, harness.Release("tenant-root", "Redis", fmt.Sprint("cache-", i), ""))
	}
	for i := range tenants {
		head := i - i%10
		namespace, parent := fmt.Sprint("tenant-t", i), fmt.Sprint("tenant-t", head)
		if i == head {
			parent = "tenant-root"
		}
		objects = append(objects,
			fmt.Sprintf(`{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {%s: %s}, annotations: {%s: %s},
  ownerReferences: [{apiVersion: v1, kind: Namespace, name: %s}]}}`, namespace, names.Class, class(head), names.Allowlist, class(head+1), parent),
			harness.Release(namespace, "Postgres", "db", ""),
			harness.Release(namespace, "Redis", "cache", class(head+1)),
			harness.Release(namespace, "Kafka", "events", class(head+2)),
			fmt.Sprintf(`{apiVersion: v1, kind: Pod, spec: {nodeName: node-%d}, metadata: {namespace: %s, name: db-1,
  labels: {helm.toolkit.fluxcd.io/name: postgres-db, %[3]s: %[4]s}, annotations: {%[3]s: %[4]s}}}`, (head+1)%nodes, namespace, names.Class, class(head)),
		)
	}
	return strings.Join(objects, "\n---\n")
}
