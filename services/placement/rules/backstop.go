package rules

// Reads a pod as it will be stored: its class annotation and label, schedulerName, nodeName and
// constraints.
//
//	Pod db-1: spec.nodeName "west-1" is outside class "east"; leave it out, or name a node of the class

import (
	"slices"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/state"
)

// ValidatePod refuses a pod that has got out of its class since it was stamped. old is nil on CREATE.
func ValidatePod(cluster Cluster, pod, old *state.Pod) (Verdict, error) {
	if alwaysAllowed(pod, old) || old != nil && !classEdited(pod, old) {
		return Verdict{}, nil
	}
	return underPolicy(cluster, pod.Namespace, func(policy Policy) (Verdict, bool, error) {
		check := podCheck{cluster: cluster, policy: policy, pod: pod, subject: "Pod " + pod.Name}
		var err error
		if old == nil {
			err = check.create()
		} else {
			err = check.update(old)
		}
		return check.Verdict, !check.Allowed(), err
	})
}

// alwaysAllowed holds for a new mirror pod, and for any update of a pod that is on its way out.
func alwaysAllowed(pod, old *state.Pod) bool {
	if old == nil {
		return isMirror(pod)
	}
	return pod.Terminating || old.Terminating
}

func classEdited(pod, old *state.Pod) bool {
	return pod.Annotations[names.Class] != old.Annotations[names.Class] || pod.Labels[names.Class] != old.Labels[names.Class]
}

type podCheck struct {
	Verdict
	cluster Cluster
	policy  Policy
	pod     *state.Pod
	subject string
}

func (c *podCheck) update(old *state.Pod) error {
	namespace, err := c.cluster.Namespace(c.pod.Namespace)
	if err != nil {
		return err
	}
	edit := func(path, from, to string) {
		switch {
		case from == to, c.policy.Accepts(to):
		case to == "":
			c.forbid(c.subject, path, "%s cannot be removed; delete the pod to give it another class", Quote(from))
		case old.NodeName != "" && namespace != nil && to == namespace.Class:
			// Cozystack's lineage webhook does this on any update, and a bound pod no longer moves.
		default:
			c.forbid(c.subject, path, "%s", c.policy.notAllowed(to))
		}
	}
	edit(annotationPath(names.Class), old.Annotations[names.Class], c.pod.Annotations[names.Class])
	edit(labelPath(names.Class), old.Labels[names.Class], c.pod.Labels[names.Class])
	return nil
}

func (c *podCheck) create() error {
	name := c.pod.Annotations[names.Class]
	if label, present := c.pod.Labels[names.Class]; present && label != name {
		c.forbid(c.subject, labelPath(names.Class), "%s differs from the class annotation, %s", Quote(label), Quote(name))
	}
	if name == "" {
		return c.mayGoWithout()
	}
	if !c.policy.Accepts(name) {
		c.forbid(c.subject, annotationPath(names.Class), "%s", c.policy.notAllowed(name))
		return nil
	}
	class, err := c.cluster.Class(name)
	switch {
	case err != nil:
		return err
	case class != nil:
		return c.heldTo(class)
	case c.pod.SchedulerName == names.Scheduler && c.pod.NodeName == "":
		c.Warn(c.subject, "class %s does not exist; the pod stays Pending until it does", Quote(name))
	default:
		c.forbid(c.subject, annotationPath(names.Class), "%s does not exist, so nothing would hold the pod to it", Quote(name))
	}
	return nil
}

func (c *podCheck) mayGoWithout() error {
	if c.policy.Class == "" {
		return nil
	}
	class, err := c.cluster.Class(c.policy.Class)
	if class != nil {
		c.forbid(c.subject, annotationPath(names.Class), "is missing, though %s has class %s; %s", c.policy.Namespace, Quote(class.Name), tampered)
	}
	return err
}

const tampered = "try again, and if this persists ask an administrator which webhook changes pods after lineage-placement"

func (c *podCheck) heldTo(class *state.Class) error {
	own, err := c.pod.Constraints()
	if err != nil {
		return err
	}
	for _, key := range Contradictions(own.NodeSelector, class.Spec.Constraints()) {
		c.forbid(c.subject, "spec.nodeSelector["+key+"]", "%s contradicts class %s, so the pod could never run; remove it, or choose another class",
			Quote(own.NodeSelector[key]), Quote(class.Name))
	}
	if slices.ContainsFunc(c.pod.Links.Owners, func(owner state.OwnerRef) bool { return owner.Kind == "DaemonSet" }) {
		c.Warn(c.subject, "its DaemonSet's pods for nodes outside class %s will stay Pending", Quote(class.Name))
	}
	if c.pod.SchedulerName != names.Scheduler {
		if err := c.carries(class); err != nil {
			return err
		}
	}
	if c.pod.NodeName != "" {
		return c.nodeIsIn(class)
	}
	return nil
}

func (c *podCheck) carries(class *state.Class) error {
	lacks, err := inlineInto(c.cluster, c.pod, class)
	if err != nil {
		return err
	}
	c.Violations = append(c.Violations, lacks.Violations...)
	labelled := true
	for key, value := range lacks.labels {
		labelled = labelled && c.pod.Labels[key] == value
	}
	if len(lacks.edits) > 0 || !labelled {
		c.forbid(c.subject, "spec.schedulerName", "%s does not enforce class %s, and the pod does not carry its constraints; %s",
			Quote(c.pod.SchedulerName), Quote(class.Name), tampered)
	}
	return nil
}

// nodeIsIn stands in for the scheduler, which a preset nodeName skips.
func (c *podCheck) nodeIsIn(class *state.Class) error {
	spec, err := constraintsOf(class)
	if err != nil {
		return err
	}
	node, err := c.cluster.Node(c.pod.NodeName)
	switch {
	case err != nil:
		return err
	case node == nil:
		c.forbid(c.subject, "spec.nodeName", "%s is no node of class %s: it does not exist", Quote(c.pod.NodeName), Quote(class.Name))
	case !NodeMatcher(spec)(node):
		c.forbid(c.subject, "spec.nodeName", "%s is outside class %s; leave it out, or name a node of the class", Quote(node.Name), Quote(class.Name))
	}
	return nil
}
