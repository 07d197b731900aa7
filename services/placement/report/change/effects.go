package change

import (
	"fmt"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/report/survey"
	"github.com/cozystack/placement/services/placement/report/words"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/state"
	"github.com/cozystack/placement/services/placement/wire"
)

type previewer struct {
	*overlay
	out     *survey.Stream[*pb.Effect]
	summary *pb.PreviewSummary
	// moving has the applications of the pods that move, of which there are ofApplications.
	moving         map[application]bool
	ofApplications int32
	// terms remembers editedTerms.
	terms map[string]string
	// unsure is set once a pod is counted that may also stay as it is.
	unsure bool
}

type application struct {
	namespace string
	state.ApplicationRef
}

// outlook is a class, and the nodes that it leaves.
type outlook struct {
	class string
	nodes survey.NodeSet
}

func (p *previewer) outlook(r rules.Resolution) outlook {
	return outlook{r.ClassName(), p.before.Nodes.OfClass(r.Class)}
}

func (o outlook) equal(other outlook) bool {
	return o.class == other.class && o.nodes.Equal(other.nodes)
}

// compare gives nil if nothing changes.
func (p *previewer) compare(namespace, kind, name string, was, is outlook) *pb.Effect {
	stranded := is.nodes.Len() == 0 && len(p.before.Nodes.All()) > 0
	if was.equal(is) && (stranded || p.editedTerms(is.class) == "") {
		return nil
	}
	effect := &pb.Effect{
		Namespace: namespace, ObjectKind: kind, Name: name,
		ClassBefore: was.class, ClassAfter: is.class, NodesBefore: was.nodes.Len(), NodesAfter: is.nodes.Len(),
		Stranded: stranded,
	}
	effect.Message = "moves from " + words.Class(was.class) + " to " + words.Class(is.class)
	if was.class == is.class {
		effect.Message = "keeps " + words.Class(is.class)
	}
	switch {
	case effect.Stranded:
		effect.Message += ", and is left with no node"
	case was.equal(is):
		effect.Message += ", and may land elsewhere by its new " + p.editedTerms(is.class)
	case was.nodes.Equal(is.nodes):
		effect.Message += ", on the same nodes"
	case effect.NodesBefore == effect.NodesAfter:
		effect.Message += ", and may use a different set of " + words.Count(effect.NodesAfter, "node")
	default:
		effect.Message += fmt.Sprintf(", and may use %s instead of %d", words.Count(effect.NodesAfter, "node"), effect.NodesBefore)
	}
	return effect
}

// tenant sends the effects on a tenant's plain pods, and on each of its applications.
func (p *previewer) tenant(before, after side) error {
	namespace := after.tenant.Namespace
	one := func(kind, name string, old, now *state.Release, isNew bool, count *int32) error {
		var was rules.Resolution
		is, err := after.ResolveApplication(after.tenant.Policy, now)
		if err == nil && !isNew {
			was, err = before.ResolveApplication(before.tenant.Policy, old)
		}
		effect := p.compare(namespace, kind, name, p.outlook(was), p.outlook(is))
		if effect == nil || err != nil {
			return err
		}
		if isNew {
			effect.Message = "is new, and gets " + words.Class(effect.ClassAfter) + ", which allows " + words.Count(effect.NodesAfter, "node")
		} else if old != nil && now == nil {
			effect.Message = "is deleted; any pod that outlives it " + effect.Message
		}
		*count++
		return p.out.Add(effect)
	}
	if err := one(state.Namespaces.Name, namespace, nil, nil, before.tenant.Own == nil, &p.summary.Tenants); err != nil {
		return err
	}
	for _, old := range before.ApplicationsIn(namespace) {
		ref := old.Application
		if err := one(ref.Kind, ref.Name, old, after.Store.Application(namespace, ref), false, &p.summary.Applications); err != nil {
			return err
		}
	}
	for _, now := range after.ApplicationsIn(namespace) {
		if ref := now.Application; before.Store.Application(namespace, ref) == nil {
			if err := one(ref.Kind, ref.Name, nil, now, true, &p.summary.Applications); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *previewer) pod(before, after side, pod *survey.Pod) error {
	effect, err := p.podEffect(before, after, pod)
	if survey.OfOnePod(err) {
		p.unsure = true
		effect, err = &pb.Effect{
			Namespace: pod.Namespace, ObjectKind: "Pod", Name: pod.Name, ClassBefore: pod.Class(), ClassAfter: pod.Class(),
			Undecided: true, Message: "may move, but its class cannot be told: " + err.Error(),
		}, nil
	}
	if effect == nil || err != nil {
		return err
	}
	switch release, err := before.ApplicationOf(&pod.Pod); {
	case release != nil:
		effect.Application, p.moving[application{pod.Namespace, release.Application}] = wire.Application(release.Application), true
		p.ofApplications++
	case err != nil && !survey.OfOnePod(err):
		return err
	}
	if p.summary.Pods++; effect.Stranded {
		p.summary.StrandedPods++
	}
	return p.out.Add(effect)
}

func (p *previewer) podEffect(before, after side, pod *survey.Pod) (*pb.Effect, error) {
	successor, err := before.Successor(before.tenant.Policy, pod)
	if err != nil {
		return nil, err
	}
	was, err := before.ResolvePod(before.tenant.Policy, successor)
	if err != nil {
		return nil, err
	}
	is, err := after.ResolvePod(after.tenant.Policy, successor)
	if err != nil || was.Class == is.Class {
		return nil, err
	}
	own, err := before.OwnConstraints(pod)
	if err != nil {
		return nil, err
	}
	usable, err := before.Nodes.OfPod(pod, own)
	if err != nil {
		return nil, fault.ReadFailed.Errorf("the tolerations of pod %s: %w", pod.Name, err)
	}
	from, to := p.outlook(was), p.outlook(is)
	from.nodes, to.nodes = from.nodes.And(usable), to.nodes.And(usable)
	effect := p.compare(pod.Namespace, "Pod", pod.Name, from, to)
	p.unsure = p.unsure || effect != nil && from.equal(to)
	return effect, nil
}

func (p *previewer) inWords() string {
	s := p.summary
	if s.Pods == 0 {
		if s.Tenants+s.Applications == 0 {
			return "no tenant, application or pod changes its class or its nodes"
		}
		return fmt.Sprintf("no pod moves; new pods of %s and %s are affected", words.Count(s.Tenants, "tenant"), words.Count(s.Applications, "application"))
	}
	pods, applications := words.Count(s.Pods, "pod"), words.Count(len(p.moving), "application")
	switch {
	case p.ofApplications == s.Pods:
		pods += " of " + applications
	case p.ofApplications > 0:
		pods = fmt.Sprintf("%s of %s and %s", words.Count(p.ofApplications, "pod"), applications, words.Count(s.Pods-p.ofApplications, "other pod"))
	}
	verb, their := "move", "their"
	if s.Pods == 1 {
		verb, their = "moves", "its"
	}
	if p.unsure {
		verb = "may move"
	}
	sentence := fmt.Sprintf("%s %s at %s next restart", pods, verb, their)
	if s.StrandedPods > 0 {
		sentence += "; " + words.Count(s.StrandedPods, "pod") + " would have no node"
	}
	return sentence
}
