package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/report/survey"
	"github.com/cozystack/placement/services/placement/report/words"
	"github.com/cozystack/placement/services/placement/state"
)

// pendingCause judges the pod as it is stored, which may differ from next, its successor.
func (e *explainer) pendingCause(pod *survey.Pod, next wishes) (string, error) {
	switch {
	case !pod.Live(), pod.NodeName != "":
		return "", nil
	case pod.Gated:
		return "its spec.schedulingGates keep it from the scheduler; whatever set them must remove them", nil
	}
	now, err := e.asStored(pod, next)
	if err != nil {
		return "", err
	}
	scheduler := cmp.Or(pod.SchedulerName, corev1.DefaultSchedulerName)
	if scheduler == names.Scheduler && pod.Class() != "" && now.class == nil {
		return fmt.Sprintf("its %s does not exist, and %s waits for it; create the class, or delete the pod", words.Class(pod.Class()), scheduler), nil
	}
	matching, exclusions := e.sift(now)
	switch {
	case matching == 0 && e.answer.GetMatchingNodes() > 0:
		return noNode(exclusions) + "; delete the pod, and its successor may use " + words.Count(e.answer.GetMatchingNodes(), "node"), nil
	case matching == 0:
		return noNode(exclusions), nil
	case pod.Unschedulable != "":
		cause := fmt.Sprintf("it may use %s, but %s says: %s", words.Count(matching, "node"), scheduler, e.ShownText(pod.Unschedulable))
		if now.class == nil {
			return cause, nil
		}
		if peers := hardPeerTerms(e.Shown(now.class.Spec.Constraints(), pod.Namespace), pod.Unschedulable); peers != "" {
			cause = strings.TrimSuffix(cause, ".") + ". Its " + words.Class(now.class.Name) + " says: " + peers
		}
		return cause, nil
	case e.answer.GetMatchingNodes() == 0:
		return "with " + words.Class(e.answer.GetSchedulingClass()) + ", " + noNode(e.answer.GetExclusions()), nil
	}
	return fmt.Sprintf("it may use %s, and no scheduler has reported on it; check that %s is running", words.Count(matching, "node"), scheduler), nil
}

// asStored gives what the pod's scheduler sees. Only cozystack-scheduler reads the class.
func (e *explainer) asStored(pod *survey.Pod, next wishes) (now wishes, err error) {
	now.tolerations = next.tolerations
	if now.own, err = pod.Constraints(); err != nil || pod.Class() == "" {
		return now, err
	}
	class, err := e.Class(pod.Class())
	if pod.SchedulerName == names.Scheduler || survey.Carries(now.own, class) {
		now.class = class
	}
	return now, err
}

func noNode(exclusions []*pb.Exclusion) string {
	if len(exclusions) == 0 {
		return "the cluster has no nodes"
	}
	reasons := make([]string, len(exclusions))
	for i, exclusion := range exclusions {
		reasons[i] = fmt.Sprintf("%s (rules out %s)", exclusion.GetConstraint(), words.Count(exclusion.GetNodes(), "node"))
	}
	return "no node fits: " + strings.Join(reasons, "; ")
}

// hardPeerTerms words those of a class's terms about other pods that the scheduler blames.
func hardPeerTerms(class state.Constraints, complaint string) string {
	var affinity corev1.Affinity
	blamed := state.Constraints{Affinity: &affinity}
	if own := class.Affinity.PodAffinity; own != nil && strings.Contains(complaint, "pod affinity") {
		affinity.PodAffinity = &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: own.RequiredDuringSchedulingIgnoredDuringExecution}
	}
	if own := class.Affinity.PodAntiAffinity; own != nil && strings.Contains(complaint, "anti-affinity") {
		affinity.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: own.RequiredDuringSchedulingIgnoredDuringExecution}
	}
	if strings.Contains(complaint, "topology spread") {
		blamed.Spread = slices.DeleteFunc(slices.Clone(class.Spread), func(s corev1.TopologySpreadConstraint) bool { return s.WhenUnsatisfiable != corev1.DoNotSchedule })
	}
	return strings.Join(words.Sentences(blamed), " ")
}
