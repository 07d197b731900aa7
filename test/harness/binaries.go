package harness

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cozystack/placement/test/harness/local"
)

// tool says how to build another project's program.
type tool struct {
	// module is the folder in test/tools that pins it.
	module string
	main   string
	// versionVariable is stamped with the version of main's module, if the program needs that.
	versionVariable string
}

const controlPlane = "controlplane"

// Unstamped, Kubernetes calls itself v0.0.0, which Helm holds against a chart.
func kubernetesTool(name string) tool {
	return tool{controlPlane, "k8s.io/kubernetes/cmd/" + name, "k8s.io/component-base/version.gitVersion"}
}

var tools = map[string]tool{
	"etcd":                    {module: controlPlane, main: "go.etcd.io/etcd/server/v3"},
	"kube-apiserver":          kubernetesTool("kube-apiserver"),
	"kube-controller-manager": kubernetesTool("kube-controller-manager"),
	"kube-scheduler":          kubernetesTool("kube-scheduler"),
	"kubectl":                 kubernetesTool("kubectl"),
	"helm":                    {module: "helm", main: "helm.sh/helm/v4/cmd/helm"},
	"tofu":                    {module: "tofu", main: "github.com/opentofu/opentofu/cmd/tofu"},
}

// Binary returns the path of one of the tools. It comes from the folder $KUBEBUILDER_ASSETS if it
// is there, or else from PATH. Otherwise it is built from its module in test/tools, once, into the
// user's cache. The control plane never comes from PATH, as its parts must match each other.
func Binary(name string) (string, error) {
	tool, known := tools[name]
	if !known {
		return "", fmt.Errorf("there is no tool %q; there are %v", name, slices.Sorted(maps.Keys(tools)))
	}
	if assets := os.Getenv("KUBEBUILDER_ASSETS"); assets != "" {
		if _, err := os.Stat(assets); err != nil {
			return "", fmt.Errorf("KUBEBUILDER_ASSETS: %w", err)
		}
		if binary := filepath.Join(assets, name); exists(binary) {
			return binary, nil
		}
	}
	if binary, err := exec.LookPath(name); err == nil && tool.module != controlPlane {
		return binary, nil
	}
	return tool.cached(name)
}

func (t tool) dir() string { return filepath.Join(local.Root(), "test", "tools", t.module) }

func (t tool) cached(name string) (string, error) {
	sums, err := os.ReadFile(filepath.Join(t.dir(), "go.sum"))
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "placement", fmt.Sprintf("%s-%.8x", t.module, sha256.Sum256(sums)))
	unlock, err := local.LockDir(dir)
	if err != nil {
		return "", err
	}
	defer unlock()
	binary := filepath.Join(dir, name)
	if exists(binary) {
		return binary, nil
	}
	return binary, t.build(binary)
}

func (t tool) build(binary string) error {
	fmt.Fprintf(os.Stderr, "Building %s once, which can take minutes. KUBEBUILDER_ASSETS can name a folder that has it.\n", binary)
	flags := "-s"
	if t.versionVariable != "" {
		version, err := local.Go(t.dir(), "list", "-f", "{{.Module.Version}}", t.main)
		if err != nil {
			return err
		}
		flags += " -X " + t.versionVariable + "=" + strings.TrimSpace(version)
	}
	if _, err := local.Go(t.dir(), "build", "-buildvcs=false", "-ldflags", flags, "-o", binary+".new", t.main); err != nil {
		return err
	}
	return os.Rename(binary+".new", binary)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
