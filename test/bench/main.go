// Command bench measures Placement against its targets, and prints the figures as Markdown.
//
// Whatever is compared runs side by side in interleaved rounds, and each figure is the median of
// its rounds. Every answer is checked. The programs run with their default flags, mTLS and metrics,
// and export their sampled spans. It reads CPU time and memory as only Linux gives them.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/cozystack/placement/test/harness/local"
)

// bench is one group's run.
type bench struct {
	*local.Sandbox
	options
	out io.Writer
}

type options struct {
	groups   string
	size     float64
	rounds   int
	round    time.Duration
	profiles string
}

var groups = []struct {
	name string
	run  func(*bench, context.Context) error
}{
	{"peers", (*bench).peers},
	{"rpc", (*bench).rpc},
	{"burst", (*bench).burst},
	{"scale", (*bench).scale},
	{"survey", (*bench).survey},
}

func main() {
	var o options
	flag.StringVar(&o.groups, "groups", strings.Join(groupNames(), ","), "the groups to run")
	flag.Float64Var(&o.size, "size", 1, "the share of the full numbers of tenants, objects and pods")
	flag.IntVar(&o.rounds, "rounds", 5, "rounds of each measurement")
	flag.DurationVar(&o.round, "round", 2*time.Second, "length of a round of load")
	flag.StringVar(&o.profiles, "profiles", "", "a `folder` for CPU profiles of both tiers, from an extra round of the group peers")
	flag.Parse()
	debug.SetGCPercent(400) // The client shares its cores with what it measures.

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o, os.Stdout)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func groupNames() (names []string) {
	for _, group := range groups {
		names = append(names, group.name)
	}
	return names
}

// run goes on after a group that fails, so that one fault does not cost the other figures.
func run(ctx context.Context, o options, out io.Writer) (failures error) {
	chosen := strings.Split(o.groups, ",")
	for _, name := range chosen {
		if !slices.Contains(groupNames(), name) {
			return fmt.Errorf("-groups has %q; use any of %s", name, strings.Join(groupNames(), ","))
		}
	}
	if o.size <= 0 || o.rounds < 1 || o.round <= 0 {
		return errors.New("-size, -rounds and -round must be above zero")
	}
	fmt.Fprintf(out, "%s, %d cores shared with the client. Size %g; medians of %d rounds.\n", runtime.Version(), runtime.NumCPU(), o.size, o.rounds)
	for _, group := range groups {
		if !slices.Contains(chosen, group.name) || ctx.Err() != nil {
			continue
		}
		sandbox, err := local.NewSandbox()
		if err != nil {
			return err
		}
		if err := group.run(&bench{sandbox, o, out}, ctx); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w\n%s", group.name, err, sandbox.Logs()))
		}
		failures = errors.Join(failures, sandbox.Close())
	}
	return errors.Join(failures, ctx.Err())
}
