package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/cozystack/placement/test/harness/local"
)

// call makes request number i, and checks its answer.
type call func(ctx context.Context, i int) error

// contender is something to put under load.
type contender struct {
	name string
	// callers each make one call after another.
	callers []call
	// servers are those whose CPU time counts.
	servers []*local.Process
	next    atomic.Int64
}

// result has times in ms, apart from cpu, which is in µs a call.
type result struct{ rate, elapsed, p50, p99, cpu float64 }

// sharing gives the callers of a client that is safe for concurrent use.
func sharing(count int, c call) []call { return slices.Repeat([]call{c}, count) }

// loadFor keeps some of the callers busy for a time.
func (c *contender) loadFor(ctx context.Context, callers int, length time.Duration) (result, error) {
	return c.load(ctx, callers, math.MaxInt32, length)
}

// loadWith makes a number of calls.
func (c *contender) loadWith(ctx context.Context, calls int) (result, error) {
	return c.load(ctx, len(c.callers), calls, local.Patience)
}

func (c *contender) load(ctx context.Context, callers, calls int, length time.Duration) (result, error) {
	ctx, cancel := context.WithTimeout(ctx, length+local.Patience)
	defer cancel()
	cpuBefore, err := cpuTime(c.servers)
	if err != nil {
		return result{}, err
	}
	var left atomic.Int64
	left.Store(int64(calls))
	group, ctx := errgroup.WithContext(ctx)
	times, start := make([][]float64, callers), time.Now()
	for n, call := range c.callers[:callers] {
		group.Go(func() error {
			for sent := start; sent.Sub(start) < length && left.Add(-1) >= 0 && ctx.Err() == nil; {
				sent = time.Now()
				if err := call(ctx, int(c.next.Add(1)-1)); err != nil {
					return fmt.Errorf("%s: %w", c.name, err)
				}
				times[n] = append(times[n], milliseconds(time.Since(sent)))
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return result{}, err
	}
	elapsed := time.Since(start)
	cpuAfter, err := cpuTime(c.servers)
	all := slices.Concat(times...)
	count := float64(len(all))
	return result{
		rate: count / elapsed.Seconds(), elapsed: milliseconds(elapsed),
		p50: quantile(all, 0.5), p99: quantile(all, 0.99), cpu: microseconds(cpuAfter-cpuBefore) / count,
	}, err
}

// compare measures each contender in turn, round after round, and gives the medians of each.
func (b *bench) compare(contenders []*contender, measure func(*contender) (result, error)) ([]result, error) {
	rounds := make([][]result, len(contenders))
	for round := range b.rounds {
		for turn := range contenders {
			i := (round + turn) % len(contenders) // Nobody always goes first.
			r, err := measure(contenders[i])
			if err != nil {
				return nil, err
			}
			rounds[i] = append(rounds[i], r)
		}
	}
	medians := make([]result, len(contenders))
	for i := range rounds {
		medians[i] = median(rounds[i])
	}
	return medians, nil
}

// warmUp makes every request once, so that caches are full and heaps have grown.
func warmUp(ctx context.Context, calls int, contenders ...*contender) error {
	for _, c := range contenders {
		if _, err := c.loadWith(ctx, calls); err != nil {
			return err
		}
	}
	return nil
}

func median(rounds []result) result {
	var rate, elapsed, p50, p99, cpu []float64
	for _, r := range rounds {
		rate, elapsed, p50, p99, cpu = append(rate, r.rate), append(elapsed, r.elapsed), append(p50, r.p50), append(p99, r.p99), append(cpu, r.cpu)
	}
	return result{quantile(rate, 0.5), quantile(elapsed, 0.5), quantile(p50, 0.5), quantile(p99, 0.5), quantile(cpu, 0.5)}
}

// quantile sorts values, and picks by nearest rank.
func quantile(values []float64, q float64) float64 {
	slices.Sort(values)
	return values[int(math.Ceil(q*float64(len(values))))-1]
}
