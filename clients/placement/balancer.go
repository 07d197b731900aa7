package placement

import (
	"context"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/grpc/balancer"
	"google.golang.org/grpc/balancer/endpointsharding"
	"google.golang.org/grpc/balancer/pickfirst"
	"google.golang.org/grpc/connectivity"
)

// balancerName is a policy that sends each try to a replica that the call has not tried yet and,
// among those, to the one with the fewest calls under way.
//
// grpc-go's own policies forget where a call has been. Round-robin returns to a replica that hangs.
// Least-request prefers one that has lost the apiserver and is not yet stale: it fails at once, so
// it is always the least busy, and would take every try of a call.
const balancerName = "placement_untried_first"

func init() { balancer.Register(builder{}) }

type builder struct{}

func (builder) Name() string { return balancerName }

func (builder) Build(conn balancer.ClientConn, options balancer.BuildOptions) balancer.Balancer {
	children := endpointsharding.NewBalancer(&pickerMaker{ClientConn: conn}, options, balancer.Get(pickfirst.Name).Build, endpointsharding.Options{})
	return healthChecked{children}
}

type healthChecked struct{ balancer.Balancer }

func (b healthChecked) UpdateClientConnState(state balancer.ClientConnState) error {
	return b.Balancer.UpdateClientConnState(balancer.ClientConnState{ResolverState: pickfirst.EnableHealthListener(state.ResolverState)})
}

// pickerMaker hears, from one goroutine at a time, of each change in the replicas' connections.
type pickerMaker struct {
	balancer.ClientConn
	loads map[string]*load
}

// load counts the calls under way at a replica. It outlasts a picker, and so also names the replica.
type load struct{ atomic.Int32 }

func (m *pickerMaker) UpdateState(state balancer.State) {
	var ready picker
	loads := map[string]*load{}
	for _, child := range endpointsharding.ChildStatesFromPicker(state.Picker) {
		address := child.Endpoint.Addresses[0].Addr
		if loads[address] = m.loads[address]; loads[address] == nil {
			loads[address] = new(load)
		}
		if child.State.ConnectivityState == connectivity.Ready {
			ready = append(ready, choice{child.State.Picker, loads[address]})
		}
	}
	if m.loads = loads; len(ready) > 1 {
		state.Picker = ready
	}
	m.ClientConn.UpdateState(state)
}

type choice struct {
	balancer.Picker
	load *load
}

type picker []choice

func (p picker) Pick(info balancer.PickInfo) (balancer.PickResult, error) {
	chosen := info.Ctx.Value(triesKey{}).(*tries).next(p)
	result, err := chosen.Pick(info)
	if err == nil {
		chosen.load.Add(1)
		result.Done = func(balancer.DoneInfo) { chosen.load.Add(-1) } // pickfirst sets none of its own.
	}
	return result, err
}

// tries is where one call has been, by retry or by hedge.
type tries struct {
	mu    sync.Mutex
	tried []*load
}

type triesKey struct{}

func (t *tries) next(choices []choice) choice {
	t.mu.Lock()
	defer t.mu.Unlock()
	first := rand.IntN(len(choices))
	best := choices[first]
	for i := 1; i < len(choices); i++ {
		other := choices[(first+i)%len(choices)]
		if more := t.count(other) - t.count(best); more < 0 || more == 0 && other.load.Load() < best.load.Load() {
			best = other
		}
	}
	t.tried = append(t.tried, best.load)
	return best
}

func (t *tries) count(c choice) (n int) {
	for _, tried := range t.tried {
		if tried == c.load {
			n++
		}
	}
	return n
}

func trackUnary(ctx context.Context, method string, request, reply any, conn *grpc.ClientConn, invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
	return invoke(context.WithValue(ctx, triesKey{}, new(tries)), method, request, reply, conn, options...)
}

func trackStream(ctx context.Context, desc *grpc.StreamDesc, conn *grpc.ClientConn, method string, open grpc.Streamer, options ...grpc.CallOption) (grpc.ClientStream, error) {
	return open(context.WithValue(ctx, triesKey{}, new(tries)), desc, conn, method, options...)
}
