package e2e_test

import (
	"context"
	"errors"
	"net/http"
	"path"
	"sync"
	"testing"
	"time"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

func administrator(t *testing.T, stack *harness.Stack) pb.PlacementServiceClient {
	t.Helper()
	client, err := stack.Dial(stack.ClientConfig(stack.Config.BearerToken))
	local.Check(t, err)
	return client
}

// holdWatches returns once the watches of namespaces, classes and releases have ended, and keeps
// new ones from opening until release is called.
func holdWatches(t *testing.T, stack *harness.Stack) (release func()) {
	t.Helper()
	var held sync.Map
	stack.Proxies[0].SetFault(func(r *http.Request) int {
		if !r.URL.Query().Has("watch") {
			return 0
		}
		held.Store(path.Base(r.URL.Path), true)
		return http.StatusServiceUnavailable
	})
	local.Eventually(t, "the open watches to end", func(context.Context) error {
		for _, resource := range []string{"namespaces", "schedulingclasses", "helmreleases"} {
			if _, ended := held.Load(resource); !ended {
				return errors.New("that of " + resource + " has not")
			}
		}
		return nil
	})
	return func() { stack.Proxies[0].SetFault(nil) }
}

func TestACallerCanAskForAnAnswerAsNewAsItsWrite(t *testing.T) {
	stack := enforce(t, local.ProductOptions{ServiceArgs: []string{"--max-staleness=10m"}})
	namespace, client := newTenant(t, stack, "east"), administrator(t, stack)
	release := holdWatches(t, stack)
	written := stack.MustStore(t, harness.Tenant(namespace, "west")).GetResourceVersion()

	old, err := client.ResolveClass(t.Context(), &pb.ResolveClassRequest{Namespace: namespace})
	if err != nil || old.GetSchedulingClass() != "east" {
		t.Fatalf("with the watches held, a plain question got %v and %v", old, err)
	}
	question := &pb.ResolveClassRequest{Namespace: namespace, AtLeast: &pb.AtLeast{NamespaceVersion: written}}
	brief, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
	defer cancel()
	if answer, err := client.ResolveClass(brief, question); err == nil {
		t.Fatalf("with the watches held, it got %v", answer)
	}

	release()
	answer, err := client.ResolveClass(t.Context(), question)
	local.Check(t, err)
	if answer.GetSchedulingClass() != "west" || answer.GetVersions()[0].GetResourceVersion() != written {
		t.Errorf("got %v, want west at version %s", answer, written)
	}
}
