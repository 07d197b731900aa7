package render

import (
	pb "github.com/cozystack/placement/proto/placement/v1"
)

// Tenants draws the tree, of which each parent comes before its children.
func (p *Printer) Tenants(tenants []*pb.Tenant) {
	if len(tenants) == 0 {
		p.Remark("No tenants found.")
		return
	}
	lastChild := map[string]*pb.Tenant{}
	for _, tenant := range tenants {
		lastChild[tenant.GetParent()] = tenant
	}
	// trunks has, for each tenant so far, the lines that run down beside its children.
	trunks := map[string]string{}
	var rows table
	rows.add("TENANT", "APPLICATIONS", "CLASS", "ALSO ALLOWED")
	for _, tenant := range tenants {
		name := tenant.GetNamespace()
		trunk, hasParent := trunks[tenant.GetParent()]
		switch {
		case !hasParent || p.NoHeaders: // A script wants the name in the first column.
			trunks[name] = ""
		case lastChild[tenant.GetParent()] == tenant:
			trunks[name], name = trunk+"   ", trunk+"└─ "+name
		default:
			trunks[name], name = trunk+"│  ", trunk+"├─ "+name
		}
		class, list := policy(tenant)
		rows.add(name, number(tenant.GetApplications()), class, list)
	}
	p.listing(rows)
	for _, tenant := range tenants {
		p.Warn(tenant.GetWarnings()...)
	}
}
