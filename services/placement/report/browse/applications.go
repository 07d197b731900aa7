package browse

import (
	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/report/survey"
	"github.com/cozystack/placement/services/placement/state"
	"github.com/cozystack/placement/services/placement/wire"
)

// ListApplications gives a page of applications.
func ListApplications(s *survey.Survey, request *pb.ListApplicationsRequest) (*pb.ListApplicationsResponse, error) {
	page, err := newPager("applications", request)
	if err != nil {
		return nil, err
	}
	tenants, err := s.Tenants(request.GetNamespace())
	if err != nil {
		return nil, err
	}
	response := &pb.ListApplicationsResponse{}
	for _, tenant := range tenants {
		for _, release := range s.ApplicationsIn(tenant.Namespace) {
			if ref := release.Application; !page.takes(ref.Name, tenant.Namespace, ref.Kind, ref.Name) {
				continue
			}
			described, err := application(s, tenant, release)
			if err != nil {
				return nil, err
			}
			response.Applications = append(response.Applications, described)
		}
	}
	response.NextPageToken, response.Total = page.end()
	return response, nil
}

func application(s *survey.Survey, tenant survey.Tenant, release *state.Release) (*pb.Application, error) {
	resolution, err := s.ResolveApplication(tenant.Policy, release)
	return &pb.Application{
		Namespace: tenant.Namespace, Application: wire.Application(release.Application), RequestedClass: release.Class,
		SchedulingClass: resolution.ClassName(), Source: wire.Source(resolution.Source), Warnings: resolution.Warnings,
	}, err
}
