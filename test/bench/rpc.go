package main

import (
	"context"
	"crypto/tls"
	"fmt"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/protobuf/types/known/emptypb"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/test/harness/local"
)

// rpc compares ResolveClass with a call that does nothing, through the same plain client.
func (b *bench) rpc(ctx context.Context) error {
	w := fullWorld.times(b.size)
	w.releases, w.nodes = w.tenants, 0
	product, err := b.startOnManifests(w)
	if err != nil {
		return err
	}
	empty, err := b.startPeer("./empty", []string{"GOGC=400"}, "--client-ca-file", b.CAFile())
	if err != nil {
		return err
	}
	toEmpty, err := dialAsShim(b.Sandbox, product, empty.Address)
	if err != nil {
		return err
	}
	contenders := []*contender{{name: "Empty call", servers: []*local.Process{empty.Process}, callers: sharing(connections, func(ctx context.Context, _ int) error {
		return toEmpty.Invoke(ctx, "/bench.Empty/Call", new(emptypb.Empty), new(emptypb.Empty))
	})}}
	for _, question := range []struct {
		name  string
		about func(int) *pb.ResolveClassRequest
	}{{"an application", aboutApplication}, {"a pod", aboutPodOfReplicaSet}} {
		resolver, err := newResolver("ResolveClass for "+question.name, b.Sandbox, product, w, question.about)
		if err != nil {
			return err
		}
		contenders = append(contenders, resolver)
	}
	if err := warmUp(ctx, w.releases, contenders...); err != nil {
		return err
	}
	results, err := b.compare(contenders, func(c *contender) (result, error) { return c.loadFor(ctx, connections, b.round) })
	if err != nil {
		return err
	}

	b.heading("gRPC", "%d callers on one mTLS connection, spread over %d tenants.", connections, w.tenants)
	b.table("Call", "Calls a second", "p50, ms", "p99, ms", "Server's CPU a call, µs")
	for i, r := range results {
		b.row(contenders[i].name, figure(r.rate), figure(r.p50), figure(r.p99), figure(r.cpu))
	}
	b.targets()
	for i, r := range results[1:] {
		b.atLeast(contenders[i+1].name+", against the empty call's rate", 100*r.rate/results[0].rate, 70, "%")
	}
	return nil
}

func aboutApplication(i int) *pb.ResolveClassRequest {
	return &pb.ResolveClassRequest{Application: &pb.ApplicationRef{Kind: "Postgres", Name: fmt.Sprintf("db%05d", i)}}
}

func aboutPodOfReplicaSet(i int) *pb.ResolveClassRequest {
	owner := &pb.OwnerReference{ApiVersion: "apps/v1", Kind: "ReplicaSet", Name: releaseName(i), Uid: ownerUID(i), Controller: true}
	return &pb.ResolveClassRequest{Pod: &pb.Pod{Name: "db-", SchedulerName: "default-scheduler", Owners: []*pb.OwnerReference{owner}}}
}

// newResolver asks placementd a question about each application of a world.
func newResolver(name string, sandbox *local.Sandbox, product *local.Product, w world, about func(int) *pb.ResolveClassRequest) (*contender, error) {
	conn, err := dialAsShim(sandbox, product, product.Server())
	if err != nil {
		return nil, err
	}
	requests, classes := make([]*pb.ResolveClassRequest, w.releases), make([]string, w.releases)
	for i := range requests {
		requests[i], classes[i] = about(i), w.rightClass(i)
		requests[i].Namespace = w.tenantOf(i)
	}
	service := pb.NewPlacementServiceClient(conn)
	resolve := func(ctx context.Context, i int) error {
		i = scatter(i, len(requests))
		response, err := service.ResolveClass(ctx, requests[i])
		if err == nil && response.GetSchedulingClass() != classes[i] {
			err = fmt.Errorf("want class %s for %v, got %v", classes[i], requests[i], response)
		}
		return err
	}
	return &contender{name: name, callers: sharing(connections, resolve), servers: []*local.Process{product.Replicas[0].Process}}, nil
}

// dialAsShim has the shim's certificate and windows, and none of its retries or balancing.
func dialAsShim(sandbox *local.Sandbox, product *local.Product, address string, options ...grpc.DialOption) (*grpc.ClientConn, error) {
	pair, err := tls.LoadX509KeyPair(product.ShimCert.Cert, product.ShimCert.Key)
	if err != nil {
		return nil, err
	}
	config := sandbox.CA.ClientConfig()
	config.Certificates = []tls.Certificate{pair}
	conn, err := grpc.NewClient(address, append(options, grpc.WithTransportCredentials(credentials.NewTLS(config)),
		grpc.WithStaticStreamWindowSize(pb.FlowWindow), grpc.WithStaticConnWindowSize(pb.FlowWindow))...)
	if err == nil {
		sandbox.OnClose(func() { _ = conn.Close() })
	}
	return conn, err
}
