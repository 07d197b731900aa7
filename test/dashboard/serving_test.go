package dashboard_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/cozystack/placement/test/harness/local"
)

func (v *visitor) await(path string, code int, phrase string) {
	v.t.Helper()
	local.Eventually(v.t, fmt.Sprintf("%s to say %q", path, phrase), func(context.Context) error {
		if p := v.get(path); p.code != code || !strings.Contains(p.text("main"), phrase) {
			return fmt.Errorf("it gives %d: %s", p.code, p.text("main"))
		}
		return nil
	})
}

func TestTheOverviewTellsOfAStaleOrStoppedServiceAndRecovers(t *testing.T) {
	c := realCluster(t)
	proxy, err := c.stack.StartProxy()
	local.Check(t, err)
	d, err := startOpen(local.ForTest(t), local.ProductOptions{
		Kubeconfig:  func() (string, error) { return c.stack.WriteKubeconfig(proxy.URL, c.admin) },
		ServiceArgs: []string{"--max-staleness", "3s"},
	})
	local.Check(t, err)
	v := d.visit(t)
	v.await("/", http.StatusOK, "tenant-acme")

	proxy.Cut()
	v.await("/", http.StatusOK, "Not ready")
	v.await("/tenants/tenant-acme", http.StatusServiceUnavailable, "Placement cannot answer")
	proxy.Restore()
	v.await("/", http.StatusOK, "tenant-acme")

	d.service.Replicas[0].Kill()
	v.await("/", http.StatusServiceUnavailable, "placementd is unavailable")
	local.Check(t, d.Ready(t.Context()))
}

func TestWithoutSignInItAnswersOnlyToLoopbackNames(t *testing.T) {
	v := examples(t).visit(t)
	v.header.Set("Host", "dashboard.example.com")
	v.get("/").is(http.StatusMisdirectedRequest)
}

func TestItServesHTTPSWhenGivenACertificate(t *testing.T) {
	sandbox := local.ForTest(t)
	pair, err := sandbox.Issue(program)
	local.Check(t, err)
	d, err := startDashboard(sandbox, examples(t).service, "--insecure", "--tls-cert-file", pair.Cert, "--tls-key-file", pair.Key)
	local.Check(t, err)
	_, err = local.Get(t.Context(), &http.Client{Transport: &http.Transport{TLSClientConfig: sandbox.CA.ClientConfig()}}, "https://"+d.Address)
	local.Check(t, err)
}
