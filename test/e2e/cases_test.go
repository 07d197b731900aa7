package e2e_test

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cozystack/placement/test/cases"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

// The cases hold cycles, orphans and invalid policies, so their cluster has no controllers or webhooks.
func TestCasesGetTheirAnswersFromARealCluster(t *testing.T) {
	set, err := cases.Load()
	local.Check(t, err)
	cluster, err := harness.StartCluster(local.ForTest(t), harness.ClusterOptions{})
	local.Check(t, err)
	local.Check(t, cluster.InstallCRDs(t.Context()))
	uids := store(t, cluster, set.Objects)
	stack := cluster.PlacementForTest(t, harness.StackOptions{})

	for _, c := range set.Cases {
		c.Request = []byte(uids.Replace(string(c.Request)))
		t.Run(c.Name, func(t *testing.T) { local.Check(t, c.Check(t.Context(), stack.Product)) })
	}
}

// store creates objects, and gives what replaces the UIDs that they came with by the cluster's.
// Owner references are added last, as an owner may come after what it owns.
func store(t *testing.T, cluster *harness.Cluster, objects []*unstructured.Unstructured) *strings.Replacer {
	t.Helper()
	var pairs []string
	stored := make([]*unstructured.Unstructured, len(objects))
	for i, object := range objects {
		unowned := withSpec(t, object.DeepCopy())
		unowned.SetOwnerReferences(nil)
		var err error
		if stored[i], err = cluster.ApplyObject(t.Context(), unowned); err != nil {
			t.Fatalf("%s/%s: %v", object.GetNamespace(), object.GetName(), err)
		}
		if object.GetUID() != "" {
			pairs = append(pairs, string(object.GetUID()), string(stored[i].GetUID()))
		}
	}
	uids := strings.NewReplacer(pairs...)
	for i, object := range objects {
		owners := object.GetOwnerReferences()
		for n := range owners {
			owners[n].UID = types.UID(uids.Replace(string(owners[n].UID)))
		}
		if len(owners) > 0 {
			stored[i].SetOwnerReferences(owners)
			resource, err := cluster.Resource(t.Context(), object.GetAPIVersion(), object.GetKind(), object.GetNamespace())
			local.Check(t, err)
			_, err = resource.Update(t.Context(), stored[i], metav1.UpdateOptions{})
			local.Check(t, err)
		}
	}
	return uids
}

// withSpec completes a workload that a case gives only as an owner.
func withSpec(t *testing.T, object *unstructured.Unstructured) *unstructured.Unstructured {
	t.Helper()
	if object.GetAPIVersion() == "apps/v1" && object.Object["spec"] == nil {
		model, err := harness.Decode(deployment("any", "any", "", 0))
		local.Check(t, err)
		object.Object["spec"] = model[0].Object["spec"]
	}
	return object
}
