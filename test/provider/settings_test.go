package provider_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

func TestEachWayToGiveCredentialsReachesBothServers(t *testing.T) {
	stack := shared(t)
	host, ca, token := stack.Config.Host, string(stack.CA.PEM), stack.Config.BearerToken
	service := fmt.Sprintf("server = %q\nserver_ca_certificate = %q\n", stack.Server(), ca)
	cluster := fmt.Sprintf("host = %q\ncluster_ca_certificate = %q\n", host, ca)
	credential := fmt.Sprintf(`{"apiVersion": "client.authentication.k8s.io/v1", "kind": "ExecCredential", "status": {"token": %q}}`, token)
	for name, way := range map[string]struct {
		settings string
		env      map[string]string
	}{
		"host and token": {settings: cluster + fmt.Sprintf("token = %q", token+"\n")},
		"KUBE variables": {env: map[string]string{"KUBE_HOST": strings.TrimPrefix(host, "https://"), "KUBE_CLUSTER_CA_CERT_DATA": ca, "KUBE_TOKEN": token}},
		"KUBECONFIG":     {env: map[string]string{"KUBECONFIG": stack.Kubeconfig}},
		"a context of a kubeconfig saved on Windows": {settings: "config_path = \"~/windows.yaml\"\nconfig_context = \"local\""},
		"a plugin": {settings: cluster + fmt.Sprintf(
			`exec = { api_version = "client.authentication.k8s.io/v1", command = "printenv", args = ["IT"], env = { IT = %q } }`, credential)},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t, stack, class("credentials", "")+"provider \"placement\" {\n"+service+way.settings+"\n}")
			w.write("windows.yaml", "\ufeff"+strings.NewReplacer("\n", "\r\n", "current-context: local", "").Replace(readFile(t, stack.Kubeconfig)))
			w.env["KUBE_CONFIG_PATH"], w.env["PLACEMENT_SERVER"], w.env["PLACEMENT_SERVER_CA_FILE"] = "", "", ""
			maps.Copy(w.env, way.env)
			w.env["TF_LOG"], w.env["TF_LOG_PATH"] = "trace", w.path("log")
			w.plan().does("create " + theClass)
			for line := range strings.Lines(readFile(t, w.path("log"))) {
				if strings.Contains(line, token) {
					t.Errorf("the log has the token: %s", line)
				}
			}
		})
	}
}

func TestSettingsThatCannotWorkAreExplained(t *testing.T) {
	stack := shared(t)
	down, err := stack.FreeAddress()
	local.Check(t, err)
	for name, test := range map[string]struct{ settings, unset, want string }{
		"no server":      {unset: "PLACEMENT_SERVER", want: "set server, or PLACEMENT_SERVER"},
		"no credentials": {unset: "KUBE_CONFIG_PATH", want: "set config_path, or host and token"},
		"no token":       {unset: "KUBE_CONFIG_PATH", settings: fmt.Sprintf("host = %q", stack.Config.Host), want: "set server_token or PLACEMENT_TOKEN"},
		"a wrong token":  {settings: `server_token = "expired"`, want: "token"},
		"no CA":          {unset: "PLACEMENT_SERVER_CA_FILE", want: "certificate"},
		"a server down":  {settings: fmt.Sprintf("server = %q", down), want: "placementd is unavailable"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorkspace(t, stack, class("settings", "")+"provider \"placement\" {\n"+test.settings+"\n}")
			delete(w.env, test.unset)
			w.plan().fails(test.want)
		})
	}
}

func TestChecksRunAgainstManifestsWithNoCluster(t *testing.T) {
	stack := shared(t)
	manifests, err := stack.WriteFile("*.yaml", []byte(harness.Tenant("tenant-offline", "", "east")))
	local.Check(t, err)
	offline, err := stack.StartProduct(local.ProductOptions{Manifests: manifests, Insecure: true})
	local.Check(t, err)
	w := newWorkspace(t, &harness.Stack{Cluster: stack.Cluster, Product: offline}, checks(1, "tenant-offline", "west")+`provider "placement" { insecure = true }`)
	delete(w.env, "KUBE_CONFIG_PATH")
	w.plan().fails(`"west" is not allowed in tenant-offline`)
}

func TestTheExamplesRunOnTheInstalledProvider(t *testing.T) {
	stack := shared(t, harness.Tenant("tenant-acme", ""))
	w := newWorkspace(t, stack, "")
	local.Check(t, errors.Join(os.Remove(w.path(".terraformrc")), os.Remove(w.path("main.tf"))))
	examples := filepath.Join(local.Root(), "clients", "terraform-provider-placement", "examples")
	local.Check(t, filepath.WalkDir(examples, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".tf" {
			w.write(filepath.Base(filepath.Dir(path))+".tf", readFile(t, path))
		}
		return err
	}))
	install := exec.CommandContext(t.Context(), "make", "-C", local.Root(), "install-provider",
		"PLUGIN_DIR="+w.path(".terraform.d/plugins"), "PROVIDER_BINARY="+w.provider)
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	w.env["TF_VAR_placement_server"] = stack.Server()
	w.plain("init")
	w.apply().gives("db_class", "eu-west").gives("trainer_class", "gpu").gives("acme_class", "eu-west").gives("acme_may_use", "[eu-west, gpu]")
	w.plan().isEmpty()
}
