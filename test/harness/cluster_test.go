package harness_test

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

// The chaos tests would pass for nothing if the proxy's faults did not bite.
func TestProxyFaultsReachItsClients(t *testing.T) {
	cluster, err := harness.StartCluster(local.ForTest(t), harness.ClusterOptions{})
	local.Check(t, err)
	proxy, err := cluster.StartProxy()
	local.Check(t, err)
	config := rest.CopyConfig(cluster.Config)
	config.Host = proxy.URL
	namespaces := kubernetes.NewForConfigOrDie(config).CoreV1().Namespaces()
	read := func(ctx context.Context) error {
		_, err := namespaces.Get(ctx, metav1.NamespaceSystem, metav1.GetOptions{})
		return err
	}
	readBriefly := func() error {
		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		defer cancel()
		return read(ctx)
	}

	local.Eventually(t, "a read through the proxy", read)
	if proxy.Reads() == 0 {
		t.Error("the read was not counted")
	}

	proxy.SetFault(func(*http.Request) int { return http.StatusInternalServerError })
	if err := read(t.Context()); !apierrors.IsInternalError(err) {
		t.Errorf("with a fault of 500, a read gave %v", err)
	}
	proxy.SetFault(nil)

	proxy.Freeze()
	if err := readBriefly(); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("on a frozen link, a read gave %v", err)
	}
	proxy.Cut()
	if readBriefly() == nil {
		t.Error("a read got through a cut link")
	}
	proxy.Restore()
	local.Eventually(t, "a read through the restored link", read)
}
