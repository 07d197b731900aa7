// Command placementd decides where pods may run, and serves the PlacementService.
package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/spf13/cobra"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"

	"github.com/cozystack/placement/services/placement/access"
	"github.com/cozystack/placement/services/placement/server"
	"github.com/cozystack/placement/services/placement/source"
	"github.com/cozystack/placement/services/placement/source/cluster"
	"github.com/cozystack/placement/services/placement/source/manifests"
	"github.com/cozystack/placement/services/placement/state"
	"github.com/cozystack/placement/services/platform/certs"
	"github.com/cozystack/placement/services/platform/loopback"
	files "github.com/cozystack/placement/services/platform/manifests"
	"github.com/cozystack/placement/services/platform/process"
)

type options struct {
	manifests    []string
	kubeconfig   string
	listen       string
	insecure     bool
	tls          certs.Files
	shimIdentity string
	tokenRate    float64
	maxStaleness time.Duration
	settings     server.Settings
}

func main() {
	o := options{settings: server.DefaultSettings()}
	command := &cobra.Command{
		Use:   "placementd",
		Short: "Decide which SchedulingClass each pod gets, over gRPC",
		Example: `  placementd --manifests deploy/examples --insecure
  placementd --kubeconfig ~/.kube/config --tls-cert-file tls.crt --tls-key-file tls.key --client-ca-file ca.crt`,
	}
	flags := command.Flags()
	flags.StringArrayVar(&o.manifests, "manifests", nil, "a file or folder of YAML or JSON that stands for the cluster; may be repeated")
	flags.StringVar(&o.kubeconfig, "kubeconfig", "", "the cluster to watch; with neither this nor --manifests, the one that the process runs in")
	flags.StringVar(&o.listen, "listen", "127.0.0.1:9090", "address of the gRPC service")
	flags.BoolVar(&o.insecure, "insecure", false, "serve without TLS or authentication; loopback only")
	flags.StringVar(&o.tls.Cert, "tls-cert-file", "", "the service's certificate; reloaded when it changes")
	flags.StringVar(&o.tls.Key, "tls-key-file", "", "its key")
	flags.StringVar(&o.tls.CA, "client-ca-file", "", "CAs that sign the shim's certificate; reloaded when it changes")
	flags.StringVar(&o.shimIdentity, "shim-identity", "placement-shim", "the DNS name or URI in the shim's certificate")
	flags.Float64Var(&o.tokenRate, "token-rate", 200, "calls a second that one user with a token may make")
	flags.DurationVar(&o.maxStaleness, "max-staleness", 10*time.Second, "stop answering when a cache was last known to be current this long ago")
	o.settings.AddFlags(flags)
	command.MarkFlagsMutuallyExclusive("manifests", "kubeconfig")
	command.MarkFlagsMutuallyExclusive("insecure", "tls-cert-file")
	process.Main(command, "127.0.0.1:9091", o.setup)
}

func (o *options) setup(ctx context.Context, metrics prometheus.Registerer) (process.Program, error) {
	klog.SetSlogLogger(slog.Default())
	var security server.Security
	var err error
	if o.insecure {
		err = loopback.Require(o.listen)
	} else if security.TLS, err = o.tls.Server(tls.VerifyClientCertIfGiven); err != nil {
		err = fmt.Errorf("%w; to try the service out on loopback, use --insecure", err)
	}
	if err = errors.Join(err, o.settings.Validate()); err != nil {
		return process.Program{}, err
	}
	store := &state.Store{}
	from, reviewer, err := o.openSource(ctx, store, metrics)
	if err != nil {
		return process.Program{}, err
	}
	if !o.insecure {
		security.Gate = access.NewGate(o.shimIdentity, reviewer, o.tokenRate)
	}
	grpcServer, health := server.NewGRPC(ctx, server.New(store, from, o.settings, metrics), security)
	listening, err := process.GRPC(o.listen, grpcServer)
	return process.Program{Servers: []process.Server{listening}, Ready: health.Ready, Drain: health.Shutdown}, err
}

// openSource gives a nil reviewer for manifests, which know no users.
func (o *options) openSource(ctx context.Context, store *state.Store, metrics prometheus.Registerer) (source.Source, access.Reviewer, error) {
	if len(o.manifests) > 0 {
		documents, err := files.Read(o.manifests, os.Stdin)
		if err != nil {
			return nil, nil, err
		}
		from, err := manifests.Load(store, documents)
		return from, nil, err
	}
	config, err := rest.InClusterConfig()
	if o.kubeconfig != "" {
		config, err = clientcmd.BuildConfigFromFlags("", o.kubeconfig)
	}
	if errors.Is(err, rest.ErrNotInCluster) {
		err = errors.New("this is not a pod; give --kubeconfig or --manifests")
	}
	if err != nil {
		return nil, nil, err
	}
	from, err := cluster.New(config, store, o.maxStaleness, metrics)
	if err != nil {
		return nil, nil, err
	}
	go from.Run(ctx)
	return from, from, nil
}
