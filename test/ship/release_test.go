// Package ship_test installs the chart with Helm on a real control plane, and runs what it installs.
package ship_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

const (
	home      = "placement-system"
	dashboard = "placement-dashboard"
)

var chart = filepath.Join(local.Root(), "deploy", "helm", "placement")

// release is the chart, installed in a cluster of its own.
type release struct {
	*harness.Cluster
	// programs has one running pod of each Deployment.
	programs    map[string]*local.Server
	shimAddress string
	// mode is empty unless it is known, and spares a test an upgrade.
	mode string
}

var sharedSandbox *local.Sandbox

func TestMain(m *testing.M) {
	var err error
	if sharedSandbox, err = local.NewSandbox(); err == nil {
		m.Run()
		err = sharedSandbox.Close()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// onCozystack is a release that was installed as docs/install.md says, with every option that adds objects.
var onCozystack = sync.OnceValues(func() (*release, error) {
	ctx := context.Background()
	r, err := newRelease(ctx, sharedSandbox)
	if err != nil {
		return nil, err
	}
	err = errors.Join(r.InstallCRDs(ctx), r.Apply(ctx,
		harness.StandInCRD("cert-manager.io", "Issuer", "v1"), harness.StandInCRD("cert-manager.io", "Certificate", "v1"),
		harness.StandInCRD("monitoring.coreos.com", "PodMonitor", "v1"), harness.StandInCRD("monitoring.coreos.com", "PrometheusRule", "v1"),
		harness.Class("east", `{nodeSelector: {zone: east}}`), harness.Class("gpu", `{nodeSelector: {pool: gpu}}`)))
	if err != nil {
		return nil, err
	}
	if err := r.install(ctx, "--set=mode=shadow,monitoring.enabled=true,shim.autoscaling.enabled=true"); err != nil {
		return nil, err
	}
	if err := r.actAsCertManager(ctx); err != nil {
		return nil, err
	}
	return r, r.actAsKubelet(ctx)
})

// shared gives the package's release, in a mode.
func shared(t *testing.T, mode string) *release {
	t.Helper()
	t.Cleanup(func() { sharedSandbox.LogOnFailure(t) })
	r, err := onCozystack()
	local.Check(t, err)
	if r.mode != mode {
		r.upgrade(t, "mode="+mode)
		r.mode = mode
	}
	return r
}

func newRelease(ctx context.Context, sandbox *local.Sandbox) (*release, error) {
	cluster, err := harness.StartCluster(sandbox, harness.ClusterOptions{ControllerManager: true})
	if err != nil {
		return nil, err
	}
	r := &release{Cluster: cluster, programs: map[string]*local.Server{}}
	return r, errors.Join(r.FreeAddresses(&r.shimAddress), r.Apply(ctx,
		`{apiVersion: v1, kind: Namespace, metadata: {name: `+home+`, labels: {pod-security.kubernetes.io/enforce: restricted}}}`))
}

// install also points the shim's Service at loopback. The webhook configurations stay as they are.
func (r *release) install(ctx context.Context, args ...string) error {
	host, port, err := net.SplitHostPort(r.shimAddress)
	if err != nil {
		return err
	}
	if _, err := r.helm(append([]string{"install", "placement", chart, "--set=image.repository=placement,shim.port=" + port}, args...)...); err != nil {
		return err
	}
	patch := fmt.Appendf(nil, `{"spec": {"type": "ExternalName", "externalName": %q}}`, host)
	_, err = r.Client.CoreV1().Services(home).Patch(ctx, local.Shim, types.MergePatchType, patch, metav1.PatchOptions{})
	return err
}

func (r *release) upgrade(t *testing.T, values string, more ...string) {
	t.Helper()
	r.change(t, append([]string{"upgrade", "placement", chart, "--reuse-values", "--set=" + values}, more...)...)
}

// change runs Helm, and returns once the apiserver acts on the webhook configurations that result.
func (r *release) change(t *testing.T, args ...string) {
	t.Helper()
	r.mode = ""
	_, err := r.helm(args...)
	local.Check(t, err)
	local.Check(t, r.AwaitWebhooks(t.Context(), "MutatingWebhookConfiguration"))
	local.Check(t, r.AwaitWebhooks(t.Context(), "ValidatingWebhookConfiguration"))
}

func (r *release) helm(args ...string) (string, error) {
	return helm(append(args, "--kubeconfig="+r.Kubeconfig)...)
}

// helm runs with none of the user's settings, lest it reach one of their clusters.
func helm(args ...string) (string, error) {
	binary, err := harness.Binary("helm")
	if err = errors.Join(err, dependOnChart()); err != nil {
		return "", err
	}
	command := exec.Command(binary, slices.Concat(args, []string{"--namespace=" + home})...)
	command.Env = []string{"HOME=" + sharedSandbox.Dir}
	var complaints strings.Builder
	command.Stderr = &complaints
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("helm %s: %w\n%s", args[0], err, &complaints)
	}
	return string(output), nil
}

// dependOnChart tells `go test` that a cached result depends on the chart, which only Helm reads.
func dependOnChart() error {
	return filepath.WalkDir(chart, func(_ string, _ fs.DirEntry, err error) error { return err })
}
