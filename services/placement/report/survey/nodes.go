package survey

import (
	"math/big"
	"math/bits"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	scheduling "k8s.io/component-helpers/scheduling/corev1"

	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/state"
)

// maxSets bounds the remembered sets of each sort: 2.5 MiB at 5,000 nodes.
const maxSets = 4096

// Nodes tells which nodes a constraint allows, and works each answer out once.
type Nodes struct {
	store                       *state.Store
	all                         []*state.Node
	byClass                     map[*state.Class]NodeSet
	byConstraints, byToleration map[string]NodeSet
}

// NodeSet is some of the nodes of one Nodes. It is never changed.
type NodeSet struct{ members *big.Int }

// Len counts the nodes.
func (s NodeSet) Len() (count int32) {
	for _, word := range s.members.Bits() {
		count += int32(bits.OnesCount(uint(word)))
	}
	return count
}

// And gives the nodes that are in both.
func (s NodeSet) And(other NodeSet) NodeSet {
	return NodeSet{new(big.Int).And(s.members, other.members)}
}

// Equal reports whether both hold the same nodes.
func (s NodeSet) Equal(other NodeSet) bool { return s.members.Cmp(other.members) == 0 }

// Has reports whether it holds the node at this index of All.
func (s NodeSet) Has(index int) bool { return s.members.Bit(index) == 1 }

// All gives the nodes as they were when first asked for, by name.
func (n *Nodes) All() []*state.Node {
	if n.all == nil {
		n.all = n.store.AllNodes()
		slices.SortFunc(n.all, func(a, b *state.Node) int { return strings.Compare(a.Name, b.Name) })
	}
	return n.all
}

// Index gives a node's place in All.
func (n *Nodes) Index(name string) (int, bool) {
	return slices.BinarySearchFunc(n.All(), name, func(node *state.Node, name string) int { return strings.Compare(node.Name, name) })
}

// OfClass gives the nodes that satisfy a class: all for nil, and none for one that is unreadable.
func (n *Nodes) OfClass(class *state.Class) NodeSet {
	return remember(&n.byClass, class, func() NodeSet {
		switch {
		case class == nil:
			return n.matching(state.Constraints{})
		case class.Unreadable != nil:
			return NodeSet{new(big.Int)}
		}
		return n.matching(class.Spec.Constraints())
	})
}

// OfPod gives the nodes that a pod's own constraints and its tolerations allow.
func (n *Nodes) OfPod(pod *Pod, own state.Constraints) (usable NodeSet, err error) {
	tolerated := remember(&n.byToleration, string(pod.tolerations), func() NodeSet {
		var tolerations []corev1.Toleration
		tolerations, err = pod.Tolerations()
		return n.where(func(node *state.Node) bool { return Untolerated(node, tolerations) == nil })
	})
	if len(own.NodeSelector) == 0 && own.RequiredNodes() == nil {
		return tolerated, err
	}
	return tolerated.And(n.matching(own)), err
}

// Untolerated gives the first of a node's taints that keeps a pod out, or nil.
func Untolerated(node *state.Node, tolerations []corev1.Toleration) *corev1.Taint {
	for i, taint := range node.Taints {
		if rules.Repels(taint) && !scheduling.TolerationsTolerateTaint(logr.Discard(), tolerations, &node.Taints[i], true) {
			return &node.Taints[i]
		}
	}
	return nil
}

func (n *Nodes) matching(c state.Constraints) NodeSet {
	return remember(&n.byConstraints, keyOf([]any{c.NodeSelector, c.RequiredNodes()}), func() NodeSet { return n.where(rules.NodeMatcher(c)) })
}

func (n *Nodes) where(matches func(*state.Node) bool) NodeSet {
	members := new(big.Int)
	for i, node := range slices.Backward(n.All()) { // The highest bit first, so that the set grows once.
		if matches(node) {
			members.SetBit(members, i, 1)
		}
	}
	return NodeSet{members}
}

func keyOf(value any) string {
	key, _ := json.Marshal(value, json.Deterministic(true), state.Lenient) // It was decoded from JSON.
	return string(key)
}

func remember[K comparable](sets *map[K]NodeSet, key K, find func() NodeSet) NodeSet {
	set, known := (*sets)[key]
	if !known {
		if *sets == nil || len(*sets) == maxSets {
			*sets = map[K]NodeSet{}
		}
		set = find()
		(*sets)[key] = set
	}
	return set
}
