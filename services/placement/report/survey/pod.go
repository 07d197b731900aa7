package survey

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/state"
)

// Pod is a stored pod, trimmed to what a report reads. Its containers are never held.
type Pod struct {
	state.Pod
	Phase corev1.PodPhase
	// Unschedulable is what its scheduler last said, if that was that it found no node.
	Unschedulable string
	Gated         bool

	tolerations jsontext.Value
	// written is nil if the pod has no managedFields.
	written *written
	// applied is the class annotation of the file that kubectl last applied, or nil if it applied none.
	applied *string
}

// written says which fields somebody sent. The apiserver records that before it calls any
// webhook, so the others are admission's work.
type written struct{ class, constraints bool }

// Class is the class that the pod carries.
func (p *Pod) Class() string { return p.Annotations[names.Class] }

// Stamped reports whether the class annotation is known to be admission's, not its author's.
func (p *Pod) Stamped() bool { return p.written != nil && !p.written.class }

// Mirror reports whether the pod stands for one that a kubelet runs from a file.
func (p *Pod) Mirror() bool {
	_, annotated := p.Annotations[names.Mirror]
	return annotated && p.NodeName != ""
}

// Live reports whether the pod runs, or will, where admission has a say.
func (p *Pod) Live() bool {
	return p.Phase != corev1.PodSucceeded && p.Phase != corev1.PodFailed && !p.Terminating && !p.Mirror()
}

// Tolerations decodes the pod's.
func (p *Pod) Tolerations() (tolerations []corev1.Toleration, err error) {
	if len(p.tolerations) > 0 {
		err = json.Unmarshal(p.tolerations, &tolerations, state.Lenient)
	}
	return tolerations, err
}

// podObject is a pod, or a template of one.
type podObject struct {
	Metadata struct {
		Namespace   string           `json:"namespace"`
		Name        string           `json:"name"`
		Deleted     string           `json:"deletionTimestamp"`
		Labels      podLabels        `json:"labels"`
		Annotations podAnnotations   `json:"annotations"`
		Owners      []state.OwnerRef `json:"ownerReferences"`
		Managed     []managedFields  `json:"managedFields"`
	} `json:"metadata"`
	Spec struct {
		rawConstraints
		SchedulerName string         `json:"schedulerName"`
		NodeName      string         `json:"nodeName"`
		Tolerations   jsontext.Value `json:"tolerations"`
		Gates         []struct{}     `json:"schedulingGates"`
	} `json:"spec"`
	Status struct {
		Phase      corev1.PodPhase `json:"phase"`
		Conditions []struct {
			Reason  string `json:"reason"`
			Message string `json:"message"`
		} `json:"conditions"`
	} `json:"status"`
}

type rawConstraints struct {
	NodeSelector jsontext.Value `json:"nodeSelector,omitzero"`
	Affinity     jsontext.Value `json:"affinity,omitzero"`
	Spread       jsontext.Value `json:"topologySpreadConstraints,omitzero"`
}

func (c *rawConstraints) text() string {
	if len(c.NodeSelector)+len(c.Affinity)+len(c.Spread) == 0 {
		return ""
	}
	return keyOf(c)
}

type managedFields struct {
	Fields struct {
		Metadata struct {
			Annotations struct {
				Class *struct{} `json:"f:scheduler.cozystack.io/scheduling-class"`
			} `json:"f:annotations"`
		} `json:"f:metadata"`
		Spec struct {
			NodeSelector *struct{} `json:"f:nodeSelector"`
			Affinity     *struct{} `json:"f:affinity"`
			Spread       *struct{} `json:"f:topologySpreadConstraints"`
		} `json:"f:spec"`
	} `json:"fieldsV1"`
}

type (
	podLabels      map[string]string
	podAnnotations map[string]string
)

func (l *podLabels) UnmarshalJSONFrom(in *jsontext.Decoder) (err error) {
	*l, err = decodeEntries(in, names.PodLabel)
	return err
}

func (a *podAnnotations) UnmarshalJSONFrom(in *jsontext.Decoder) (err error) {
	*a, err = decodeEntries(in, func(key string) bool { return names.PodAnnotation(key) || key == corev1.LastAppliedConfigAnnotation })
	return err
}

// takeApplied removes kubectl's copy of the pod's file, which holds its env, and gives the class in it.
func (a podAnnotations) takeApplied() *string {
	text, present := a[corev1.LastAppliedConfigAnnotation]
	if !present {
		return nil
	}
	delete(a, corev1.LastAppliedConfigAnnotation)
	var file podObject
	if json.Unmarshal([]byte(text), &file, state.Lenient) != nil {
		return nil // Anyone may write the annotation.
	}
	return new(file.Metadata.Annotations[names.Class])
}

// decodeEntries reads the wanted entries of a map, and skips the others.
func decodeEntries(in *jsontext.Decoder, wanted func(string) bool) (map[string]string, error) {
	if in.PeekKind() != '{' {
		return nil, in.SkipValue()
	}
	entries := map[string]string{}
	_, err := in.ReadToken()
	for err == nil && in.PeekKind() != '}' {
		var token jsontext.Token
		if token, err = in.ReadToken(); err != nil {
			break
		}
		if key := token.String(); wanted(key) {
			var value string
			err = json.UnmarshalDecode(in, &value)
			entries[key] = value
		} else {
			err = in.SkipValue()
		}
	}
	if err == nil {
		_, err = in.ReadToken()
	}
	return entries, err
}

// ParsePod decodes one pod.
func ParsePod(data []byte) (*Pod, error) {
	var object podObject
	err := json.Unmarshal(data, &object, state.Lenient)
	return object.pod(), err
}

func (o *podObject) pod() *Pod {
	meta, spec := &o.Metadata, &o.Spec
	pod := &Pod{
		Pod: state.Pod{
			Namespace: meta.Namespace, Name: meta.Name, Labels: meta.Labels, Annotations: meta.Annotations,
			Links:         state.NewLinks(meta.Namespace, meta.Owners, meta.Labels),
			SchedulerName: spec.SchedulerName, NodeName: spec.NodeName, ConstraintsJSON: spec.text(),
			Terminating: meta.Deleted != "",
		},
		Phase: o.Status.Phase, Gated: len(spec.Gates) > 0, tolerations: spec.Tolerations, applied: meta.Annotations.takeApplied(),
	}
	for _, condition := range o.Status.Conditions {
		if condition.Reason == corev1.PodReasonUnschedulable {
			pod.Unschedulable = condition.Message
		}
	}
	if len(meta.Managed) > 0 {
		pod.written = &written{}
	}
	for _, manager := range meta.Managed {
		sent := manager.Fields.Spec
		pod.written.class = pod.written.class || manager.Fields.Metadata.Annotations.Class != nil
		pod.written.constraints = pod.written.constraints || sent.NodeSelector != nil || sent.Affinity != nil || sent.Spread != nil
	}
	return pod
}
