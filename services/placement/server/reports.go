package server

import (
	"context"

	"google.golang.org/grpc"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/report/audit"
	"github.com/cozystack/placement/services/placement/report/browse"
	"github.com/cozystack/placement/services/placement/report/survey"
)

// ListClasses implements the RPC.
func (s *Service) ListClasses(ctx context.Context, r *pb.ListClassesRequest) (*pb.ListClassesResponse, error) {
	return surveyed(ctx, s, s.lanes.browsing, r, browse.ListClasses)
}

// GetClass implements the RPC.
func (s *Service) GetClass(ctx context.Context, r *pb.GetClassRequest) (*pb.GetClassResponse, error) {
	if err := require("name", r.GetName()); err != nil {
		return nil, err
	}
	return surveyed(ctx, s, s.lanes.reportsOn(r.GetNamespace()), r, browse.GetClass)
}

// ListTenants implements the RPC.
func (s *Service) ListTenants(ctx context.Context, r *pb.ListTenantsRequest) (*pb.ListTenantsResponse, error) {
	return surveyed(ctx, s, s.lanes.browsing, r, browse.ListTenants)
}

// GetTenant implements the RPC.
func (s *Service) GetTenant(ctx context.Context, r *pb.GetTenantRequest) (*pb.GetTenantResponse, error) {
	if err := requireNamespace(r.GetNamespace()); err != nil {
		return nil, err
	}
	return surveyed(ctx, s, s.lanes.browsing, r, browse.GetTenant)
}

// ListApplications implements the RPC.
func (s *Service) ListApplications(ctx context.Context, r *pb.ListApplicationsRequest) (*pb.ListApplicationsResponse, error) {
	return surveyed(ctx, s, s.lanes.browsing, r, browse.ListApplications)
}

// Audit implements the RPC.
func (s *Service) Audit(r *pb.AuditRequest, stream grpc.ServerStreamingServer[pb.AuditResponse]) error {
	in := s.lanes.reportsOn(r.GetNamespace())
	if r.GetSkipPods() {
		in = s.lanes.browsing
	}
	return s.surveying(stream.Context(), in, r.GetNamespace(), func(cluster *survey.Survey) error {
		return audit.Run(cluster, s.settings.Hami, r, stream.Send)
	})
}
