package render

import (
	"cmp"
	"strings"

	"github.com/cozystack/placement/clients/placement"
	pb "github.com/cozystack/placement/proto/placement/v1"
)

// Explanation gives the answer first, and then how it comes about.
func (p *Printer) Explanation(question *pb.ExplainRequest, answer *pb.ExplainResponse) {
	p.table("", overview(question, answer))
	if cause := answer.GetPendingCause(); cause != "" {
		p.list("Likely cause", []string{cause})
	}
	p.owners(answer.GetOwnerChain())
	p.candidates(answer.GetCandidates())
	p.list("Constraints", answer.GetMeaning())
	p.yaml("As a pod spec", answer.GetConstraintsJson())
	p.nodes(answer)
	p.hami(answer.GetHamiPolicies())
	p.list("Warnings", answer.GetWarnings())
}

func overview(question *pb.ExplainRequest, answer *pb.ExplainResponse) table {
	var fields table
	class := orNone(answer.GetSchedulingClass())
	if answer.GetSchedulingClass() != "" {
		class += ", chosen by the " + placement.SourceName(answer.GetSource())
	}
	if pod := question.GetPod(); pod != "" {
		fields.add("Pod:", pod)
		fields.add("Status:", podStatus(answer))
		if answer.GetCurrentClass() != answer.GetSchedulingClass() {
			class = orNone(answer.GetCurrentClass()) + "; a new pod would get " + class
		}
	}
	fields.add("Application:", orNone(Application(cmp.Or(answer.GetApplication(), question.GetApplication()))))
	fields.add("Class:", class)
	tenantClass, list := policy(answer.GetTenant())
	fields.add("Tenant:", question.GetNamespace())
	fields.add(indent+"Its class:", tenantClass)
	fields.add(indent+"Also allowed:", list)
	return fields
}

func podStatus(answer *pb.ExplainResponse) string {
	status := cmp.Or(answer.GetPhase(), "Unknown")
	if answer.GetNode() != "" {
		status += " on " + answer.GetNode()
	}
	return status
}

func (p *Printer) owners(chain []*pb.ChainLink) {
	if len(chain) < 2 {
		return
	}
	var rows table
	for i, link := range chain {
		object := link.GetKind() + "/" + link.GetName()
		if i == 0 {
			rows.add(object)
		} else {
			rows.add(strings.Repeat("   ", i-1)+"└─ "+object, link.GetVia())
		}
	}
	p.section("Owners:")
	p.table(indent, rows)
}

func (p *Printer) candidates(candidates []*pb.Candidate) {
	if len(candidates) == 0 {
		return
	}
	var rows table
	rows.add("ASKED BY", "CLASS", "RESULT", "WHY")
	for _, candidate := range candidates {
		result := "lost"
		if candidate.GetWon() {
			result = "won"
		}
		rows.add(placement.SourceName(candidate.GetSource()), candidate.GetSchedulingClass(), result, candidate.GetReason())
	}
	p.section("Candidates:")
	p.table(indent, rows)
}

func (p *Printer) nodes(answer *pb.ExplainResponse) {
	p.section("Nodes: %d of %d match", answer.GetMatchingNodes(), answer.GetTotalNodes())
	for _, exclusion := range answer.GetExclusions() {
		examples := ""
		if names := exclusion.GetExamples(); len(names) > 0 {
			examples = " (" + strings.Join(andMore(names, exclusion.GetNodes()), ", ") + ")"
		}
		p.line(indent+"%d ruled out%s: %s", exclusion.GetNodes(), examples, exclusion.GetConstraint())
	}
}

func (p *Printer) hami(policies []*pb.HamiPolicy) {
	if len(policies) == 0 {
		return
	}
	var rows table
	for _, policy := range policies {
		value := policy.GetValue()
		if policy.GetIsDefault() {
			value += " (the default)"
		}
		rows.add(policy.GetKey(), value)
	}
	p.section("HAMi policies:")
	p.table(indent, rows)
}
