package provider_test

import (
	"strings"
	"testing"

	authorizationv1 "k8s.io/api/authorization/v1"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

const documentedRights = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: terraform}
rules:
- {apiGroups: [placement.cozystack.io], resources: [placements], verbs: [get]}
- {apiGroups: [cozystack.io], resources: [schedulingclasses], verbs: [get, create, patch, delete]}
- {apiGroups: [""], resources: [namespaces], resourceNames: [tenant-rights], verbs: [get, patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: terraform}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: terraform}
subjects: [{kind: ServiceAccount, namespace: tenant-rights, name: terraform}]
`

func TestTheDocumentedRightsAreEnoughAndAreTheUsersOwn(t *testing.T) {
	stack := shared(t, harness.Tenant("tenant-rights", ""), harness.Tenant("tenant-rights-not", ""), documentedRights)
	token, err := stack.Token(t.Context(), "tenant-rights", "terraform")
	local.Check(t, err)
	asking := authorizationv1.ResourceAttributes{Group: names.Group, Resource: names.AccessResource, Verb: "get"}
	local.Check(t, stack.AwaitRight(t.Context(), "system:serviceaccount:tenant-rights:terraform", asking))
	w := newWorkspace(t, stack, class("rights", "")+policy("tenant-rights", "scheduling_class = "+theClass+".name"))
	w.env["KUBE_TOKEN"] = token
	w.apply().succeeds().quietly()
	namespaceIn(t, stack, "tenant-rights").hasPolicy("rights", "")
	if strings.Contains(readFile(t, w.path("terraform.tfstate")), token) {
		t.Error("the state has the token")
	}
	w.destroy().succeeds().quietly()
	w.change("tenant-rights", "tenant-rights-not")
	w.plan().fails("Namespace tenant-rights-not", "forbidden", "tenant-rights:terraform")
}
