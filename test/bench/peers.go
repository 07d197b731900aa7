package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/cozystack/placement/test/harness/local"
)

const (
	connections   = 32
	profileLength = 10 * time.Second
)

// peers sends the same pod reviews to Placement and to three single-process webhooks.
func (b *bench) peers(ctx context.Context) error {
	w := fullWorld.times(b.size)
	w.releases, w.nodes = w.tenants, 0 // The peers hold no more than this.
	reviews, err := newPodReviews(w, byOwners)
	if err != nil {
		return err
	}
	product, err := b.startOnManifests(w)
	if err != nil {
		return err
	}
	ours := &contender{name: "Placement, both tiers", servers: []*local.Process{product.Shim.Process, product.Replicas[0].Process}}
	contenders, err := b.startPeers(w, reviews)
	if err != nil {
		return err
	}
	ours.callers = reviews.callers(b.Sandbox, connections, product.Shim.Address, "/mutate")
	floor, err := b.startFloor(reviews)
	if err != nil {
		return err
	}
	contenders = slices.Concat([]*contender{ours}, contenders, []*contender{floor})
	if err := warmUp(ctx, max(w.tenants, 10*connections), contenders...); err != nil {
		return err
	}
	many, err := b.compare(contenders, func(c *contender) (result, error) { return c.loadFor(ctx, connections, b.round) })
	if err != nil {
		return err
	}
	one, err := b.compare(contenders, func(c *contender) (result, error) { return c.loadFor(ctx, 1, b.round/2) })
	if err != nil {
		return err
	}

	b.heading("Pod reviews", "A review of %d bytes, spread over %d tenants with an owner each. Cells are for 1 / %d connections.", len(reviews.bodies[0]), w.tenants, connections)
	b.table("Webhook", "Reviews a second", "p50, ms", "p99, ms", "CPU a review, µs")
	both := func(one, many float64) string { return figure(one) + " / " + figure(many) }
	for i, c := range contenders {
		b.row(c.name, both(one[i].rate, many[i].rate), both(one[i].p50, many[i].p50), both(one[i].p99, many[i].p99), both(one[i].cpu, many[i].cpu))
	}
	const us, tuned, opa, usual = 0, 1, 2, 3
	b.targets()
	b.atLeast("Reviews a second, against hand-tuned", many[us].rate/many[tuned].rate, 2, "×")
	b.atMost("CPU a review, against hand-tuned", many[us].cpu/many[tuned].cpu, 0.5, "×")
	b.atMost("p99, against hand-tuned", many[us].p99/many[tuned].p99, 0.25, "×")
	b.atMost("p50 at 1 connection, against hand-tuned", one[us].p50/one[tuned].p50, 1, "×")
	b.atLeast("Reviews a second, against OPA", many[us].rate/many[opa].rate, 3.5, "×")
	b.atMost("CPU a review, against OPA", many[us].cpu/many[opa].cpu, 0.5, "×")
	b.atLeast("Reviews a second, against usual", many[us].rate/many[usual].rate, 8, "×")
	if b.profiles == "" {
		return nil
	}
	return b.profile(ctx, ours, product.Shim, product.Replicas[0])
}

func (b *bench) startPeers(w world, reviews *podReviews) (contenders []*contender, err error) {
	data, err := b.WriteFile("peers-*.json", peerData(w))
	if err != nil {
		return nil, err
	}
	for _, peer := range []struct {
		name, source, gc, path string
		args                   []string
	}{
		{"controller-runtime, hand-tuned", "./webhook", "400", "/tuned", []string{"--data", data}},
		{"OPA, tuned", "github.com/open-policy-agent/opa", "400", "/", []string{
			"run", "--server", "--optimize-store-for-read-speed", "--log-level=error", "--log-level-request=debug", "--skip-version-check",
			filepath.Join(peersModule(), "placement.rego"), data,
		}},
		{"controller-runtime, usual", "./webhook", "100", "/usual", []string{"--data", data}},
	} {
		server, err := b.startPeer(peer.source, []string{"GOGC=" + peer.gc}, peer.args...)
		if err != nil {
			return nil, err
		}
		callers := reviews.callers(b.Sandbox, connections, server.Address, peer.path)
		contenders = append(contenders, &contender{name: peer.name, callers: callers, servers: []*local.Process{server.Process}})
	}
	return contenders, nil
}

// startFloor shows what two tiers cost on this machine before they decide anything.
func (b *bench) startFloor(reviews *podReviews) (*contender, error) {
	gc := []string{"GOGC=400"}
	back, err := b.startPeer("./empty", gc, "--client-ca-file", b.CAFile())
	if err != nil {
		return nil, err
	}
	front, err := b.startPeer("./floor", gc, "--server", back.Address, "--server-ca-file", b.CAFile())
	if err != nil {
		return nil, err
	}
	callers := reviews.callersChecking(b.Sandbox, connections, front.Address, "/", func(r response, _ string) error {
		if !r.Allowed {
			return fmt.Errorf("got %+v", r)
		}
		return nil
	})
	return &contender{name: "Floor: two tiers that decide nothing", callers: callers, servers: []*local.Process{front.Process, back.Process}}, nil
}

// peerData spares the peers the owner walk: it gives the class of each owner's application.
func peerData(w world) []byte {
	tenants, classes, owners := map[string]any{}, map[string]bool{}, map[string]string{}
	for i := range w.tenants {
		tenants[w.tenantOf(i)] = map[string]any{"class": w.class(i), "allowed": []string{w.class(i + 1), w.class(i + 2)}}
		owners[ownerUID(i)] = w.classNamedBy(i)
	}
	for i := range w.classes {
		classes[w.class(i)] = true
	}
	data, _ := json.Marshal(map[string]any{"tenants": tenants, "classes": classes, "owners": owners}) // Maps of strings cannot fail.
	return data
}

func (b *bench) profile(ctx context.Context, load *contender, servers ...*local.Server) error {
	if err := os.MkdirAll(b.profiles, 0o755); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	for _, server := range servers {
		group.Go(func() error {
			profile, err := server.Get(ctx, fmt.Sprintf("/debug/pprof/profile?seconds=%.0f", profileLength.Seconds()))
			if err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(b.profiles, server.Name+".pprof"), []byte(profile), 0o644)
		})
	}
	group.Go(func() error {
		_, err := load.loadFor(ctx, connections, profileLength)
		return err
	})
	return group.Wait()
}
