package site

import (
	"context"
	"slices"
	"strings"

	"github.com/cozystack/placement/clients/placement"
	pb "github.com/cozystack/placement/proto/placement/v1"
)

// findingKind is a kind of finding as an address and a page name it.
type findingKind struct {
	kind        pb.FindingKind
	Slug, Title string
}

var findingKinds = []findingKind{
	{pb.FindingKind_FINDING_KIND_TENANT_CLASS_MISSING, "tenant-class-missing", "Tenant names a missing class"},
	{pb.FindingKind_FINDING_KIND_POD_OFF_CLASS_NODES, "pod-off-class-nodes", "Pod is off its class's nodes"},
	{pb.FindingKind_FINDING_KIND_POD_CLASS_DIFFERS, "pod-class-differs", "Pod would get another class"},
	{pb.FindingKind_FINDING_KIND_POD_UNDECIDED, "pod-undecided", "Pod's class cannot be decided"},
	{pb.FindingKind_FINDING_KIND_POD_HAMI_POLICY_INVALID, "pod-hami-policy-invalid", "Pod has an invalid HAMi policy"},
	{pb.FindingKind_FINDING_KIND_APPLICATION_FALLS_BACK, "application-falls-back", "Application falls back"},
	{pb.FindingKind_FINDING_KIND_TENANT_OVERRIDDEN, "tenant-overridden", "Tenant is overridden by its parent"},
	{pb.FindingKind_FINDING_KIND_TENANT_UNREAD_LABEL, "tenant-unread-label", "Tenant has a label that nothing reads"},
	{pb.FindingKind_FINDING_KIND_CLASS_UNUSED, "class-unused", "Class is unused"},
}

func findingKindOf(kind pb.FindingKind) findingKind {
	for _, known := range findingKinds {
		if known.kind == kind {
			return known
		}
	}
	return findingKind{kind: kind, Title: kind.String()}
}

// window picks the findings to keep: of those that contain search, size after the first skip.
type window struct {
	search     string
	skip, size int32
}

// findings are the totals of an audit, and one window of it.
type findings struct {
	Kept            []*pb.Finding
	Total, PodsRead int32
	byKind          map[pb.FindingKind]int32
}

type tally struct {
	findingKind
	Count int32
}

// Tallies counts the kinds that were found, the gravest first.
func (f *findings) Tallies() (tallies []tally) {
	for _, known := range findingKinds {
		if n := f.byKind[known.kind]; n > 0 {
			tallies = append(tallies, tally{known, n})
		}
	}
	return tallies
}

func (s *site) findings(ctx context.Context, request *pb.AuditRequest, keep window) (*findings, error) {
	stream, err := s.Service.Audit(ctx, request)
	if err != nil {
		return nil, err
	}
	found := &findings{byKind: map[pb.FindingKind]int32{}}
	search := strings.ToLower(keep.search)
	err = placement.Receive(stream, func(batch *pb.AuditResponse) error {
		found.PodsRead = max(found.PodsRead, batch.GetPodsRead())
		for _, finding := range batch.GetFindings() {
			if search != "" && !mentions(finding, search) {
				continue
			}
			if found.Total >= keep.skip && found.Total < keep.skip+keep.size {
				found.Kept = append(found.Kept, finding)
			}
			found.Total++
			found.byKind[finding.GetKind()]++
		}
		return nil
	})
	if err != nil {
		return nil, err // Part of an audit would pass for a clean one.
	}
	return found, nil
}

func mentions(finding *pb.Finding, lowerCase string) bool {
	text := finding.GetNamespace() + " " + finding.GetObjectKind() + "/" + finding.GetName() + " " + finding.GetMessage()
	return strings.Contains(strings.ToLower(text), lowerCase)
}

type auditPage struct {
	*visit
	Kinds    []findingKind
	Findings *findings
	Pager    pager
}

func (s *site) audit(ctx context.Context, v *visit) (_ any, err error) {
	page := &auditPage{visit: v, Kinds: findingKinds}
	request := &pb.AuditRequest{Namespace: v.Namespace, SkipPods: v.Param("pods") == "skip"}
	if slug := v.Param("kind"); slug != "" {
		i := slices.IndexFunc(findingKinds, func(known findingKind) bool { return known.Slug == slug })
		if i < 0 {
			return page, invalid("%q is not a kind of finding", slug)
		}
		request.Kinds = []pb.FindingKind{findingKinds[i].kind}
	}
	if page.Findings, err = s.findings(ctx, request, window{v.Param("q"), v.skipped(), pageSize}); err != nil {
		return page, err
	}
	total := page.Findings.Total
	page.Pager = v.pager(len(page.Findings.Kept), total, v.skipped()+pageSize < total, "")
	return page, nil
}
