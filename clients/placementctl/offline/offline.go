// Package offline runs the real service inside this process, so that answers from files and answers
// from a cluster come by one path.
package offline

import (
	"context"
	"io"
	"log/slog"
	"math"
	"net"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/test/bufconn"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/server"
	"github.com/cozystack/placement/services/placement/source/manifests"
	"github.com/cozystack/placement/services/placement/state"
	files "github.com/cozystack/placement/services/platform/manifests"
)

// Serve answers, until ctx ends, as if the cluster held documents and nothing else. It opens no socket.
func Serve(ctx context.Context, documents []files.Document, settings server.Settings) (pb.PlacementServiceClient, error) {
	if err := settings.Validate(); err != nil {
		return nil, err
	}
	store := &state.Store{}
	source, err := manifests.Load(store, documents)
	if err != nil {
		return nil, err
	}
	// The limit on a message protects a shared service. This one has a single user.
	service, _ := server.NewGRPC(ctx, server.New(store, source, settings, nil), server.Security{}, grpc.MaxRecvMsgSize(math.MaxInt32))
	listener := bufconn.Listen(64 << 10)
	conn, err := grpc.NewClient("passthrough:///manifests",
		grpc.WithContextDialer(func(ctx context.Context, _ string) (net.Conn, error) { return listener.DialContext(ctx) }),
		grpc.WithTransportCredentials(insecure.NewCredentials()),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)))
	if err != nil {
		return nil, err
	}
	go func() { _ = service.Serve(listener) }() // It fails only by being stopped.
	context.AfterFunc(ctx, func() {
		_ = conn.Close()
		service.Stop()
	})
	return pb.NewPlacementServiceClient(conn), nil
}

// Logger keeps the service's warnings, and leaves out its record of calls.
func Logger(to io.Writer) *slog.Logger {
	return slog.New(slog.NewTextHandler(to, &slog.HandlerOptions{
		Level: slog.LevelWarn,
		ReplaceAttr: func(_ []string, attribute slog.Attr) slog.Attr {
			if attribute.Key == slog.TimeKey {
				return slog.Attr{}
			}
			return attribute
		},
	}))
}
