package render

import (
	"strings"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

// Preview writes what a change would move, and what admission would say of it.
func (p *Printer) Preview(answer *pb.PreviewResponse) {
	if effects := answer.GetEffects(); len(effects) > 0 {
		p.effects(effects)
		p.line("")
	}
	summary := answer.GetSummary()
	p.verdicts(summary.GetAdmission())
	if Count(summary.GetAdmission()).Refused > 0 {
		p.line("Admission would refuse this change. Otherwise, %s.", summary.GetMessage())
	} else if message := summary.GetMessage(); message != "" {
		p.line("%s%s.", strings.ToUpper(message[:1]), message[1:])
	}
}

func (p *Printer) effects(effects []*pb.Effect) {
	var rows table
	add := func(namespace, object, class, nodes, application, message string) {
		if p.Format == Wide {
			rows.add(namespace, object, class, nodes, application, message)
		} else {
			rows.add(namespace, object, class, nodes, application)
		}
	}
	add("NAMESPACE", "OBJECT", "CLASS", "NODES", "POD OF", "EFFECT")
	for _, e := range effects {
		class := change(orNone(e.GetClassBefore()), orNone(e.GetClassAfter()))
		nodes := change(number(e.GetNodesBefore()), number(e.GetNodesAfter()))
		switch {
		case e.GetUndecided():
			class, nodes = change(class, "<unknown>"), "<unknown>"
		case e.GetStranded():
			nodes += " (stranded)"
		case e.GetClassBefore() == e.GetClassAfter() && e.GetNodesBefore() == e.GetNodesAfter():
			nodes += " (placed otherwise)"
		}
		add(e.GetNamespace(), e.GetObjectKind()+"/"+e.GetName(), class, nodes, Application(e.GetApplication()), e.GetMessage())
	}
	p.listing(rows)
	for _, e := range effects {
		if e.GetUndecided() && p.Format != Wide {
			p.Warn("pod " + e.GetName() + within(e.GetNamespace()) + " " + e.GetMessage())
		}
	}
}

func change(before, after string) string {
	if before == after {
		return after
	}
	return before + " -> " + after
}
