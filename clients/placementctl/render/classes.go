package render

import (
	"cmp"
	"strings"

	"sigs.k8s.io/yaml"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/report/words"
)

const noSuchClass = "A policy names it, but there is no such SchedulingClass."

// Classes lists a tenant's classes, or all of them if namespace is empty.
func (p *Printer) Classes(namespace string, classes []*pb.Class) {
	if len(classes) == 0 {
		p.Remark("No classes found%s.", within(namespace))
		return
	}
	var rows table
	if namespace == "" {
		rows.add("NAME", "NODES", "TENANTS", "APPLICATIONS", "MEANING")
	} else {
		rows.add("NAME", "NODES", "DEFAULT", "APPLICATIONS", "MEANING")
	}
	for _, class := range classes {
		use := number(class.GetTenants())
		if namespace != "" {
			use = yesOrNo(class.GetTenantClass())
		}
		rows.add(class.GetName(), number(class.GetMatchingNodes()), use, number(class.GetApplications()), strings.Join(meaning(class), " "))
	}
	p.listing(rows)
}

func meaning(class *pb.Class) []string {
	if !class.GetExists() {
		return []string{noSuchClass}
	}
	return class.GetMeaning()
}

func yesOrNo(is bool) string {
	if is {
		return "yes"
	}
	return "no"
}

// Class describes one class, its users and where its pods run.
func (p *Printer) Class(answer *pb.GetClassResponse) {
	class := answer.GetClass()
	var fields table
	fields.add("Class:", class.GetName())
	fields.add("Nodes:", number(class.GetMatchingNodes()))
	if pending := answer.GetPendingPods(); pending > 0 {
		fields.add("Pending:", words.Count(pending, "pod"))
	}
	p.table("", fields)
	p.list("Meaning", meaning(class))
	p.yaml("Spec", class.GetSpecJson())
	p.list("Tenants", andMore(answer.GetTenants(), class.GetTenants()))
	var applications []string
	for _, application := range answer.GetApplications() {
		applications = append(applications, Application(application.GetApplication())+within(application.GetNamespace()))
	}
	p.list("Applications that choose it", andMore(applications, class.GetApplications()))

	if len(answer.GetNodes()) == 0 {
		return
	}
	var rows table
	rows.add("ZONE", "NODE", "PODS")
	for _, node := range answer.GetNodes() {
		note := ""
		if !node.GetMatches() {
			note = "outside the class"
		}
		rows.add(orNone(node.GetZone()), cmp.Or(node.GetNode(), "<hidden>"), number(node.GetPods()), note)
	}
	p.section("Pods:")
	p.table(indent, rows)
}

func andMore(listed []string, total int32) []string {
	if more := total - int32(len(listed)); more > 0 {
		return append(listed, "and "+number(more)+" more")
	}
	return listed
}

// yaml writes a section with a JSON object as YAML, if the output is to be wide.
func (p *Printer) yaml(title, object string) {
	if p.Format != Wide || object == "" {
		return
	}
	text, err := yaml.JSONToYAML([]byte(object))
	if err != nil {
		text = []byte(object)
	}
	p.list(title, strings.Split(strings.TrimSpace(string(text)), "\n"))
}
