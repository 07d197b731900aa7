package placement

import (
	"context"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

// fakeReplica holds each Audit open, which makes it look busy. One that is cut off fails every call at once.
type fakeReplica struct {
	pb.UnimplementedPlacementServiceServer
	cutOff        bool
	calls, audits atomic.Int32
}

func (r *fakeReplica) GetStatus(context.Context, *pb.GetStatusRequest) (*pb.GetStatusResponse, error) {
	if r.calls.Add(1); r.cutOff {
		return nil, status.Error(codes.Unavailable, "no apiserver")
	}
	return &pb.GetStatusResponse{}, nil
}

func (r *fakeReplica) Audit(_ *pb.AuditRequest, stream grpc.ServerStreamingServer[pb.AuditResponse]) error {
	if r.cutOff {
		return status.Error(codes.Unavailable, "no apiserver")
	}
	r.audits.Add(1)
	err := stream.Send(&pb.AuditResponse{})
	<-stream.Context().Done()
	return err
}

// dialFakes returns once calls reach every replica.
func dialFakes(t *testing.T, replicas ...*fakeReplica) *Client {
	t.Helper()
	var addresses []string
	var serving sync.WaitGroup
	t.Cleanup(serving.Wait)
	for _, replica := range replicas {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			t.Fatal(err)
		}
		server := grpc.NewServer()
		pb.RegisterPlacementServiceServer(server, replica)
		serving.Go(func() { _ = server.Serve(listener) })
		t.Cleanup(server.Stop)
		addresses = append(addresses, listener.Addr().String())
	}
	client, err := Dial(Config{Server: strings.Join(addresses, ","), Insecure: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() })
	for _, replica := range replicas {
		for replica.calls.Load() == 0 {
			_, _ = client.GetStatus(t.Context(), &pb.GetStatusRequest{})
		}
	}
	return client
}

func startAudits(t *testing.T, client *Client, count int) {
	t.Helper()
	for range count {
		stream, err := client.Audit(t.Context(), &pb.AuditRequest{})
		if err == nil {
			_, err = stream.Recv()
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestCallsGoToTheLeastBusyReplica(t *testing.T) {
	replicas := []*fakeReplica{{}, {}, {}}
	startAudits(t, dialFakes(t, replicas...), 30)
	for i, replica := range replicas {
		if got := replica.audits.Load(); got != 10 {
			t.Errorf("replica %d has %d of 30 calls", i, got)
		}
	}
}

func TestAReplicaThatFailsAtOnceGetsOneTryOfACallHoweverBusyTheOthersAre(t *testing.T) {
	cutOff := &fakeReplica{cutOff: true}
	client := dialFakes(t, cutOff, &fakeReplica{}, &fakeReplica{})
	startAudits(t, client, 10)
	cutOff.calls.Store(0)
	for range 20 {
		if _, err := client.GetStatus(t.Context(), &pb.GetStatusRequest{}); err != nil {
			t.Fatal(err)
		}
	}
	if got := cutOff.calls.Load(); got > 20 {
		t.Errorf("it got %d tries of 20 calls", got)
	}
}
