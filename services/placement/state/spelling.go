package state

import (
	"fmt"
	"strings"

	"github.com/cozystack/placement/services/placement/names"
)

// readKinds has, by group, the kinds that mean something to Placement.
var readKinds = map[string][]string{
	"":                         {Namespaces.Name, Nodes.Name, "Pod"},
	"apps":                     {"Deployment", "StatefulSet", "DaemonSet", "ReplicaSet"},
	"batch":                    {"Job", "CronJob"},
	names.ClassGroup:           {names.ClassKind},
	names.ApplicationGroup:     {names.TenantKind},
	names.KruiseGroup:          {names.SpreadKind},
	Group(Releases.APIVersion): {Releases.Name},
}

// CheckSpelling is for objects from files. The apiserver would refuse a "Schedulingclass", which
// here would pass for a kind that nothing reads.
func CheckSpelling(apiVersion, kind string) error {
	for _, known := range readKinds[Group(apiVersion)] {
		if kind != known && strings.EqualFold(kind, known) {
			return fmt.Errorf("kind %q must be written %s", kind, known)
		}
	}
	return nil
}
