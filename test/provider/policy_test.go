package provider_test

import (
	"fmt"
	"testing"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness"
)

const thePolicy = "placement_tenant_policy.it"

func policy(namespace, body string) string {
	return fmt.Sprintf("resource \"placement_tenant_policy\" \"it\" {\n namespace = %q\n %s\n}\n", namespace, body)
}

// tenantWithClasses is tenant-NAME with no policy, and the classes NAME-east and NAME-west.
func tenantWithClasses(name string) []string {
	return []string{
		harness.Class(name+"-east", `{nodeSelector: {zone: east}}`), harness.Class(name+"-west", `{nodeSelector: {zone: west}}`),
		harness.Tenant("tenant-"+name, ""),
	}
}

func settingClass(class string) string {
	return fmt.Sprintf(`metadata: {labels: {%s: %s}}`, names.Class, class)
}

func TestAPolicyIsSetRestoredAndRemovedAndTheNamespaceStays(t *testing.T) {
	stack := shared(t, tenantWithClasses("set")...)
	live := namespaceIn(t, stack, "tenant-set")
	live.edit("kubectl-label", `metadata: {labels: {theirs: kept}}`)
	w := newWorkspace(t, stack, policy("tenant-set", `
		scheduling_class           = "set-east"
		allowed_scheduling_classes = ["set-west", "set-east"]`))
	w.apply().does("create " + thePolicy).quietly()
	live.hasPolicy("set-east", "set-west,set-east")

	live.edit("kubectl-annotate", `metadata: {annotations: {`+names.Allowlist+`: " set-west, set-east,"}}`)
	w.plan().isEmpty()
	live.edit("kubectl-edit", `metadata: {labels: {`+names.Class+`: set-west}, annotations: null}`)
	w.apply().does("update " + thePolicy)
	live.hasPolicy("set-east", "set-west,set-east")

	w.destroy().does("delete " + thePolicy).quietly()
	live.hasPolicy("", "")
	live.has("kept", "metadata", "labels", "theirs")
}

func TestAPolicyIsImportedAndCanThenBeEmptied(t *testing.T) {
	stack := shared(t, tenantWithClasses("taken")...)
	live := namespaceIn(t, stack, "tenant-taken")
	live.edit("kubectl-edit", `metadata: {labels: {`+names.Class+`: taken-east}, annotations: {`+names.Allowlist+`: "taken-west"}}`)
	w := newWorkspace(t, stack, policy("tenant-taken", `
		scheduling_class           = "taken-east"
		allowed_scheduling_classes = ["taken-west"]`))
	w.plain("import", thePolicy, "tenant-taken")
	w.plan().isEmpty()
	w.change(`"taken-east"`, `""`)
	w.change(`"taken-west"`, ``)
	w.apply().does("update " + thePolicy)
	live.hasPolicy("", "")
	w.plan().isEmpty()
}

func TestAConflictWithHelmIsReportedAndNotForced(t *testing.T) {
	for name, helm := range map[string]func(live object, class string){
		"flux": func(live object, class string) { live.apply("helm-controller", harness.Tenant(live.name, class)) },
		"helm": func(live object, class string) { live.edit("helm", settingClass(class)) },
	} {
		t.Run(name, func(t *testing.T) {
			stack := shared(t, tenantWithClasses(name)...)
			live, east, west := namespaceIn(t, stack, "tenant-"+name), name+"-east", name+"-west"
			w := newWorkspace(t, stack, policy(live.name, fmt.Sprintf("scheduling_class = %q", west)))
			w.plan("-out=plan").succeeds()
			helm(live, east)
			w.plan().fails("conflict with another manager", names.Class, `is managed by "helm`)
			w.apply("plan").fails("conflict with another manager")
			live.hasPolicy(east, "")

			w.configure(policy(live.name, fmt.Sprintf("scheduling_class = %q\nallowed_scheduling_classes = [%q]", east, west)))
			w.apply().succeeds()
			helm(live, east) // Its next release, whose manifest has no annotations, leaves the list alone.
			live.hasPolicy(east, west)
			w.destroy().succeeds()
			live.hasPolicy(east, "")
		})
	}
}

func TestTwoResourcesCanShareANamespace(t *testing.T) {
	stack := shared(t, tenantWithClasses("halves")...)
	live := namespaceIn(t, stack, "tenant-halves")
	list := `
		resource "placement_tenant_policy" "list" {
			namespace                  = "tenant-halves"
			allowed_scheduling_classes = ["halves-west"]
		}`
	w := newWorkspace(t, stack, policy(live.name, `scheduling_class = "halves-east"`)+list)
	w.apply().succeeds()
	live.hasPolicy("halves-east", "halves-west")
	w.configure(list)
	w.apply().does("delete " + thePolicy)
	live.hasPolicy("", "halves-west")
}

func TestThePlanFailsOnAClassThatDoesNotExist(t *testing.T) {
	w := newWorkspace(t, shared(t, harness.Tenant("tenant-typo", "")), policy("tenant-typo", `scheduling_class = "eu-wset"`))
	w.plan().fails("Placement refuses Namespace tenant-typo", `"eu-wset" does not exist`, "placement_scheduling_class.NAME.name")
	w.configure(policy("tenant-typo", `allowed_scheduling_classes = ["a,b"]`))
	w.plan().fails("must be the name of a Kubernetes object")
	w.configure(policy("tenant-typo", ""))
	w.plan().fails("At least one attribute")
}

func TestAPolicyDoesNotCreateItsNamespace(t *testing.T) {
	stack := shared(t)
	w := newWorkspace(t, stack, policy("tenant-absent", `allowed_scheduling_classes = ["any"]`))
	w.plan("-out=plan").warns("Namespace tenant-absent does not exist")
	w.apply("plan").fails("Namespace tenant-absent", "does not exist")
	namespaceIn(t, stack, "tenant-absent").isGone()
}

func TestThePlanSaysWhatMoves(t *testing.T) {
	stack := shared(t, tenantWithClasses("moves")...)
	w := newWorkspace(t, stack, class("moves", `node_selector = { zone = "east" }`)+policy("tenant-moves", "scheduling_class = "+theClass+".name"))
	w.apply().succeeds().quietly()
	for _, application := range []string{"a", "b", "c"} {
		given(t, stack, harness.Release("tenant-moves", "Postgres", application, ""))
		for i := range 4 {
			stack.MustApply(t, podOf("tenant-moves", application, i))
		}
	}
	const moves = "12 pods of 3 applications move at their next restart"
	w.change(`zone = "east"`, `zone = "west"`)
	w.plan().does("update "+theClass).warns(moves, "SchedulingClass moves")
	w.change(`zone = "west"`, `zone = "east"`)
	w.change(theClass+".name", `"moves-west"`)
	w.plan().does("update "+thePolicy).warns(moves, "Namespace tenant-moves", "moves-west", "more")
}

// podOf is a pod of a Postgres.
func podOf(namespace, application string, i int) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {namespace: %s, name: %s-%d, labels: {%s: %s}}, spec: {containers: [{name: main, image: app}]}}`,
		namespace, application, i, names.FluxName, harness.ReleaseName("Postgres", application))
}

func TestAPolicyThatHelmHasTakenOverIsAConflictAndCanStillBeRemoved(t *testing.T) {
	stack := shared(t, tenantWithClasses("over")...)
	live := namespaceIn(t, stack, "tenant-over")
	w := newWorkspace(t, stack, policy(live.name, `scheduling_class = "over-west"`))
	w.apply().succeeds()
	live.apply("helm-controller", harness.Tenant(live.name, "over-east"))
	w.plan().fails("conflict with another manager")
	w.plan("-destroy", "-refresh=false").does("delete " + thePolicy)
	w.configure("")
	w.apply().does("delete " + thePolicy)
	live.hasPolicy("over-east", "")
}
