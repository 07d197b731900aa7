package provider_test

import (
	"fmt"
	"testing"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

// checks asks whether each of some Postgres applications, db0 and on, may name a class.
func checks(count int, namespace, class string) string {
	return fmt.Sprintf(`
		data "placement_application_check" "db" {
			count            = %d
			namespace        = %q
			application_kind = "Postgres"
			application_name = "db${count.index}"
			scheduling_class = %q
		}
	`, count, namespace, class)
}

func TestThePlanFailsOnAClassOffTheList(t *testing.T) {
	stack := shared(t, tenantWithClasses("off")...)
	given(t, stack, harness.Tenant("tenant-off", "", "off-east"), harness.Release("tenant-off", "Postgres", "db0", "off-east"))
	w := newWorkspace(t, stack, checks(1, "tenant-off", "off-east"))
	w.plan().succeeds().quietly()
	w.change("off-east", "off-west")
	w.plan().fails(`Postgres db0: spec.schedulingClass "off-west" is not allowed in tenant-off`, `"off-east"`, "allowedSchedulingClasses")
	w.change("tenant-off", "tenant-of")
	w.plan().fails("Cannot read the application check", "tenant-of")
}

func TestAnApplicationMayKeepAClassThatHasLeftTheList(t *testing.T) {
	stack := shared(t, tenantWithClasses("kept")...)
	given(t, stack, harness.Release("tenant-kept", "Postgres", "db0", "kept-east"), harness.Release("tenant-kept", "Redis", "db1", "kept-east"))
	w := newWorkspace(t, stack, checks(1, "tenant-kept", "kept-east"))
	w.plan().warns("Postgres db0", "kept-east")
	w.configure(checks(2, "tenant-kept", "kept-east"))
	w.plan().fails("Placement refuses Postgres db1")
}

func TestATenantReadsItsOwnPolicyAndNoOthers(t *testing.T) {
	stack := shared(t, tenantWithClasses("own")...)
	given(t, stack, harness.Tenant("tenant-own", "own-east", "own-west", "own-gone"), harness.Tenant("tenant-others", ""),
		harness.Release("tenant-own", "Postgres", "db", "own-west"))
	token, err := stack.TenantToken(t.Context(), "tenant-own")
	local.Check(t, err)
	w := newWorkspace(t, stack, `
		locals { namespace = "tenant-own" }
		data "placement_tenant" "it" { namespace = local.namespace }
		data "placement_classes" "it" { namespace = local.namespace }
		data "placement_resolved_class" "it" {
			for_each         = toset(["db", "new"])
			namespace        = local.namespace
			application_kind = "Postgres"
			application_name = each.key
		}
		output "accepted" { value = data.placement_tenant.it.accepted_classes }
		output "names" { value = data.placement_classes.it.names }
		output "classes" { value = { for c in data.placement_classes.it.classes : c.name => [c.exists, c.tenant_class, c.matching_nodes] } }
		output "resolved" { value = { for name, r in data.placement_resolved_class.it : name => [r.scheduling_class, r.source, length(r.warnings)] } }`)
	delete(w.env, "KUBE_CONFIG_PATH")
	w.env["PLACEMENT_TOKEN"] = token
	w.apply().
		gives("accepted", `[own-east, own-west, own-gone]`).
		gives("names", `[own-east, own-west]`).
		gives("classes", `{own-east: [true, true, 1], own-west: [true, false, 1], own-gone: [false, false, 0]}`).
		gives("resolved", `{db: [own-west, application, 0], new: [own-east, tenant, 1]}`).
		warns("Postgres new does not exist")
	w.change("tenant-own", "tenant-others")
	w.plan().fails("Cannot read the tenant", "system:serviceaccount:tenant-own:tenant", "tenant-others")
}

func TestAPlanPastTheRateLimitWaitsItsTurn(t *testing.T) {
	stack := shared(t, harness.Class("rate", `{}`), harness.Tenant("tenant-rate", "rate"))
	strict, err := stack.StartPlacement(t.Context(), harness.StackOptions{Product: local.ProductOptions{ServiceArgs: []string{"--token-rate=5"}}})
	local.Check(t, err)
	newWorkspace(t, strict, checks(60, "tenant-rate", "rate")).plan("-parallelism=60").succeeds().quietly()
}
