package operator_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"sync"
	"testing"
	"time"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

var fleetSize = flag.Int("tenants", 10_000, "namespaces in the benchmarks, each with ten pods")

// BenchmarkReportsOnACluster sets audit and preview against a list of the same pods that decodes
// nothing. Admission is asked all the while, through the shim.
func BenchmarkReportsOnACluster(b *testing.B) {
	tenants := *fleetSize
	pods, nodes := tenants*podsPerTenant, max(4, tenants/50)
	cluster, err := harness.StartCluster(local.ForTest(b), harness.ClusterOptions{})
	check(b, err)
	check(b, cluster.InstallCRDs(b.Context()))
	check(b, cluster.Apply(b.Context(), fleetBase(nodes)...))
	check(b, store(b.Context(), cluster, fleet(tenants, nodes)))
	stack, err := cluster.StartPlacement(b.Context(), harness.StackOptions{})
	check(b, err)
	l := liveOf(b, stack)

	list := func() error { return listPods(b.Context(), cluster, pods) }
	local.Eventually(b, "the apiserver's cache", func(context.Context) error { return list() })
	l.measure(b, func() error { time.Sleep(time.Second); return nil }) // Opens the connections.
	usual := l.measure(b, func() error { time.Sleep(5 * time.Second); return nil })
	listing := l.measure(b, list)
	b.Logf("%d namespaces, %d pods, %d nodes; admission's usual p99 is %s; listing the pods takes %s, and itself makes that p99 %s",
		tenants, pods, nodes, usual.p99, listing.took, listing.p99)

	run := func(name string, report func() error) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				// From a fresh start, lest the heap that an earlier report left hide this one's.
				b.StopTimer()
				check(b, l.Replicas[0].Restart())
				check(b, l.AwaitReplicas())
				l.await(b, &pb.AtLeast{})
				l.measure(b, func() error { time.Sleep(2 * time.Second); return nil })
				b.StartTimer()
				got := l.measure(b, report)
				b.ReportMetric(float64(got.took)/float64(listing.took), "x-listing")
				b.ReportMetric(got.addedBytes/(1<<20), "MiB-added")
				b.ReportMetric(float64(got.p99)/float64(usual.p99), "x-usual-p99")
				b.ReportMetric(float64(got.p99)/float64(listing.p99), "x-listing-p99")
			}
		})
	}
	run("Audit", func() error {
		found, err := audit(b.Context(), l.admin, &pb.AuditRequest{})
		if err == nil && (len(found.GetFindings()) != drifted(tenants) || int(found.GetPodsRead()) != pods) {
			err = fmt.Errorf("%d findings in %d pods", len(found.GetFindings()), found.GetPodsRead())
		}
		return err
	})
	run("Preview", func() error {
		var summary *pb.PreviewSummary
		stream, err := l.admin.Preview(b.Context(), &pb.PreviewRequest{Apply: toManifests(b, harness.Class("east", narrowedEast))})
		if err = each(stream, err, func(some *pb.PreviewResponse) { summary = some.GetSummary() }); err == nil && int(summary.GetPods()) != pods/2 {
			err = fmt.Errorf("the summary is %v", summary)
		}
		return err
	})
}

var continueToken = regexp.MustCompile(`"continue":"([^"]+)"`)

func listPods(ctx context.Context, cluster *harness.Cluster, want int) error {
	var page bytes.Buffer
	count := 0
	for next := ""; ; {
		body, err := cluster.Client.CoreV1().RESTClient().Get().Resource("pods").Param("limit", "1000").Param("continue", next).
			SetHeader("Accept", "application/json").SetHeader("Accept-Encoding", "identity").Stream(ctx)
		if err != nil {
			return err
		}
		page.Reset()
		_, err = page.ReadFrom(body)
		if _ = body.Close(); err != nil {
			return err
		}
		count += bytes.Count(page.Bytes(), []byte(`"nodeName"`))
		token := continueToken.FindSubmatch(page.Bytes()[:min(page.Len(), 1024)])
		if token == nil {
			break
		}
		next = string(token[1])
	}
	if count != want {
		return fmt.Errorf("listed %d pods of %d", count, want)
	}
	return nil
}

type measurement struct {
	took, p99 time.Duration
	// addedBytes is the service's peak resident memory, less what it had before.
	addedBytes float64
}

// measure sends up to 200 reviews a second, and reads the service's memory, while work runs.
func (l live) measure(b *testing.B, work func() error) (m measurement) {
	resident := func() float64 {
		bytes, err := l.Replicas[0].Metric(b.Context(), "process_resident_memory_bytes")
		if err != nil {
			b.Error(err)
		}
		return bytes
	}
	request, err := local.NewRequest(fleetTenant(1), []byte(toJSON(pod("", "db", of("Postgres", "main")))), nil)
	check(b, err)

	var watching sync.WaitGroup
	done := make(chan struct{})
	every := func(interval time.Duration, do func()) {
		watching.Go(func() {
			for ticks := time.Tick(interval); ; {
				do()
				select {
				case <-ticks:
				case <-done:
					return
				}
			}
		})
	}
	var latencies []time.Duration
	before := resident()
	every(250*time.Millisecond, func() { m.addedBytes = max(m.addedBytes, resident()-before) })
	every(5*time.Millisecond, func() {
		sent := time.Now()
		response, err := l.Review(b.Context(), "/mutate", request)
		if latencies = append(latencies, time.Since(sent)); err != nil || !response.Allowed {
			b.Errorf("admission failed: %v %v", response, err)
		}
	})
	started := time.Now()
	err = work()
	took := time.Since(started)
	close(done)
	watching.Wait()
	check(b, err)
	slices.Sort(latencies)
	return measurement{took, latencies[len(latencies)*99/100], max(m.addedBytes, resident()-before)}
}
