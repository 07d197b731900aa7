package site

import (
	"context"

	"golang.org/x/sync/errgroup"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

type tenantPage struct {
	*visit
	Policy       *pb.Tenant
	Classes      []*pb.Class
	Applications []*pb.Application
	Pager        pager
	Picker       picker
}

func (s *site) tenant(ctx context.Context, v *visit) (any, error) {
	page, err := s.loadTenant(ctx, v)
	if err != nil {
		return nil, err
	}
	if !v.Admin() {
		v.SetTenant(v.Namespace)
	}
	page.Picker, err = s.pick(ctx, v, page.Applications)
	return page, err
}

func (s *site) loadTenant(ctx context.Context, v *visit) (*tenantPage, error) {
	page := &tenantPage{visit: v}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		answer, err := s.Service.GetTenant(ctx, &pb.GetTenantRequest{Namespace: v.Namespace})
		page.Policy = answer.GetTenant()
		return err
	})
	group.Go(func() (err error) {
		page.Classes, err = s.allClasses(ctx, v.Namespace)
		return err
	})
	group.Go(func() error {
		list, err := s.Service.ListApplications(ctx, &pb.ListApplicationsRequest{
			Namespace: v.Namespace, Search: v.Param("q"), PageSize: pageSize, PageToken: v.Param("page"),
		})
		page.Applications, page.Pager = list.GetApplications(), v.pagerOf(list, len(list.GetApplications()))
		return err
	})
	return page, group.Wait()
}
