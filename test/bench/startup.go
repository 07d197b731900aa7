package main

import (
	"bytes"
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"
)

// maxStarts is below the usual number of rounds, since each takes many seconds at full size.
const maxStarts = 3

// startup has times in ms, and placementd's peak memory in MiB.
type startup struct{ listing, ready, peak float64 }

func (b *bench) timeStarts(ctx context.Context, s *site) (times startup, err error) {
	start := func(ctx context.Context, _ int) error {
		err := s.restart(ctx)
		used, memoryErr := memoryOf(s.service.Process)
		times.peak = max(times.peak, used.peak)
		return errors.Join(err, memoryErr)
	}
	fewer := *b
	fewer.rounds = min(b.rounds, maxStarts)
	results, err := fewer.compare([]*contender{{name: "listing", callers: []call{s.listAll}}, {name: "starting", callers: []call{start}}},
		func(c *contender) (result, error) { return c.loadWith(ctx, 1) })
	if err != nil {
		return times, err
	}
	times.listing, times.ready = results[0].elapsed, results[1].elapsed
	return times, nil
}

// listAll reads the four kinds side by side.
func (s *site) listAll(ctx context.Context, _ int) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, objects := range s.cached() {
		group.Go(func() error { return s.list(ctx, objects.path("")) })
	}
	return group.Wait()
}

// list reads pages of placementd's size, and decodes nothing of them.
func (s *site) list(ctx context.Context, path string) error {
	var page bytes.Buffer
	for next := ""; ; {
		body, err := s.Client.Discovery().RESTClient().Get().AbsPath(path).Param("limit", "1000").Param("continue", next).
			SetHeader("Accept", "application/json").SetHeader("Accept-Encoding", "identity").Stream(ctx)
		if err != nil {
			return err
		}
		page.Reset()
		_, err = page.ReadFrom(body)
		if err := errors.Join(err, body.Close()); err != nil {
			return err
		}
		_, rest, _ := bytes.Cut(page.Bytes(), []byte(`"continue":"`))
		token, _, _ := bytes.Cut(rest, []byte(`"`))
		if next = string(token); next == "" {
			return nil
		}
	}
}

// restart polls more often than AwaitReady, whose pauses would count as time to start.
func (s *site) restart(ctx context.Context) error {
	if err := s.service.Restart(); err != nil {
		return err
	}
	for s.service.Ready(ctx) != nil && ctx.Err() == nil {
		time.Sleep(20 * time.Millisecond)
	}
	return ctx.Err()
}
