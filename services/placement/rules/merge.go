package rules

// Merges a class's constraints into a pod's, so that any scheduler enforces both.

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/state"
)

// MaxNodeTerms bounds the cross product of a pod's required node terms and its class's.
const MaxNodeTerms = 1024

// Merge gives constraints that hold where both pod's and class's do. It changes neither, and
// merging the class into the result changes nothing more.
func Merge(pod, class state.Constraints) (state.Constraints, error) {
	merged := pod.Clone()
	required := class.RequiredNodes()
	for _, key := range slices.Sorted(maps.Keys(class.NodeSelector)) {
		value := class.NodeSelector[key]
		if own, set := merged.NodeSelector[key]; !set {
			ensureMap(&merged.NodeSelector)[key] = value
		} else if own != value {
			// A selector cannot hold both values. The backstop refuses such a pod; should it not be
			// asked, this keeps the pod from running outside its class.
			required = andNodeTerms(required, requireLabel(key, value))
		}
	}
	if required != nil {
		own := merged.RequiredNodes()
		if own != nil && len(own.NodeSelectorTerms)*len(required.NodeSelectorTerms) > MaxNodeTerms && !carriesNodeTerms(own, required) {
			return merged, fault.LimitExceeded.Errorf("the pod's %d required node terms and its class's %d would make more than %d",
				len(own.NodeSelectorTerms), len(required.NodeSelectorTerms), MaxNodeTerms)
		}
		ensure(&ensure(&merged.Affinity).NodeAffinity).RequiredDuringSchedulingIgnoredDuringExecution = andNodeTerms(own, required)
	}
	if class.Affinity != nil {
		appendAffinities(&merged, class.Affinity)
	}
	for _, spread := range class.Spread {
		mergeSpread(&merged, spread)
	}
	return merged, nil
}

func appendAffinities(pod *state.Constraints, class *corev1.Affinity) {
	if add := class.NodeAffinity; add != nil && len(add.PreferredDuringSchedulingIgnoredDuringExecution) > 0 {
		own := ensure(&ensure(&pod.Affinity).NodeAffinity)
		appendMissing(&own.PreferredDuringSchedulingIgnoredDuringExecution, add.PreferredDuringSchedulingIgnoredDuringExecution, same)
	}
	if add := class.PodAffinity; hasPodTerms(add) {
		appendPodTerms(ensure(&ensure(&pod.Affinity).PodAffinity), add)
	}
	if add := (*corev1.PodAffinity)(class.PodAntiAffinity); hasPodTerms(add) {
		own := ensure(&ensure(&pod.Affinity).PodAntiAffinity)
		appendPodTerms((*corev1.PodAffinity)(own), add)
	}
}

func hasPodTerms(terms *corev1.PodAffinity) bool {
	return terms != nil && len(terms.RequiredDuringSchedulingIgnoredDuringExecution)+len(terms.PreferredDuringSchedulingIgnoredDuringExecution) > 0
}

func appendPodTerms(own, add *corev1.PodAffinity) {
	appendMissing(&own.RequiredDuringSchedulingIgnoredDuringExecution, add.RequiredDuringSchedulingIgnoredDuringExecution, samePodTerm)
	appendMissing(&own.PreferredDuringSchedulingIgnoredDuringExecution, add.PreferredDuringSchedulingIgnoredDuringExecution,
		func(a, b corev1.WeightedPodAffinityTerm) bool {
			return a.Weight == b.Weight && samePodTerm(a.PodAffinityTerm, b.PodAffinityTerm)
		})
}

// mergeSpread replaces the pod's spread of the same key and action, as a Pod may not have two.
func mergeSpread(pod *state.Constraints, spread corev1.TopologySpreadConstraint) {
	i := slices.IndexFunc(pod.Spread, func(own corev1.TopologySpreadConstraint) bool {
		return own.TopologyKey == spread.TopologyKey && own.WhenUnsatisfiable == spread.WhenUnsatisfiable
	})
	if i < 0 {
		pod.Spread = append(pod.Spread, spread)
	} else if !sameSpread(pod.Spread[i], spread) {
		pod.Spread[i] = spread
	}
}

func appendMissing[T any](list *[]T, items []T, equal func(a, b T) bool) {
	for _, item := range items {
		if !slices.ContainsFunc(*list, func(own T) bool { return equal(own, item) }) {
			*list = append(*list, item)
		}
	}
}

// same counts an empty list or map as equal to none.
func same[T any](a, b T) bool { return equality.Semantic.DeepEqual(a, b) }

func ensure[T any](pointer **T) *T {
	if *pointer == nil {
		*pointer = new(T)
	}
	return *pointer
}

func ensureMap(entries *map[string]string) map[string]string {
	if *entries == nil {
		*entries = map[string]string{}
	}
	return *entries
}
