// Package dashboard_test runs placement-dashboard in front of a real placementd, and reads its pages.
package dashboard_test

import (
	"context"
	_ "embed" // For the cluster's objects.
	"errors"
	"log"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

const program = "placement-dashboard"

// shared holds what the tests have in common, each part started by the first test to need it.
var shared *local.Sandbox

func TestMain(m *testing.M) {
	var err error
	if shared, err = local.NewSandbox(); err != nil {
		log.Fatal(err)
	}
	code := m.Run()
	if code != 0 {
		log.Print(shared.Logs())
	}
	if err := shared.Close(); err != nil {
		log.Fatal(err)
	}
	os.Exit(code)
}

// dashboard is the program, running, and the service behind it.
type dashboard struct {
	*local.Server
	service *local.Product
}

func (d *dashboard) url(path string) string { return "http://" + d.Address + path }

func startDashboard(sandbox *local.Sandbox, service *local.Product, args ...string) (*dashboard, error) {
	server, err := sandbox.StartServer(program, local.ServerOptions{Args: append(args, "--server", service.Server())})
	if err != nil {
		return nil, err
	}
	return &dashboard{server, service}, server.AwaitReady()
}

// startOpen runs both programs with --insecure.
func startOpen(sandbox *local.Sandbox, options local.ProductOptions) (*dashboard, error) {
	options.Insecure = true
	service, err := sandbox.NewProduct(options)
	if err != nil {
		return nil, err
	}
	if _, err := service.AddReplica(""); err != nil {
		return nil, err
	}
	if err := service.AwaitReplicas(); err != nil {
		return nil, err
	}
	return startDashboard(sandbox, service, "--insecure")
}

// openOn gives a test a dashboard of its own, on the given manifests.
func openOn(t testing.TB, manifests string) *dashboard {
	t.Helper()
	sandbox := local.ForTest(t)
	file, err := sandbox.WriteFile("cluster-*.yaml", []byte(manifests))
	local.Check(t, err)
	d, err := startOpen(sandbox, local.ProductOptions{Manifests: file})
	local.Check(t, err)
	return d
}

// examples is a dashboard without sign-in, on deploy/examples.
var examples = once(func() (*dashboard, error) {
	return startOpen(shared, local.ProductOptions{Manifests: filepath.Join(local.Root(), "deploy", "examples")})
})

//go:embed testdata/cluster.yaml
var clusterObjects string

// cluster is a dashboard with sign-in, on a real control plane that holds clusterObjects.
type cluster struct {
	*dashboard
	stack *harness.Stack
	// The tokens of an administrator, and of tenant-acme's service account.
	admin, acme string
}

var realCluster = once(func() (*cluster, error) {
	ctx := context.Background()
	plane, err := harness.StartCluster(shared, harness.ClusterOptions{})
	if err != nil {
		return nil, err
	}
	if err := plane.InstallCRDs(ctx); err != nil {
		return nil, err
	}
	// The objects come before the webhooks, which would refuse some of them.
	if err := plane.Apply(ctx, clusterObjects); err != nil {
		return nil, err
	}
	c := &cluster{admin: plane.Config.BearerToken}
	if c.stack, err = plane.StartPlacement(ctx, harness.StackOptions{}); err != nil {
		return nil, err
	}
	if c.dashboard, err = startDashboard(shared, c.stack.Product, "--server-ca-file", shared.CAFile()); err != nil {
		return nil, err
	}
	c.acme, err = plane.TenantToken(ctx, "tenant-acme")
	return c, errors.Join(err, plane.InstallWebhooks(ctx, c.stack.Shim.Address, harness.Webhooks))
})

func once[T any](start func() (T, error)) func(testing.TB) T {
	started := sync.OnceValues(start)
	return func(t testing.TB) T {
		t.Helper()
		value, err := started()
		local.Check(t, err)
		return value
	}
}
