package server

import (
	"context"
	"crypto/tls"
	"log/slog"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/auth"
	"github.com/grpc-ecosystem/go-grpc-middleware/v2/interceptors/recovery"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/reflection"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/access"
	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/platform/telemetry"
)

const (
	// connectionAge makes clients look the service's name up again, which is how they find a new replica.
	connectionAge = 25 * time.Second
	// maxCallsPerConnection is as many reviews as one shim takes at once.
	maxCallsPerConnection = 2048
	healthWatch           = grpc_health_v1.Health_Watch_FullMethodName
)

// Security is how the server knows its callers. With the zero value it has no TLS, and trusts all.
type Security struct {
	TLS  *tls.Config
	Gate *access.Gate
}

// NewGRPC puts a service behind its interceptors, with reflection and health. Health follows the
// source until ctx ends; Shutdown on it tells clients to move away.
func NewGRPC(ctx context.Context, service *Service, security Security, extra ...grpc.ServerOption) (*grpc.Server, *Health) {
	guard := guard{security.Gate, service.source}
	recovered := recovery.WithRecoveryHandlerContext(func(ctx context.Context, cause any) error {
		slog.ErrorContext(ctx, "a handler panicked", "cause", cause, "stack", string(debug.Stack()))
		return fault.Internal.Errorf("placementd has a fault; its log has the details")
	})
	calls := service.metrics.calls
	options := []grpc.ServerOption{
		grpc.InTapHandle(guard.tap),
		grpc.ChainUnaryInterceptor(calls.UnaryServerInterceptor(), auth.UnaryServerInterceptor(guard.authenticate), guard.unary, recovery.UnaryServerInterceptor(recovered)),
		grpc.ChainStreamInterceptor(calls.StreamServerInterceptor(), auth.StreamServerInterceptor(guard.authenticate), guard.stream, recovery.StreamServerInterceptor(recovered)),
		grpc.KeepaliveParams(keepalive.ServerParameters{MaxConnectionAge: connectionAge, Time: 3 * pb.KeepaliveInterval}),
		grpc.KeepaliveEnforcementPolicy(keepalive.EnforcementPolicy{MinTime: pb.KeepaliveInterval / 2, PermitWithoutStream: true}),
		grpc.ConnectionTimeout(10 * time.Second),
		grpc.MaxRecvMsgSize(pb.MaxMessageBytes),
		grpc.MaxHeaderListSize(64 << 10),
		grpc.MaxConcurrentStreams(maxCallsPerConnection),
		grpc.StaticStreamWindowSize(pb.FlowWindow),
		grpc.StaticConnWindowSize(pb.FlowWindow),
		// A new goroutine for each call would grow its stack each time. Health streams hold a worker each.
		grpc.NumStreamWorkers(uint32(max(64, 4*runtime.GOMAXPROCS(0)))),
	}
	if security.TLS != nil {
		options = append(options, grpc.Creds(credentials.NewTLS(security.TLS)))
	}
	if telemetry.Exporting() {
		options = append(telemetry.ServerTracing(), options...)
	}
	server := grpc.NewServer(append(options, extra...)...)
	pb.RegisterPlacementServiceServer(server, service)
	reflection.Register(server)
	healthServer := newHealth(ctx, service.source.Ready)
	grpc_health_v1.RegisterHealthServer(server, healthServer)
	return server, healthServer
}
