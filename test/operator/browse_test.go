package operator_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/testing/protocmp"
	"pgregory.net/rapid"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/server"
	"github.com/cozystack/placement/test/harness"
)

// pages follows a list to its end.
func pages[T any](t tester, page func(token string) (items []T, next string, total int32)) (all []T) {
	for token := ""; ; {
		items, next, total := page(token)
		if all, token = append(all, items...), next; next == "" {
			if int(total) != len(all) {
				t.Fatalf("the total is %d, and the pages hold %d", total, len(all))
			}
			return all
		}
	}
}

func TestPagesOfAnySizeAddUpToTheListWithParentsFirst(t *testing.T) {
	anyName := rapid.SampledFrom([]string{"a", "a-b", "a-b-c", "ab", "b", "b-a", "z"})
	rapid.Check(t, func(t *rapid.T) {
		var cluster []string
		namespaces := rapid.SliceOfDistinct(anyName, rapid.ID).Draw(t, "namespaces")
		for _, name := range namespaces { // Parents may be missing, or make a cycle.
			cluster = append(cluster, child(name, anyName.Draw(t, "parent"), anyOrNone.Draw(t, "class")), harness.Release(name, "Redis", anyName.Draw(t, "redis"), ""), harness.Release(name, "Postgres", "a", ""))
		}
		service := serve(t, server.DefaultSettings(), cluster...)
		list := func(size int32) (tenants []*pb.Tenant, applications []*pb.Application, classes []*pb.Class) {
			return pages(t, func(token string) ([]*pb.Tenant, string, int32) {
					page, err := service.ListTenants(t.Context(), &pb.ListTenantsRequest{PageSize: size, PageToken: token})
					check(t, err)
					return page.GetTenants(), page.GetNextPageToken(), page.GetTotal()
				}), pages(t, func(token string) ([]*pb.Application, string, int32) {
					page, err := service.ListApplications(t.Context(), &pb.ListApplicationsRequest{PageSize: size, PageToken: token})
					check(t, err)
					return page.GetApplications(), page.GetNextPageToken(), page.GetTotal()
				}), pages(t, func(token string) ([]*pb.Class, string, int32) {
					page, err := service.ListClasses(t.Context(), &pb.ListClassesRequest{PageSize: size, PageToken: token})
					check(t, err)
					return page.GetClasses(), page.GetNextPageToken(), page.GetTotal()
				})
		}
		tenants, applications, classes := list(0)
		pagedTenants, pagedApplications, pagedClasses := list(rapid.Int32Range(1, 4).Draw(t, "size"))
		if diff := cmp.Diff([]any{tenants, applications, classes}, []any{pagedTenants, pagedApplications, pagedClasses}, protocmp.Transform()); diff != "" {
			t.Fatal(diff)
		}
		if len(tenants) != len(namespaces) || len(applications) != 2*len(namespaces) {
			t.Fatalf("%d namespaces give %v and %v", len(namespaces), tenants, applications)
		}
		for i, tenant := range tenants {
			if tenant.GetParent() != "" && !slices.ContainsFunc(tenants[:i], func(earlier *pb.Tenant) bool { return earlier.GetNamespace() == tenant.GetParent() }) {
				t.Fatalf("%s comes before its parent: %v", tenant.GetNamespace(), tenants)
			}
		}
	})
}

func TestAPageTokenIsGoodForItsOwnListOnly(t *testing.T) {
	service := acme(t)
	page, err := service.ListTenants(t.Context(), &pb.ListTenantsRequest{PageSize: 1})
	check(t, err)
	for _, request := range []*pb.ListClassesRequest{{PageToken: page.GetNextPageToken()}, {PageToken: "?"}, {PageSize: -1}} {
		if _, err := service.ListClasses(t.Context(), request); status.Code(err) != codes.InvalidArgument {
			t.Errorf("%v: got %v", request, err)
		}
	}
}

func TestBrowsingShowsWhereAPolicyComesFromAndWhoUsesAClass(t *testing.T) {
	service := acme(t, toJSON(pod("tenant-acme", "db-1", asking("west"), labelled("west"), on("node-e1"))), toJSON(pod("tenant-acme", "db-2", asking("west"), labelled("west"))))
	tenants, err := service.ListTenants(t.Context(), &pb.ListTenantsRequest{Namespace: "tenant-acme", Search: "DEV"})
	check(t, err)
	wantTenants := []*pb.Tenant{{
		Namespace: "tenant-acme-dev", Parent: "tenant-acme", Depth: 2, Own: &pb.TenantSettings{},
		SchedulingClass: "east", AllowedSchedulingClasses: []string{"west"}, AcceptedClasses: []string{"east", "west"},
		ClassInherited: true, ListInherited: true, ClassFrom: "tenant-acme", ListFrom: "tenant-acme",
	}}
	if diff := cmp.Diff(wantTenants, tenants.GetTenants(), protocmp.Transform()); diff != "" {
		t.Error(diff)
	}

	class, err := service.GetClass(t.Context(), &pb.GetClassRequest{Name: "west"})
	check(t, err)
	wantClass := &pb.GetClassResponse{
		Class: &pb.Class{Name: "west", Exists: true, SpecJson: `{"nodeSelector":{"zone":"west"}}`, Meaning: []string{"Runs only on nodes where zone is west."}, MatchingNodes: 2, Applications: 1},
		Applications: []*pb.Application{{
			Namespace: "tenant-acme", Application: &pb.ApplicationRef{Kind: "Postgres", Name: "db"},
			RequestedClass: "west", SchedulingClass: "west", Source: pb.ClassSource_CLASS_SOURCE_APPLICATION,
		}},
		Nodes:       []*pb.NodePods{{Node: "node-e1", Pods: 1}, {Node: "node-w1", Matches: true}, {Node: "node-w2", Matches: true}},
		PendingPods: 1,
	}
	if diff := cmp.Diff(wantClass, class, protocmp.Transform()); diff != "" {
		t.Error(diff)
	}

	applications, err := service.ListApplications(t.Context(), &pb.ListApplicationsRequest{Search: "leg"})
	check(t, err)
	if got := applications.GetApplications(); len(got) != 1 || fmt.Sprint(got[0].GetRequestedClass(), " ", got[0].GetSchedulingClass(), " ", len(got[0].GetWarnings())) != "retired east 1" {
		t.Errorf("got %v", got)
	}
}
