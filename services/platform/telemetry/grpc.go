package telemetry

import (
	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc"
	"go.opentelemetry.io/contrib/instrumentation/google.golang.org/grpc/otelgrpc/filters"
)

// SkipHealthChecks keeps the health stream of every connection out of the traces.
func SkipHealthChecks() otelgrpc.Option {
	return otelgrpc.WithFilter(filters.Not(filters.HealthCheck()))
}
