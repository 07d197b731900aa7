package site

import (
	"fmt"
	"testing"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

// The pages themselves are tested against the service, in test/dashboard.

func TestEveryKindOfFindingHasAFilter(t *testing.T) {
	for number, name := range pb.FindingKind_name {
		if number != 0 && findingKindOf(pb.FindingKind(number)).Slug == "" {
			t.Errorf("findingKinds lacks %s", name)
		}
	}
}

func TestSigningInLeadsToNoOtherSite(t *testing.T) {
	for _, address := range []string{"", "https://example.com", "//example.com", `/\example.com`, "/\t/example.com", "example.com"} {
		if got := localAddress(address); got != "/" {
			t.Errorf("%q leads to %q", address, got)
		}
	}
}

func TestACrowdedMapCountsEveryPodAndShowsStraysFirst(t *testing.T) {
	var nodes []*pb.NodePods
	for i := range 1000 {
		nodes = append(nodes, &pb.NodePods{Zone: fmt.Sprint("zone-", i%25), Pods: 50, Matches: true})
	}
	stray := &pb.NodePods{Zone: "zone-7", Pods: 1}
	picture := mapPods(append(nodes, stray))
	if picture.Pods != 50_001 || picture.Strays != 1 || picture.HiddenZones != 1 {
		t.Errorf("got %d pods, %d strays and %d hidden zones", picture.Pods, picture.Strays, picture.HiddenZones)
	}
	if z := picture.Zones[0]; z.Tiles[0].NodePods != stray || int32(len(z.Tiles))+z.HiddenNodes != 41 {
		t.Errorf("the first zone is %s, with %v first and %d hidden", z.Name, z.Tiles[0], z.HiddenNodes)
	}
}
