package cli

// Finds the service that answers: placementd, or one in this process over --manifests.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
	"google.golang.org/grpc"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/cozystack/placement/clients/kubeauth"
	"github.com/cozystack/placement/clients/placement"
	"github.com/cozystack/placement/clients/placementctl/offline"
	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/server"
	files "github.com/cozystack/placement/services/platform/manifests"
)

const useToken = "give --token or set " + placement.TokenVariable + "; 'kubectl create token SERVICEACCOUNT' makes one"

type backend struct {
	manifests []string
	// cluster is what --manifests holds, once it has been read.
	cluster   []files.Document
	rules     server.Settings
	ruleFlags *pflag.FlagSet

	remote      placement.Config
	token       string
	kubeconfig  string
	kubeContext string

	pb.PlacementServiceClient
}

func (b *backend) addBackendFlags(flags *pflag.FlagSet) {
	b.remote.Server, b.remote.ServerName = os.Getenv(placement.ServerVariable), os.Getenv(placement.ServerNameVariable)
	b.remote.TLS.CA = os.Getenv(placement.ServerCAVariable)
	b.remote.AddFlags(flags)
	flags.StringVar(&b.token, "token", "", "a Kubernetes bearer token, in place of $"+placement.TokenVariable+" or the kubeconfig's")
	flags.StringVar(&b.kubeconfig, "kubeconfig", "", "the kubeconfig with the credentials, in place of $KUBECONFIG or ~/.kube/config")
	flags.StringVar(&b.kubeContext, "context", "", "the kubeconfig's context to use")
	flags.StringArrayVar(&b.manifests, "manifests", nil, "a file, a folder or - that stands for the cluster, in place of a server; may be repeated")

	b.rules, b.ruleFlags = server.DefaultSettings(), pflag.NewFlagSet("rules", pflag.ContinueOnError)
	b.rules.AddFlags(b.ruleFlags)
	b.ruleFlags.VisitAll(func(flag *pflag.Flag) { flag.Usage = "with --manifests: " + flag.Usage })
	flags.AddFlagSet(b.ruleFlags)
}

func (b *backend) isRemote() bool { return len(b.manifests) == 0 && b.remote.Server != "" }

// connect readies the session for calls, which it serves until ctx ends.
func (s *session) connect(ctx context.Context, options ...grpc.DialOption) error {
	switch {
	case s.isRemote():
		return s.dial(ctx, options)
	case len(s.manifests) == 0:
		return errors.New("nothing to ask: give --server HOST:PORT (or set " + placement.ServerVariable + "), or --manifests PATH to work on files")
	}
	cluster, err := s.read(s.manifests)
	if err != nil {
		return err
	}
	return s.serve(ctx, cluster)
}

func (b *backend) serve(ctx context.Context, cluster []files.Document) (err error) {
	b.cluster = cluster
	b.PlacementServiceClient, err = offline.Serve(ctx, cluster, b.rules)
	return err
}

func (b *backend) dial(ctx context.Context, options []grpc.DialOption) (err error) {
	b.ruleFlags.VisitAll(func(flag *pflag.Flag) {
		if flag.Changed {
			err = fmt.Errorf("--%s goes with --manifests; a server answers by its own settings", flag.Name)
		}
	})
	if err != nil {
		return err
	}
	if strings.HasPrefix(b.remote.Server, "http") && strings.Contains(b.remote.Server, "://") {
		return fmt.Errorf("the server %q is a URL; give placementd's HOST:PORT", b.remote.Server)
	}
	if !b.remote.Insecure {
		if b.remote.Token, err = b.credentials(ctx); err != nil {
			return err
		}
	}
	client, err := placement.Dial(b.remote, options...)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = client.Close() })
	b.PlacementServiceClient = client
	return nil
}

// fixedToken is the token that takes the kubeconfig's place, if any. A flag outranks the environment.
func (b *backend) fixedToken() string {
	if b.kubeconfig != "" || b.kubeContext != "" {
		return b.token
	}
	return cmp.Or(b.token, os.Getenv(placement.TokenVariable))
}

func (b *backend) credentials(ctx context.Context) (kubeauth.Source, error) {
	if token := b.fixedToken(); token != "" {
		return kubeauth.Fixed(token), nil
	}
	config, err := b.clientConfig().ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("there is no kubeconfig to take credentials from; " + useToken)
	} else if err != nil {
		return nil, err
	}
	source, err := kubeauth.FromConfig(ctx, config)
	if errors.Is(err, kubeauth.ErrNoToken) {
		err = fmt.Errorf("%w; %s", err, useToken)
	}
	return source, err
}

func (b *backend) clientConfig() clientcmd.ClientConfig {
	loader := clientcmd.NewDefaultClientConfigLoadingRules()
	loader.ExplicitPath, loader.WarnIfAllMissing, loader.MigrationRules = b.kubeconfig, false, nil
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(loader, &clientcmd.ConfigOverrides{CurrentContext: b.kubeContext})
}

// contextNamespace is the namespace that kubectl would use, unless that is merely its default. Files
// that stand for a cluster have nothing to do with the kubeconfig's.
func (b *backend) contextNamespace() string {
	if !b.isRemote() {
		return ""
	}
	// With a token, a kubeconfig is optional. Without one, dial has already reported what is wrong with it.
	if namespace, _, err := b.clientConfig().Namespace(); err == nil && namespace != "default" {
		return namespace
	}
	return ""
}
