package server

import (
	"context"

	"google.golang.org/grpc"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/report/audit"
	"github.com/cozystack/placement/services/placement/report/browse"
	"github.com/cozystack/placement/services/placement/report/change"
	"github.com/cozystack/placement/services/placement/report/explain"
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

// Explain implements the RPC.
func (s *Service) Explain(ctx context.Context, r *pb.ExplainRequest) (*pb.ExplainResponse, error) {
	if err := requireNamespace(r.GetNamespace()); err != nil {
		return nil, err
	}
	if (r.GetPod() == "") == (r.GetApplication() == nil) {
		return nil, fault.InvalidRequest.Errorf("give a pod or an application, and not both")
	}
	return surveyed(ctx, s, s.lanes.tenantReports, r, func(cluster *survey.Survey, r *pb.ExplainRequest) (*pb.ExplainResponse, error) {
		if r.GetPod() != "" {
			return explain.Pod(cluster, s.settings.Hami, r.GetNamespace(), r.GetPod())
		}
		ref, err := toApplication(r.GetApplication())
		if err != nil {
			return nil, err
		}
		return explain.Application(cluster, r.GetNamespace(), ref)
	})
}

// Preview implements the RPC.
func (s *Service) Preview(r *pb.PreviewRequest, stream grpc.ServerStreamingServer[pb.PreviewResponse]) error {
	return s.surveying(stream.Context(), s.lanes.reportsOn(r.GetNamespace()), r.GetNamespace(), func(cluster *survey.Survey) error {
		return change.Preview(cluster, s.rehearse, r, stream.Send)
	})
}

// Check implements the RPC.
func (s *Service) Check(ctx context.Context, r *pb.CheckRequest) (*pb.CheckResponse, error) {
	return surveyed(ctx, s, s.lanes.tenantReports, r, func(cluster *survey.Survey, r *pb.CheckRequest) (*pb.CheckResponse, error) {
		return change.Check(cluster, s.rehearse, r)
	})
}
