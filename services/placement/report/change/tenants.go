package change

// Does to namespaces what the tenant chart will do once a Tenant is applied.

import (
	"slices"
	"strings"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/state"
	"github.com/cozystack/placement/services/platform/manifests"
)

// putChild writes a Tenant's settings on its namespace. What it neither set nor sets is left as it
// is: an administrator may have written it on the namespace.
func (v *overlay) putChild(o *object) error {
	name := rules.ChildNamespace(o.Namespace, o.Name)
	if !o.isTenant() || name == names.RootTenant {
		return nil
	}
	old, err := v.oldApplication(o)
	if err != nil {
		return err
	}
	child := state.Namespace{Meta: state.Meta{Name: name}, Parent: o.Namespace}
	if existing := v.after.Store.Namespace(name); existing != nil {
		child = *existing
	}
	_, inFiles := v.files[key{kind: state.Namespaces.Name, name: name}]
	whole, was, is := old == nil && !inFiles, state.ParseTenant(old), state.ParseTenant(o.JSON)
	if whole || was.Class != "" || is.Class != "" {
		child.Class = is.Class
	}
	if whole || len(was.Allowed)+len(is.Allowed) > 0 {
		child.Allowed = is.Allowed
	}
	v.after.Store.Put(state.Namespaces, &child)
	return nil
}

// dropCopies follows a Tenant that gives up its class. The chart has copied that class onto the
// namespaces below, where it would come into effect if it stayed.
func (v *overlay) dropCopies(objects []*object) error {
	dropped := map[string]string{}
	for _, o := range objects {
		if name := rules.ChildNamespace(o.Namespace, o.Name); o.isTenant() {
			if was, is := v.before.Store.Namespace(name), v.after.Store.Namespace(name); was != nil && is != nil && was.Class != "" && is.Class == "" {
				dropped[name] = was.Class
			}
		}
	}
	if len(dropped) == 0 || !v.after.ClusterWide { // A tenant is told nothing of those below it.
		return nil
	}
	for _, namespace := range v.after.AllNamespaces() {
		copied := func(ancestor string) bool { return dropped[ancestor] == namespace.Class }
		if namespace.Class == "" || !slices.ContainsFunc(v.after.Ancestry(namespace), copied) {
			continue
		}
		maker := &object{Document: manifests.Document{
			APIVersion: names.ApplicationGroup + "/v1alpha1", Kind: names.TenantKind,
			Namespace: namespace.Parent, Name: strings.TrimPrefix(namespace.Name, namespace.Parent+"-"),
		}}
		tenant, inFiles := v.files[keyOf(maker.ref())]
		if !inFiles {
			var err error
			if tenant, err = v.oldApplication(maker); err != nil {
				return err
			}
		}
		if tenant != nil {
			rewritten := *namespace
			rewritten.Class = state.ParseTenant(tenant).Class
			v.after.Store.Put(state.Namespaces, &rewritten)
		}
	}
	return nil
}
