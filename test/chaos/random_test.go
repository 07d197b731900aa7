package chaos_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

var soak = flag.Duration("soak", 0, "make the random run this long, and check that memory and goroutines stay flat")

const (
	shortRun = 30 * time.Second
	// A fault lasts for up to four steps, which is well past briefStaleness.
	step = 3 * time.Second
)

func TestUnderRandomEditsAndFaultsEachAdmittedPodHasAClassThatWasRightWithinTheBound(t *testing.T) {
	t.Parallel()
	stack := threeReplicas(t, local.ProductOptions{ServiceArgs: soonStale})
	load := (&load{t: t, stack: stack, maxStaleness: briefStaleness, outages: true}).start()
	dice := rand.New(rand.NewPCG(*seed, 99))
	ongoing := make([]struct {
		fault
		stepsLeft int
	}, len(stack.Replicas))
	usage := newUsage(stack)

	for steps := max(shortRun, *soak) / step; steps > 0 && !t.Failed(); steps-- {
		for i, victim := range victims(stack) {
			now := &ongoing[i]
			if now.stepsLeft > 0 {
				if now.stepsLeft--; now.stepsLeft == 0 {
					local.Check(t, now.end(victim))
				}
				continue
			}
			// The first replica is never killed, so that a leak in it adds up.
			if fault := faults[dice.IntN(len(faults))]; dice.IntN(2) == 0 && (i > 0 || fault.name != killed.name) {
				now.fault, now.stepsLeft = fault, 1+dice.IntN(4)
				local.Check(t, fault.begin(victim))
			}
		}
		time.Sleep(step)
		if ongoing[0].stepsLeft == 0 {
			usage.sample(t)
		}
	}

	for i, victim := range victims(stack) {
		if ongoing[i].stepsLeft > 0 {
			local.Check(t, ongoing[i].end(victim))
		}
	}
	for _, replica := range stack.Replicas {
		awaitInUse(t, replica)
	}
	load.await(10)
	if *soak > 0 {
		usage.wantFlat(t)
	}
}

// usage follows what the two long-lived processes hold.
type usage []*series

type series struct {
	server  *local.Server
	metric  string
	samples []float64
}

func newUsage(stack *harness.Stack) (u usage) {
	for _, server := range []*local.Server{stack.Shim, stack.Replicas[0]} {
		// The next collection's goal follows the live heap, and not the garbage of the moment.
		for _, metric := range []string{"go_goroutines", "go_memstats_next_gc_bytes", "process_resident_memory_bytes", "process_open_fds"} {
			u = append(u, &series{server: server, metric: metric})
		}
	}
	return u
}

func (u usage) sample(t *testing.T) {
	for _, s := range u {
		s.samples = append(s.samples, metric(t, s.server, s.metric))
	}
}

// wantFlat compares the last quarter of the run with the second. The first is for warming up.
func (u usage) wantFlat(t *testing.T) {
	for _, s := range u {
		var medians [4]float64
		for i := range medians {
			quarter := slices.Sorted(slices.Values(s.samples[i*len(s.samples)/4 : (i+1)*len(s.samples)/4]))
			if len(quarter) == 0 {
				t.Fatal("the run was too short to show a trend")
			}
			medians[i] = quarter[len(quarter)/2]
		}
		t.Logf("%-14s %-29s by quarter: %.0f", s.server.Name, s.metric, medians)
		if medians[1] == 0 || medians[3] > 1.1*medians[1]+5 {
			t.Errorf("%s of %s is missing or grows", s.metric, s.server.Name)
		}
	}
}
