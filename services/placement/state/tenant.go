package state

import (
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cozystack/placement/services/placement/names"
)

// ParseTenant reads what a Tenant sets on its child namespace. A value of the wrong type, which
// admission refuses, sets nothing.
func ParseTenant(tenant []byte) (child Namespace) {
	var o object[struct {
		Class   jsontext.Value `json:"schedulingClass"`
		Allowed jsontext.Value `json:"allowedSchedulingClasses"`
	}]
	var list []string
	_ = json.Unmarshal(tenant, &o, Lenient)
	_ = json.Unmarshal(o.Spec.Class, &child.Class, Lenient)
	_ = json.Unmarshal(o.Spec.Allowed, &list, Lenient)
	child.Allowed = SplitList(strings.Join(list, ","))
	return child
}

// JSON undoes Namespaces.Parse, as far as admission reads.
func (n *Namespace) JSON() ([]byte, error) {
	metadata := map[string]any{
		"name": n.Name, "uid": n.UID,
		"labels":      map[string]string{names.Class: n.Class},
		"annotations": map[string]string{names.Allowlist: strings.Join(n.Allowed, ",")},
	}
	if n.Parent != "" {
		metadata["ownerReferences"] = []OwnerRef{{APIVersion: Namespaces.APIVersion, Kind: Namespaces.Name, Name: n.Parent, UID: n.ParentUID}}
	}
	return json.Marshal(map[string]any{"metadata": metadata}, Lenient)
}
