package provider_test

import (
	"fmt"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

const theClass = "placement_scheduling_class.it"

func class(name, body string) string {
	return fmt.Sprintf("resource \"placement_scheduling_class\" \"it\" {\n name = %q\n %s\n}\n", name, body)
}

func TestAClassIsCreatedChangedAndDestroyed(t *testing.T) {
	stack := shared(t)
	live := classIn(t, stack, "life")
	w := newWorkspace(t, stack, class("life", `
		labels        = { team = "a", unset = null }
		node_selector = { zone = "east" }
		pod_affinity  = {}
		topology_spread_constraints = [{ max_skew = 2, topology_key = "zone", when_unsatisfiable = "ScheduleAnyway", match_label_keys = [] }]`))
	w.plan("-out=plan").does("create " + theClass).quietly()
	live.isGone()
	w.apply("plan").succeeds().quietly()
	live.has(`{nodeSelector: {zone: east}, podAffinity: {},
		topologySpreadConstraints: [{maxSkew: 2, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, matchLabelKeys: []}]}`, "spec")

	live.edit("kubectl-label", `metadata: {labels: {theirs: kept}}`)
	w.plan().isEmpty().quietly()
	w.configure(class("life", `node_selector = { zone = "west" }`))
	w.apply().does("update " + theClass).quietly()
	live.has(`{nodeSelector: {zone: west}}`, "spec")
	live.has(`{theirs: kept}`, "metadata", "labels")

	w.destroy().does("delete " + theClass).quietly()
	live.isGone()
}

func TestDriftInAClassIsShownAndUndone(t *testing.T) {
	stack := shared(t)
	live := classIn(t, stack, "drift")
	w := newWorkspace(t, stack, class("drift", `node_selector = { zone = "east" }`))
	w.apply().succeeds()
	for _, drift := range []func(){
		func() { live.edit("kubectl-edit", `spec: {nodeSelector: {zone: west, disk: ssd}, podAffinity: {}}`) },
		func() { live.apply("kubectl", harness.Class("drift", `{nodeSelector: {zone: west}}`)) },
	} {
		drift()
		w.apply().does("update " + theClass)
		live.has(`{nodeSelector: {zone: east}}`, "spec")
	}
	local.Check(t, live.client.Delete(t.Context(), "drift", metav1.DeleteOptions{}))
	w.apply().does("create " + theClass)
	live.has(`{nodeSelector: {zone: east}}`, "spec")
}

func TestAClassThatExistsIsImportedAndNotOverwritten(t *testing.T) {
	stack := shared(t)
	live := classIn(t, stack, "import")
	live.apply("kubectl", harness.Class("import", `{nodeSelector: {zone: east}}`))
	live.edit("kubectl-annotate", `metadata: {annotations: {note: hello, kubectl.kubernetes.io/last-applied-configuration: "{}"}}`)
	w := newWorkspace(t, stack, class("import", `annotations = { note = "hello" }`+"\n"+`node_selector = { zone = "west" }`))
	outcome := w.apply().fails("already exists", "import")
	outcome.must(oneHasAll(outcome.warnings, []string{"already exists"}), "want the plan to warn of it")
	live.has(`{nodeSelector: {zone: east}}`, "spec")

	w.change("west", "east")
	w.plain("import", theClass, "import")
	w.plan().isEmpty()
	w.change(`node_selector = { zone = "east" }`, "")
	w.apply().does("update " + theClass)
	live.has(`null`, "spec", "nodeSelector")
	w.plan().isEmpty()
}

func TestImportingWhatDoesNotExistFails(t *testing.T) {
	w := newWorkspace(t, shared(t), class("nowhere", "")+"import {\n to = "+theClass+"\n id = \"nowhere\"\n}")
	w.plan().fails("Cannot import SchedulingClass nowhere", "does not exist")
}

func TestThePlanHasTheServicesVerdictOnAClass(t *testing.T) {
	w := newWorkspace(t, shared(t), class("verdict", `
		topology_spread_constraints = [{ max_skew = 0, topology_key = "zone", when_unsatisfiable = "DoNotSchedule" }]`))
	w.plan().fails("Placement refuses SchedulingClass verdict", "spec.topologySpreadConstraints[0].maxSkew")
	w.configure(class("verdict", `node_selector = { zone = "moon" }`))
	w.plan().warns("Placement warns about SchedulingClass verdict", "no node")
	w.configure(class("../Verdict", ""))
	w.plan().fails("must be the name of a Kubernetes object")
}

func TestAClassThatHelmManagesIsNeitherChangedNorDeleted(t *testing.T) {
	stack := shared(t)
	live := classIn(t, stack, "charted")
	live.apply("helm-controller", harness.Class("charted", `{nodeSelector: {zone: east}}`))
	w := newWorkspace(t, stack, class("charted", `node_selector = { zone = "west" }`))
	w.plain("import", theClass, "charted")
	w.apply().fails("conflict with another manager", `spec.nodeSelector is managed by "helm-controller"`)
	w.configure("")
	w.apply().fails("deletion", `spec.nodeSelector is managed by "helm-controller"`)
	live.has(`{nodeSelector: {zone: east}}`, "spec")
}

func TestAClassInUseIsDeletedOnlyIfItIsMarkedSo(t *testing.T) {
	stack := shared(t)
	w := newWorkspace(t, stack, class("used", "# marked"))
	w.apply().succeeds()
	given(t, stack, harness.Tenant("tenant-used", "used"))
	outcome := w.destroy().fails("Cannot delete SchedulingClass used", "in use by tenant-used", "create_before_destroy")
	outcome.must(oneHasAll(outcome.warnings, []string{"only if this apply first moves its users", "tenant-used"}), "want the plan to warn of it")

	w.change("# marked", `annotations = { "placement.cozystack.io/allow-delete" = "true" }`)
	w.apply().does("update " + theClass)
	w.destroy().succeeds().quietly()
	classIn(t, stack, "used").isGone()
}
