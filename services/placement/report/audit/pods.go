package audit

import (
	"fmt"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/report/survey"
	"github.com/cozystack/placement/services/placement/report/words"
	"github.com/cozystack/placement/services/placement/rules"
)

const (
	classDiffers  = pb.FindingKind_FINDING_KIND_POD_CLASS_DIFFERS
	offClassNodes = pb.FindingKind_FINDING_KIND_POD_OFF_CLASS_NODES
	hamiInvalid   = pb.FindingKind_FINDING_KIND_POD_HAMI_POLICY_INVALID
	undecided     = pb.FindingKind_FINDING_KIND_POD_UNDECIDED
)

var podKinds = []pb.FindingKind{classDiffers, offClassNodes, hamiInvalid, undecided}

func (a *auditor) pod(tenant *survey.Tenant, pod *survey.Pod) error {
	a.named[pod.Class()] = true
	for _, policy := range a.hami.Policies() {
		if complaint := HamiComplaint(policy, pod); complaint != "" {
			if err := a.report(onPod(pod, hamiInvalid, "correct the annotation in the pod's template", "%s", complaint)); err != nil {
				return err
			}
		}
	}
	if !a.wants(classDiffers, offClassNodes, undecided) {
		return nil
	}
	var resolution rules.Resolution
	successor, err := a.Successor(tenant.Policy, pod)
	if err == nil {
		resolution, err = a.ResolvePod(tenant.Policy, successor)
	}
	switch {
	case survey.OfOnePod(err):
		return a.report(onPod(pod, undecided, "correct that before the pod restarts, or its successor may be refused", "the class that it would get now is unknown: %v", err))
	case err != nil:
		return err
	}
	if finding := Drift(a.Survey, pod, resolution); finding != nil {
		return a.report(finding)
	}
	return nil
}

// Drift compares a pod with what its successor would get, and gives nil if they agree.
func Drift(s *survey.Survey, pod *survey.Pod, successor rules.Resolution) *pb.Finding {
	class := successor.ClassName()
	if pod.Class() != class {
		remedy := "restart the pod"
		if len(pod.Links.Owners) == 0 {
			remedy = "delete the pod and create it again"
		}
		return onPod(pod, classDiffers, remedy, "it has %s, and would get %s now%s", words.Class(pod.Class()), words.Class(class), chosenBy(successor))
	}
	// A pod whose node is gone is about to be deleted, and one with none has not left its class.
	index, bound := s.Nodes.Index(pod.NodeName)
	if !bound || class == "" || successor.Class.Unreadable != nil || s.Nodes.OfClass(successor.Class).Has(index) {
		return nil
	}
	if !s.ClusterWide {
		return onPod(pod, offClassNodes, "restart the pod to move it", "its node does not satisfy its %s", words.Class(class))
	}
	return onPod(pod, offClassNodes, "restart the pod to move it, or restore the node's labels", "its node %s does not satisfy its %s", pod.NodeName, words.Class(class))
}

func chosenBy(resolution rules.Resolution) string {
	switch resolution.Source {
	case rules.FromApplication:
		return ", from " + resolution.Application.String()
	case rules.FromPod:
		return ", from its template's annotation"
	case rules.FromTenant:
		return ", from the tenant"
	}
	return ""
}

// HamiComplaint says what is wrong with a policy of a pod that got in unchecked, if anything is.
// HAMi compares values exactly, so one that admission would have trimmed is as bad as a typo.
func HamiComplaint(policy rules.HamiPolicy, pod *survey.Pod) string {
	value, present := pod.Annotations[policy.Key]
	if !present {
		return ""
	}
	complaint := policy.Complaint(value)
	if cleaned, valid := policy.Parse(value); valid && cleaned == value {
		return ""
	} else if valid {
		complaint = rules.Quote(value) + " has white space that HAMi misreads; write " + rules.Quote(cleaned)
	}
	return fmt.Sprintf("%s %s; its policy counts as the default, %s", policy.Key, complaint, rules.Quote(policy.Default))
}

func onPod(pod *survey.Pod, kind pb.FindingKind, remedy, format string, args ...any) *pb.Finding {
	return &pb.Finding{Kind: kind, Namespace: pod.Namespace, ObjectKind: "Pod", Name: pod.Name, Message: fmt.Sprintf(format, args...), Remedy: remedy}
}
