package operator_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/server"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

func findings(t *testing.T, service pb.PlacementServiceClient, request *pb.AuditRequest) (found []string) {
	t.Helper()
	response, err := audit(t.Context(), service, request)
	check(t, err)
	for _, finding := range response.GetFindings() {
		if finding.GetMessage() == "" || finding.GetRemedy() == "" {
			t.Errorf("this does not say what is amiss and what to do: %v", finding)
		}
		found = append(found, fmt.Sprintf("%s %s/%s", strings.TrimPrefix(finding.GetKind().String(), "FINDING_KIND_"), finding.GetNamespace(), finding.GetName()))
	}
	slices.Sort(found)
	return found
}

// healthy has all that an audit might mistake for drift.
func healthy() []string {
	return append(nodeManifests(),
		harness.Class("east", inEast), harness.Class("west", inWest), harness.Class("fast", `{nodeSelector: {disk: ssd}}`),
		child("tenant-root", "", ""),
		child("tenant-a", "tenant-root", "east", "west", "fast"),
		child("tenant-a-copy", "tenant-a", "east", "fast", "west"), // As the tenant chart copies them down.
		child("tenant-a-bare", "tenant-a", ""),
		child("tenant-free", "tenant-root", ""),
		child("tenant-moved", "tenant-root", "east", "west"),
		child("tenant-fast", "tenant-root", "fast"),
		`{apiVersion: v1, kind: Namespace, metadata: {name: cozy-system, labels: {cozystack.io/system: "true", `+names.Class+`: ghost}}}`,
		harness.Release("tenant-a", "Postgres", "db", "west"), harness.Release("tenant-a", "Redis", "cache", ""),
		harness.Release("tenant-a", "Tenant", "copy", "east"),
		workload("StatefulSet", 2, pod("tenant-a", "db", of("Postgres", "db"))),
		workload("Deployment", 1, pod("tenant-a", "chooser", asking("fast"))),
		workload("Deployment", 1, pod("tenant-a", "typo", asking("wset"))),
		toJSON(pod("tenant-a", "cache", of("Redis", "cache"), on("node-e1"))),
		toJSON(pod("tenant-a", "bare-chooser", asking("west"), on("node-w1"))),
		toJSON(pod("tenant-a", "gpu", inline, annotated(names.HamiGPUPolicy, " binpack "))),
		toJSON(pod("tenant-a-bare", "inherits")),
		toJSON(pod("tenant-free", "anywhere", on("node-w1"))),
		toJSON(pod("tenant-moved", "stays", asking("west"))),
		toJSON(pod("tenant-moved", "old")), toJSON(pod("tenant-moved", "done")),
		toJSON(pod("tenant-fast", "slowed", on("node-w2"))),
		toJSON(pod("cozy-system", "exempt", annotated(names.HamiGPUPolicy, "nonsense"))),
	)
}

func TestAuditFindsEachKindOfDriftAndNothingElse(t *testing.T) {
	t.Parallel()
	cluster := liveOf(t, harness.StackForTest(t, harness.StackOptions{Cluster: harness.ClusterOptions{ControllerManager: true}}))
	cluster.write(t, healthy()...)
	local.Eventually(t, "the workloads' pods", func(ctx context.Context) error {
		// A StatefulSet makes its second pod only once the first is ready, which none is without a kubelet.
		pods, err := cluster.Client.CoreV1().Pods("tenant-a").List(ctx, metav1.ListOptions{LabelSelector: "app"})
		if err == nil && len(pods.Items) != 3 {
			err = fmt.Errorf("there are %d", len(pods.Items))
		}
		return err
	})
	if found := findings(t, cluster.admin, &pb.AuditRequest{}); found != nil {
		t.Fatalf("a healthy cluster has %q", found)
	}

	plantDrift(t, cluster)
	want := []string{
		"APPLICATION_FALLS_BACK tenant-a/unlisted",
		"APPLICATION_FALLS_BACK tenant-lost/missing",
		"CLASS_UNUSED /spare",
		"POD_CLASS_DIFFERS tenant-a/cache",
		"POD_CLASS_DIFFERS tenant-moved/old",
		"POD_HAMI_POLICY_INVALID tenant-late/unchecked",
		"POD_OFF_CLASS_NODES tenant-fast/slowed",
		"POD_UNDECIDED tenant-late/of-a-secret",
		"TENANT_CLASS_MISSING tenant-lost/tenant-lost",
		"TENANT_OVERRIDDEN tenant-a-rebel/tenant-a-rebel",
		"TENANT_UNREAD_LABEL tenant-note/tenant-note",
	}
	local.Eventually(t, "the findings", func(context.Context) error { // Nothing tells when the service has seen a node.
		if diff := cmp.Diff(want, findings(t, cluster.admin, &pb.AuditRequest{})); diff != "" {
			return fmt.Errorf("(-want +got):\n%s", diff)
		}
		return nil
	})
	for _, narrowed := range []struct {
		request *pb.AuditRequest
		keeps   func(string) bool
	}{
		{&pb.AuditRequest{Namespace: "tenant-a"}, func(f string) bool { return strings.Contains(f, " tenant-a/") }},
		{&pb.AuditRequest{SkipPods: true}, func(f string) bool { return !strings.HasPrefix(f, "POD_") }},
		{&pb.AuditRequest{Kinds: []pb.FindingKind{pb.FindingKind_FINDING_KIND_POD_CLASS_DIFFERS}}, func(f string) bool { return strings.HasPrefix(f, "POD_CLASS") }},
	} {
		kept := slices.DeleteFunc(slices.Clone(want), func(f string) bool { return !narrowed.keeps(f) })
		if diff := cmp.Diff(kept, findings(t, cluster.admin, narrowed.request)); diff != "" {
			t.Errorf("%v (-want +got):\n%s", narrowed.request, diff)
		}
	}
}

func plantDrift(t *testing.T, cluster live) {
	pods := cluster.Client.CoreV1().Pods("tenant-moved")
	done, err := pods.Get(t.Context(), "done", metav1.GetOptions{})
	check(t, err)
	done.Status.Phase = corev1.PodSucceeded
	_, err = pods.UpdateStatus(t.Context(), done, metav1.UpdateOptions{})
	check(t, err)

	cluster.write(t,
		child("tenant-moved", "tenant-root", "fast", "west"),
		harness.Release("tenant-a", "Redis", "cache", "fast"),
		harness.Release("tenant-a", "Redis", "unlisted", "gpu"),
		harness.Node("node-w2", "zone: west", "disk: hdd"),
		harness.Class("spare", `{}`),
		child("tenant-lost", "tenant-root", "", "ghost"), child("tenant-lost-heir", "tenant-lost", ""),
		harness.Release("tenant-lost", "Redis", "missing", "ghost"),
		child("tenant-a-rebel", "tenant-a", "west"),
		`{apiVersion: v1, kind: Namespace, metadata: {name: tenant-note, labels: {`+names.UnreadClassLabel+`: east}}}`,
		// These pods get in while their namespace is exempt.
		`{apiVersion: v1, kind: Namespace, metadata: {name: tenant-late, labels: {cozystack.io/system: "true"}}}`,
		`{apiVersion: v1, kind: Secret, metadata: {namespace: tenant-late, name: owner}}`,
		toJSON(pod("tenant-late", "unchecked", annotated(names.HamiNodePolicy, "sprad"))),
		toJSON(pod("tenant-late", "of-a-secret", ownedBy("v1", "Secret", "owner"))),
		harness.Release("tenant-late", "Redis", "cache", "west"),
		harness.Tenant("tenant-late", "", "west"),
	)
}

func TestAnAuditListsOwnersRatherThanAskingForEach(t *testing.T) {
	const tenants = 12
	cluster := sharedCluster(t)
	manifests := []string{harness.Class("bulk", inEast)}
	var want []string
	for i := range tenants {
		// In storage "bulk-1-x/" sorts before "bulk-1/", though as a name it sorts after.
		namespace := fmt.Sprintf("bulk-%d%s", i/2, strings.Repeat("-x", i%2))
		manifests = append(manifests, harness.Tenant(namespace, "", "bulk"), harness.Release(namespace, "Redis", "cache", ""))
		for _, name := range strings.Split("abcdefg", "") {
			manifests = append(manifests, workload("StatefulSet", 0, pod(namespace, name, of("Redis", "cache"))), toJSON(pod(namespace, name, inline, ownedBy("apps/v1", "StatefulSet", name))))
			want = append(want, "POD_CLASS_DIFFERS "+namespace+"/"+name)
		}
		manifests = append(manifests, harness.Release(namespace, "Redis", "cache", "bulk"))
	}
	cluster.write(t, manifests...)
	reads := func() float64 {
		count, err := cluster.Replicas[0].Metric(t.Context(), "placement_live_reads_total")
		check(t, err)
		return count
	}
	before := reads()
	found := slices.DeleteFunc(findings(t, cluster.admin, &pb.AuditRequest{}), func(f string) bool { return !strings.Contains(f, " bulk-") })
	if slices.Sort(want); !slices.Equal(want, found) {
		t.Errorf("(-want +got):\n%s", cmp.Diff(want, found))
	}
	if made := reads() - before; made > float64(len(want))*2/3 {
		t.Errorf("%v reads were made for %d owners", made, len(want))
	}
}

func TestAuditCountsWhatAnExemptParentPassesDown(t *testing.T) {
	service := serve(t, server.DefaultSettings(), harness.Class("east", inEast), harness.Tenant("default", "east", "ghost"), child("tenant-kid", "default", ""))
	response, err := audit(t.Context(), service, &pb.AuditRequest{})
	check(t, err)
	if found := response.GetFindings(); len(found) != 1 || found[0].GetKind() != pb.FindingKind_FINDING_KIND_TENANT_CLASS_MISSING || found[0].GetName() != "tenant-kid" {
		t.Errorf("got %v", found)
	}
}
