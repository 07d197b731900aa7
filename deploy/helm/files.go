// Package helm gives Go code the chart's plain files, so that tests run with what ships.
package helm

import _ "embed" // For the files.

var (
	// Rights is a list of placementd's RBAC rules, but for those on Owners.
	//go:embed placement/files/rights.yaml
	Rights string
	// Owners has, by API group, the resources that placementd may get and list.
	//go:embed placement/files/owners.yaml
	Owners string
	// Webhooks has the path, rules and match conditions of each mutating and validating webhook.
	//go:embed placement/files/webhooks.yaml
	Webhooks string
)
