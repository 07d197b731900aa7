package chaos_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

var seed = flag.Uint64("seed", 1, "the seed of the random edits, pods and faults")

const (
	defaultStaleness = 10 * time.Second
	tenantCount      = 12
	senders          = 3
	podInterval      = 150 * time.Millisecond
	editInterval     = 500 * time.Millisecond
)

// load edits tenants and creates their pods until the test ends, which it fails for any wrong answer.
type load struct {
	t            *testing.T
	stack        *harness.Stack
	maxStaleness time.Duration
	// outages says that a refusal with 503 is no failure.
	outages    bool
	tenants    []*tenant
	namespaces []string

	// certain counts the admitted pods for which only one class was right; overtaken, those whose
	// class left the tenant's policy between the two webhooks.
	admitted, certain, overtaken, undecided atomic.Int64
}

// steadyLoad expects an answer to every pod.
func steadyLoad(t *testing.T, stack *harness.Stack) *load {
	t.Helper()
	return (&load{t: t, stack: stack, maxStaleness: defaultStaleness}).start()
}

func (l *load) start() *load {
	for _, class := range classes {
		l.stack.MustApply(l.t, harness.Class(class, "{}"))
	}
	dice := rand.New(rand.NewPCG(*seed, 0))
	for range tenantCount {
		tenant := newTenant(l.t, l.stack.Cluster, dice)
		l.tenants, l.namespaces = append(l.tenants, tenant), append(l.namespaces, tenant.namespace)
	}
	enforce(l.t, l.stack, l.namespaces...)
	// A namespace that a cache has, but not yet its applications, would be a state that no history holds.
	local.Check(l.t, l.stack.AwaitCaches(l.t.Context(), l.namespaces[0]))

	var running sync.WaitGroup
	running.Go(func() { l.repeat(1, editInterval, (*tenant).edit) })
	for i := range uint64(senders) {
		running.Go(func() { l.repeat(2+i, podInterval, l.send) })
	}
	l.t.Cleanup(func() {
		running.Wait()
		l.t.Logf("seed %d: %d pods admitted, %d of them with only one right class; %d overtaken by an edit; %d refused with 503",
			*seed, l.admitted.Load(), l.certain.Load(), l.overtaken.Load(), l.undecided.Load())
		if l.certain.Load() == 0 {
			l.t.Error("no answer was put to a real test")
		}
	})
	l.await(10)
	return l
}

func (l *load) repeat(stream uint64, interval time.Duration, step func(*tenant, context.Context, *rand.Rand) error) {
	ctx, dice := l.t.Context(), rand.New(rand.NewPCG(*seed, stream))
	for ticks := time.Tick(interval); ctx.Err() == nil; <-ticks {
		if err := step(l.tenants[dice.IntN(len(l.tenants))], ctx, dice); err != nil && ctx.Err() == nil {
			l.t.Errorf("at %s: %v", time.Now().Format(time.TimeOnly), err)
			return
		}
	}
}

func (l *load) send(tenant *tenant, ctx context.Context, dice *rand.Rand) error { //nolint:revive // It has the shape of (*tenant).edit.
	pod := tenant.owned
	if dice.IntN(3) == 0 {
		pod = tenant.orphan
	}
	asked := time.Now()
	class, err := admit(ctx, l.stack, pod)
	answered := time.Now()
	right := tenant.rightClasses(pod, asked, answered, l.maxStaleness)
	switch {
	case apierrors.IsServiceUnavailable(err) && l.outages:
		l.undecided.Add(1)
	case apierrors.IsForbidden(err) && len(tenant.policy.between(asked.Add(-l.maxStaleness), answered)) > 1:
		l.overtaken.Add(1)
	case err != nil:
		return fmt.Errorf("a review failed: %w", err)
	case !slices.Contains(right, class):
		return fmt.Errorf("a pod in %s got class %q; right were %q", tenant.namespace, class, right)
	default:
		if l.admitted.Add(1); len(right) == 1 {
			l.certain.Add(1)
		}
	}
	return nil
}

// await returns once so many more pods have been admitted.
func (l *load) await(pods int64) {
	l.t.Helper()
	want := l.admitted.Load() + pods
	local.Eventually(l.t, "pods to be admitted", func(context.Context) error {
		if l.t.Failed() {
			return local.ErrHopeless
		}
		if left := want - l.admitted.Load(); left > 0 {
			return fmt.Errorf("%d are left", left)
		}
		return nil
	})
}
