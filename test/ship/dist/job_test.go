//go:build dist

package dist_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cozystack/placement/test/harness/local"
)

var programs = []string{local.Placementd, local.Shim, "placement-dashboard", "placementctl"}

const databasePod = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "new", "labels": {"helm.toolkit.fluxcd.io/name": "postgres-db"}}, "spec": {}}`

// wantMainJob has the programs in bin give a pod of the example cluster its application's class.
func wantMainJob(t *testing.T, bin, examples string) {
	for _, program := range programs {
		if got := run(t, bin, filepath.Join(bin, program), "--version"); !strings.Contains(got, version) {
			t.Errorf("%s --version says %q", program, got)
		}
	}
	sandbox := local.ForTest(t)
	product, err := sandbox.NewProduct(local.ProductOptions{})
	local.Check(t, err)
	t.Chdir(sandbox.Dir)
	start := func(program string, args ...string) *local.Server {
		server := &local.Server{}
		local.Check(t, sandbox.FreeAddresses(&server.Address, &server.Admin))
		server.Process, err = sandbox.Start(filepath.Join(bin, program), nil, append(args, "--insecure", "--listen", server.Address, "--admin-listen", server.Admin)...)
		local.Check(t, err)
		local.Check(t, server.AwaitReady())
		return server
	}
	service := start(local.Placementd, "--manifests", examples)
	product.Shim = start(local.Shim, "--server", service.Address, "--tls-cert-file", product.ShimCert.Cert, "--tls-key-file", product.ShimCert.Key)
	request, err := local.NewRequest("tenant-acme", []byte(databasePod), nil)
	local.Check(t, err)
	response, err := product.Review(t.Context(), "/mutate", request)
	local.Check(t, err)
	if !response.Allowed || !strings.Contains(string(response.Patch), `"co-region-prod"`) {
		t.Errorf("the pod got the patch %s and the status %v", response.Patch, response.Result)
	}

	dashboard := start("placement-dashboard", "--server", service.Address)
	page, err := local.Get(t.Context(), http.DefaultClient, "http://"+dashboard.Address+"/tenants")
	if !strings.Contains(page, "tenant-acme") {
		t.Errorf("the dashboard does not list tenant-acme: %v", err)
	}
}
