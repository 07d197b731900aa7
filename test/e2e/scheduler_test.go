package e2e_test

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

const (
	region = "topology.kubernetes.io/region"
	zone   = "topology.kubernetes.io/zone"
)

// inline starts Placement with inline delivery, on nodes named REGION-ZONE-NUMBER: three regions of
// three zones. Zone a has a second node. The pool "fast" is zones a and b of eu.
func inline(t *testing.T) *harness.Stack {
	t.Helper()
	stack := enforce(t, local.ProductOptions{ServiceArgs: []string{"--delivery=inline"}})
	for _, r := range []string{"eu", "us", "ap"} {
		for _, node := range []string{"a-1", "a-2", "b-1", "c-1"} {
			disk := "slow"
			if r == "eu" && node != "c-1" {
				disk = "fast"
			}
			stack.MustApply(t, harness.Node(r+"-"+node, region+": "+r, zone+": "+r+"-"+node[:1], "disk: "+disk))
		}
	}
	return stack
}

// run installs an application as a Deployment.
func run(t *testing.T, stack *harness.Stack, namespace, name, class string, replicas int) {
	t.Helper()
	stack.MustApply(t, harness.Release(namespace, "Harbor", name, class), deployment(namespace, name, harness.ReleaseName("Harbor", name), replicas))
}

func isBound(pod *corev1.Pod) error {
	if pod.Spec.NodeName == "" || pod.Spec.SchedulerName != corev1.DefaultSchedulerName {
		return fmt.Errorf("%s has not been bound by the stock scheduler: %v", pod.Name, pod.Status.Conditions)
	}
	return nil
}

func isBoundOrUnschedulable(pod *corev1.Pod) error {
	if slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Reason == corev1.PodReasonUnschedulable }) {
		return nil
	}
	return isBound(pod)
}

// tally counts pods by the first parts of their nodes' names: 1 for regions, 2 for zones, 3 for nodes.
func tally(pods []corev1.Pod, parts int) map[string]int {
	counts := map[string]int{}
	for _, pod := range pods {
		name := strings.Split(pod.Spec.NodeName, "-")
		counts[strings.Join(name[:min(parts, len(name))], "-")]++
	}
	return counts
}

func wantTally(t *testing.T, got, want map[string]int) {
	t.Helper()
	if !maps.Equal(got, want) {
		t.Errorf("the pods are at %v, want %v", got, want)
	}
}

func TestTheStockSchedulerEnforcesAClassThatIsDeliveredInline(t *testing.T) {
	stack := inline(t)

	t.Run("with no class, pods go to several regions", func(t *testing.T) {
		namespace := newTenant(t, stack, "")
		run(t, stack, namespace, "free", "", 8)
		if regions := tally(awaitPods(t, stack, namespace, "free", 8, isBound), 1); len(regions) < 2 {
			t.Errorf("all are in %v, so the tests below show nothing", regions)
		}
	})

	t.Run("a Postgres and a VMInstance of one class share a region that nobody named", func(t *testing.T) {
		stack.MustApply(t, harness.Class("co-region-prod", `{podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
			{topologyKey: `+region+`, labelSelector: {matchLabels: {scheduler.cozystack.io/scheduling-class: co-region-prod}}}]}}`))
		namespace := newTenant(t, stack, "", "co-region-prod")
		database := podOfPostgres(t, stack, namespace, "db", "co-region-prod")
		stack.MustApply(t, harness.Release(namespace, "VMInstance", "web", "co-region-prod"), `
apiVersion: kubevirt.io/v1
kind: VirtualMachine
metadata: {namespace: `+namespace+`, name: web, labels: {helm.toolkit.fluxcd.io/name: vminstance-web}}`)
		launcher := harness.PodOf(stack.MustStore(t, `
apiVersion: kubevirt.io/v1
kind: VirtualMachineInstance
metadata: {namespace: `+namespace+`, name: web, ownerReferences: [{apiVersion: kubevirt.io/v1, kind: VirtualMachine, name: web}]}`))
		for _, pod := range slices.Repeat([]*corev1.Pod{database, launcher}, 4) {
			pod.Labels = map[string]string{"app": "prod"}
			mustCreate(t, stack, pod)
		}
		if regions := tally(awaitPods(t, stack, namespace, "prod", 8, isBound), 1); len(regions) != 1 {
			t.Errorf("the pods are in %v", regions)
		}
	})

	t.Run("a pinned class", func(t *testing.T) {
		stack.MustApply(t, harness.Class("us", `{nodeSelector: {`+region+`: us}}`))
		namespace := newTenant(t, stack, "us")
		run(t, stack, namespace, "pinned", "", 6)
		wantTally(t, tally(awaitPods(t, stack, namespace, "pinned", 6, isBound), 1), map[string]int{"us": 6})
	})

	t.Run("one pod of each application a node", func(t *testing.T) {
		stack.MustApply(t, harness.Class("one-a-node", `{nodeSelector: {disk: fast},
			podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/hostname}]}}`))
		namespace := newTenant(t, stack, "one-a-node")
		for _, name := range []string{"first", "second"} {
			run(t, stack, namespace, name, "", 4)
			wantTally(t, tally(awaitPods(t, stack, namespace, name, 4, isBoundOrUnschedulable), 3),
				map[string]int{"eu-a-1": 1, "eu-a-2": 1, "eu-b-1": 1, "": 1})
		}
	})

	t.Run("a zone spread within a pinned pool", func(t *testing.T) {
		stack.MustApply(t, harness.Class("fast-spread", `{nodeSelector: {disk: fast},
			topologySpreadConstraints: [{topologyKey: `+zone+`, maxSkew: 1, whenUnsatisfiable: DoNotSchedule}]}`))
		namespace := newTenant(t, stack, "fast-spread")
		run(t, stack, namespace, "spread", "", 12)
		wantTally(t, tally(awaitPods(t, stack, namespace, "spread", 12, isBound), 2), map[string]int{"eu-a": 6, "eu-b": 6})
	})

	// The apiserver folds these keys into the selectors between the two webhooks.
	t.Run("matchLabelKeys are not taken for tampering", func(t *testing.T) {
		const selector = `labelSelector: {matchLabels: {app: keyed}}, matchLabelKeys: [pod-template-hash]`
		stack.MustApply(t, harness.Class("keyed", `{
			podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: `+region+`, `+selector+`}]},
			topologySpreadConstraints: [{topologyKey: `+zone+`, maxSkew: 9, whenUnsatisfiable: DoNotSchedule, `+selector+`}]}`))
		namespace := newTenant(t, stack, "keyed")
		run(t, stack, namespace, "keyed", "", 2)
		awaitPods(t, stack, namespace, "keyed", 2, func(pod *corev1.Pod) error {
			if terms := pod.Spec.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution; len(terms[0].LabelSelector.MatchExpressions) == 0 {
				return errors.New("the apiserver did not fold the keys in")
			}
			return isBound(pod)
		})
	})
}
