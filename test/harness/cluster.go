// Package harness runs Placement against a real Kubernetes control plane on loopback.
//
//	stack := harness.StackForTest(t, harness.StackOptions{}) // or StartStack, outside a test
//	stack.MustApply(t, harness.Class("east", `{}`), harness.Tenant("tenant-acme", "east"))
//	pod, err := stack.Client.CoreV1().Pods("tenant-acme").Create(ctx, harness.Pod("db"), metav1.CreateOptions{})
//
// There is no kubelet, so pods are bound but never run. Package local has the parts that need no cluster.
package harness

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/http"
	"slices"

	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/cozystack/placement/test/harness/local"
)

// ClusterOptions say what to run besides etcd and kube-apiserver.
type ClusterOptions struct {
	// ControllerManager runs the controllers for workloads, namespaces, garbage and aggregated roles.
	ControllerManager bool
	// Scheduler runs kube-scheduler.
	Scheduler bool
	// APIServerArgs come after the harness's own flags.
	APIServerArgs []string
}

// Cluster is a running control plane. Its clients act as an administrator.
type Cluster struct {
	*local.Sandbox
	APIServer *local.Process
	etcd      *local.Process
	// Etcd is the URL of the apiserver's storage.
	Etcd string
	// Config has the apiserver's URL and the administrator's token. Kubeconfig is a file that says the same.
	Config     *rest.Config
	Kubeconfig string
	Client     kubernetes.Interface
	Dynamic    dynamic.Interface

	// serving is the apiserver's certificate. Its key also signs service account tokens.
	serving local.KeyPair
}

// StartCluster starts a control plane with no CRDs, which ends with the sandbox.
func StartCluster(sandbox *local.Sandbox, options ClusterOptions) (*Cluster, error) {
	c := &Cluster{Sandbox: sandbox}
	etcd, err := c.startEtcd()
	if err != nil {
		return nil, err
	}
	c.Etcd = etcd
	if err := c.startAPIServer(etcd, options.APIServerArgs); err != nil {
		return nil, err
	}
	asAdministrator := []string{"--kubeconfig=" + c.Kubeconfig, "--leader-elect=false", "--secure-port=0", "--kube-api-qps=500", "--kube-api-burst=500"}
	if options.ControllerManager {
		const controllers = "--controllers=deployment,replicaset,statefulset,daemonset,job,namespace,garbagecollector,clusterrole-aggregation"
		if _, err := c.start("kube-controller-manager", append(asAdministrator, controllers)...); err != nil {
			return nil, err
		}
	}
	if options.Scheduler {
		if _, err := c.start("kube-scheduler", asAdministrator...); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// RestartAPIServer kills kube-apiserver if it runs, starts it again, and waits until it is ready.
func (c *Cluster) RestartAPIServer() error {
	if err := c.APIServer.Restart(); err != nil {
		return err
	}
	return c.awaitAPIServer()
}

func (c *Cluster) start(name string, args ...string) (*local.Process, error) {
	binary, err := Binary(name)
	if err != nil {
		return nil, err
	}
	return c.Start(binary, nil, args...)
}

func (c *Cluster) startEtcd() (url string, err error) {
	var clients, peers string
	if err := c.FreeAddresses(&clients, &peers); err != nil {
		return "", err
	}
	url = "http://" + clients
	c.etcd, err = c.start("etcd", "--data-dir="+c.Path("etcd"), "--unsafe-no-fsync",
		"--listen-client-urls="+url, "--advertise-client-urls="+url, "--listen-peer-urls=http://"+peers)
	if err != nil {
		return "", err
	}
	return url, c.etcd.Await(func(ctx context.Context) error {
		_, err := local.Get(ctx, http.DefaultClient, url+"/health")
		return err
	})
}

func (c *Cluster) startAPIServer(etcd string, extra []string) error {
	token := rand.Text()
	address, addressErr := c.FreeAddress()
	serving, servingErr := c.Issue("kube-apiserver")
	tokens, tokensErr := c.WriteFile("tokens-*.csv", []byte(token+",admin,admin,system:masters\n"))
	if err := errors.Join(addressErr, servingErr, tokensErr); err != nil {
		return err
	}
	c.serving = serving
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return err
	}
	c.APIServer, err = c.start("kube-apiserver", slices.Concat([]string{
		"--etcd-servers=" + etcd,
		"--bind-address=" + host, "--advertise-address=" + host, "--secure-port=" + port, "--endpoint-reconciler-type=none",
		"--tls-cert-file=" + serving.Cert, "--tls-private-key-file=" + serving.Key,
		"--token-auth-file=" + tokens, "--authorization-mode=RBAC",
		"--service-account-issuer=https://" + address,
		"--service-account-key-file=" + serving.Key, "--service-account-signing-key-file=" + serving.Key,
		"--service-cluster-ip-range=10.0.0.0/24",
		// Nothing here creates default service accounts, or lifts a new node's not-ready taint.
		"--disable-admission-plugins=ServiceAccount,TaintNodesByCondition",
	}, extra)...)
	if err != nil {
		return err
	}
	return errors.Join(c.connect("https://"+address, token), c.awaitAPIServer())
}

func (c *Cluster) connect(url, token string) (err error) {
	c.Config = &rest.Config{
		Host:            url,
		BearerToken:     token,
		TLSClientConfig: rest.TLSClientConfig{CAData: c.CA.PEM},
		QPS:             -1,
		WarningHandler:  rest.NoWarnings{},
	}
	c.Client, c.Dynamic = kubernetes.NewForConfigOrDie(c.Config), dynamic.NewForConfigOrDie(c.Config)
	c.Kubeconfig, err = c.WriteKubeconfig(url, token)
	return err
}

func (c *Cluster) awaitAPIServer() error {
	return c.APIServer.Await(func(ctx context.Context) error {
		return c.Client.Discovery().RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
	})
}
