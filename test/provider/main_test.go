// Package provider_test runs the Terraform provider under OpenTofu, against a real apiserver and
// both tiers. Tests share one cluster, so each names its objects after itself.
package provider_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"sync"
	"testing"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

var sandbox *local.Sandbox

func TestMain(m *testing.M) {
	var err error
	if sandbox, err = local.NewSandbox(); err != nil {
		log.Fatal(err)
	}
	code := m.Run()
	if code != 0 {
		fmt.Print(sandbox.Logs())
	}
	if err := sandbox.Close(); err != nil {
		log.Fatal(err)
	}
	os.Exit(code)
}

var startShared = sync.OnceValues(func() (*harness.Stack, error) {
	ctx := context.Background()
	stack, err := harness.StartStack(ctx, sandbox, harness.StackOptions{})
	if err != nil {
		return nil, err
	}
	return stack, stack.Apply(ctx, harness.Node("east-1", "zone: east"), harness.Node("west-1", "zone: west"))
})

// shared gives the cluster with some manifests applied, and lets the test run beside others.
func shared(t *testing.T, manifests ...string) *harness.Stack {
	t.Helper()
	t.Parallel()
	stack, err := startShared()
	local.Check(t, err)
	given(t, stack, manifests...)
	return stack
}

// given applies manifests, and returns once the service has seen them.
func given(t testing.TB, stack *harness.Stack, manifests ...string) {
	t.Helper()
	objects, err := harness.Decode(manifests...)
	local.Check(t, err)
	writes := &pb.AtLeast{}
	latest := map[string]*string{"Namespace": &writes.NamespaceVersion, names.ClassKind: &writes.ClassVersion, "HelmRelease": &writes.ApplicationVersion}
	for _, object := range objects {
		stored, err := stack.ApplyObject(t.Context(), object)
		local.Check(t, err)
		if version := latest[object.GetKind()]; version != nil {
			*version = stored.GetResourceVersion()
		}
	}
	service := serviceOf(t, stack)
	local.Eventually(t, "the service to see the objects", func(ctx context.Context) error {
		_, err := service.BatchApplications(ctx, &pb.BatchApplicationsRequest{AtLeast: writes})
		return err
	})
}

func serviceOf(t testing.TB, stack *harness.Stack) pb.PlacementServiceClient {
	t.Helper()
	service, err := stack.Dial(stack.ClientConfig(stack.Config.BearerToken))
	local.Check(t, err)
	return service
}
