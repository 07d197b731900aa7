// Command cluster runs Placement on a real control plane with fake nodes, to try it with kubectl.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/cozystack/placement/clients/placement"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	sandbox, err := local.NewSandbox()
	if err == nil {
		fmt.Println("Starting a control plane and Placement...")
		var stack *harness.Stack
		if stack, err = start(ctx, sandbox, os.Stdout); err == nil {
			actAsKubelets(ctx, stack.Client)
		}
		err = errors.Join(err, sandbox.Close())
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "cluster:", err)
		os.Exit(1)
	}
}

func start(ctx context.Context, sandbox *local.Sandbox, out io.Writer) (*harness.Stack, error) {
	cluster, err := harness.StartCluster(sandbox, harness.ClusterOptions{ControllerManager: true, Scheduler: true})
	if err != nil {
		return nil, err
	}
	if err := cluster.InstallCRDs(ctx); err != nil {
		return nil, err
	}
	// The examples go in before the webhooks, which would refuse their deliberate mistakes.
	if err := apply(ctx, cluster, "deploy/examples", "nodes", "classes", "tenants", "applications"); err != nil {
		return nil, err
	}
	// There is no cozystack-scheduler here to send pods to.
	stack, err := cluster.StartPlacement(ctx, harness.StackOptions{Product: local.ProductOptions{Replicas: 2, ServiceArgs: []string{"--delivery=inline"}}})
	if err != nil {
		return nil, err
	}
	if err := cluster.InstallWebhooks(ctx, stack.Shim.Address, harness.Webhooks); err != nil {
		return nil, err
	}
	if err := apply(ctx, cluster, "test/cluster", "workloads"); err != nil {
		return nil, err
	}
	dashboard, err := sandbox.StartServer("placement-dashboard", local.ServerOptions{Args: []string{"--server", stack.Server(), "--server-ca-file", sandbox.CAFile()}})
	if err != nil {
		return nil, err
	}
	return stack, errors.Join(dashboard.AwaitReady(), welcome(ctx, out, stack, dashboard))
}

func apply(ctx context.Context, cluster *harness.Cluster, folder string, names ...string) error {
	for _, name := range names {
		manifests, err := os.ReadFile(filepath.Join(local.Root(), folder, name+".yaml"))
		if err != nil {
			return err
		}
		if err := cluster.Apply(ctx, string(manifests)); err != nil {
			return err
		}
	}
	return nil
}

// welcome puts the tokens in files, to keep them out of the terminal's history.
func welcome(ctx context.Context, out io.Writer, stack *harness.Stack, dashboard *local.Server) error {
	tenantToken, tokenErr := stack.TenantToken(ctx, "tenant-acme")
	kubectl, kubectlErr := harness.Binary("kubectl")
	environment := fmt.Appendf(nil, "export KUBECONFIG=%q\nexport %s=%q\nexport %s=%q\nexport PATH=%q:%q:\"$PATH\"\n",
		stack.Kubeconfig, placement.ServerVariable, stack.Server(), placement.ServerCAVariable, stack.CAFile(),
		filepath.Join(local.Root(), "bin"), filepath.Dir(kubectl))
	if err := errors.Join(tokenErr, kubectlErr,
		local.ReplaceFile(stack.Path("env"), environment),
		local.ReplaceFile(stack.Path("admin.token"), []byte(stack.Config.BearerToken+"\n")),
		local.ReplaceFile(stack.Path("tenant-acme.token"), []byte(tenantToken+"\n")),
	); err != nil {
		return err
	}
	_, err := fmt.Fprintf(out, `
The cluster is up, with the kubeconfig %[1]s. In another terminal:

  . %[2]s/env
  kubectl -n tenant-acme run web --image=example.com/web
  kubectl get pods -A -o wide -L scheduler.cozystack.io/scheduling-class
  kubectl label namespace tenant-research scheduler.cozystack.io/scheduling-class=eu-wset
  placementctl audit

The dashboard is at http://%[3]s. Sign in with admin.token or tenant-acme.token from
%[2]s, where the logs are too. Ctrl-C removes it all.
`, stack.Kubeconfig, stack.Dir, dashboard.Address)
	return err
}
