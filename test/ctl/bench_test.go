package ctl

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

var tenants = flag.Int("tenants", 200, "tenants of the usual cluster, each with 2 applications and 10 pods")

// BenchmarkCheckOneFile is a whole run of the program, which must stay under 100 ms.
func BenchmarkCheckOneFile(b *testing.B) {
	measure(b, "check -f "+howTo+"apps/reports.yaml --manifests deploy/examples", 1)
}

// BenchmarkCommands runs each command on a usual cluster and on one ten times the size: on its
// files, which includes reading them, and against a placementd that serves them.
func BenchmarkCommands(b *testing.B) {
	for _, size := range []int{*tenants, 10 * *tenants} {
		b.Run(fmt.Sprintf("tenants=%d", size), func(b *testing.B) {
			cluster, applications := fleet(size)
			manifests := write(b, "cluster.yaml", cluster)
			product, err := local.ForTest(b).StartProduct(local.ProductOptions{Manifests: manifests, Insecure: true})
			local.Check(b, err)
			for _, command := range []struct {
				name, args string
				status     int
			}{
				{"classes", "", 0},
				{"tenants", "", 0},
				{"applications", "", 0},
				{"resolve", "-n tenant-1 Postgres/db", 0},
				{"explain", "-n tenant-1 pod db-1", 0},
				{"audit", "", 1},
				{"preview", "-f " + write(b, "class.yaml", harness.Class("east", "{nodeSelector: {zone: west}}")), 0},
				{"check", "-f " + write(b, "applications.yaml", applications), 0},
			} {
				line := command.name + " " + command.args
				b.Run(command.name+"/files", func(b *testing.B) { measure(b, line+" --manifests "+manifests, command.status) })
				b.Run(command.name+"/server", func(b *testing.B) { measure(b, line+" --insecure --server "+product.Server(), command.status) })
			}
		})
	}
}

func measure(b *testing.B, line string, status int) {
	placementctl(b)
	for b.Loop() {
		user{}.run(b, line).is(b, status)
	}
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N), "ms/run")
	b.ReportMetric(0, "ns/op")
}

const fleetPod = `apiVersion: v1
kind: Pod
metadata:
  name: db-%d
  namespace: %s
  labels:
    helm.toolkit.fluxcd.io/name: postgres-db
    scheduler.cozystack.io/scheduling-class: east
  annotations:
    scheduler.cozystack.io/scheduling-class: east
spec:
  schedulerName: cozystack-scheduler
  nodeName: node-%d
  containers:
    - name: main
      image: example.com/postgres:17
status:
  phase: Running`

// fleet gives a cluster in which one pod in ten is off its class's nodes, and a new application for each tenant.
func fleet(tenants int) (cluster, applications string) {
	objects := []string{harness.Class("east", "{nodeSelector: {zone: east}}"), harness.Class("west", "{nodeSelector: {zone: west}}"), harness.Node("node-0", "zone: west")}
	for node := 1; node < 10+tenants/10; node++ {
		objects = append(objects, harness.Node(fmt.Sprint("node-", node), "zone: east"))
	}
	var added []string
	for i := range tenants {
		namespace := fmt.Sprint("tenant-", i)
		objects = append(objects, harness.Tenant(namespace, "east", "west"), harness.Release(namespace, "Postgres", "db", ""), harness.Release(namespace, "Redis", "cache", "west"))
		for pod := range 10 {
			objects = append(objects, fmt.Sprintf(fleetPod, pod, namespace, pod))
		}
		added = append(added, fmt.Sprintf("{apiVersion: apps.cozystack.io/v1alpha1, kind: Kafka, metadata: {namespace: %s, name: events}, spec: {schedulingClass: west}}", namespace))
	}
	return strings.Join(objects, "\n---\n"), strings.Join(added, "\n---\n")
}
