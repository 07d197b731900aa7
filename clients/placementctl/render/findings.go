package render

import (
	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/report/words"
)

// Findings writes some of an audit's findings. Their lines do not depend on each other, so they
// need not wait for the rest.
func (p *Printer) Findings(findings []*pb.Finding) {
	for _, f := range findings {
		object := f.GetObjectKind() + "/" + f.GetName()
		if f.GetObjectKind() != "Namespace" {
			object += within(f.GetNamespace())
		}
		if p.Format == Wide {
			p.line("%s: %s: %s; fix: %s", FindingName(f.GetKind()), object, f.GetMessage(), f.GetRemedy())
			continue
		}
		p.line("%s: %s", FindingName(f.GetKind()), object)
		p.line(indent+"%s", f.GetMessage())
		p.line(indent+"fix: %s", f.GetRemedy())
	}
}

// AuditTotals closes an audit.
func (p *Printer) AuditTotals(namespace string, findings int, podsRead int32) {
	found := "No findings"
	if findings > 0 {
		found = words.Count(findings, "finding")
	}
	p.Remark("%s%s; %s read.", found, within(namespace), words.Count(podsRead, "pod"))
}
