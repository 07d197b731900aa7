// Package placement is the Go client of the PlacementService. It spreads calls over the replicas,
// finds new ones, and tries another when one is down, stale or hung.
package placement

import (
	"context"
	"errors"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/backoff"
	_ "google.golang.org/grpc/health" // Named by serviceConfig.
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/resolver"
	"google.golang.org/grpc/resolver/manual"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/platform/certs"
	"github.com/cozystack/placement/services/platform/telemetry"
)

// No RPC changes anything, so all may be repeated.
const serviceConfig = `{
	"loadBalancingConfig": [{"` + balancerName + `": {}}],
	"healthCheckConfig": {"serviceName": "placement.v1.PlacementService"},
	"methodConfig": [{
		"name": [{"service": "placement.v1.PlacementService"}],
		"retryPolicy": {
			"maxAttempts": 8,
			"initialBackoff": "0.01s", "backoffMultiplier": 2, "maxBackoff": "0.4s",
			"retryableStatusCodes": ["UNAVAILABLE", "RESOURCE_EXHAUSTED"]
		}
	}]
}`

// Config says where the service is and who is calling.
type Config struct {
	// Server is a host:port, whose name may stand for many replicas, or several between commas.
	Server string
	// Insecure turns TLS off. Every address must be loopback.
	Insecure bool
	// TLS holds the CAs to trust, and the client's certificate if it has one.
	TLS certs.Files
	// ServerName is the name to expect in the service's certificate, if not that of its address.
	ServerName string
	// Token gives the Kubernetes bearer token for a call. It may be nil.
	Token func(context.Context) (string, error)
}

// Client is safe for concurrent use.
type Client struct {
	pb.PlacementServiceClient
	conn *grpc.ClientConn
}

// Dial starts to connect, and does not wait for the service.
func Dial(config Config, extra ...grpc.DialOption) (*Client, error) {
	addresses := strings.FieldsFunc(config.Server, func(r rune) bool { return r == ',' || r == ' ' })
	if len(addresses) == 0 {
		return nil, errors.New("no server address is set")
	}
	options, err := config.credentials(addresses)
	if err != nil {
		return nil, err
	}
	options = append(options,
		grpc.WithDisableServiceConfig(), // Spares a DNS TXT look-up.
		grpc.WithDefaultServiceConfig(serviceConfig),
		grpc.WithMaxCallAttempts(8),
		grpc.WithChainUnaryInterceptor(trackUnary, hedge),
		grpc.WithChainStreamInterceptor(trackStream),
		// grpc-go would wait up to two minutes before it tried a restarted replica again.
		grpc.WithConnectParams(grpc.ConnectParams{
			Backoff:           backoff.Config{BaseDelay: 50 * time.Millisecond, Multiplier: 1.6, Jitter: 0.2, MaxDelay: time.Second},
			MinConnectTimeout: 3 * time.Second,
		}),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: pb.KeepaliveInterval, Timeout: 3 * time.Second, PermitWithoutStream: true}),
		grpc.WithIdleTimeout(0),
		grpc.WithStaticStreamWindowSize(pb.FlowWindow),
		grpc.WithStaticConnWindowSize(pb.FlowWindow),
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(pb.MaxMessageBytes)),
	)
	if telemetry.Exporting() {
		options = append(options, telemetry.ClientTracing()...)
	}
	target := addresses[0]
	if len(addresses) > 1 {
		target = "list:///placement"
		options = append(options, grpc.WithResolvers(fixedList(addresses)))
	}
	conn, err := grpc.NewClient(target, append(options, extra...)...)
	if err != nil {
		return nil, err
	}
	conn.Connect()
	return &Client{PlacementServiceClient: pb.NewPlacementServiceClient(conn), conn: conn}, nil
}

// Close ends the calls in flight.
func (c *Client) Close() error { return c.conn.Close() }

func fixedList(addresses []string) resolver.Builder {
	var state resolver.State
	for _, address := range addresses {
		state.Addresses = append(state.Addresses, resolver.Address{Addr: address, ServerName: address})
	}
	list := manual.NewBuilderWithScheme("list")
	list.InitialState(state)
	return list
}
