package server

import (
	"context"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/tap"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/access"
	"github.com/cozystack/placement/services/placement/source"
	"github.com/cozystack/placement/services/placement/state"
)

// awaitTimeout is long for a watch, and short enough for the client to try another replica.
const awaitTimeout = 3 * time.Second

// guard lets a call reach its handler only if the caller may ask and the caches may answer.
type guard struct {
	// gate is nil under --insecure.
	gate   *access.Gate
	source source.Source
}

func (g guard) tap(ctx context.Context, info *tap.Info) (context.Context, error) {
	if g.gate == nil || info.FullMethodName == healthWatch {
		return ctx, nil // Every client keeps one health stream open for good.
	}
	return ctx, toStatus(ctx, info.FullMethodName, g.gate.Enter(ctx))
}

func (g guard) authenticate(ctx context.Context) (context.Context, error) {
	method, _ := grpc.Method(ctx)
	if g.gate == nil || needs[method] == nothing {
		return ctx, nil
	}
	authenticated, err := g.gate.Authenticate(ctx)
	return authenticated, toStatus(ctx, method, err)
}

func (g guard) unary(ctx context.Context, request any, info *grpc.UnaryServerInfo, handler grpc.UnaryHandler) (response any, err error) {
	if err = g.admit(ctx, info.FullMethod, request); err == nil {
		response, err = handler(ctx, request)
	}
	return response, toStatus(ctx, info.FullMethod, err)
}

func (g guard) stream(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, handler grpc.StreamHandler) error {
	return toStatus(stream.Context(), info.FullMethod, handler(service, guardedStream{stream, g, info.FullMethod}))
}

// guardedStream checks each request as it is received, which is the first that its namespace is known.
type guardedStream struct {
	grpc.ServerStream
	guard  guard
	method string
}

func (s guardedStream) RecvMsg(request any) error {
	if err := s.ServerStream.RecvMsg(request); err != nil {
		return err
	}
	return s.guard.admit(s.Context(), s.method, request)
}

func (g guard) admit(ctx context.Context, method string, request any) error {
	need := needs[method]
	if err := authorize(ctx, g.gate, need, request); err != nil || !need.readsCaches() {
		return err
	}
	if r, ok := request.(interface{ GetAtLeast() *pb.AtLeast }); ok && r.GetAtLeast() != nil {
		if err := g.await(ctx, r.GetAtLeast()); err != nil {
			return err
		}
	}
	return g.source.Ready()
}

func (g guard) await(ctx context.Context, writes *pb.AtLeast) error {
	ctx, cancel := context.WithTimeout(ctx, awaitTimeout)
	defer cancel()
	for kind, version := range map[*state.Kind]string{
		state.Namespaces: writes.GetNamespaceVersion(), state.Classes: writes.GetClassVersion(), state.Releases: writes.GetApplicationVersion(),
	} {
		if version == "" {
			continue
		}
		if err := g.source.Await(ctx, kind, version); err != nil {
			return err
		}
	}
	return nil
}
