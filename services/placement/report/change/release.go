package change

import (
	pb "github.com/cozystack/placement/proto/placement/v1"
)

// release warns of an application that is written as its HelmRelease. No webhook sees one, so a
// class that it may not have is taken in silence, and its pods fall back.
func (c checker) release(o *object, result *pb.CheckResult) error {
	release := c.after.Store.Release(o.Namespace, o.Name)
	if release == nil || release.Class == "" {
		return nil
	}
	namespace, err := c.after.Namespace(o.Namespace)
	if namespace == nil || c.after.IsExempt(namespace) {
		return err
	}
	tenant, err := c.after.TenantOf(namespace)
	if err != nil {
		return err
	}
	resolution, err := c.after.ResolveApplication(tenant.Policy, release)
	result.SchedulingClass, result.Warnings = resolution.ClassName(), resolution.Warnings
	return err
}
