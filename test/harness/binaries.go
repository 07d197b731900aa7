package harness

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/cozystack/placement/test/harness/local"
)

// Binary returns the path of etcd, kube-apiserver, kube-controller-manager, kube-scheduler or
// kubectl. It comes from the folder $KUBEBUILDER_ASSETS if it is there. Otherwise it is built from
// test/tools/controlplane, once, into the user's cache.
func Binary(name string) (string, error) {
	if assets := os.Getenv("KUBEBUILDER_ASSETS"); assets != "" {
		if _, err := os.Stat(assets); err != nil {
			return "", fmt.Errorf("KUBEBUILDER_ASSETS: %w", err)
		}
		if binary := filepath.Join(assets, name); exists(binary) {
			return binary, nil
		}
	}
	module := filepath.Join(local.Root(), "test", "tools", "controlplane")
	sums, err := os.ReadFile(filepath.Join(module, "go.sum"))
	if err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "placement", fmt.Sprintf("controlplane-%.8x", sha256.Sum256(sums)))
	unlock, err := local.LockDir(dir)
	if err != nil {
		return "", err
	}
	defer unlock()
	binary := filepath.Join(dir, name)
	if exists(binary) {
		return binary, nil
	}
	return binary, buildBinary(module, binary)
}

func buildBinary(module, binary string) error {
	name := filepath.Base(binary)
	fmt.Fprintf(os.Stderr, "Building %s once, which can take minutes. KUBEBUILDER_ASSETS can name a folder that has it.\n", binary)
	source := "k8s.io/kubernetes/cmd/" + name
	if name == "etcd" {
		source = "go.etcd.io/etcd/server/v3"
	}
	version, err := local.Go(module, "list", "-m", "-f", "{{.Version}}", "k8s.io/kubernetes")
	if err != nil {
		return err
	}
	// Unstamped, Kubernetes calls itself v0.0.0, which Helm holds against a chart.
	stamp := "-s -X k8s.io/component-base/version.gitVersion=" + strings.TrimSpace(version)
	if _, err := local.Go(module, "build", "-buildvcs=false", "-ldflags", stamp, "-o", binary+".new", source); err != nil {
		return err
	}
	return os.Rename(binary+".new", binary)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
