package site

import (
	"cmp"
	"maps"
	"slices"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

// A picture of more than this could not be read. What is left out is still counted.
const (
	maxZones       = 24
	maxNodesInZone = 24
	maxDotsOnANode = 20
)

// podMap is the picture of a class's pods over zones and nodes.
type podMap struct {
	Zones       []zone
	Pods        int32
	Strays      int32
	HiddenZones int32
}

type zone struct {
	Name        string
	Pods, Nodes int32
	Tiles       []nodeTile
	HiddenNodes int32
}

type nodeTile struct{ *pb.NodePods }

// Dots is how many of the node's pods are drawn.
func (n nodeTile) Dots() int32 { return min(n.GetPods(), maxDotsOnANode) }

// strays are the pods on a node that does not satisfy their class.
func (n nodeTile) strays() int32 {
	if n.GetMatches() {
		return 0
	}
	return n.GetPods()
}

func mapPods(nodes []*pb.NodePods) podMap {
	var picture podMap
	byZone := map[string]zone{}
	for _, node := range nodes {
		z := byZone[node.GetZone()]
		z.Name, z.Pods, z.Nodes = node.GetZone(), z.Pods+node.GetPods(), z.Nodes+1
		z.Tiles = append(z.Tiles, nodeTile{node})
		byZone[z.Name] = z
		picture.Pods += node.GetPods()
		picture.Strays += nodeTile{node}.strays()
	}
	zones := slices.SortedFunc(maps.Values(byZone), func(a, b zone) int {
		return cmp.Or(cmp.Compare(b.Pods, a.Pods), cmp.Compare(a.Name, b.Name))
	})
	picture.Zones, picture.HiddenZones = head(zones, maxZones)
	for i := range picture.Zones {
		z := &picture.Zones[i]
		slices.SortStableFunc(z.Tiles, func(a, b nodeTile) int {
			return cmp.Or(cmp.Compare(b.strays(), a.strays()), cmp.Compare(b.GetPods(), a.GetPods()))
		})
		z.Tiles, z.HiddenNodes = head(z.Tiles, maxNodesInZone)
	}
	return picture
}

// head gives the first items, and how many follow.
func head[T any](items []T, most int) ([]T, int32) {
	kept := min(len(items), most)
	return items[:kept], int32(len(items) - kept)
}
