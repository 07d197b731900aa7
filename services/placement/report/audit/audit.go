// Package audit finds what has drifted from today's policy.
package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/report/survey"
	"github.com/cozystack/placement/services/placement/report/words"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/state"
)

type auditor struct {
	*survey.Survey
	hami  rules.Hami
	kinds []pb.FindingKind
	out   *survey.Stream[*pb.Finding]
	// named has each class that a tenant, an application or a pod names.
	named map[string]bool
}

// Run sends the findings on tenants and their applications, then on pods, then on classes.
func Run(s *survey.Survey, hami rules.Hami, request *pb.AuditRequest, send func(*pb.AuditResponse) error) error {
	for _, kind := range request.GetKinds() {
		if _, known := pb.FindingKind_name[int32(kind)]; !known || kind == pb.FindingKind_FINDING_KIND_UNSPECIFIED {
			return fault.InvalidRequest.Errorf("kinds has %d, which is no kind of finding", kind)
		}
	}
	a := &auditor{Survey: s, hami: hami, kinds: request.GetKinds(), named: map[string]bool{}}
	a.out = survey.NewStream(func(findings []*pb.Finding, podsRead int32) error {
		return send(&pb.AuditResponse{Findings: findings, PodsRead: podsRead})
	})
	tenants, err := s.Tenants(request.GetNamespace())
	if err != nil {
		return err
	}
	for _, tenant := range tenants {
		if err := a.tenant(tenant, request.GetNamespace() != ""); err != nil {
			return err
		}
	}
	unused := request.GetNamespace() == "" && a.wants(pb.FindingKind_FINDING_KIND_CLASS_UNUSED)
	if !request.GetSkipPods() && (unused || a.wants(podKinds...)) {
		if err := a.out.Flush(); err != nil {
			return err
		}
		if err := s.Pods(tenants, nil, a.out.PodRead, a.pod); err != nil {
			return err
		}
	}
	if unused {
		if err := a.unusedClasses(); err != nil {
			return err
		}
	}
	return a.out.Flush()
}

func (a *auditor) wants(kinds ...pb.FindingKind) bool {
	return len(a.kinds) == 0 || slices.ContainsFunc(kinds, func(kind pb.FindingKind) bool { return slices.Contains(a.kinds, kind) })
}

func (a *auditor) report(findings ...*pb.Finding) error {
	for _, finding := range findings {
		if !a.wants(finding.GetKind()) {
			continue
		}
		if err := a.out.Add(finding); err != nil {
			return err
		}
	}
	return nil
}

func (a *auditor) tenant(tenant survey.Tenant, alone bool) error {
	if a.IsExempt(tenant.Own) {
		return nil
	}
	// What it inherits counts too: its ancestor may be exempt, and so not audited.
	for _, class := range slices.Concat(tenant.Accepted(), tenant.Own.Allowed, []string{tenant.Own.Class}) {
		a.named[class] = true
	}
	findings, err := tenantFindings(a.Survey, tenant, alone)
	if err != nil {
		return err
	}
	var fallbacks []*pb.Finding
	for _, application := range a.Applications(tenant.Namespace) {
		if application.Class == "" {
			continue
		}
		a.named[application.Class] = true
		resolution, err := a.ResolveApplication(tenant.Policy, application)
		if err != nil {
			return err
		}
		if resolution.Source != rules.FromApplication {
			fallbacks = append(fallbacks, a.fallsBack(application, resolution))
		}
	}
	// Sorting these costs far less than sorting the applications.
	slices.SortFunc(fallbacks, func(a, b *pb.Finding) int {
		return cmp.Or(strings.Compare(a.GetObjectKind(), b.GetObjectKind()), strings.Compare(a.GetName(), b.GetName()))
	})
	return a.report(append(findings, fallbacks...)...)
}

func (a *auditor) fallsBack(application *state.Release, resolution rules.Resolution) *pb.Finding {
	remedy := "change the application's spec.schedulingClass, or "
	// Listing a name that is no class would not help. A tenant is not told which classes exist.
	exists := !a.ClusterWide || a.Store.Class(application.Class) != nil
	switch {
	case resolution.Candidates[0].Outcome != rules.NotAccepted:
		remedy += "create the SchedulingClass " + rules.Quote(application.Class)
	case exists:
		remedy += "add " + rules.Quote(application.Class) + " to the tenant's allowedSchedulingClasses"
	default:
		remedy = "correct the application's spec.schedulingClass: there is no " + words.Class(application.Class)
	}
	return &pb.Finding{
		Kind:      pb.FindingKind_FINDING_KIND_APPLICATION_FALLS_BACK,
		Namespace: application.Namespace, ObjectKind: application.Application.Kind, Name: application.Application.Name,
		Message: resolution.Warnings[0], Remedy: remedy,
	}
}

func (a *auditor) unusedClasses() error {
	classes := slices.DeleteFunc(a.Store.AllClasses(), func(class *state.Class) bool { return a.named[class.Name] })
	slices.SortFunc(classes, func(a, b *state.Class) int { return strings.Compare(a.Name, b.Name) })
	findings := make([]*pb.Finding, len(classes))
	for i, class := range classes {
		findings[i] = &pb.Finding{
			Kind: pb.FindingKind_FINDING_KIND_CLASS_UNUSED, ObjectKind: names.ClassKind, Name: class.Name,
			Message: fmt.Sprintf("no tenant or application names %s", words.Class(class.Name)),
			Remedy:  "give it to a tenant, or delete it",
		}
	}
	return a.report(findings...)
}
