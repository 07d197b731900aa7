package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

// site is Placement beside a real cluster that holds a world.
type site struct {
	*harness.Stack
	world
	service *local.Server
}

// scale compares a large cluster with a hundredth of it.
func (b *bench) scale(ctx context.Context) error {
	large, err := b.startSite(ctx, fullWorld.times(b.size))
	if err != nil {
		return err
	}
	small, err := b.startSite(ctx, fullWorld.times(b.size/100))
	if err != nil {
		return err
	}
	starts, err := b.timeStarts(ctx, large)
	if err != nil {
		return err
	}
	var deciders, editors []*contender
	for _, s := range []*site{large, small} {
		decider, deciderErr := newResolver("deciding", s.Sandbox, s.Product, s.world, aboutPodOfRelease)
		editor, editorErr := s.editor(ctx)
		if err := errors.Join(deciderErr, editorErr); err != nil {
			return err
		}
		deciders, editors = append(deciders, decider), append(editors, editor)
	}
	if err := warmUp(ctx, large.releases, deciders...); err != nil {
		return err
	}
	decisions, err := b.compare(deciders, func(c *contender) (result, error) { return c.loadFor(ctx, connections, b.round) })
	if err != nil {
		return err
	}
	edits := max(20, scaled(200, b.size))
	written, err := b.compare(editors, func(c *contender) (result, error) { return c.loadWith(ctx, edits) })
	if err != nil {
		return err
	}
	if err := large.reviewPods(ctx, b.round); err != nil {
		return err
	}
	service, serviceErr := memoryOf(large.service.Process)
	shim, shimErr := memoryOf(large.Shim.Process)
	if err := errors.Join(serviceErr, shimErr); err != nil {
		return err
	}

	b.heading("At scale", "%s behind a real apiserver. Memory is the resident set, with the pages of the binary.", large.world)
	b.table("Measure", "This size", "A hundredth")
	b.row("Listing the four kinds, ms", figure(starts.listing), "")
	b.row("From start to ready, ms", figure(starts.ready), "")
	b.row("CPU a decision, µs", figure(decisions[0].cpu), figure(decisions[1].cpu))
	b.row("CPU a policy edit and the answer that awaits it, µs", figure(written[0].cpu), figure(written[1].cpu))
	b.row("From sending a policy write to that answer, p50, ms", figure(written[0].p50), figure(written[1].p50))
	b.targets()
	b.atMost("placementd's memory after load", service.now, 150, " MiB")
	b.atMost("placementd's memory at its start-up peak", starts.peak, 300, " MiB")
	b.atMost("The shim's memory at its peak under load", shim.peak, 40, " MiB")
	b.atMost("Time to ready, against listing", starts.ready/starts.listing, 1.5, "×")
	b.atMost("CPU a decision, against a hundredth", decisions[0].cpu/decisions[1].cpu, 1.2, "×")
	b.atMost("CPU a policy edit, against a hundredth", written[0].cpu/written[1].cpu, 1.2, "×")
	b.atMost("From sending a policy write to the first answer that reflects it, p99", written[0].p99, 100, " ms")
	return nil
}

func (b *bench) startSite(ctx context.Context, w world) (*site, error) {
	cluster, clusterErr := b.startCluster(ctx, harness.ClusterOptions{}, w.cached())
	options, optionsErr := b.productOptions()
	if err := errors.Join(clusterErr, optionsErr); err != nil {
		return nil, err
	}
	stack, err := cluster.StartPlacement(ctx, harness.StackOptions{Product: options})
	if err != nil {
		return nil, err
	}
	return &site{stack, w, stack.Replicas[0]}, nil
}

// aboutPodOfRelease needs no owner in the cluster: the pod has Flux's label itself.
func aboutPodOfRelease(i int) *pb.ResolveClassRequest {
	return &pb.ResolveClassRequest{Pod: &pb.Pod{Name: "db-", Labels: map[string]string{names.FluxName: releaseName(i)}}}
}

// editor gives a tenant another class, and asks for an answer as new as that write. Polling would
// add its own cost to the edit's.
func (s *site) editor(ctx context.Context) (*contender, error) {
	const tenant = "tenant-edited"
	conn, err := dialAsShim(s.Sandbox, s.Product, s.Server())
	if err != nil {
		return nil, err
	}
	service := pb.NewPlacementServiceClient(conn)
	edit := func(ctx context.Context, i int) error {
		patch := fmt.Appendf(nil, `{"metadata":{"labels":{%q:%q}}}`, names.Class, s.class(i))
		written, err := s.Client.CoreV1().Namespaces().Patch(ctx, tenant, types.MergePatchType, patch, metav1.PatchOptions{})
		if err != nil {
			return err
		}
		answer, err := service.ResolveClass(ctx, &pb.ResolveClassRequest{Namespace: tenant, AtLeast: &pb.AtLeast{NamespaceVersion: written.ResourceVersion}})
		if err == nil && answer.GetSchedulingClass() != s.class(i) {
			err = fmt.Errorf("after writing class %s: %v", s.class(i), answer)
		}
		return err
	}
	return &contender{name: "editing", callers: []call{edit}, servers: []*local.Process{s.service.Process}}, s.Apply(ctx, harness.Tenant(tenant, ""))
}

// reviewPods puts both tiers under load.
func (s *site) reviewPods(ctx context.Context, length time.Duration) error {
	reviews, err := newPodReviews(s.world, byFluxLabel)
	if err != nil {
		return err
	}
	load := contender{name: "reviewing", callers: reviews.callers(s.Sandbox, connections, s.Shim.Address, "/mutate")}
	_, err = load.loadFor(ctx, connections, length)
	return err
}
