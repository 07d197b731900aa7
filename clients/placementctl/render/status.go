package render

import (
	"cmp"
	"time"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

// Status describes one replica, and the caller's standing with it.
func (p *Printer) Status(status *pb.GetStatusResponse) {
	var fields table
	fields.add("Version:", status.GetVersion())
	fields.add("Ready:", yesOrNo(status.GetReady()))
	fields.add("Delivery:", status.GetDelivery())
	if status.GetMaxStaleness() == nil {
		fields.add("Source:", "manifests")
	} else {
		fields.add("Source:", "a cluster, at most "+status.GetMaxStaleness().AsDuration().String()+" stale")
	}
	if status.GetUser() != "" {
		fields.add("User:", status.GetUser())
		fields.add("Cluster-wide:", yesOrNo(status.GetClusterWide()))
	}
	p.table("", fields)
	if len(status.GetCaches()) == 0 {
		return
	}
	var rows table
	rows.add("KIND", "OBJECTS", "AGE", "STATE")
	for _, cache := range status.GetCaches() {
		state := "current"
		if !cache.GetInstalled() {
			state = "its CRD is not installed"
		}
		rows.add(cache.GetKind(), number(cache.GetObjects()), cache.GetAge().AsDuration().Round(100*time.Millisecond).String(), cmp.Or(cache.GetProblem(), state))
	}
	p.section("Caches:")
	p.table(indent, rows)
}

// Versions writes the client's version, and the server's if it is known.
func (p *Printer) Versions(client, server string) {
	p.line("Client Version: %s", client)
	if server != "" {
		p.line("Server Version: %s", server)
	}
}
