package render

import (
	pb "github.com/cozystack/placement/proto/placement/v1"
)

// Applications lists a tenant's applications, or all of them if namespace is empty.
func (p *Printer) Applications(namespace string, applications []*pb.Application) {
	if len(applications) == 0 {
		p.Remark("No applications found%s.", within(namespace))
		return
	}
	first := 0
	if namespace != "" {
		first = 1
	}
	var rows table
	rows.add([]string{"NAMESPACE", "APPLICATION", "ASKS FOR", "CLASS", "CHOSEN BY"}[first:]...)
	for _, a := range applications {
		rows.add([]string{a.GetNamespace(), Application(a.GetApplication()), orNone(a.GetRequestedClass()), orNone(a.GetSchedulingClass()), chooser(a.GetSource())}[first:]...)
	}
	p.listing(rows)
	for _, application := range applications {
		p.Warn(application.GetWarnings()...)
	}
}

// Resolved lists the class of each of questions, which are about applications or a bare namespace.
func (p *Printer) Resolved(questions []*pb.ResolveClassRequest, answers []*pb.ResolveClassResponse) {
	var rows table
	rows.add("NAMESPACE", "APPLICATION", "CLASS", "CHOSEN BY")
	for i, answer := range answers {
		rows.add(questions[i].GetNamespace(), orNone(Application(questions[i].GetApplication())), orNone(answer.GetSchedulingClass()), chooser(answer.GetSource()))
	}
	p.listing(rows)
	for _, answer := range answers {
		p.Warn(answer.GetWarnings()...)
	}
}
