package local

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/cozystack/placement/clients/placement"
	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/platform/certs"
)

// The programs of the two tiers. Each name is also the one in that tier's certificate.
const (
	Placementd = "placementd"
	Shim       = "placement-shim"
)

// ProductOptions say how to run the two tiers.
type ProductOptions struct {
	// Manifests is a file or folder that stands for the cluster.
	Manifests string
	// Kubeconfig gives each replica its --kubeconfig, in place of Manifests.
	Kubeconfig func() (string, error)
	// Replicas of placementd; one if unset.
	Replicas int
	// Insecure turns off TLS and authentication between the tiers.
	Insecure bool
	// ServiceArgs and ShimArgs come last, so they override the harness's own flags.
	ServiceArgs, ShimArgs []string
	// Env is added to the environment of both tiers.
	Env []string
}

// Product is placementd's replicas with a shim in front.
type Product struct {
	Replicas []*Server
	Shim     *Server
	// ServiceCert is the replicas' certificate. ShimCert is the shim's, as a server and as a client.
	ServiceCert, ShimCert KeyPair
	// HTTP trusts the shim, and like the apiserver speaks HTTP/1.1.
	HTTP *http.Client

	sandbox *Sandbox
	options ProductOptions
}

// StartProduct starts both tiers, and waits until they are ready.
func (s *Sandbox) StartProduct(options ProductOptions) (*Product, error) {
	p, err := s.NewProduct(options)
	if err != nil {
		return nil, err
	}
	for range max(1, options.Replicas) {
		if _, err := p.AddReplica(""); err != nil {
			return nil, err
		}
	}
	if err := p.AwaitReplicas(); err != nil {
		return nil, err
	}
	return p, p.StartShim(p.Server())
}

// NewProduct starts nothing, for a caller that wants to call AddReplica and StartShim itself.
func (s *Sandbox) NewProduct(options ProductOptions) (*Product, error) {
	transport := &http.Transport{TLSClientConfig: s.CA.ClientConfig(), MaxIdleConnsPerHost: 64}
	s.OnClose(transport.CloseIdleConnections)
	serviceCert, serviceErr := s.Issue(Placementd)
	shimCert, shimErr := s.Issue(Shim)
	p := &Product{ServiceCert: serviceCert, ShimCert: shimCert, HTTP: &http.Client{Transport: transport}, sandbox: s, options: options}
	return p, errors.Join(serviceErr, shimErr)
}

// AddReplica starts a placementd, at a free address if none is given, and does not wait for it.
func (p *Product) AddReplica(address string) (*Server, error) {
	source := []string{"--manifests", p.options.Manifests}
	if p.options.Kubeconfig != nil {
		kubeconfig, err := p.options.Kubeconfig()
		if err != nil {
			return nil, err
		}
		source = []string{"--kubeconfig", kubeconfig}
	}
	security := p.secured("--tls-cert-file", p.ServiceCert.Cert, "--tls-key-file", p.ServiceCert.Key, "--client-ca-file", p.sandbox.CAFile())
	replica, err := p.sandbox.StartServer(Placementd, ServerOptions{
		Address: address,
		Args:    slices.Concat(source, security, p.options.ServiceArgs),
		Env:     p.options.Env,
	})
	if err == nil {
		p.Replicas = append(p.Replicas, replica)
	}
	return replica, err
}

// AwaitReplicas waits until every replica is ready.
func (p *Product) AwaitReplicas() error {
	for _, replica := range p.Replicas {
		if err := replica.AwaitReady(); err != nil {
			return err
		}
	}
	return nil
}

// StartShim starts the shim with the given --server, and waits until it is ready.
func (p *Product) StartShim(server string) (err error) {
	serving := []string{"--server", server, "--tls-cert-file", p.ShimCert.Cert, "--tls-key-file", p.ShimCert.Key}
	security := p.secured("--server-ca-file", p.sandbox.CAFile(), "--client-cert-file", p.ShimCert.Cert, "--client-key-file", p.ShimCert.Key)
	p.Shim, err = p.sandbox.StartServer(Shim, ServerOptions{Args: slices.Concat(serving, security, p.options.ShimArgs), Env: p.options.Env})
	if err != nil {
		return err
	}
	return p.Shim.AwaitReady()
}

func (p *Product) secured(flags ...string) []string {
	if p.options.Insecure {
		return []string{"--insecure"}
	}
	return flags
}

// Server is the value of --server that names every replica.
func (p *Product) Server() string {
	var addresses []string
	for _, replica := range p.Replicas {
		addresses = append(addresses, replica.Address)
	}
	return strings.Join(addresses, ",")
}

// ClientConfig calls the replicas with a bearer token, which may be empty.
func (p *Product) ClientConfig(token string) placement.Config {
	return placement.Config{
		Server:   p.Server(),
		Insecure: p.options.Insecure,
		TLS:      certs.Files{CA: p.sandbox.CAFile()},
		Token:    func(context.Context) (string, error) { return token, nil },
	}
}

// Dial returns a client that lasts as long as the sandbox.
func (s *Sandbox) Dial(config placement.Config) (pb.PlacementServiceClient, error) {
	client, err := placement.Dial(config)
	if err != nil {
		return nil, err
	}
	s.OnClose(func() { _ = client.Close() })
	return client, nil
}
