package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cozystack/placement/clients/placement"
	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/test/harness/local"
)

// Main is the body of a TestMain whose tests share one cluster, with every CRD installed.
func Main(m *testing.M, shared **Cluster, options func(*local.Sandbox) (ClusterOptions, error)) {
	sandbox, err := local.NewSandbox()
	if err == nil {
		if *shared, err = startShared(sandbox, options); err == nil && m.Run() != 0 {
			err = errors.New("the shared cluster's logs:\n" + sandbox.Logs())
		}
		err = errors.Join(err, sandbox.Close())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func startShared(sandbox *local.Sandbox, options func(*local.Sandbox) (ClusterOptions, error)) (*Cluster, error) {
	chosen, err := options(sandbox)
	if err != nil {
		return nil, err
	}
	cluster, err := StartCluster(sandbox, chosen)
	if err != nil {
		return nil, err
	}
	return cluster, cluster.InstallCRDs(context.Background())
}

// ForTest is the same cluster, but what is started through it ends with the test.
func (c *Cluster) ForTest(t testing.TB) *Cluster {
	t.Helper()
	own := *c
	own.Sandbox = local.ForTest(t)
	own.CA = c.CA
	local.Check(t, local.ReplaceFile(own.CAFile(), c.CA.PEM))
	return &own
}

// PlacementForTest starts both tiers for the length of a test, and installs no webhook.
func (c *Cluster) PlacementForTest(t testing.TB, options StackOptions) *Stack {
	t.Helper()
	stack, err := c.ForTest(t).StartPlacement(t.Context(), options)
	local.Check(t, err)
	return stack
}

// AwaitCaches returns once every replica's watches have brought all writes so far. It asks about a
// namespace, which must exist.
func (s *Stack) AwaitCaches(ctx context.Context, namespace string) error {
	list, err := s.Client.CoreV1().Namespaces().List(ctx, metav1.ListOptions{Limit: 1})
	if err != nil {
		return err
	}
	now := list.ResourceVersion
	question := &pb.ResolveClassRequest{Namespace: namespace, AtLeast: &pb.AtLeast{NamespaceVersion: now, ClassVersion: now, ApplicationVersion: now}}
	var replicas errgroup.Group
	for _, replica := range s.Replicas {
		replicas.Go(func() error {
			config := s.ClientConfig(s.Config.BearerToken)
			config.Server, config.ServerName = replica.Address, local.Placementd
			client, err := placement.Dial(config)
			if err != nil {
				return err
			}
			defer client.Close()
			return local.Wait(ctx, "the caches to reach revision "+now, func(ctx context.Context) error {
				_, err := client.ResolveClass(ctx, question)
				return err
			})
		})
	}
	return replicas.Wait()
}
