package e2e_test

import (
	"context"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

func postgres(namespace, class string) string {
	return fmt.Sprintf(`{apiVersion: apps.cozystack.io/v1alpha1, kind: Postgres, metadata: {namespace: %s, name: db}, spec: {schedulingClass: %q}}`, namespace, class)
}

func TestADeploymentsPodsGetItsApplicationsClassUntilThatLeavesTheList(t *testing.T) {
	stack := enforce(t, local.ProductOptions{})
	namespace := newTenant(t, stack, "east", "west")
	stack.MustApply(t, harness.Release(namespace, "Harbor", "reg", "west"), deployment(namespace, "core", "harbor-reg", 2))
	awaitPods(t, stack, namespace, "core", 2, func(pod *corev1.Pod) error { return hasClass(pod, "west") })

	written := stack.MustStore(t, harness.Tenant(namespace, "east", "gpu"))
	_, err := administrator(t, stack).ResolveClass(t.Context(), &pb.ResolveClassRequest{
		Namespace: namespace, AtLeast: &pb.AtLeast{NamespaceVersion: written.GetResourceVersion()},
	})
	local.Check(t, err)
	stack.MustApply(t, deployment(namespace, "core", "harbor-reg", 5))

	classes := map[string]int{}
	for _, pod := range awaitPods(t, stack, namespace, "core", 5, func(*corev1.Pod) error { return nil }) {
		classes[pod.Annotations[names.Class]]++
	}
	if classes["west"] != 2 || classes["east"] != 3 {
		t.Errorf("the pods have %v, want the 2 old ones on west and the 3 new ones on east", classes)
	}
	wantWords(t, stack.Shim.Log(), `"msg":"fell back"`, `"uid":"`, `"trace_id":"`)
}

func TestAnApplicationWithAClassOffTheListIsRefusedWithTheAcceptedOnes(t *testing.T) {
	stack := enforce(t, local.ProductOptions{})
	namespace := newTenant(t, stack, "east", "west")
	err := stack.Apply(t.Context(), postgres(namespace, "gpu"))
	wantRefusal(t, err, apierrors.IsForbidden, "Postgres db", `"gpu"`, `"east"`, `"west"`, "allowedSchedulingClasses")

	stack.MustApply(t, harness.Tenant(namespace, "east", "gpu"), postgres(namespace, "gpu"))
}

func TestAPodCreatedRightAfterItsNamespaceAndClassGetsThatClass(t *testing.T) {
	stack := enforce(t, local.ProductOptions{})
	for range 10 {
		class := unique("class")
		stack.MustApply(t, harness.Class(class, "{}"))
		local.Check(t, hasClass(mustCreate(t, stack, harness.PodIn(newTenant(t, stack, class))), class))
	}
}

// A watch is nearly always quicker than the test above, so this one holds the watches back.
func TestWhatTheWatchesHaveNotBroughtYetIsReadLive(t *testing.T) {
	stack := enforce(t, local.ProductOptions{ServiceArgs: []string{"--max-staleness=10m"}})
	known, listed := newTenant(t, stack, "east"), newTenant(t, stack, "east", "west")
	holdWatches(t, stack)

	class := unique("class")
	stack.MustApply(t, harness.Class(class, "{}"), harness.Tenant(known, "east", class), harness.Tenant(listed, "east", class))
	local.Check(t, hasClass(mustCreate(t, stack, harness.PodIn(newTenant(t, stack, class))), class))
	local.Check(t, hasClass(mustCreate(t, stack, podOfPostgres(t, stack, newTenant(t, stack, "east", class), "db", class)), class))

	chooser := harness.PodIn(known)
	chooser.Annotations = map[string]string{names.Class: class}
	local.Check(t, hasClass(mustCreate(t, stack, chooser), class))
	local.Check(t, hasClass(mustCreate(t, stack, podOfPostgres(t, stack, listed, "db", class)), class))
}

func TestAChildTenantsPodsGetTheClassOfItsParent(t *testing.T) {
	stack := enforce(t, local.ProductOptions{})
	parent := newTenant(t, stack, "east")
	stack.MustApply(t, fmt.Sprintf(`
apiVersion: v1
kind: Namespace
metadata:
  name: %[1]s-dev
  labels: {%[2]s: west}
  ownerReferences: [{apiVersion: v1, kind: Namespace, name: %[1]s}]
`, parent, names.Class))
	local.Check(t, hasClass(mustCreate(t, stack, harness.PodIn(parent+"-dev")), "east"))

	stack.MustApply(t, harness.Tenant(parent, "gpu"))
	awaitClass(t, stack, harness.PodIn(parent+"-dev"), "gpu")
}

func TestAWorkerVMsPodGetsTheClassOfItsPoolAndNotOfItsCluster(t *testing.T) {
	stack := enforce(t, local.ProductOptions{})
	namespace := newTenant(t, stack, "east", "west", "gpu")
	object := func(apiVersion, kind, metadata string) string {
		return fmt.Sprintf(`{apiVersion: %s, kind: %s, metadata: {namespace: %s, name: workers, %s}}`, apiVersion, kind, namespace, metadata)
	}
	ownedBy := func(apiVersion, kind string) string {
		return fmt.Sprintf(`ownerReferences: [{apiVersion: %s, kind: %s, name: workers, controller: true}]`, apiVersion, kind)
	}
	const clusterAPI, kubeVirt = "cluster.x-k8s.io/v1beta1", "kubevirt.io/v1"
	stack.MustApply(t,
		harness.Release(namespace, "Kubernetes", "prod", "west"), harness.Release(namespace, "KubernetesNodes", "pool", "gpu"),
		object(clusterAPI, "Cluster", "labels: {helm.toolkit.fluxcd.io/name: kubernetes-prod}"),
		object(clusterAPI, "MachineDeployment", "labels: {helm.toolkit.fluxcd.io/name: kubernetesnodes-pool}, "+ownedBy(clusterAPI, "Cluster")),
		object(clusterAPI, "MachineSet", ownedBy(clusterAPI, "MachineDeployment")),
		object(clusterAPI, "Machine", ownedBy(clusterAPI, "MachineSet")),
		object("infrastructure.cluster.x-k8s.io/v1alpha1", "KubevirtMachine", ownedBy(clusterAPI, "Machine")),
		object(kubeVirt, "VirtualMachine",
			"labels: {capk.cluster.x-k8s.io/kubevirt-machine-name: workers, capk.cluster.x-k8s.io/kubevirt-machine-namespace: "+namespace+"}"),
	)
	instance := stack.MustStore(t, object(kubeVirt, "VirtualMachineInstance", ownedBy(kubeVirt, "VirtualMachine")))
	local.Check(t, hasClass(mustCreate(t, stack, harness.PodOf(instance)), "gpu"))
}

func TestAnOwnerThatPlacementMayNotReadRefusesThePodAndSaysWhatToGrant(t *testing.T) {
	stack := enforce(t, local.ProductOptions{})
	namespace := newTenant(t, stack, "east", "west")
	owner := stack.MustStore(t, `{apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: `+namespace+`}}`)
	_, err := stack.CreatePod(t.Context(), harness.PodOf(owner))
	wantRefusal(t, err, apierrors.IsServiceUnavailable, "ConfigMap settings", names.OwnerReaderLabel)
}

func TestCRDsThatAreInstalledLaterArePickedUp(t *testing.T) {
	cluster, err := harness.StartCluster(local.ForTest(t), harness.ClusterOptions{})
	local.Check(t, err)
	stack := cluster.PlacementForTest(t, harness.StackOptions{})
	local.Check(t, stack.InstallWebhooks(t.Context(), stack.Shim.Address, harness.Webhooks))
	namespace := newTenant(t, stack, "east", "west")

	plain := harness.PodIn(namespace)
	local.Check(t, hasClass(mustCreate(t, stack, plain), ""))
	wantWords(t, stack.Shim.Log(), `class \"east\", which does not exist`)

	local.Check(t, stack.InstallCRDs(t.Context()))
	stack.MustApply(t, harness.Class("east", "{}"), harness.Class("west", "{}"))
	local.Check(t, hasClass(mustCreate(t, stack, plain), "east"))
	local.Check(t, hasClass(mustCreate(t, stack, podOfPostgres(t, stack, namespace, "db", "west")), "west"))

	local.Eventually(t, "the new kinds to be watched", func(ctx context.Context) error {
		for kind, want := range map[string]float64{"SchedulingClass": 2, "HelmRelease": 1} {
			if got, err := stack.Replicas[0].Metric(ctx, "placement_cache_objects", `kind="`+kind+`"`); got != want {
				return fmt.Errorf("the %s cache has %v objects (%w)", kind, got, err)
			}
		}
		return nil
	})
}
