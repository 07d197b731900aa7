// Command placement-shim is the admission webhook in front of placementd.
package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"

	"github.com/cozystack/placement/clients/placement"
	"github.com/cozystack/placement/services/platform/certs"
	"github.com/cozystack/placement/services/platform/process"
	"github.com/cozystack/placement/shim/webhook"
)

type options struct {
	listen            string
	serving           certs.Files
	apiserverIdentity string
	service           placement.Config
}

func main() {
	command := &cobra.Command{
		Use:   "placement-shim",
		Short: "Answer kube-apiserver's admission reviews by asking placementd",
		Long: "placement-shim answers kube-apiserver's admission reviews on /mutate and /validate by asking placementd.\n" +
			"On /shadow/mutate and /shadow/validate it logs and counts the same decisions, and allows everything.",
	}
	o := options{service: placement.Config{Server: "127.0.0.1:9090"}}
	flags := command.Flags()
	o.service.AddFlags(flags)
	flags.StringVar(&o.service.TLS.Cert, "client-cert-file", "", "certificate by which placementd knows the shim; required unless --insecure")
	flags.StringVar(&o.service.TLS.Key, "client-key-file", "", "key of --client-cert-file")
	flags.StringVar(&o.listen, "listen", "127.0.0.1:8443", "address of the webhooks, in HTTPS")
	flags.StringVar(&o.serving.Cert, "tls-cert-file", "", "certificate of the webhooks; required")
	flags.StringVar(&o.serving.Key, "tls-key-file", "", "key of --tls-cert-file")
	flags.StringVar(&o.serving.CA, "apiserver-ca-file", "", "require callers to have a client certificate from these CAs")
	flags.StringVar(&o.apiserverIdentity, "apiserver-identity", "", "require that certificate to have this DNS name or URI or, if it has neither, common name")
	process.Main(command, "127.0.0.1:8444", o.setup)
}

// setup gives no readiness check. Were the shim unready while placementd is down, users would get
// the apiserver's "no endpoints" in place of a refusal that says why and can be retried.
func (o *options) setup(ctx context.Context, metrics prometheus.Registerer) (process.Program, error) {
	if !o.service.Insecure && (o.service.TLS.Cert == "" || o.service.TLS.Key == "") {
		return process.Program{}, errors.New("--client-cert-file and --client-key-file are required, or --insecure on loopback")
	}
	config, err := o.tlsConfig()
	if err != nil {
		return process.Program{}, err
	}
	client, err := placement.Dial(o.service)
	if err != nil {
		return process.Program{}, err
	}
	context.AfterFunc(ctx, func() { _ = client.Close() })
	server, err := process.HTTP(o.listen, webhook.New(client, metrics), config)
	if err != nil {
		return process.Program{}, fmt.Errorf("--listen: %w", err)
	}
	return process.Program{Servers: []process.Server{server}}, nil
}

func (o *options) tlsConfig() (*tls.Config, error) {
	config, err := o.serving.Server(tls.RequireAndVerifyClientCert)
	switch {
	case err != nil || o.apiserverIdentity == "":
		return config, err
	case o.serving.CA == "":
		return nil, errors.New("--apiserver-identity needs --apiserver-ca-file")
	}
	return certs.OnlyFrom(config, o.apiserverIdentity), nil
}
