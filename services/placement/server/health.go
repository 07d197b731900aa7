package server

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"google.golang.org/grpc/health"
	"google.golang.org/grpc/health/grpc_health_v1"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

// healthInterval only decides how soon clients hear. Each call checks the caches for itself.
const healthInterval = 100 * time.Millisecond

// Health is the gRPC health service, kept in step with the source.
type Health struct {
	*health.Server
	source func() error

	mu      sync.Mutex
	serving bool
}

func newHealth(ctx context.Context, source func() error) *Health {
	h := &Health{Server: health.NewServer(), source: source}
	h.publish(grpc_health_v1.HealthCheckResponse_NOT_SERVING)
	_ = h.Ready()
	go func() {
		for ticks := time.Tick(healthInterval); ; {
			select {
			case <-ticks:
				_ = h.Ready()
			case <-ctx.Done():
				return
			}
		}
	}()
	return h
}

// Ready asks the source and publishes its answer, so that /readyz is never ahead of gRPC health.
func (h *Health) Ready() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	err := h.source()
	switch {
	case err == nil && !h.serving:
		slog.Debug("ready")
		h.publish(grpc_health_v1.HealthCheckResponse_SERVING)
	case err != nil && h.serving:
		slog.Error("not answering until the caches are current", "error", err)
		h.publish(grpc_health_v1.HealthCheckResponse_NOT_SERVING)
	}
	h.serving = err == nil
	return err
}

func (h *Health) publish(status grpc_health_v1.HealthCheckResponse_ServingStatus) {
	h.SetServingStatus("", status)
	h.SetServingStatus(pb.PlacementService_ServiceDesc.ServiceName, status)
}
