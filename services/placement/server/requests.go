package server

// Turns requests into the rules' terms, and refuses those that are malformed or too large.

import (
	"strings"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/lineage"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/state"
)

// MaxConstraintsBytes is a thousand times a usual pod's, and bounds the work of a merge.
const MaxConstraintsBytes = 256 << 10

func require(field, value string) error {
	if value == "" {
		return fault.InvalidRequest.Errorf("%s is required", field)
	}
	return nil
}

// requireNamespace refuses what could not be part of a URL. Any other name is simply looked up.
func requireNamespace(name string) error {
	if len(name) > 63 || strings.ContainsAny(name, "/%.") {
		return fault.InvalidRequest.Errorf("namespace %.70q is not a valid name", name)
	}
	return require("namespace", name)
}

func toApplication(ref *pb.ApplicationRef) (state.ApplicationRef, error) {
	if ref.GetKind() == "" || ref.GetName() == "" {
		return state.ApplicationRef{}, fault.InvalidRequest.Errorf(`application needs a kind and a name, such as {"kind": "Postgres", "name": "db"}`)
	}
	return state.ApplicationRef{Kind: ref.GetKind(), Name: ref.GetName()}, nil
}

func toOwners(refs []*pb.OwnerReference) ([]state.OwnerRef, error) {
	if len(refs) > lineage.MaxObjects {
		return nil, fault.LimitExceeded.Errorf("there are %d ownerReferences; the most is %d", len(refs), lineage.MaxObjects)
	}
	owners := make([]state.OwnerRef, len(refs))
	for i, ref := range refs {
		owners[i] = state.OwnerRef{APIVersion: ref.GetApiVersion(), Kind: ref.GetKind(), Name: ref.GetName(), UID: ref.GetUid(), Controller: ref.GetController()}
	}
	return owners, nil
}

func toPod(namespace string, pod *pb.Pod) (*state.Pod, error) {
	if pod == nil {
		return nil, fault.InvalidRequest.Errorf("pod is required")
	}
	if size := len(pod.GetConstraintsJson()); size > MaxConstraintsBytes {
		return nil, fault.LimitExceeded.Errorf("the pod's nodeSelector, affinity and spread take %d KiB; the most is %d", size>>10, MaxConstraintsBytes>>10)
	}
	owners, err := toOwners(pod.GetOwners())
	return &state.Pod{
		Namespace: namespace, Name: pod.GetName(),
		Labels: pod.GetLabels(), Annotations: pod.GetAnnotations(),
		Links:         state.NewLinks(namespace, owners, pod.GetLabels()),
		SchedulerName: pod.GetSchedulerName(), NodeName: pod.GetNodeName(),
		ConstraintsJSON: pod.GetConstraintsJson(),
		Terminating:     pod.GetTerminating(), SentByNode: pod.GetSentByNode(),
	}, err
}

type podRequest interface {
	GetNamespace() string
	GetPod() *pb.Pod
	GetOldPod() *pb.Pod
}

// toPods gives a nil old pod for a CREATE. An update is judged by metadata alone, and is not
// refused for the size of the rest: a pod from before the limits must stay editable.
func toPods(request podRequest) (pod, old *state.Pod, err error) {
	if request.GetOldPod() == nil || request.GetPod() == nil {
		pod, err = toPod(request.GetNamespace(), request.GetPod())
		return pod, nil, err
	}
	metadata := func(p *pb.Pod) *state.Pod {
		return &state.Pod{
			Namespace: request.GetNamespace(), Name: p.GetName(), Labels: p.GetLabels(), Annotations: p.GetAnnotations(),
			NodeName: p.GetNodeName(), Terminating: p.GetTerminating(),
		}
	}
	return metadata(request.GetPod()), metadata(request.GetOldPod()), nil
}

func toSettings(settings *pb.TenantSettings) rules.Settings {
	return rules.Settings{
		Class:    rules.ClassValue{Name: settings.GetSchedulingClass(), NotAString: settings.GetNotAString()},
		Allowed:  state.SplitList(strings.Join(settings.GetAllowedSchedulingClasses(), ",")),
		NotAList: settings.GetNotAList(),
	}
}
