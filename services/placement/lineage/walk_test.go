package lineage_test

import (
	"errors"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/lineage"
	"github.com/cozystack/placement/services/placement/state"
)

var errRead = errors.New("the apiserver answered 500")

// graph holds owners by name. Every HelmRelease exists, and is the application of its own name.
type graph struct {
	links  map[string]state.Links
	broken string
	reads  map[string]int
}

func newGraph() *graph { return &graph{links: map[string]state.Links{}, reads: map[string]int{}} }

func (g *graph) Owner(_ string, ref state.OwnerRef) (*state.Owner, error) {
	if g.reads[ref.Name]++; ref.Name == g.broken {
		return nil, errRead
	}
	if links, found := g.links[ref.Name]; found {
		return &state.Owner{Links: links}, nil
	}
	return nil, nil
}

func (*graph) Release(_ string, ref state.OwnerRef) (*state.Release, error) {
	return &state.Release{Application: state.ApplicationRef{Kind: "Postgres", Name: ref.Name}}, nil
}

func (g *graph) OwningApplication(namespace string, ref state.OwnerRef) (*state.Release, error) {
	return g.Release(namespace, ref)
}

func ownedBy(numbers ...int) (links state.Links) {
	for _, number := range numbers {
		links.Owners = append(links.Owners, state.OwnerRef{APIVersion: "apps/v1", Kind: "Deployment", Name: strconv.Itoa(number)})
	}
	return links
}

func nameOf(application *state.Release) string {
	if application == nil {
		return ""
	}
	return application.Application.Name
}

// drawGraph has cycles, diamonds and, as number 8, an owner that is gone.
func drawGraph(t *rapid.T) (*graph, *state.Pod) {
	anyOwners := rapid.SliceOfN(rapid.IntRange(0, 8), 0, 3)
	g := newGraph()
	for number := range 8 {
		links := ownedBy(anyOwners.Draw(t, "owners")...)
		links.Release = rapid.SampledFrom([]string{"", "", "", "a", "b"}).Draw(t, "release")
		g.links[strconv.Itoa(number)] = links
	}
	return g, &state.Pod{Links: ownedBy(anyOwners.Draw(t, "podOwners")...)}
}

func TestAWalkReadsEachOwnerOnceAndMissesNoApplication(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, pod := drawGraph(t)
		application, err := lineage.Walk(g, pod)
		if err != nil {
			t.Fatal(err)
		}
		for name, reads := range g.reads {
			if reads > 1 {
				t.Fatalf("owner %s was read %d times", name, reads)
			}
			if application == nil && g.links[name].Release != "" {
				t.Fatalf("the label of owner %s was not followed", name)
			}
			for _, next := range g.links[name].Owners {
				if application == nil && g.reads[next.Name] == 0 {
					t.Fatalf("owner %s was not followed", next.Name)
				}
			}
		}
		traced, steps, err := lineage.Trace(g, pod)
		if err != nil || nameOf(traced) != nameOf(application) || traced != nil && steps[len(steps)-1].Name != nameOf(traced) {
			t.Fatalf("the trace leads by %v to %q, and the walk to %q: %v", steps, nameOf(traced), nameOf(application), err)
		}
	})
}

func TestAFailedReadNeverLeadsToAnotherApplication(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g, pod := drawGraph(t)
		want, _ := lineage.Walk(g, pod)
		g.broken = strconv.Itoa(rapid.IntRange(0, 8).Draw(t, "broken"))
		needed := g.reads[g.broken] > 0
		if got, err := lineage.Walk(g, pod); needed != errors.Is(err, errRead) || !needed && nameOf(got) != nameOf(want) {
			t.Fatalf("got %q and %v; with no fault it is %q", nameOf(got), err, nameOf(want))
		}
	})
}

func TestAChainPastTheDepthLimitIsRefused(t *testing.T) {
	for owners, want := range map[int]string{lineage.MaxDepth - 1: "db", lineage.MaxDepth: ""} {
		g := newGraph()
		for number := 1; number < owners; number++ {
			g.links[strconv.Itoa(number)] = ownedBy(number + 1)
		}
		g.links[strconv.Itoa(owners)] = state.Links{Release: "db"}
		got, err := lineage.Walk(g, &state.Pod{Links: ownedBy(1)})
		if nameOf(got) != want || (want == "") != (fault.KindOf(err) == fault.LimitExceeded) {
			t.Errorf("with %d owners: got %q and %v", owners, nameOf(got), err)
		}
	}
}

func TestAWalkOverTooManyObjectsIsRefused(t *testing.T) {
	var gone []int
	for number := range lineage.MaxObjects + 1 {
		gone = append(gone, number)
	}
	g := newGraph()
	if _, err := lineage.Walk(g, &state.Pod{Links: ownedBy(gone...)}); fault.KindOf(err) != fault.LimitExceeded || len(g.reads) != lineage.MaxObjects {
		t.Errorf("after %d reads: %v", len(g.reads), err)
	}
}
