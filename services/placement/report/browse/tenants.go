package browse

import (
	"slices"
	"strings"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/report/audit"
	"github.com/cozystack/placement/services/placement/report/survey"
)

// ListTenants gives a page of the tree.
func ListTenants(s *survey.Survey, request *pb.ListTenantsRequest) (*pb.ListTenantsResponse, error) {
	page, err := newPager("tenants", request)
	if err != nil {
		return nil, err
	}
	branches, err := tree(s, request.GetNamespace())
	if err != nil {
		return nil, err
	}
	response := &pb.ListTenantsResponse{}
	for _, branch := range branches {
		if !page.takes(branch.Namespace, branch.path) {
			continue
		}
		tenant, err := Tenant(s, branch.Tenant)
		if err != nil {
			return nil, err
		}
		response.Tenants = append(response.Tenants, tenant)
	}
	response.NextPageToken, response.Total = page.end()
	return response, nil
}

// GetTenant gives one.
func GetTenant(s *survey.Survey, request *pb.GetTenantRequest) (*pb.GetTenantResponse, error) {
	tenant, err := s.Tenant(request.GetNamespace())
	if err != nil {
		return nil, err
	}
	described, err := Tenant(s, tenant)
	return &pb.GetTenantResponse{Tenant: described}, err
}

type branch struct {
	survey.Tenant
	path string
}

// tree gives top and the tenants below it that the caller may see, depth first.
func tree(s *survey.Survey, top string) ([]branch, error) {
	var branches []branch
	add := func(tenant survey.Tenant, ancestry []string) {
		branches = append(branches, branch{tenant, strings.Join(ancestry, separator)})
	}
	if top != "" {
		tenant, err := s.Tenant(top)
		if err != nil {
			return nil, err
		}
		add(tenant, []string{top})
	}
	if !s.ClusterWide {
		return branches, nil
	}
	tenants, err := s.Tenants("")
	for _, tenant := range tenants {
		ancestry := s.Ancestry(tenant.Own)
		if top == "" && !isKubernetesOwn(tenant) {
			add(tenant, ancestry)
		} else if i := slices.Index(ancestry, top); i >= 0 && tenant.Namespace != top {
			add(tenant, ancestry[i:])
		}
	}
	slices.SortFunc(branches, func(a, b branch) int { return strings.Compare(a.path, b.path) })
	return branches, err
}

// isKubernetesOwn picks out kube-public and its like, which every cluster has and nobody rents.
func isKubernetesOwn(tenant survey.Tenant) bool {
	return strings.HasPrefix(tenant.Namespace, "kube-") && tenant.Class == "" && len(tenant.Allowed) == 0
}

// Tenant describes one.
func Tenant(s *survey.Survey, tenant survey.Tenant) (*pb.Tenant, error) {
	inherited := func(from string) bool { return from != "" && from != tenant.Namespace }
	shown := func(from string) string {
		if inherited(from) && !s.ClusterWide {
			return ""
		}
		return from
	}
	described := &pb.Tenant{
		Namespace:       tenant.Namespace,
		SchedulingClass: tenant.Class, AllowedSchedulingClasses: tenant.Allowed, AcceptedClasses: tenant.Accepted(),
		ClassInherited: inherited(tenant.ClassFrom), ClassFrom: shown(tenant.ClassFrom),
		ListInherited: inherited(tenant.ListFrom), ListFrom: shown(tenant.ListFrom),
		Own:          &pb.TenantSettings{SchedulingClass: tenant.Own.Class, AllowedSchedulingClasses: tenant.Own.Allowed},
		Applications: int32(len(s.ApplicationsIn(tenant.Namespace))),
	}
	if ancestry := s.Ancestry(tenant.Own); s.ClusterWide && len(ancestry) > 1 {
		described.Parent, described.Depth = ancestry[len(ancestry)-2], int32(len(ancestry)-1)
	}
	findings, err := audit.Tenant(s, tenant)
	for _, finding := range findings {
		described.Warnings = append(described.Warnings, finding.GetMessage())
	}
	if described.Exempt = s.IsExempt(tenant.Own); described.Exempt {
		described.Warnings = append(described.Warnings, survey.ExemptWarning(tenant.Namespace))
	}
	return described, err
}
