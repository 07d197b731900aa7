package site

import (
	"context"
	"net/http"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

// maxIndent keeps a deep tenant's name on the screen.
const maxIndent = 6

type tenantsPage struct {
	*visit
	Tree tenantTree
}

type tenantTree struct {
	Rows  []tenantRow
	Pager pager
}

type tenantRow struct {
	*pb.Tenant
	Indent int32
}

func (s *site) tenants(ctx context.Context, v *visit) (_ any, err error) {
	page := &tenantsPage{visit: v}
	if v.Admin() {
		page.Tree, err = s.tenantTree(ctx, v, &pb.ListTenantsRequest{
			Namespace: v.Namespace, Search: v.Param("q"), PageSize: pageSize, PageToken: v.Param("page"),
		})
	}
	return page, err
}

func (s *site) tenantTree(ctx context.Context, v *visit, request *pb.ListTenantsRequest) (tenantTree, error) {
	list, err := s.Service.ListTenants(ctx, request)
	tree := tenantTree{Pager: v.pagerOf(list, len(list.GetTenants()))}
	for _, tenant := range list.GetTenants() {
		row := tenantRow{Tenant: tenant}
		// Without its parent above it, an indented row would seem the child of a stranger.
		if request.GetSearch() == "" && v.Admin() {
			row.Indent = min(tenant.GetDepth(), maxIndent)
		}
		tree.Rows = append(tree.Rows, row)
	}
	return tree, err
}

// openTenant turns a form's field into a path, which a form cannot do without a script.
func openTenant(w http.ResponseWriter, r *http.Request) {
	address := "/tenants"
	if namespace := newVisit(w, r).Param("namespace"); namespace != "" {
		address = tenantLink(namespace)
	}
	http.Redirect(w, r, address, http.StatusSeeOther)
}
