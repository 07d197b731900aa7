package render

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/cozystack/placement/clients/placement"
	pb "github.com/cozystack/placement/proto/placement/v1"
)

func number(n int32) string { return strconv.Itoa(int(n)) }

func orNone(text string) string { return cmp.Or(text, none) }

func commas(items []string) string { return orNone(strings.Join(items, ",")) }

// Application writes "Postgres/db", as commands take it.
func Application(ref *pb.ApplicationRef) string {
	if ref.GetName() == "" {
		return ""
	}
	return ref.GetKind() + "/" + ref.GetName()
}

// FindingName is the name of a kind of finding, such as "pod-class-differs".
func FindingName(kind pb.FindingKind) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimPrefix(kind.String(), "FINDING_KIND_")), "_", "-")
}

func chooser(source pb.ClassSource) string {
	if source == pb.ClassSource_CLASS_SOURCE_NONE {
		return none
	}
	return placement.SourceName(source)
}

// policy writes a tenant's class and list, each with where it comes from.
func policy(tenant *pb.Tenant) (class, list string) {
	from := func(value string, inherited bool, ancestor string) string {
		switch {
		case value == none || !inherited:
			return value
		case ancestor == "":
			return value + " (inherited)"
		}
		return value + " (from " + ancestor + ")"
	}
	return from(orNone(tenant.GetSchedulingClass()), tenant.GetClassInherited(), tenant.GetClassFrom()),
		from(commas(tenant.GetAllowedSchedulingClasses()), tenant.GetListInherited(), tenant.GetListFrom())
}

func within(namespace string) string {
	if namespace == "" {
		return ""
	}
	return " in " + namespace
}
