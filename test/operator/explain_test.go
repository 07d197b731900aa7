package operator_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

// stock leaves a pod to kube-scheduler, which the shared cluster gives its class inline.
func stock(p *corev1.Pod) { p.Spec.SchedulerName = corev1.DefaultSchedulerName }

func greedy(p *corev1.Pod) {
	p.Spec.Containers[0].Resources.Requests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1000")}
}

func TestExplainNamesWhyAPodIsPending(t *testing.T) {
	cluster := sharedCluster(t)
	const alone = `{nodeSelector: {zone: east, disk: ssd}, podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone}]}}`
	cluster.write(t,
		harness.Class("why-east", inEast), harness.Class("why-mars", onMars), harness.Class("why-gone", "{}"), harness.Class("why-alone", alone),
		harness.Class("why-kept", `{nodeSelector: {zone: west, disk: ssd}}`), harness.Class("why-moved", onMars),
		harness.Tenant("why", "why-east", "why-mars", "why-gone", "why-alone", "why-kept", "why-moved"),
		toJSON(pod("why", "no-node", asking("why-mars"))),
		toJSON(pod("why", "own-selector", selecting("disk", "tape"))),
		toJSON(pod("why", "tainted", asking("why-kept"))),
		toJSON(pod("why", "class-gone", asking("why-gone"))),
		toJSON(pod("why", "outdated", asking("why-moved"), inline)),
		toJSON(pod("why", "no-scheduler")),
		toJSON(pod("why", "gated", func(p *corev1.Pod) { p.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: "example.com/quota"}} })),
		toJSON(pod("why", "first", asking("why-alone"), inline, on("node-e1"))),
		toJSON(pod("why", "second", asking("why-alone"), stock)),
		toJSON(pod("why", "greedy", greedy, stock)),
		harness.Class("why-moved", inWest),
	)
	cluster.remove(t, harness.Class("why-gone", "{}"))

	for name, words := range map[string][]string{
		"no-node":      {`no node fits: class "why-mars" needs a node where zone is mars (rules out 4 nodes)`},
		"own-selector": {"zone is east (rules out 2 nodes); the pod needs a node where disk is tape (rules out 2 nodes)"},
		"tainted":      {"does not tolerate the taint dedicated=" + keptFor + ":NoSchedule (rules out 1 node)"},
		"class-gone":   {`class "why-gone" does not exist`},
		"outdated":     {"zone is mars", "delete the pod, and its successor may use 1 node"},
		"no-scheduler": {"it may use 2 nodes", "check that cozystack-scheduler is running"},
		"gated":        {"schedulingGates"},
		"greedy":       {"it may use 2 nodes, but default-scheduler says", "Insufficient cpu"},
		"second":       {"anti-affinity", `Its class "why-alone" says: Never shares`},
	} {
		local.Eventually(t, "the cause for "+name, func(ctx context.Context) error {
			answer, err := cluster.admin.Explain(ctx, &pb.ExplainRequest{Namespace: "why", Pod: name})
			check(t, err)
			ruledOut := int32(0)
			for _, exclusion := range answer.GetExclusions() {
				ruledOut += exclusion.GetNodes()
			}
			if ruledOut+answer.GetMatchingNodes() != int32(len(nodes)) {
				t.Fatalf("the nodes do not add up: %v", answer)
			}
			for _, word := range words {
				if cause := answer.GetPendingCause(); !strings.Contains(cause, word) {
					if name != "greedy" && name != "second" { // Only these wait for the scheduler.
						t.Fatalf("%s: %q lacks %q", name, cause, word)
					}
					return fmt.Errorf("%q lacks %q", cause, word)
				}
			}
			return nil
		})
	}
}

func TestExplainShowsTheChainTheCandidatesAndHamisPolicies(t *testing.T) {
	service := acme(t,
		harness.Release("tenant-acme", "Postgres", "db", "ghost"),
		workload("StatefulSet", 1, pod("tenant-acme", "db", of("Postgres", "db"), asking("west"), selecting("disk", "hdd"))),
		toJSON(pod("tenant-acme", "db-0", ownedBy("apps/v1", "StatefulSet", "db"), asking("west"), on("node-w1"), selecting("disk", "hdd"),
			annotated(names.HamiGPUPolicy, "binpack"), annotated(names.HamiNodePolicy, "sprad"))),
	)
	answer, err := service.Explain(t.Context(), &pb.ExplainRequest{Namespace: "tenant-acme", Pod: "db-0"})
	check(t, err)
	var got []string
	for _, link := range answer.GetOwnerChain() {
		got = append(got, fmt.Sprintf("%s %s by %q", link.GetKind(), link.GetName(), link.GetVia()))
	}
	for _, candidate := range answer.GetCandidates() {
		got = append(got, fmt.Sprintf("%s %t: %s", candidate.GetSchedulingClass(), candidate.GetWon(), candidate.GetReason()))
	}
	for _, policy := range answer.GetHamiPolicies() {
		got = append(got, fmt.Sprintf("%s %t", policy.GetValue(), policy.GetIsDefault()))
	}
	want := []string{
		`Pod db-0 by ""`, `StatefulSet db by "owner"`, `HelmRelease postgres-db by "Flux label"`, `Postgres db by "application labels"`,
		"ghost false: it is not in the allowedSchedulingClasses of tenant-acme", "west true: the tenant allows it, and it exists", "east false: the pod's choice comes first",
		"binpack false", "binpack true",
		`{"nodeSelector":{"disk":"hdd","zone":"west"}}`, "node-w1", "",
	}
	if diff := cmp.Diff(want, append(got, answer.GetConstraintsJson(), answer.GetNode(), answer.GetPendingCause())); diff != "" {
		t.Error(diff)
	}
	if warnings := answer.GetWarnings(); len(warnings) != 2 || !strings.Contains(warnings[1], `"sprad" is not valid`) {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestExplainSaysWhatIsMissing(t *testing.T) {
	service, db := acme(t), &pb.ApplicationRef{Kind: "Postgres", Name: "db"}
	for request, want := range map[*pb.ExplainRequest]codes.Code{
		{Namespace: "tenant-acme", Application: db}:              codes.OK,
		{Namespace: "tenant-root", Application: db}:              codes.NotFound,
		{Namespace: "tenant-acme", Pod: "ghost"}:                 codes.NotFound,
		{Namespace: "ghost", Pod: "db-0"}:                        codes.NotFound,
		{Namespace: "tenant-acme"}:                               codes.InvalidArgument,
		{Namespace: "tenant-acme", Pod: "db-0", Application: db}: codes.InvalidArgument,
		{Pod: "db-0"}: codes.InvalidArgument,
	} {
		if _, err := service.Explain(t.Context(), request); status.Code(err) != want {
			t.Errorf("%v: got %v, want %v", request, err, want)
		}
	}
}
