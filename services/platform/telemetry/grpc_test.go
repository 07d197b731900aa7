package telemetry_test

import (
	"context"
	"net"
	"slices"
	"testing"

	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/propagation"
	sdktrace "go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"
	"go.opentelemetry.io/otel/trace"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/health"
	healthpb "google.golang.org/grpc/health/grpc_health_v1"

	"github.com/cozystack/placement/services/platform/telemetry"
)

func TestOnlyCallsInASampledTraceGetSpans(t *testing.T) {
	spans := tracetest.NewSpanRecorder()
	otel.SetTracerProvider(sdktrace.NewTracerProvider(sdktrace.WithSpanProcessor(spans)))
	otel.SetTextMapPropagator(propagation.TraceContext{})
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := grpc.NewServer(telemetry.ServerTracing()...)
	healthpb.RegisterHealthServer(server, health.NewServer())
	go func() { _ = server.Serve(listener) }()
	conn, err := grpc.NewClient(listener.Addr().String(), append(telemetry.ClientTracing(), grpc.WithTransportCredentials(insecure.NewCredentials()))...)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()

	client := healthpb.NewHealthClient(conn)
	unsampled := trace.NewSpanContext(trace.SpanContextConfig{TraceID: trace.TraceID{1}, SpanID: trace.SpanID{1}})
	sampled := unsampled.WithTraceID(trace.TraceID{2}).WithTraceFlags(trace.FlagsSampled)
	for _, parent := range []trace.SpanContext{{}, unsampled, sampled} {
		ctx, cancel := context.WithCancel(trace.ContextWithSpanContext(t.Context(), parent))
		if _, err := client.Check(ctx, &healthpb.HealthCheckRequest{Service: "unknown"}); err == nil {
			t.Error("the call's error was lost")
		}
		watch, err := client.Watch(ctx, &healthpb.HealthCheckRequest{})
		if err == nil {
			_, err = watch.Recv()
		}
		if cancel(); err != nil {
			t.Fatal(err)
		}
	}
	server.GracefulStop()

	var got []string
	for _, span := range spans.Ended() {
		got = append(got, span.SpanKind().String()+" "+span.Name())
		if span.SpanContext().TraceID() != sampled.TraceID() || span.SpanKind() == trace.SpanKindClient && span.Status().Code != codes.Error {
			t.Errorf("%s is in trace %s, with status %v", span.Name(), span.SpanContext().TraceID(), span.Status())
		}
	}
	want := []string{"server grpc.health.v1.Health/Check", "client grpc.health.v1.Health/Check", "server grpc.health.v1.Health/Watch"}
	if !slices.Equal(got, want) {
		t.Errorf("the spans are %q", got)
	}
}
