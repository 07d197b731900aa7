package browse

import (
	"slices"
	"strings"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/report/audit"
	"github.com/cozystack/placement/services/placement/report/survey"
	"github.com/cozystack/placement/services/placement/state"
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
		if !page.takes(branch.Name, branch.path) {
			continue
		}
		tenant, err := s.TenantOf(branch.Namespace)
		if err != nil {
			return nil, err
		}
		described, err := Tenant(s, tenant)
		if err != nil {
			return nil, err
		}
		response.Tenants = append(response.Tenants, described)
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
	*state.Namespace
	path string
}

// tree gives top and the tenants below it that the caller may see, depth first.
func tree(s *survey.Survey, top string) ([]branch, error) {
	var branches []branch
	add := func(namespace *state.Namespace, ancestry []string) {
		branches = append(branches, branch{namespace, strings.Join(ancestry, separator)})
	}
	if top != "" {
		tenant, err := s.Tenant(top)
		if err != nil {
			return nil, err
		}
		add(tenant.Own, []string{top})
	}
	if !s.ClusterWide {
		return branches, nil
	}
	for _, namespace := range slices.DeleteFunc(s.AllNamespaces(), s.IsExempt) {
		ancestry := s.Ancestry(namespace)
		if top == "" && !isKubernetesOwn(namespace) {
			add(namespace, ancestry)
		} else if i := slices.Index(ancestry, top); i >= 0 && namespace.Name != top {
			add(namespace, ancestry[i:])
		}
	}
	slices.SortFunc(branches, func(a, b branch) int { return strings.Compare(a.path, b.path) })
	return branches, nil
}

// isKubernetesOwn picks out kube-public and its like, which every cluster has and nobody rents.
func isKubernetesOwn(namespace *state.Namespace) bool {
	return strings.HasPrefix(namespace.Name, "kube-") && namespace.Parent == "" && namespace.Class == "" && len(namespace.Allowed) == 0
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
