package site

import (
	"context"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

type classesPage struct {
	*visit
	Classes []*pb.Class
	Pager   pager
}

func (s *site) classes(ctx context.Context, v *visit) (any, error) {
	list, err := s.Service.ListClasses(ctx, &pb.ListClassesRequest{
		Namespace: v.Namespace, Search: v.Param("q"), PageSize: pageSize, PageToken: v.Param("page"),
	})
	if err != nil {
		return nil, err
	}
	return &classesPage{v, list.GetClasses(), v.pagerOf(list, len(list.GetClasses()))}, nil
}

// allClasses is for the pickers, which must offer every choice at once.
func (s *site) allClasses(ctx context.Context, namespace string) (classes []*pb.Class, _ error) {
	for token := ""; ; {
		list, err := s.Service.ListClasses(ctx, &pb.ListClassesRequest{Namespace: namespace, PageSize: 1000, PageToken: token})
		classes = append(classes, list.GetClasses()...)
		if token = list.GetNextPageToken(); token == "" {
			return classes, err
		}
	}
}

type classPage struct {
	*visit
	Use *pb.GetClassResponse
	Map podMap
}

func (s *site) class(ctx context.Context, v *visit) (any, error) {
	use, err := s.Service.GetClass(ctx, &pb.GetClassRequest{Namespace: v.Namespace, Name: v.Request.PathValue("name")})
	if err != nil {
		return nil, err
	}
	return &classPage{v, use, mapPods(use.GetNodes())}, nil
}

// MoreTenants is how many use the class besides those that are named.
func (p *classPage) MoreTenants() int32 {
	return p.Use.GetClass().GetTenants() - int32(len(p.Use.GetTenants()))
}

// MoreApplications is the same for applications.
func (p *classPage) MoreApplications() int32 {
	return p.Use.GetClass().GetApplications() - int32(len(p.Use.GetApplications()))
}
