package ctl

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

const howTo = "docs/how-to/files/"

// questions cover each command that reads a cluster, but for those whose answer has a resourceVersion.
var questions = []string{
	"classes", "classes eu-west", "classes -n tenant-acme", "tenants tenant-root", "applications -A",
	"resolve -n tenant-acme postgres/db kafka/events", "explain Postgres/db -n tenant-acme", "audit",
	"preview -f " + howTo + "acme.yaml", "preview --delete class/gpu", "check -o wide -f " + howTo,
}

// cluster holds deploy/examples. It has no webhooks, which would keep the examples' drift out.
type cluster struct {
	*harness.Stack
	// visitor knows where the server is, and has no credentials.
	visitor, admin user
	// kinds are those of the examples, for kubectl get.
	kinds []string
}

func TestOnARealCluster(t *testing.T) {
	c := startCluster(t)
	t.Run("the answers are those of the files that it was made from", func(t *testing.T) { c.agreesWith(t, "deploy/examples") })
	t.Run("kubectl's output stands for it", c.dumps)
	t.Run("each kind of credential works", c.credentials)
	t.Run("a tenant sees its own part", c.tenant)
	t.Run("status reaches a replica that has gone stale", c.stale)
}

func startCluster(t *testing.T) *cluster {
	plane, err := harness.StartCluster(local.ForTest(t), harness.ClusterOptions{})
	local.Check(t, err)
	local.Check(t, plane.InstallCRDs(t.Context()))
	c, known := &cluster{}, map[string]bool{}
	for _, file := range []string{"tenants", "classes", "nodes", "applications", "owners", "pods"} {
		text, err := os.ReadFile(filepath.Join(local.Root(), "deploy", "examples", file+".yaml"))
		local.Check(t, err)
		objects, err := harness.Decode(string(text))
		local.Check(t, err)
		for _, object := range objects {
			if kind := object.GroupVersionKind(); !known[kind.GroupKind().String()] {
				known[kind.GroupKind().String()], c.kinds = true, append(c.kinds, strings.ToLower(kind.GroupKind().String()))
				if _, err := plane.Client.Discovery().ServerResourcesForGroupVersion(object.GetAPIVersion()); err != nil {
					plane.MustApply(t, harness.StandInCRD(kind.Group, kind.Kind, kind.Version))
				}
			}
			store(t, plane, object)
		}
	}
	c.Stack = plane.PlacementForTest(t, harness.StackOptions{Proxied: true, Product: local.ProductOptions{ServiceArgs: []string{"--max-staleness=5s"}}})
	c.visitor = user{}.with("PLACEMENT_SERVER="+c.Server(), "PLACEMENT_SERVER_CA_FILE="+c.CAFile())
	c.admin = c.visitor.with("KUBECONFIG=" + c.kubeconfig(t, "", "{token: "+c.Config.BearerToken+"}"))
	return c
}

// store makes up for what the examples leave out, and for the controllers that do not run.
func store(t *testing.T, plane *harness.Cluster, object *unstructured.Unstructured) {
	if object.GetKind() == "StatefulSet" && object.Object["spec"] == nil {
		labels := map[string]any{"app": "any"}
		object.Object["spec"] = map[string]any{"selector": map[string]any{"matchLabels": labels}, "template": map[string]any{
			"metadata": map[string]any{"labels": labels},
			"spec":     map[string]any{"containers": []any{map[string]any{"name": "main", "image": "example.com/app"}}},
		}}
	}
	_, err := plane.ApplyObject(t.Context(), object)
	local.Check(t, err)
	if object.GetKind() == "Node" {
		_, err = plane.Client.CoreV1().Nodes().Patch(t.Context(), object.GetName(), types.MergePatchType, []byte(`{"spec":{"taints":null}}`), metav1.PatchOptions{})
		local.Check(t, err)
	}
}

func write(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	local.Check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func (c *cluster) kubeconfig(t *testing.T, namespace, credentials string) string {
	return write(t, "kubeconfig", fmt.Sprintf(`
current-context: main
contexts: [{name: main, context: {cluster: main, user: main, namespace: %q}}, {name: stranger, context: {cluster: main, user: stranger}}]
clusters: [{name: main, cluster: {server: %q, certificate-authority: %q}}]
users: [{name: main, user: %s}, {name: stranger, user: {token: wrong}}]`, namespace, c.Config.Host, c.CAFile(), credentials))
}

func (c *cluster) agreesWith(t *testing.T, manifests string) {
	for _, question := range questions {
		remote, offline := c.admin.run(t, question), user{}.run(t, question+" --manifests "+manifests)
		// A cluster lists pods by name, and files in their own order.
		if diff := cmp.Diff(sortedLines(remote), sortedLines(offline)); diff != "" || remote.status != offline.status || remote.status == 2 {
			t.Errorf("%s: status %d and %d, %s (-cluster +files):\n%s", question, remote.status, offline.status, remote.stderr, diff)
		}
	}
}

func (c *cluster) dumps(t *testing.T) {
	kubectl, err := harness.Binary("kubectl")
	local.Check(t, err)
	for _, format := range []string{"yaml", "json"} {
		dump := c.admin.exec(t, kubectl, "get", strings.Join(c.kinds, ","), "-A", "--show-managed-fields", "-o", format).is(t, 0)
		c.agreesWith(t, write(t, "cluster."+format, dump.stdout))
		c.admin.piping(dump.stdout).run(t, "check -f -").is(t, 0, "allowed only because the cluster has it already")
	}
}

func (c *cluster) credentials(t *testing.T) {
	token := c.Config.BearerToken
	credential := write(t, "credential", `{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": "`+token+`"}}`)
	plugin := c.kubeconfig(t, "tenant-acme", "{exec: {apiVersion: client.authentication.k8s.io/v1, interactiveMode: Never, command: cat, args: ["+credential+"]}}")
	const welcome = "Cluster-wide:   yes"

	c.visitor.run(t, "status --token "+token).is(t, 0, welcome)
	c.visitor.with("PLACEMENT_TOKEN="+token).run(t, "status").is(t, 0, welcome)
	c.visitor.with("PLACEMENT_TOKEN="+token).run(t, "options").lacks(t, token)
	c.visitor.with("PLACEMENT_TOKEN=wrong").run(t, "status --kubeconfig "+plugin).is(t, 0, welcome)
	c.admin.run(t, "version").is(t, 0, "Client Version", "Server Version")

	inAcme := c.visitor.with("KUBECONFIG=" + plugin)
	inAcme.run(t, "explain pod postgres-db-1").is(t, 0, "Postgres/db", "eu-1")
	inAcme.run(t, "applications").is(t, 0, "Kafka/events").lacks(t, "Postgres/orders")
	inAcme.run(t, "audit").is(t, 1, "tenant-globex")
	const unplaced = "{apiVersion: apps.cozystack.io/v1alpha1, kind: Redis, metadata: {name: cache}, spec: {schedulingClass: gpu}}"
	inAcme.piping(unplaced).run(t, "check -f -").is(t, 1, "not allowed in tenant-acme")
	inAcme.piping(unplaced).run(t, "preview -f -").is(t, 1, "not allowed in tenant-acme")

	c.admin.run(t, "audit --context stranger").is(t, 2, "the token is not valid")
	c.visitor.run(t, "audit").is(t, 2, "no kubeconfig", "--token")
	certificateOnly := c.kubeconfig(t, "", "{client-certificate-data: YQ==, client-key-data: YQ==}")
	c.visitor.run(t, "audit --kubeconfig "+certificateOnly).is(t, 2, "only a client certificate", "kubectl create token")
	c.admin.with("PLACEMENT_SERVER_CA_FILE=").run(t, "audit").is(t, 2, "unknown authority", "--server-ca-file")
	c.admin.run(t, "audit --server-name other").is(t, 2, "not other", "--server-name")
}

func (c *cluster) tenant(t *testing.T) {
	token, err := c.TenantToken(t.Context(), "tenant-acme-staging")
	local.Check(t, err)
	tenant := c.visitor.with("PLACEMENT_TOKEN=" + token)
	for question, status := range map[string]int{
		"classes": 0, "classes eu-west": 0, "tenants": 0, "applications": 0, "resolve": 0, "explain pod postgres-db-2": 0, "audit": 1,
	} {
		for _, format := range []string{" -o wide", " -o json"} {
			tenant.run(t, question+format).is(t, status, "eu-west", "tenant-acme-staging only").lacks(t, "us-2", "eu-4", "gpu-1", "globex", `"tenant-acme"`, "tenant-acme)")
		}
	}
	const database = "{apiVersion: apps.cozystack.io/v1alpha1, kind: Postgres, metadata: {name: db}, spec: {schedulingClass: one-per-node}}"
	tenant.piping(database).run(t, "check -f -").is(t, 0, "1 allowed")
	tenant.piping(database).run(t, "preview -f -").is(t, 0, "Pod/postgres-db-2", "eu-west -> one-per-node")
	tenant.run(t, "audit -A").is(t, 2, "may not ask about the whole cluster")
	tenant.run(t, "applications -n tenant-globex").is(t, 2, `may not ask about namespace "tenant-globex"`)
}

func (c *cluster) stale(t *testing.T) {
	c.Proxies[0].SetFault(func(r *http.Request) int {
		if strings.HasSuffix(r.URL.Path, "reviews") {
			return 0
		}
		return http.StatusServiceUnavailable
	})
	local.Eventually(t, "the replica to go stale", func(ctx context.Context) error {
		if c.Replicas[0].Ready(ctx) == nil {
			return errors.New("it is ready")
		}
		return nil
	})
	c.admin.run(t, "status -o yaml").is(t, 1, "ready: false")
	c.admin.run(t, "audit").is(t, 2, "stale", "placementctl status")
}

func sortedLines(o outcome) []string { return slices.Sorted(strings.Lines(o.stdout + o.stderr)) }
