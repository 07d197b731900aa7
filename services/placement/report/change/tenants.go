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

// followTenants makes, changes and deletes the namespaces of the Tenants among objects.
func (v *overlay) followTenants(objects []*object) error {
	var tenants []*object
	for _, o := range objects {
		tenant, err := v.asTenant(o)
		if err != nil {
			return err
		}
		if tenant == nil || tenant.child() == names.RootTenant {
			continue
		}
		o.makes, tenants = tenant.child(), append(tenants, tenant)
		if o.deleted {
			v.removeEntry(state.Namespaces, &state.Meta{Name: o.makes})
		} else if err := v.putChild(tenant); err != nil {
			return err
		}
	}
	return v.dropCopies(tenants)
}

// asTenant gives the Tenant that o is or, as a HelmRelease, stores; otherwise nil.
func (v *overlay) asTenant(o *object) (*object, error) {
	if o.isTenant() {
		return o, nil
	}
	store := v.after.Store
	if o.deleted {
		store = v.before.Store
	}
	release := store.Release(o.Namespace, o.Name)
	if o.stored != state.Releases || release == nil || release.Application.Kind != names.TenantKind {
		return nil, nil
	}
	tenant := newTenant(o.Namespace, release.Application.Name)
	if o.deleted {
		return tenant, nil
	}
	var err error
	if tenant.JSON, err = applicationIn(o.JSON); err != nil {
		return nil, o.malformed(err)
	}
	return tenant, nil
}

func newTenant(namespace, name string) *object {
	return &object{Document: manifests.Document{APIVersion: names.ApplicationGroup + "/v1alpha1", Kind: names.TenantKind, Namespace: namespace, Name: name}}
}

// child names the namespace that a Tenant makes.
func (o *object) child() string { return rules.ChildNamespace(o.Namespace, o.Name) }

// putChild writes a Tenant's settings on its namespace. What it neither set nor sets is left as it
// is: an administrator may have written it on the namespace.
func (v *overlay) putChild(o *object) error {
	name := o.child()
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
func (v *overlay) dropCopies(tenants []*object) error {
	dropped, written := map[string]string{}, map[string][]byte{}
	for _, tenant := range tenants {
		name := tenant.child()
		written[name] = tenant.JSON
		if was, is := v.before.Store.Namespace(name), v.after.Store.Namespace(name); was != nil && is != nil && was.Class != "" && is.Class == "" {
			dropped[name] = was.Class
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
		tenant, inFiles := written[namespace.Name]
		if !inFiles {
			maker := newTenant(namespace.Parent, strings.TrimPrefix(namespace.Name, namespace.Parent+"-"))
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
