package server

import (
	"context"

	"google.golang.org/protobuf/types/known/durationpb"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/access"
	"github.com/cozystack/placement/services/placement/state"
	"github.com/cozystack/placement/services/platform/version"
)

// GetStatus implements the RPC.
func (s *Service) GetStatus(ctx context.Context, _ *pb.GetStatusRequest) (*pb.GetStatusResponse, error) {
	caller := access.From(ctx)
	response := &pb.GetStatusResponse{
		Version: version.String(), Ready: s.source.Ready() == nil, Delivery: (*deliveryFlag)(&s.settings.Delivery.Inline).String(),
		User: caller.User, ClusterWide: caller.ClusterWide,
	}
	for _, kind := range state.Kinds {
		status := s.source.Status(kind)
		if status.MaxAge > 0 {
			response.MaxStaleness = durationpb.New(status.MaxAge)
		}
		if !caller.ClusterWide {
			continue
		}
		cache := &pb.CacheStatus{Kind: kind.Name, Objects: int32(s.world.Store.Len(kind)), Installed: status.Installed, Age: durationpb.New(status.Age)}
		if status.Problem != nil {
			cache.Problem = status.Problem.Error()
		}
		response.Caches = append(response.Caches, cache)
	}
	return response, nil
}
