package operator_test

import (
	"testing"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/server"
	"github.com/cozystack/placement/test/harness"
)

func TestResolveWarnsThatAnExemptNamespacesClassReachesNoPod(t *testing.T) {
	service := serve(t, server.DefaultSettings(), harness.Class("east", inEast), harness.Tenant("default", "east"), harness.Tenant("tenant-a", "east"))
	for namespace, want := range map[string]int{"default": 1, "tenant-a": 0} {
		response, err := service.ResolveClass(t.Context(), &pb.ResolveClassRequest{Namespace: namespace})
		check(t, err)
		if got := response.GetWarnings(); len(got) != want {
			t.Errorf("%s: got the warnings %q", namespace, got)
		}
	}
}
