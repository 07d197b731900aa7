package site

import (
	"net/url"
	"strings"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

// link makes an address from a path and pairs of names and values, leaving out empty values.
func link(path string, pairs ...string) string {
	query := url.Values{}
	for i := 0; i+1 < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			query.Set(pairs[i], pairs[i+1])
		}
	}
	if len(query) == 0 {
		return path
	}
	return path + "?" + query.Encode()
}

func tenantLink(namespace string) string { return "/tenants/" + url.PathEscape(namespace) }

// objectLink leads to the page that says most about an object.
func objectLink(namespace, kind, name string) string {
	switch kind {
	case "Namespace":
		return tenantLink(name)
	case "SchedulingClass":
		return "/classes/" + url.PathEscape(name)
	case "Pod":
		return link("/explain", "namespace", namespace, "name", name)
	}
	return link("/explain", "namespace", namespace, "name", kind+"/"+name)
}

func applicationName(ref *pb.ApplicationRef) string { return ref.GetKind() + "/" + ref.GetName() }

// Scoped keeps a link within the tenant for a visitor who may see no more.
func (v *visit) Scoped(path string) string {
	if v.Admin() {
		return path
	}
	return link(path, "namespace", v.Namespace)
}

type namedLink struct {
	Name, URL string
	Current   bool
}

// Class links to a class's page.
func (v *visit) Class(name string) namedLink {
	return namedLink{Name: name, URL: v.Scoped("/classes/" + url.PathEscape(name))}
}

// Sections are the links at the top of every page.
func (v *visit) Sections() []namedLink {
	here, _, _ := strings.Cut(strings.TrimPrefix(v.Request.URL.Path, "/"), "/")
	tenants := namedLink{"Tenants", "/tenants", here == "tenants"}
	if !v.Admin() && v.Namespace != "" && v.Problem == nil {
		tenants.Name, tenants.URL = "Tenant", tenantLink(v.Namespace)
	}
	sections := []namedLink{{"Overview", "/", here == ""}, tenants}
	for _, name := range []string{"Classes", "Explain", "Audit", "Preview"} {
		path := strings.ToLower(name)
		section := namedLink{name, "/" + path, here == path}
		if v.Problem == nil {
			section.URL = v.Scoped(section.URL)
		}
		sections = append(sections, section)
	}
	return sections
}
