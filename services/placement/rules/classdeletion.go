package rules

// Reads every tenant's policy and every application's class.
//
//	SchedulingClass gpu: metadata.name "gpu" is in use by tenant-acme, Postgres db in tenant-web; …

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cozystack/placement/services/placement/names"
)

const maxUsersNamed = 5

// ValidateClassDeletion refuses to delete a class that pods would get. allowDelete is the value
// of the class's names.AllowDelete annotation.
func ValidateClassDeletion(cluster Cluster, name, allowDelete string) (Verdict, error) {
	var v Verdict
	if allowDelete == "true" {
		return v, nil
	}
	var tenants, applications []string
	for _, namespace := range cluster.AllNamespaces() {
		policy, err := inheritedBy(cluster.Namespace, namespace)
		if err != nil {
			return v, err
		}
		if policy = policy.passTo(namespace); policy.Class == name {
			tenants = append(tenants, namespace.Name)
		} else if policy.Accepts(name) {
			for _, application := range cluster.Applications(namespace.Name) {
				if application.Class == name {
					applications = append(applications, application.Application.String()+" in "+namespace.Name)
				}
			}
		}
	}
	slices.Sort(tenants)
	slices.Sort(applications)
	if users := slices.Concat(tenants, applications); len(users) > 0 {
		named := strings.Join(users[:min(len(users), maxUsersNamed)], ", ")
		if len(users) > maxUsersNamed {
			named += fmt.Sprintf(" and %d more", len(users)-maxUsersNamed)
		}
		v.forbid(names.ClassKind+" "+name, "metadata.name", "%s is in use by %s; move them to another class first, or annotate the class with %s=true",
			Quote(name), named, names.AllowDelete)
	}
	return v, nil
}
