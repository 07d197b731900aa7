package server

import (
	"context"

	"google.golang.org/grpc"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/view"
)

// rehearse gives admission's handlers over a world that is only imagined. Their answers count in
// no metric, and pass no interceptor: the caller must have checked the rights.
func (s *Service) rehearse(world *view.World) pb.PlacementServiceClient {
	imagined := *s
	imagined.world, imagined.metrics = world, s.uncounted
	return rehearsal{handlers: &imagined}
}

// rehearsal has the calls that package admission makes, and no others.
type rehearsal struct {
	pb.PlacementServiceClient
	handlers *Service
}

func (r rehearsal) ResolveClass(ctx context.Context, in *pb.ResolveClassRequest, _ ...grpc.CallOption) (*pb.ResolveClassResponse, error) {
	return r.handlers.resolveClass(ctx, in)
}

func (r rehearsal) ValidateApplication(ctx context.Context, in *pb.ValidateApplicationRequest, _ ...grpc.CallOption) (*pb.ValidateApplicationResponse, error) {
	return r.handlers.ValidateApplication(ctx, in)
}

func (r rehearsal) ValidatePod(ctx context.Context, in *pb.ValidatePodRequest, _ ...grpc.CallOption) (*pb.ValidatePodResponse, error) {
	return r.handlers.ValidatePod(ctx, in)
}

func (r rehearsal) ValidateHamiPolicies(ctx context.Context, in *pb.ValidateHamiPoliciesRequest, _ ...grpc.CallOption) (*pb.ValidateHamiPoliciesResponse, error) {
	return r.handlers.ValidateHamiPolicies(ctx, in)
}

func (r rehearsal) ValidateTenant(ctx context.Context, in *pb.ValidateTenantRequest, _ ...grpc.CallOption) (*pb.ValidateTenantResponse, error) {
	return r.handlers.ValidateTenant(ctx, in)
}

func (r rehearsal) ValidateNamespace(ctx context.Context, in *pb.ValidateNamespaceRequest, _ ...grpc.CallOption) (*pb.ValidateNamespaceResponse, error) {
	return r.handlers.ValidateNamespace(ctx, in)
}

func (r rehearsal) ValidateClass(ctx context.Context, in *pb.ValidateClassRequest, _ ...grpc.CallOption) (*pb.ValidateClassResponse, error) {
	return r.handlers.ValidateClass(ctx, in)
}

func (r rehearsal) ValidateClassDeletion(ctx context.Context, in *pb.ValidateClassDeletionRequest, _ ...grpc.CallOption) (*pb.ValidateClassDeletionResponse, error) {
	return r.handlers.ValidateClassDeletion(ctx, in)
}

func (r rehearsal) ValidateWorkloadSpread(ctx context.Context, in *pb.ValidateWorkloadSpreadRequest, _ ...grpc.CallOption) (*pb.ValidateWorkloadSpreadResponse, error) {
	return r.handlers.ValidateWorkloadSpread(ctx, in)
}
