package operator_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/server"
	files "github.com/cozystack/placement/services/platform/manifests"
	"github.com/cozystack/placement/test/harness"
)

// BenchmarkCalls times each call with no apiserver, at a tenth of -tenants and at the whole.
func BenchmarkCalls(b *testing.B) {
	for _, tenants := range []int{max(2, *fleetSize/10), *fleetSize} {
		b.Run(fmt.Sprint("tenants=", tenants), func(b *testing.B) {
			nodes := max(4, tenants/50)
			cluster := documents(b, fleetBase(nodes)...)
			for o := range fleet(tenants, nodes) {
				kind := o.GetObjectKind().GroupVersionKind()
				cluster = append(cluster, files.Document{JSON: []byte(toJSON(o)), APIVersion: kind.GroupVersion().String(), Kind: kind.Kind, Namespace: o.GetNamespace(), Name: o.GetName()})
			}
			calls := fleetCalls(b, serveDocuments(b, server.DefaultSettings(), cluster))
			for _, name := range slices.Sorted(maps.Keys(calls)) {
				b.Run(name, func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						_, err := calls[name]()
						check(b, err)
					}
				})
			}
		})
	}
}

func fleetCalls(b *testing.B, c pb.PlacementServiceClient) map[string]func() (any, error) {
	ctx, one := b.Context(), fleetTenant(1)
	edited := toManifests(b, application(one, "Redis", "main", "{schedulingClass: west}"))
	narrowed := toManifests(b, harness.Class("east", narrowedEast))
	return map[string]func() (any, error){
		"ListClasses":         func() (any, error) { return c.ListClasses(ctx, &pb.ListClassesRequest{}) },
		"ListClassesOfOne":    func() (any, error) { return c.ListClasses(ctx, &pb.ListClassesRequest{Namespace: one}) },
		"GetClass":            func() (any, error) { return c.GetClass(ctx, &pb.GetClassRequest{Name: "west"}) },
		"ListTenants":         func() (any, error) { return c.ListTenants(ctx, &pb.ListTenantsRequest{}) },
		"ListTenantsSearched": func() (any, error) { return c.ListTenants(ctx, &pb.ListTenantsRequest{Search: "99"}) },
		"GetTenant":           func() (any, error) { return c.GetTenant(ctx, &pb.GetTenantRequest{Namespace: one}) },
		"ListApplications":    func() (any, error) { return c.ListApplications(ctx, &pb.ListApplicationsRequest{}) },
		"Explain":             func() (any, error) { return c.Explain(ctx, &pb.ExplainRequest{Namespace: one, Pod: "postgres-main-0"}) },
		"Audit":               func() (any, error) { return audit(ctx, c, &pb.AuditRequest{}) },
		"AuditWithoutPods":    func() (any, error) { return audit(ctx, c, &pb.AuditRequest{SkipPods: true}) },
		"PreviewOfAClass":     func() (any, error) { return preview(ctx, c, &pb.PreviewRequest{Apply: narrowed}) },
		"PreviewOfAnApp":      func() (any, error) { return preview(ctx, c, &pb.PreviewRequest{Apply: edited}) },
		"Check":               func() (any, error) { return c.Check(ctx, &pb.CheckRequest{Manifests: edited}) },
	}
}
