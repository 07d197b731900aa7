package change

import (
	"cmp"
	"slices"
	"strings"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/report/survey"
	"github.com/cozystack/placement/services/placement/state"
)

// Preview sends the effects on tenants and their applications, then on pods, then the summary.
func Preview(s *survey.Survey, admit Admission, request *pb.PreviewRequest, send func(*pb.PreviewResponse) error) error {
	objects, err := readObjects(s, request.GetNamespace(), request.GetApply(), request.GetDelete())
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(objects, (*object).movesPods) {
		return fault.InvalidRequest.Errorf("there is nothing to preview; give a Namespace, a Tenant, a SchedulingClass, an application or its HelmRelease")
	}
	changed, err := newOverlay(s, objects, false)
	if err != nil {
		return err
	}
	p := &previewer{overlay: changed, summary: &pb.PreviewSummary{}, moving: map[application]bool{}, terms: map[string]string{}}
	if p.summary.Admission, err = changed.check(admit, objects); err != nil {
		return err
	}
	for i, o := range objects {
		p.caution(o, request.GetNamespace(), p.summary.Admission[i])
	}
	p.out = survey.NewStream(func(effects []*pb.Effect, podsRead int32) error {
		return send(&pb.PreviewResponse{Effects: effects, PodsRead: podsRead})
	})
	if err := p.effects(request.GetNamespace()); err != nil {
		return err
	}
	p.summary.Message = p.inWords()
	effects, podsRead := p.out.Take()
	return send(&pb.PreviewResponse{Effects: effects, PodsRead: podsRead, Summary: p.summary})
}

func (o *object) movesPods() bool {
	return o.isApplication() || o.stored != nil && o.stored != state.Nodes
}

// caution says where the preview takes an object otherwise than its author may have meant.
func (p *previewer) caution(o *object, only string, result *pb.CheckResult) {
	warn := func(message string) { result.Warnings = append(result.Warnings, o.String()+": "+message) }
	switch {
	case o.stored == state.Nodes || templatePath(o) != nil:
		warn("what a change to a " + o.Kind + " moves is not previewed")
	case o.deleted && (o.makes != "" || o.stored == state.Namespaces):
		if p.exists(o) {
			warn("the pods of " + cmp.Or(o.makes, o.Name) + " are deleted with it, and are not counted")
		}
	case o.makes != "" && only != "" && only != o.makes:
		warn("it sets the policy of " + o.makes + ", which an answer about " + only + " leaves out; ask about the whole cluster to see what moves there")
	case o.stored == state.Namespaces:
		if old, now := p.before.Store.Namespace(o.Name), p.after.Store.Namespace(o.Name); old != nil && now != nil && old.Parent != "" && now.Parent == "" {
			warn("the manifest is taken as the whole object, and has no ownerReferences, so it leaves its parent " + old.Parent)
		}
	}
}

// side is a tenant before or after the change.
type side struct {
	*survey.Survey
	// tenant has a nil Own if it does not exist.
	tenant survey.Tenant
}

func sideOf(s *survey.Survey, namespace *state.Namespace) (side, error) {
	if namespace == nil {
		return side{Survey: s}, nil
	}
	tenant, err := s.TenantOf(namespace)
	if s.IsExempt(namespace) {
		tenant.Class, tenant.Allowed = "", nil
	}
	return side{s, tenant}, err
}

func (p *previewer) effects(only string) error {
	namespaces, err := p.scope(only)
	if err != nil {
		return err
	}
	var listed []survey.Tenant
	sides := map[string][2]side{}
	for _, namespace := range namespaces {
		before, err := sideOf(p.before, p.before.Store.Namespace(namespace.Name))
		if err != nil {
			return err
		}
		after, err := sideOf(p.after, namespace)
		if err != nil {
			return err
		}
		if !p.touches(before, after) {
			continue
		}
		if err := p.tenant(before, after); err != nil {
			return err
		}
		if before.tenant.Own == nil {
			continue // It is new, and has no pods.
		}
		sides[namespace.Name] = [2]side{before, after}
		if p.after.IsExempt(namespace) {
			listed = append(listed, before.tenant)
		} else {
			listed = append(listed, after.tenant)
		}
	}
	if len(listed) == 0 {
		return nil
	}
	if err := p.out.Flush(); err != nil {
		return err
	}
	return p.before.Pods(listed, nil, p.out.PodRead, func(_ *survey.Tenant, pod *survey.Pod) error {
		return p.pod(sides[pod.Namespace][0], sides[pod.Namespace][1], pod)
	})
}

// scope gives the namespaces to look at, as they are after the change. The pods of one that is
// deleted do not restart.
func (p *previewer) scope(only string) ([]*state.Namespace, error) {
	if only == "" {
		namespaces := p.after.AllNamespaces()
		slices.SortFunc(namespaces, func(a, b *state.Namespace) int { return strings.Compare(a.Name, b.Name) })
		return namespaces, nil
	}
	namespace, err := p.after.Namespace(only)
	if namespace != nil || err != nil {
		return []*state.Namespace{namespace}, err
	}
	_, err = p.before.Tenant(only)
	return nil, err
}

// touches reports whether anything that a tenant's pods depend on changes. Only then are they listed.
func (p *previewer) touches(before, after side) bool {
	was, is := before.tenant, after.tenant
	edited := func(class string) bool { return p.before.Store.Class(class) != p.after.Store.Class(class) }
	return was.Class != is.Class || !slices.Equal(was.Allowed, is.Allowed) ||
		p.released[is.Namespace] && len(is.Accepted()) > 0 ||
		edited(is.Class) || slices.ContainsFunc(is.Allowed, edited)
}
