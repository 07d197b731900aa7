package explain

import (
	"slices"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/lineage"
	"github.com/cozystack/placement/services/placement/report/audit"
	"github.com/cozystack/placement/services/placement/report/survey"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/state"
	"github.com/cozystack/placement/services/placement/wire"
)

const hamiScheduler = "hami-scheduler"

// Pod explains the class that a pod would get now, and what holds the pod up if it is Pending.
func Pod(s *survey.Survey, hami rules.Hami, namespace, name string) (*pb.ExplainResponse, error) {
	e, err := start(s, namespace)
	if err != nil {
		return nil, err
	}
	pod, err := s.Pod(namespace, name)
	if err != nil {
		return nil, err
	}
	e.answer.CurrentClass, e.answer.Phase = pod.Class(), string(pod.Phase)
	if s.ClusterWide {
		e.answer.Node = pod.NodeName
	}
	if err := e.ownerChain(pod); err != nil {
		return nil, err
	}
	resolution, err := e.resolve(pod)
	if err != nil {
		return nil, err
	}
	e.choice(resolution)
	e.hamiPolicies(hami, pod)

	next := wishes{class: resolution.Class}
	if next.own, err = s.OwnConstraints(pod); err != nil {
		return nil, err
	}
	if next.tolerations, err = pod.Tolerations(); err != nil {
		return nil, fault.ReadFailed.Errorf("the tolerations of pod %s: %w", pod.Name, err)
	}
	e.nodes(next)
	if err := e.merged(pod, next); err != nil {
		return nil, err
	}
	e.answer.PendingCause, err = e.pendingCause(pod, next)
	return e.answer, err
}

// ownerChain goes as far as it may: an owner that cannot be read is often what is to be explained.
func (e *explainer) ownerChain(pod *survey.Pod) error {
	application, steps, err := lineage.Trace(e, &pod.Pod)
	chain := []*pb.ChainLink{{Kind: "Pod", Name: pod.Name}}
	for _, step := range steps {
		chain = append(chain, &pb.ChainLink{Kind: step.Kind, Name: step.Name, Via: string(step.Via)})
	}
	if application != nil {
		ref := application.Application
		if last := chain[len(chain)-1]; last.GetKind() != ref.Kind || last.GetName() != ref.Name {
			chain = append(chain, &pb.ChainLink{Kind: ref.Kind, Name: ref.Name, Via: "application labels"})
		}
		e.answer.Application = wire.Application(ref)
	}
	e.answer.OwnerChain = chain
	if survey.OfOnePod(err) {
		e.warn("its owners could not be followed to the end: %v", err)
		return nil
	}
	return err
}

func (e *explainer) resolve(pod *survey.Pod) (rules.Resolution, error) {
	switch {
	case e.IsExempt(e.tenant.Own):
		e.warn("%s", survey.ExemptWarning(pod.Namespace))
		return rules.Resolution{}, nil
	case pod.Mirror():
		e.warn("it is a mirror pod, which its kubelet runs whatever the class")
		return rules.Resolution{}, nil
	}
	successor, err := e.Successor(e.tenant.Policy, pod)
	if err != nil {
		return rules.Resolution{}, err
	}
	resolution, err := rules.ResolveUnder(e, e.tenant.Policy, rules.Question{Namespace: pod.Namespace, Pod: successor})
	if err != nil || !pod.Live() {
		return resolution, err
	}
	if finding := audit.Drift(e.Survey, pod, resolution); finding != nil {
		e.warn("%s; %s", finding.GetMessage(), finding.GetRemedy())
	}
	return resolution, nil
}

func (e *explainer) merged(pod *survey.Pod, w wishes) error {
	if w.class == nil || w.class.Unreadable != nil {
		return e.constraints(w.own)
	}
	class, _, err := rules.BindClass(e, &pod.Pod, w.class)
	if survey.OfOnePod(err) {
		class, err = w.class.Spec.Constraints(), nil // ownerChain has warned of it.
	}
	var both state.Constraints
	if err == nil {
		both, err = rules.Merge(w.own, class)
	}
	if err != nil {
		return err
	}
	return e.constraints(both)
}

func (e *explainer) hamiPolicies(hami rules.Hami, pod *survey.Pod) {
	annotated := func(policy rules.HamiPolicy) bool {
		_, present := pod.Annotations[policy.Key]
		return present
	}
	if pod.SchedulerName != hamiScheduler && !slices.ContainsFunc(hami.Policies(), annotated) {
		return
	}
	for _, policy := range hami.Policies() {
		inEffect := &pb.HamiPolicy{Key: policy.Key, Value: policy.Default, IsDefault: true}
		if complaint := audit.HamiComplaint(policy, pod); complaint != "" {
			e.warn("%s", complaint)
		} else if annotated(policy) {
			inEffect.Value, inEffect.IsDefault = pod.Annotations[policy.Key], false
		}
		e.answer.HamiPolicies = append(e.answer.HamiPolicies, inEffect)
	}
}
