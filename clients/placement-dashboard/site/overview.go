package site

import (
	"context"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

// overviewRows keeps the tree on the overview to a screenful.
const overviewRows = 20

type overviewPage struct {
	*visit
	Tree     tenantTree
	Findings *findings
}

func (s *site) overview(ctx context.Context, v *visit) (any, error) {
	page := &overviewPage{visit: v}
	if !v.Status.GetReady() || !v.Admin() && v.Namespace == "" {
		return page, nil
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		page.Tree, err = s.tenantTree(ctx, v, &pb.ListTenantsRequest{Namespace: v.Namespace, PageSize: overviewRows})
		return err
	})
	group.Go(func() (err error) {
		page.Findings, err = s.findings(ctx, &pb.AuditRequest{Namespace: v.Namespace, SkipPods: true}, window{})
		return err
	})
	err := group.Wait()
	if code := status.Code(err); v.Param("namespace") == "" && (code == codes.PermissionDenied || code == codes.NotFound) {
		// The namespace was only a guess at the visitor's own.
		v.SetTenant("")
		v.Namespace = ""
		return &overviewPage{visit: v}, nil
	}
	return page, err
}
