package rules

// Reads a Tenant's spec.schedulingClass and spec.allowedSchedulingClasses, or the label and
// annotation that they become on a Namespace.
//
//	Tenant acme: spec.schedulingClass "eu-wset" does not exist; create the SchedulingClass first, or correct the name

import (
	"slices"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/state"
)

const (
	// MaxListLength keeps a tenant's list short enough to print in a refusal.
	MaxListLength = 256
	// maxMissingReported bounds the live reads that one list can cause.
	maxMissingReported = 10
)

// Settings are a class and a list as written on one object.
type Settings struct {
	Class    ClassValue
	Allowed  []string
	NotAList bool
}

func (s Settings) sameList(other Settings) bool {
	return s.NotAList == other.NotAList && slices.Equal(s.Allowed, other.Allowed)
}

// ChildNamespace names the namespace that a Tenant object makes.
func ChildNamespace(parent, tenant string) string {
	if parent == names.RootTenant {
		return "tenant-" + tenant
	}
	return parent + "-" + tenant
}

// ValidateTenant checks a Tenant object in the namespace parent. old is zero on CREATE.
func ValidateTenant(cluster Cluster, parent, name string, settings, old Settings) (Verdict, error) {
	check := tenantCheck{
		cluster: cluster, settings: settings, old: old,
		subject: "Tenant " + name, classPath: classPath, listPath: "spec.allowedSchedulingClasses",
	}
	child := &state.Namespace{Meta: state.Meta{Name: ChildNamespace(parent, name)}, Parent: parent}
	switch {
	case !check.worthChecking():
	case child.Name == names.RootTenant:
		check.Warn(check.subject, "the root tenant's class and list are ignored; set them on the tenants below it")
	default:
		return check.inEffectOn(child)
	}
	return check.Verdict, nil
}

// ValidateNamespace checks a Namespace, of which only the name and parent are read. old is zero on CREATE.
func ValidateNamespace(cluster Cluster, namespace *state.Namespace, settings, old Settings) (Verdict, error) {
	check := tenantCheck{
		cluster: cluster, settings: settings, old: old,
		subject: "Namespace " + namespace.Name, classPath: labelPath(names.Class), listPath: annotationPath(names.Allowlist),
	}
	if !check.worthChecking() {
		return check.Verdict, nil
	}
	if namespace.Name == names.RootTenant {
		check.Warn(check.subject, "the root tenant passes nothing down, so its class and list are ignored for the tenants below it")
	}
	return check.inEffectOn(namespace)
}

type tenantCheck struct {
	Verdict
	cluster                      Cluster
	settings, old                Settings
	subject, classPath, listPath string
}

// worthChecking refuses malformed new values, and reports whether sound ones have changed.
func (c *tenantCheck) worthChecking() bool {
	newClass, newList := c.settings.Class != c.old.Class, !c.settings.sameList(c.old)
	if newClass {
		c.wellFormed(c.subject, c.classPath, c.settings.Class)
	}
	if newList && c.settings.NotAList {
		c.reject(c.subject, c.listPath, "must be a list of strings")
	}
	if newList && len(c.settings.Allowed) > MaxListLength {
		c.reject(c.subject, c.listPath, "has %d classes; the most is %d", len(c.settings.Allowed), MaxListLength)
	}
	return c.Allowed() && (newClass || newList) && (c.settings.Class.Name != "" || len(c.settings.Allowed) > 0)
}

func (c *tenantCheck) inEffectOn(namespace *state.Namespace) (Verdict, error) {
	parent, err := inheritedBy(c.cluster.Namespace, namespace)
	if err == nil {
		err = c.checkClass(parent)
	}
	if err == nil {
		err = c.checkList(parent)
	}
	return c.Verdict, err
}

func (c *tenantCheck) checkClass(parent Policy) error {
	name := c.settings.Class.Name
	switch {
	case name == "", c.settings.Class.NotAString, name == parent.Class:
		return nil
	case parent.Class != "":
		c.Warn(c.subject, "class %s is ignored: the parent's class %s wins", Quote(name), Quote(parent.Class))
		return nil
	case len(parent.Allowed) > 0 && !parent.Accepts(name):
		c.Warn(c.subject, "class %s takes effect, though it is not in the parent's allowedSchedulingClasses", Quote(name))
	}
	if c.settings.Class == c.old.Class {
		return nil
	}
	if class, err := c.cluster.Class(name); class != nil || err != nil {
		return err
	}
	installed, err := c.cluster.ClassesInstalled()
	if installed {
		c.forbid(c.subject, c.classPath, "%s does not exist; create the SchedulingClass first, or correct the name", Quote(name))
	} else {
		c.Warn(c.subject, "class %s does not exist, as the SchedulingClass CRD is not installed; pods get no class until it does", Quote(name))
	}
	return err
}

func (c *tenantCheck) checkList(parent Policy) error {
	if parent.bindsList() && len(c.settings.Allowed) > 0 && !slices.Equal(c.settings.Allowed, parent.Allowed) {
		c.Warn(c.subject, "its allowedSchedulingClasses are ignored: a parent with a class or a list passes its own list down")
		return nil
	}
	missing := 0
	for _, name := range c.settings.Allowed {
		class, err := c.cluster.Class(name)
		if err != nil {
			return err
		}
		if class != nil {
			continue
		}
		c.Warn(c.subject, "listed class %s does not exist", Quote(name))
		if missing++; missing == maxMissingReported {
			break
		}
	}
	return nil
}
