// Package placementv1 is the gRPC API of Placement, and the transport settings on which its
// clients and servers must agree.
package placementv1

import "time"

const (
	// MaxMessageBytes fits the old and the new spec of the largest object that Kubernetes stores.
	MaxMessageBytes = 8 << 20
	// KeepaliveInterval is how often a quiet connection is pinged. grpc-go allows no less.
	KeepaliveInterval = 10 * time.Second
	// FlowWindow is fixed, because gRPC's estimate of it costs a ping for nearly every small call.
	FlowWindow = 1 << 20
)
