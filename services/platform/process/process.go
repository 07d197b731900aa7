// Package process runs a server program: its shared flags, its admin port, and an orderly end.
package process

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/cozystack/placement/services/platform/telemetry"
	"github.com/cozystack/placement/services/platform/version"
)

const (
	// stopTimeout bounds the wait for calls in flight: the apiserver gives up on them by then.
	stopTimeout = 10 * time.Second
	// gcHeadroom is garbage that may pile up between collections, on top of what GOGC allows. A
	// small heap is otherwise collected hundreds of times a second; a higher GOGC would cure that
	// too, but would multiply a large one.
	gcHeadroom = 6 << 20
)

// Program is what a server program adds to the common frame.
type Program struct {
	Servers []Server
	// Ready says why the program should get no traffic. Nil means always ready.
	Ready func() error
	// Drain is called at the signal, while the servers still answer. It may be nil.
	Drain func()
}

// Setup builds a Program. Its context lasts until the servers have stopped.
type Setup func(ctx context.Context, metrics prometheus.Registerer) (Program, error)

type options struct {
	adminListen string
	drainDelay  time.Duration
	logLevel    slog.Level
	profiling   bool
}

// Main adds the shared flags to command, runs it until a signal, and exits 1 if it fails.
func Main(command *cobra.Command, adminListen string, setup Setup) {
	var o options
	flags := command.Flags()
	flags.StringVar(&o.adminListen, "admin-listen", adminListen, "address of /healthz, /readyz and /metrics, in plain HTTP")
	flags.DurationVar(&o.drainDelay, "drain-delay", 3*time.Second, "how long to keep answering after SIGTERM, while callers move away")
	flags.TextVar(&o.logLevel, "log-level", slog.LevelInfo, "the lowest `level` to log: debug, info, warn or error")
	flags.BoolVar(&o.profiling, "profiling", false, "serve /debug/pprof on the admin address")
	command.Version = version.String()
	command.Args = cobra.NoArgs
	command.SilenceUsage = true
	command.RunE = func(*cobra.Command, []string) error { return o.run(command.Name(), setup) }
	if command.Execute() != nil {
		os.Exit(1)
	}
}

func (o options) run(name string, setup Setup) error {
	headroom := make([]byte, gcHeadroom) // Never touched, so it takes no memory itself.
	defer runtime.KeepAlive(headroom)

	slog.SetDefault(telemetry.NewLogger(os.Stderr, o.logLevel))
	group, ctx := errgroup.WithContext(context.Background())
	flushTraces, err := telemetry.StartTracing(ctx, name)
	if err != nil {
		return err
	}
	admin := newAdmin(name, o.profiling)
	program, err := setup(ctx, admin.metrics)
	if err != nil {
		return err
	}
	adminServer, err := HTTP(o.adminListen, admin.handler(program.Ready), nil)
	if err != nil {
		return fmt.Errorf("--admin-listen: %w", err)
	}
	program.Servers = append(program.Servers, adminServer)

	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM, os.Interrupt)
	var addresses []string
	for _, server := range program.Servers {
		addresses = append(addresses, server.address)
		group.Go(server.serve)
	}
	slog.Info("listening", "program", name, "version", version.String(), "addresses", addresses)

	select {
	case <-ctx.Done():
	case received := <-signals:
		signal.Stop(signals) // A second signal kills.
		slog.Info("draining", "signal", received.String())
		admin.draining.Store(true)
		if program.Drain != nil {
			program.Drain()
		}
		if received == syscall.SIGTERM {
			time.Sleep(o.drainDelay)
		}
	}
	return stop(program.Servers, group, flushTraces)
}

func stop(servers []Server, serving *errgroup.Group, flushTraces func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(context.Background(), stopTimeout)
	defer cancel()
	for _, server := range servers {
		server.stop(ctx)
	}
	if err := flushTraces(ctx); err != nil && !errors.Is(err, context.DeadlineExceeded) {
		slog.Warn("the last spans were not exported", "error", err)
	}
	return serving.Wait()
}
