package site

import (
	"context"
	"slices"

	"github.com/cozystack/placement/clients/placement-dashboard/patch"
	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
)

// picker is the form that chooses an application's class, and the service's word on the choice.
type picker struct {
	// Applications are those on the page, and the chosen one.
	Applications       []string
	Application, Class string

	Verdict *pb.ValidateApplicationResponse
	// Outcome and Patch are set only if the choice is allowed.
	Outcome *pb.ResolveClassResponse
	Patch   patch.Patch
}

func (s *site) pick(ctx context.Context, v *visit, listed []*pb.Application) (picker, error) {
	p := picker{Application: v.Param("application"), Class: v.Param("class")}
	chosen := v.query.Has("class")
	for _, application := range listed {
		if !p.Offers(application) {
			continue
		}
		name := applicationName(application.GetApplication())
		p.Applications = append(p.Applications, name)
		if name == p.Application && !chosen {
			p.Class = application.GetRequestedClass()
		}
	}
	if len(p.Applications) > 0 && p.Application != "" && !slices.Contains(p.Applications, p.Application) {
		p.Applications = append(p.Applications, p.Application)
	}
	if !chosen {
		return p, nil
	}
	ref, err := parseApplication(p.Application)
	if err != nil {
		return p, err
	}
	if ref.GetKind() == names.TenantKind {
		return p, invalid("the class of a Tenant is that of the namespace which it makes; change it on that tenant's page")
	}
	// With no class there is nothing to stand in for the application's own, so ask as if it had none.
	outcome := &pb.ResolveClassRequest{Namespace: v.Namespace}
	if p.Class != "" {
		outcome.Application, outcome.SchedulingClass = ref, p.Class
	}
	answers, err := s.Service.BatchApplications(ctx, &pb.BatchApplicationsRequest{
		Validate: []*pb.ValidateApplicationRequest{{Namespace: v.Namespace, Application: ref, SchedulingClass: p.Class}},
		Resolve:  []*pb.ResolveClassRequest{outcome},
	})
	if err != nil {
		return p, err
	}
	if p.Verdict = answers.GetValidated()[0]; p.Verdict.GetAllowed() {
		p.Outcome, p.Patch = answers.GetResolved()[0], patch.Application(v.Namespace, ref.GetKind(), ref.GetName(), p.Class)
	}
	return p, nil
}

// Offers is false for a Tenant, whose class is not for its own pods.
func (picker) Offers(application *pb.Application) bool {
	return application.GetApplication().GetKind() != names.TenantKind
}
