package rules

// Writes a pod's class annotation and label, and either its schedulerName or its constraints.

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/state"
)

// Delivery says how a class reaches the scheduler.
type Delivery struct {
	// Inline merges every class into its pods, instead of sending them to cozystack-scheduler.
	Inline bool
	// InlineSchedulers are those whose pods would lose something on another, and so get it inline.
	InlineSchedulers []string
}

// Stamp is the answer for a new pod.
type Stamp struct {
	Resolution
	Edits []Edit
	// Violations say why the class cannot be written into this pod.
	Violations []Violation
}

// Stamp resolves the class of q.Pod and gives the edits that deliver it.
func (d Delivery) Stamp(cluster Cluster, q Question) (Stamp, error) {
	pod := q.Pod
	if isMirror(pod) {
		return Stamp{}, nil
	}
	resolution, err := Resolve(cluster, q)
	if err != nil {
		return Stamp{}, err
	}
	stamp := Stamp{Resolution: resolution}
	class := stamp.ClassName()
	edits := make(editList, 0, 3)
	edits.setEntry(classAnnotationPointer, pod.Annotations, names.Class, class)
	edits.setEntry(classLabelPointer, pod.Labels, names.Class, classLabel(class))

	switch {
	case class == "":
	case d.Inline || slices.Contains(d.InlineSchedulers, pod.SchedulerName):
		inline, err := inlineInto(cluster, pod, stamp.Class)
		if err != nil {
			return Stamp{}, err
		}
		delete(inline.labels, names.Class) // Set above.
		for _, key := range slices.Sorted(maps.Keys(inline.labels)) {
			edits.setEntry(labelPointer(key), pod.Labels, key, inline.labels[key])
		}
		edits, stamp.Violations = append(edits, inline.edits...), inline.Violations
	case pod.SchedulerName != names.Scheduler:
		edits.add("/spec/schedulerName", names.Scheduler)
	}
	stamp.Edits = edits
	return stamp, nil
}

// isMirror needs the caller's group as well, since anyone can write the annotation.
func isMirror(pod *state.Pod) bool {
	_, annotated := pod.Annotations[names.Mirror]
	return annotated && pod.SentByNode
}

// classLabel is empty for a name that no label can hold. An object's name differs from a label's
// value only in the length allowed.
func classLabel(class string) string {
	if len(class) > content.LabelValueMaxLength {
		return ""
	}
	return class
}

// inlined is what a pod still lacks of a class's constraints.
type inlined struct {
	Verdict
	edits editList
	// labels are those by which the class's terms select the pod's peers.
	labels map[string]string
}

func inlineInto(cluster Cluster, pod *state.Pod, class *state.Class) (inlined, error) {
	var result inlined
	before, err := pod.Constraints()
	if err != nil {
		return result, err
	}
	spec, labels, err := BindClass(cluster, pod, class)
	if err != nil {
		return result, err
	}
	if value, byClass := labels[names.Class]; byClass && value == "" {
		result.forbid("Pod "+pod.Name, annotationPath(names.Class), "%s selects pods by its label, and is too long for one; "+
			"ask an administrator to give the class a name of at most %d characters", Quote(class.Name), content.LabelValueMaxLength)
		return result, nil
	}
	after, err := Merge(before, spec)
	if err != nil {
		return result, err
	}
	result.labels = labels
	result.edits, err = diffConstraints(before, after)
	return result, err
}

// BindClass gives a class's constraints for one pod: a term with no labelSelector selects the
// pod's peers. It also gives the labels by which it does, nil if no term needs them.
func BindClass(cluster Cluster, pod *state.Pod, class *state.Class) (state.Constraints, map[string]string, error) {
	spec, err := constraintsOf(class)
	if err != nil {
		return spec, nil, err
	}
	spec = spec.Clone()
	open := openSelectors(spec)
	if len(open) == 0 {
		return spec, nil, nil
	}
	application, err := cluster.ApplicationOf(pod)
	if err != nil {
		return spec, nil, err
	}
	peers := map[string]string{names.Class: classLabel(class.Name)}
	if application != nil {
		peers = map[string]string{
			names.ApplicationGroupLabel: names.ApplicationGroup,
			names.ApplicationKindLabel:  application.Application.Kind,
			names.ApplicationNameLabel:  application.Application.Name,
		}
	}
	for _, selector := range open {
		*selector = selectorOf(peers)
	}
	return spec, peers, nil
}

func constraintsOf(class *state.Class) (state.Constraints, error) {
	if class.Unreadable != nil {
		return state.Constraints{}, fault.ReadFailed.Errorf("%w", class.Unreadable)
	}
	return class.Spec.Constraints(), nil
}
