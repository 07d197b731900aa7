package operator_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/lineage"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

const (
	mine = "mine"
	// nosy names a node and another tenant, in each way that a class can.
	nosy = `{
		nodeSelector: {kubernetes.io/hostname: node-w2},
		nodeAffinity: {
			requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: NotIn, values: [node-e1]}]}]},
			preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: example.com/host, operator: In, values: [node-w2]}]}}]},
		podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, namespaces: [secret-neighbour],
			namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: secret-parent}}}]}}`
)

type question func(context.Context, pb.PlacementServiceClient) (fmt.Stringer, error)

// questions has every operator call, about one namespace.
func questions(t *testing.T, namespace string) map[string]question {
	change := toManifests(t, application("", "Postgres", "db", "{schedulingClass: mine-nosy}"), workload("Deployment", 1, pod(namespace, "web", inline, asking("mine-nosy"))),
		application("", "Tenant", "kid", "{schedulingClass: mine-east}"))
	explain := func(request *pb.ExplainRequest) question {
		return func(ctx context.Context, c pb.PlacementServiceClient) (fmt.Stringer, error) {
			return c.Explain(ctx, request)
		}
	}
	return map[string]question{
		"ListClasses": func(ctx context.Context, c pb.PlacementServiceClient) (fmt.Stringer, error) {
			return c.ListClasses(ctx, &pb.ListClassesRequest{Namespace: namespace})
		},
		"GetClass": func(ctx context.Context, c pb.PlacementServiceClient) (fmt.Stringer, error) {
			return c.GetClass(ctx, &pb.GetClassRequest{Namespace: namespace, Name: "mine-east"})
		},
		"ListTenants": func(ctx context.Context, c pb.PlacementServiceClient) (fmt.Stringer, error) {
			return c.ListTenants(ctx, &pb.ListTenantsRequest{Namespace: namespace})
		},
		"GetTenant": func(ctx context.Context, c pb.PlacementServiceClient) (fmt.Stringer, error) {
			return c.GetTenant(ctx, &pb.GetTenantRequest{Namespace: namespace})
		},
		"ListApplications": func(ctx context.Context, c pb.PlacementServiceClient) (fmt.Stringer, error) {
			return c.ListApplications(ctx, &pb.ListApplicationsRequest{Namespace: namespace})
		},
		"Audit": func(ctx context.Context, c pb.PlacementServiceClient) (fmt.Stringer, error) {
			return audit(ctx, c, &pb.AuditRequest{Namespace: namespace})
		},
		"Preview": func(ctx context.Context, c pb.PlacementServiceClient) (fmt.Stringer, error) {
			return preview(ctx, c, &pb.PreviewRequest{Namespace: namespace, Apply: change})
		},
		"Check": func(ctx context.Context, c pb.PlacementServiceClient) (fmt.Stringer, error) {
			return c.Check(ctx, &pb.CheckRequest{Namespace: namespace, Manifests: change})
		},
		"ResolveClass": func(ctx context.Context, c pb.PlacementServiceClient) (fmt.Stringer, error) {
			return c.ResolveClass(ctx, &pb.ResolveClassRequest{
				Namespace: namespace, Pod: &pb.Pod{SchedulerName: "hami-scheduler", Annotations: map[string]string{names.Class: "mine-nosy"}},
			})
		},
		"Explain a bound pod":    explain(&pb.ExplainRequest{Namespace: namespace, Pod: "strayed"}),
		"Explain a tainted pod":  explain(&pb.ExplainRequest{Namespace: namespace, Pod: "nosy"}),
		"Explain a greedy pod":   explain(&pb.ExplainRequest{Namespace: namespace, Pod: "greedy"}),
		"Explain an application": explain(&pb.ExplainRequest{Namespace: namespace, Application: &pb.ApplicationRef{Kind: "Redis", Name: "nosy"}}),
	}
}

func TestATenantSeesItsOwnPartOnly(t *testing.T) {
	cluster := sharedCluster(t)
	cluster.write(t,
		harness.Class("mine-east", inWest), harness.Class("mine-nosy", nosy), harness.Class("secret-class", inWest),
		harness.Tenant("secret-parent", "mine-east", "mine-nosy", "mine-ghost"), child(mine, "secret-parent", "mine-nosy"),
		child("secret-child", mine, ""), harness.Tenant(keptFor, "mine-east", "secret-class"), child(mine+"-taken", keptFor, ""),
		harness.Release(mine, "Postgres", "db", ""), harness.Release(mine, "Redis", "nosy", "mine-nosy"), harness.Release(keptFor, "Redis", "secret-app", "mine-east"),
		toJSON(pod(mine, "strayed", of("Postgres", "db"), on("node-w1"))), toJSON(pod(keptFor, "secret-pod", on("node-w1"))),
		toJSON(pod(mine, "nosy", asking("mine-nosy"), inline)), toJSON(pod(mine, "greedy", greedy, stock)),
	)
	local.Eventually(t, "the scheduler's verdict", func(ctx context.Context) error {
		answer, err := cluster.admin.Explain(ctx, &pb.ExplainRequest{Namespace: mine, Pod: "greedy"})
		if err == nil && !strings.Contains(answer.GetPendingCause(), "Insufficient cpu") {
			err = errors.New(answer.GetPendingCause())
		}
		return err
	})
	cluster.write(t, harness.Class("mine-east", `{nodeSelector: {disk: ssd}}`))
	token, err := cluster.TenantToken(t.Context(), mine)
	check(t, err)
	tenant, err := cluster.Dial(cluster.ClientConfig(token))
	check(t, err)
	tells := func(answer fmt.Stringer) bool {
		return strings.Contains(answer.String(), "secret-") || strings.Contains(answer.String(), "node-e") || strings.Contains(answer.String(), "node-w")
	}

	t.Run("no answer names a node or another tenant", func(t *testing.T) {
		for name, ask := range questions(t, mine) {
			answer, err := ask(t.Context(), tenant)
			if err != nil || tells(answer) {
				t.Errorf("%s: %v %v", name, answer, err)
			}
			// Otherwise there was nothing to hide, and the test shows nothing.
			if full, err := ask(t.Context(), cluster.admin); err != nil || !tells(full) && name != "ListApplications" && name != "Check" && name != "Preview" {
				t.Errorf("%s, to an administrator: %v %v", name, full, err)
			}
		}
	})
	t.Run("a class's use is counted within the tenant", func(t *testing.T) {
		answer, err := tenant.GetClass(t.Context(), &pb.GetClassRequest{Namespace: mine, Name: "mine-east"})
		check(t, err)
		pods := int32(0)
		for _, node := range answer.GetNodes() {
			pods += node.GetPods()
		}
		if answer.GetClass().GetTenants() != 1 || answer.GetClass().GetApplications() != 0 || pods != 1 {
			t.Errorf("got %v", answer)
		}
	})
	t.Run("other namespaces are refused alike, whether or not they exist", func(t *testing.T) {
		absent, all := questions(t, "absent"), questions(t, "")
		for name, ask := range questions(t, keptFor) {
			_, existing := ask(t.Context(), tenant)
			_, missing := absent[name](t.Context(), tenant)
			_, whole := all[name](t.Context(), tenant)
			if status.Code(existing) != codes.PermissionDenied || status.Code(whole) != codes.PermissionDenied || missing == nil ||
				strings.ReplaceAll(existing.Error(), keptFor, "absent") != missing.Error() {
				t.Errorf("%s: got %v, %v and %v", name, existing, missing, whole)
			}
		}
	})
	t.Run("other classes are refused alike, whether or not they exist", func(t *testing.T) {
		_, existing := tenant.GetClass(t.Context(), &pb.GetClassRequest{Namespace: mine, Name: "secret-class"})
		_, missing := tenant.GetClass(t.Context(), &pb.GetClassRequest{Namespace: mine, Name: "absent"})
		if status.Code(existing) != codes.NotFound || missing == nil || strings.ReplaceAll(existing.Error(), "secret-class", "absent") != missing.Error() {
			t.Errorf("got %v and %v", existing, missing)
		}
	})
	t.Run("files cannot reach outside the namespace", func(t *testing.T) {
		for _, manifest := range []string{child(mine, keptFor, ""), harness.Class("mine-east", "{}"), harness.Node("new"), application(keptFor, "Redis", "r", "{}"), toJSON(pod("absent", "p"))} {
			sent := toManifests(t, manifest)
			_, checked := tenant.Check(t.Context(), &pb.CheckRequest{Namespace: mine, Manifests: sent})
			_, deleted := preview(t.Context(), tenant, &pb.PreviewRequest{Namespace: mine, Delete: sent})
			if status.Code(checked) != codes.PermissionDenied || status.Code(deleted) != codes.PermissionDenied {
				t.Errorf("%s: got %v and %v", manifest, checked, deleted)
			}
		}
	})
	t.Run("files do not tell which namespaces exist", func(t *testing.T) {
		for name, ask := range map[string]func(string) (fmt.Stringer, error){
			"a Tenant's deletion": func(name string) (fmt.Stringer, error) {
				return preview(t.Context(), tenant, &pb.PreviewRequest{Namespace: mine, Delete: toManifests(t, application(mine, "Tenant", name, "{}"))})
			},
			"an owner that would take the walk past its limit": func(name string) (fmt.Stringer, error) {
				p := pod(mine, "p", ownedBy("v1", "Namespace", mine+"-"+name))
				for i := range lineage.MaxObjects - 1 {
					p.OwnerReferences = append(p.OwnerReferences, metav1.OwnerReference{APIVersion: "v1", Kind: "Node", Name: fmt.Sprint(i)})
				}
				return tenant.Check(t.Context(), &pb.CheckRequest{Namespace: mine, Manifests: toManifests(t, toJSON(p))})
			},
		} {
			existing, err := ask("taken")
			check(t, err)
			missing, err := ask("spare")
			check(t, err)
			if strings.ReplaceAll(existing.String(), "taken", "spare") != missing.String() {
				t.Errorf("%s: got %v and %v", name, existing, missing)
			}
		}
	})
	t.Run("a pod's nodeName does not tell which nodes exist", func(t *testing.T) {
		for _, node := range []string{"node-e1", "node-e2", "absent"} {
			sent := toManifests(t, toJSON(pod(mine, "p", on(node))), workload("Deployment", 1, pod(mine, "p", on(node))), toJSON(pod(mine, "strayed", on(node))))
			answer, err := tenant.Check(t.Context(), &pb.CheckRequest{Namespace: mine, Manifests: sent})
			check(t, err)
			for _, result := range answer.GetResults() {
				if result.GetAllowed() || result.GetUndecided() == "" || len(result.GetViolations())+len(result.GetWarnings()) > 0 {
					t.Errorf("%s: got %v", node, result)
				}
			}
		}
	})
}
