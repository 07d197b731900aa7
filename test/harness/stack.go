package harness

import (
	"context"
	"testing"

	"github.com/cozystack/placement/test/harness/local"
)

// StackOptions say what a Stack runs.
type StackOptions struct {
	Cluster ClusterOptions
	// Product needs no Kubeconfig or Manifests.
	Product local.ProductOptions
	// Proxied puts a Proxy of its own between each replica and the apiserver.
	Proxied bool
}

// Stack is a cluster with Placement running beside it.
type Stack struct {
	*Cluster
	*local.Product
	// Proxies has one for each replica, if they were asked for.
	Proxies []*Proxy
}

// StartStack starts a cluster with every CRD, both tiers, and the webhooks in force.
func StartStack(ctx context.Context, sandbox *local.Sandbox, options StackOptions) (*Stack, error) {
	cluster, err := StartCluster(sandbox, options.Cluster)
	if err != nil {
		return nil, err
	}
	if err := cluster.InstallCRDs(ctx); err != nil {
		return nil, err
	}
	stack, err := cluster.StartPlacement(ctx, options)
	if err != nil {
		return nil, err
	}
	return stack, cluster.InstallWebhooks(ctx, stack.Shim.Address, Webhooks)
}

// StartPlacement starts both tiers beside a running cluster, and installs no CRD or webhook.
func (c *Cluster) StartPlacement(ctx context.Context, options StackOptions) (*Stack, error) {
	token, err := c.ServiceToken(ctx)
	if err != nil {
		return nil, err
	}
	stack := &Stack{Cluster: c}
	options.Product.Kubeconfig = func() (string, error) {
		if !options.Proxied {
			return c.WriteKubeconfig(c.Config.Host, token)
		}
		proxy, err := c.StartProxy()
		if err != nil {
			return "", err
		}
		stack.Proxies = append(stack.Proxies, proxy)
		return c.WriteKubeconfig(proxy.URL, token)
	}
	stack.Product, err = c.StartProduct(options.Product)
	return stack, err
}

// ServiceToken applies RBAC, and returns a token of placementd's service account.
func (c *Cluster) ServiceToken(ctx context.Context) (string, error) {
	if err := c.Apply(ctx, RBAC); err != nil {
		return "", err
	}
	return c.Token(ctx, "placement-system", "placementd")
}

// StackForTest starts a stack that ends with the test.
func StackForTest(t testing.TB, options StackOptions) *Stack {
	t.Helper()
	stack, err := StartStack(t.Context(), local.ForTest(t), options)
	local.Check(t, err)
	return stack
}

// MustApply is Apply for a test.
func (c *Cluster) MustApply(t testing.TB, manifests ...string) {
	t.Helper()
	local.Check(t, c.Apply(t.Context(), manifests...))
}
