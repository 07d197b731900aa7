package telemetry

// otelgrpc is driven from interceptors, and only for calls in a sampled trace. Installed as a stats
// handler it works on every call, which adds a fifth to the CPU of a review.

import (
	"context"

	middleware "github.com/grpc-ecosystem/go-grpc-middleware/v2"
	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"
	"google.golang.org/grpc"
	"google.golang.org/grpc/metadata"
	"google.golang.org/grpc/stats"
)

const traceHeader = "traceparent"

// ClientTracing passes a sampled trace on to the server, with a span for each unary call.
func ClientTracing() []grpc.DialOption {
	handler := otelgrpc.NewClientHandler()
	unary := func(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
		if !trace.SpanContextFromContext(ctx).IsSampled() {
			return invoke(ctx, method, request, reply, conn, options...)
		}
		return inSpan(ctx, handler, method, func(ctx context.Context) error { return invoke(ctx, method, request, reply, conn, options...) })
	}
	stream := func(ctx context.Context, desc *grpc.StreamDesc, conn *grpc.ClientConn, method string, open grpc.Streamer, options ...grpc.CallOption) (grpc.ClientStream, error) {
		if trace.SpanContextFromContext(ctx).IsSampled() {
			headers := propagation.MapCarrier{}
			propagation.TraceContext{}.Inject(ctx, headers)
			ctx = metadata.AppendToOutgoingContext(ctx, traceHeader, headers[traceHeader])
		}
		return open(ctx, desc, conn, method, options...)
	}
	return []grpc.DialOption{grpc.WithChainUnaryInterceptor(unary), grpc.WithChainStreamInterceptor(stream)}
}

// ServerTracing continues the trace of each call that brings one. It must come before other interceptors.
func ServerTracing() []grpc.ServerOption {
	handler := otelgrpc.NewServerHandler()
	unary := func(ctx context.Context, request any, info *grpc.UnaryServerInfo, serve grpc.UnaryHandler) (any, error) {
		if !bringsTrace(ctx) {
			return serve(ctx, request)
		}
		var reply any
		err := inSpan(ctx, handler, info.FullMethod, func(ctx context.Context) (err error) {
			reply, err = serve(ctx, request)
			return err
		})
		return reply, err
	}
	stream := func(service any, stream grpc.ServerStream, info *grpc.StreamServerInfo, serve grpc.StreamHandler) error {
		if !bringsTrace(stream.Context()) {
			return serve(service, stream)
		}
		return inSpan(stream.Context(), handler, info.FullMethod, func(ctx context.Context) error {
			return serve(service, &middleware.WrappedServerStream{ServerStream: stream, WrappedContext: ctx})
		})
	}
	return []grpc.ServerOption{grpc.ChainUnaryInterceptor(unary), grpc.ChainStreamInterceptor(stream)}
}

func bringsTrace(ctx context.Context) bool {
	return len(metadata.ValueFromIncomingContext(ctx, traceHeader)) > 0
}

func inSpan(ctx context.Context, handler stats.Handler, method string, call func(context.Context) error) error {
	ctx = handler.TagRPC(ctx, &stats.RPCTagInfo{FullMethodName: method})
	err := call(ctx)
	handler.HandleRPC(ctx, &stats.End{Error: err})
	return err
}
