package audit

import (
	"fmt"
	"slices"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/report/survey"
	"github.com/cozystack/placement/services/placement/report/words"
	"github.com/cozystack/placement/services/placement/rules"
)

// Tenant gives what is amiss with one tenant's policy, inherited settings included.
func Tenant(s *survey.Survey, tenant survey.Tenant) ([]*pb.Finding, error) {
	return tenantFindings(s, tenant, true)
}

// tenantFindings can leave a missing class to the ancestor that names it, so that one typo is one finding.
func tenantFindings(s *survey.Survey, tenant survey.Tenant, inheritedToo bool) ([]*pb.Finding, error) {
	var findings []*pb.Finding
	found := func(kind pb.FindingKind, remedy, format string, args ...any) {
		findings = append(findings, &pb.Finding{
			Kind: kind, Namespace: tenant.Namespace, ObjectKind: "Namespace", Name: tenant.Namespace,
			Message: tenant.Namespace + " " + fmt.Sprintf(format, args...), Remedy: remedy,
		})
	}
	named := func(namespace string) string {
		if namespace == tenant.Namespace || s.ClusterWide {
			return namespace
		}
		return "a parent"
	}

	var missing []string
	for _, name := range tenant.Accepted() {
		from := tenant.ListFrom
		if name == tenant.Class {
			from = tenant.ClassFrom
		}
		if from != tenant.Namespace && !inheritedToo && isAudited(s, from) {
			continue
		}
		switch class, err := s.Class(name); {
		case err != nil:
			return nil, err
		case class != nil:
		case name == tenant.Class:
			found(pb.FindingKind_FINDING_KIND_TENANT_CLASS_MISSING, "create the SchedulingClass, or correct the class of "+named(from),
				"has %s, which does not exist, so its pods get no class", words.Class(name))
		default:
			missing = append(missing, name)
		}
	}
	if missing != nil {
		found(pb.FindingKind_FINDING_KIND_TENANT_CLASS_MISSING, "create the SchedulingClass, or correct the allowedSchedulingClasses of "+named(tenant.ListFrom),
			"lists %s, for which there is no SchedulingClass", words.Classes(missing))
	}

	own := tenant.Own
	if own.Class != "" && own.Class != tenant.Class {
		found(pb.FindingKind_FINDING_KIND_TENANT_OVERRIDDEN, "remove its own class, or that of "+named(tenant.ClassFrom),
			"sets %s, but %s of %s wins", words.Class(own.Class), words.Class(tenant.Class), named(tenant.ClassFrom))
	}
	if len(own.Allowed) > 0 && !sameSet(own.Allowed, tenant.Allowed) {
		found(pb.FindingKind_FINDING_KIND_TENANT_OVERRIDDEN, "remove its own list, or put these classes on that of "+named(tenant.ListFrom),
			"lists %s, but the list of %s wins", words.Classes(own.Allowed), named(tenant.ListFrom))
	}
	if own.UnreadLabel != "" {
		found(pb.FindingKind_FINDING_KIND_TENANT_UNREAD_LABEL, "set the Tenant's spec.schedulingClass or the label "+names.Class+" instead, and remove this one",
			"has the label %s=%s, which nothing reads", names.UnreadClassLabel, rules.Quote(own.UnreadLabel))
	}
	return findings, nil
}

func isAudited(s *survey.Survey, name string) bool {
	namespace := s.Store.Namespace(name)
	return namespace != nil && !s.IsExempt(namespace)
}

func sameSet(a, b []string) bool {
	set := func(list []string) []string { return slices.Compact(slices.Sorted(slices.Values(list))) }
	return slices.Equal(set(a), set(b))
}
