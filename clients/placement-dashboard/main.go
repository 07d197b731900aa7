// Command placement-dashboard shows Placement in a browser. It holds no rule and no rights: every
// page is made of placementd's answers to the visitor's own token.
package main

import (
	"context"
	"crypto/tls"
	"fmt"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	"github.com/cozystack/placement/clients/placement"
	"github.com/cozystack/placement/clients/placement-dashboard/session"
	"github.com/cozystack/placement/clients/placement-dashboard/site"
	"github.com/cozystack/placement/services/platform/certs"
	"github.com/cozystack/placement/services/platform/loopback"
	"github.com/cozystack/placement/services/platform/process"
)

type options struct {
	service placement.Config
	listen  string
	serving certs.Files
}

func main() {
	o := options{service: placement.Config{Server: "127.0.0.1:9090", Token: session.Token}}
	command := &cobra.Command{
		Use:     "placement-dashboard",
		Short:   "Show tenants, classes and what has drifted, with each visitor's own rights",
		Example: "  placement-dashboard --insecure --server 127.0.0.1:9090",
	}
	flags := command.Flags()
	o.service.AddFlags(flags)
	flags.Lookup("insecure").Usage = "no sign-in, and no TLS to placementd; --listen and --server must be loopback"
	flags.StringVar(&o.listen, "listen", "127.0.0.1:8080", "address of the pages")
	flags.StringVar(&o.serving.Cert, "tls-cert-file", "", "certificate for the pages; plain HTTP, for an ingress to front, if unset")
	flags.StringVar(&o.serving.Key, "tls-key-file", "", "key of that certificate")
	process.Main(command, "127.0.0.1:8081", o.setup)
}

func (o *options) setup(_ context.Context, metrics prometheus.Registerer) (process.Program, error) {
	config, err := o.servingConfig()
	if err != nil {
		return process.Program{}, err
	}
	service, err := placement.Dial(o.service)
	if err != nil {
		return process.Program{}, fmt.Errorf("--server: %w", err)
	}
	anyReplica, err := placement.Dial(o.service, grpc.WithDisableHealthCheck())
	if err != nil {
		return process.Program{}, fmt.Errorf("--server: %w", err)
	}
	pages := site.New(site.Config{Service: service, AnyReplica: anyReplica, Insecure: o.service.Insecure, Metrics: metrics})
	server, err := process.HTTP(o.listen, pages, config)
	if err != nil {
		return process.Program{}, fmt.Errorf("--listen: %w", err)
	}
	// It stays ready while placementd is down, since that is when its overview is most wanted.
	return process.Program{Servers: []process.Server{server}}, nil
}

// servingConfig is nil for plain HTTP.
func (o *options) servingConfig() (*tls.Config, error) {
	if err := loopback.Require(o.listen); o.service.Insecure && err != nil {
		return nil, fmt.Errorf("--listen: %w", err)
	}
	if o.serving == (certs.Files{}) {
		return nil, nil
	}
	return o.serving.Server(tls.NoClientCert)
}
