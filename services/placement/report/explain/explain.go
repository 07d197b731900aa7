// Package explain tells how a pod or an application comes by its class, and where that lets it run.
package explain

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	corev1 "k8s.io/api/core/v1"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/report/browse"
	"github.com/cozystack/placement/services/placement/report/survey"
	"github.com/cozystack/placement/services/placement/report/words"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/state"
	"github.com/cozystack/placement/services/placement/wire"
)

type explainer struct {
	*survey.Survey
	tenant survey.Tenant
	answer *pb.ExplainResponse
}

func start(s *survey.Survey, namespace string) (*explainer, error) {
	tenant, err := s.Tenant(namespace)
	if err != nil {
		return nil, err
	}
	described, err := browse.Tenant(s, tenant)
	return &explainer{s, tenant, &pb.ExplainResponse{Tenant: described}}, err
}

// Application explains the class of an application's new pods.
func Application(s *survey.Survey, namespace string, ref state.ApplicationRef) (*pb.ExplainResponse, error) {
	e, err := start(s, namespace)
	if err != nil {
		return nil, err
	}
	application, err := s.Application(namespace, ref)
	if err != nil {
		return nil, err
	}
	if application == nil {
		return nil, fault.ObjectNotFound.Errorf("%.63s %s does not exist in %s", ref.Kind, rules.Quote(ref.Name), namespace)
	}
	var resolution rules.Resolution
	if s.IsExempt(e.tenant.Own) {
		e.warn("%s", survey.ExemptWarning(namespace))
	} else if resolution, err = s.ResolveApplication(e.tenant.Policy, application); err != nil {
		return nil, err
	}
	e.answer.Application = wire.Application(ref)
	e.answer.OwnerChain = []*pb.ChainLink{{Kind: ref.Kind, Name: ref.Name}}
	e.choice(resolution)
	e.nodes(wishes{class: resolution.Class, anyTaint: true})
	if resolution.Class == nil {
		return e.answer, e.constraints(state.Constraints{})
	}
	return e.answer, e.constraints(resolution.Class.Spec.Constraints())
}

func (e *explainer) warn(format string, args ...any) {
	e.answer.Warnings = append(e.answer.Warnings, fmt.Sprintf(format, args...))
}

func (e *explainer) choice(r rules.Resolution) {
	e.answer.SchedulingClass, e.answer.Source = r.ClassName(), wire.Source(r.Source)
	e.answer.Warnings = append(e.answer.Warnings, r.Warnings...)
	for _, candidate := range r.Candidates {
		e.answer.Candidates = append(e.answer.Candidates, &pb.Candidate{
			SchedulingClass: candidate.Class, Source: wire.Source(candidate.Source), Won: candidate.Outcome == rules.Won, Reason: reason(r, candidate),
		})
	}
	if r.Class != nil && r.Class.Unreadable != nil {
		e.warn("%v", r.Class.Unreadable)
	}
}

func reason(r rules.Resolution, candidate rules.Candidate) string {
	switch {
	case candidate.Outcome == rules.Outranked:
		return "the " + r.Source.String() + "'s choice comes first"
	case candidate.Outcome == rules.NotAccepted:
		return "it is not in the allowedSchedulingClasses of " + r.Policy.Namespace
	case candidate.Outcome == rules.NotFound:
		return "no SchedulingClass has this name"
	case candidate.Source != rules.FromTenant:
		return "the tenant allows it, and it exists"
	case len(r.Candidates) > 1:
		return "it is the tenant's class, and the other choices were passed over"
	}
	return "it is the tenant's class, and nothing asks for another"
}

func (e *explainer) constraints(c state.Constraints) error {
	shown := e.Shown(c, e.tenant.Namespace)
	if shown.Affinity != nil && *shown.Affinity == (corev1.Affinity{}) {
		shown.Affinity = nil
	}
	text, err := json.Marshal(shown, json.Deterministic(true), state.Lenient)
	e.answer.ConstraintsJson, e.answer.Meaning = string(text), slices.Compact(words.Meaning(shown))
	return err
}
