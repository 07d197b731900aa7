package provider

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/provider/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/homedir"

	"github.com/cozystack/placement/clients/kubeauth"
	"github.com/cozystack/placement/clients/placement"
	"github.com/cozystack/placement/services/platform/certs"
)

var settingsSchema = schema.Schema{
	MarkdownDescription: "Manages scheduling classes and tenants' policies, and asks Placement which class an application gets.",
	Attributes: map[string]schema.Attribute{
		"server":                setting("placementd's `host:port`, or several between commas. Defaults to `PLACEMENT_SERVER`."),
		"server_ca_certificate": setting("The CAs that sign placementd's certificate, as PEM. Defaults to the file `PLACEMENT_SERVER_CA_FILE`, then the system's."),
		"server_name":           setting("The name to expect in placementd's certificate, if not that of its address. Defaults to `PLACEMENT_SERVER_NAME`."),
		"server_token":          secret("A Kubernetes bearer token for placementd alone. Defaults to `PLACEMENT_TOKEN`, then the token of the Kubernetes settings."),
		"insecure":              schema.BoolAttribute{Optional: true, MarkdownDescription: "Call placementd without TLS or credentials. Loopback only. It has no effect on calls to the apiserver."},

		"config_path":            setting("The kubeconfig. Defaults to `KUBE_CONFIG_PATH`; then, unless `host` is set, to `KUBECONFIG`, `~/.kube/config` or the pod's service account."),
		"config_context":         setting("The kubeconfig's context. Defaults to `KUBE_CTX`, then its current one."),
		"host":                   setting("The apiserver's URL. Defaults to `KUBE_HOST`."),
		"token":                  secret("A bearer token, for the apiserver and placementd. Defaults to `KUBE_TOKEN`."),
		"cluster_ca_certificate": setting("The CAs that sign the apiserver's certificate, as PEM. Defaults to `KUBE_CLUSTER_CA_CERT_DATA`."),
		"client_certificate":     setting("A client certificate for the apiserver, as PEM. placementd still needs a token. Defaults to `KUBE_CLIENT_CERT_DATA`."),
		"client_key":             secret("The key of `client_certificate`, as PEM. Defaults to `KUBE_CLIENT_KEY_DATA`."),
		"in_cluster":             schema.BoolAttribute{Optional: true, MarkdownDescription: "Use the pod's service account, whatever else is set."},
		"exec": schema.SingleNestedAttribute{
			Optional: true, MarkdownDescription: "A credential plugin that gives the token, as in a kubeconfig.",
			Attributes: map[string]schema.Attribute{
				"api_version": schema.StringAttribute{Required: true, MarkdownDescription: "Such as `client.authentication.k8s.io/v1`."},
				"command":     schema.StringAttribute{Required: true, MarkdownDescription: "The program."},
				"args":        schema.ListAttribute{Optional: true, ElementType: types.StringType, MarkdownDescription: "Its arguments."},
				"env":         schema.MapAttribute{Optional: true, Sensitive: true, ElementType: types.StringType, MarkdownDescription: "Variables to add to its environment."},
			},
		},
	},
}

func setting(description string) schema.Attribute {
	return schema.StringAttribute{Optional: true, MarkdownDescription: description}
}

func secret(description string) schema.Attribute {
	return schema.StringAttribute{Optional: true, Sensitive: true, MarkdownDescription: description}
}

type settings struct {
	Server      types.String `tfsdk:"server"`
	ServerCA    types.String `tfsdk:"server_ca_certificate"`
	ServerName  types.String `tfsdk:"server_name"`
	ServerToken types.String `tfsdk:"server_token"`
	Insecure    types.Bool   `tfsdk:"insecure"`

	ConfigPath    types.String `tfsdk:"config_path"`
	ConfigContext types.String `tfsdk:"config_context"`
	Host          types.String `tfsdk:"host"`
	Token         types.String `tfsdk:"token"`
	ClusterCA     types.String `tfsdk:"cluster_ca_certificate"`
	ClientCert    types.String `tfsdk:"client_certificate"`
	ClientKey     types.String `tfsdk:"client_key"`
	InCluster     types.Bool   `tfsdk:"in_cluster"`
	Exec          *plugin      `tfsdk:"exec"`
}

type plugin struct {
	APIVersion string            `tfsdk:"api_version"`
	Command    string            `tfsdk:"command"`
	Args       []string          `tfsdk:"args"`
	Env        map[string]string `tfsdk:"env"`
}

func (p *plugin) config() *clientcmdapi.ExecConfig {
	if p == nil {
		return nil
	}
	config := &clientcmdapi.ExecConfig{APIVersion: p.APIVersion, Command: p.Command, Args: p.Args, InteractiveMode: clientcmdapi.NeverExecInteractiveMode}
	// In order, as client-go runs a plugin once for all configurations that are equal.
	for _, name := range slices.Sorted(maps.Keys(p.Env)) {
		config.Env = append(config.Env, clientcmdapi.ExecEnvVar{Name: name, Value: p.Env[name]})
	}
	return config
}

func orEnv(value types.String, variable string) string {
	return cmp.Or(value.ValueString(), os.Getenv(variable))
}

// service says how to call placementd.
func (s settings) service(ctx context.Context) (placement.Config, error) {
	config := placement.Config{
		Server:     orEnv(s.Server, placement.ServerVariable),
		ServerName: orEnv(s.ServerName, placement.ServerNameVariable),
		Insecure:   s.Insecure.ValueBool(),
		TLS:        certs.Files{CAPEM: s.ServerCA.ValueString()},
	}
	if config.TLS.CAPEM == "" {
		config.TLS.CA = os.Getenv(placement.ServerCAVariable)
	}
	switch token := orEnv(s.ServerToken, placement.TokenVariable); {
	case config.Server == "":
		return config, fmt.Errorf("set server, or %s, to placementd's host:port", placement.ServerVariable)
	case config.Insecure:
		return config, nil
	case token != "":
		config.Token = kubeauth.Fixed(token)
		return config, nil
	}
	if token := orEnv(s.Token, "KUBE_TOKEN"); token != "" && !s.InCluster.ValueBool() {
		config.Token = kubeauth.Fixed(token) // Data sources need no more of the cluster's settings than this.
		return config, nil
	}
	cluster, err := s.cluster()
	if err == nil {
		config.Token, err = kubeauth.FromConfig(ctx, cluster)
	}
	if errors.Is(err, kubeauth.ErrNoToken) {
		err = fmt.Errorf("%w; set server_token or %s, such as to the output of `kubectl create token`", err, placement.TokenVariable)
	}
	return config, err
}

// cluster says how to call the apiserver.
func (s settings) cluster() (*rest.Config, error) {
	if s.InCluster.ValueBool() {
		return rest.InClusterConfig()
	}
	overrides := &clientcmd.ConfigOverrides{
		CurrentContext: orEnv(s.ConfigContext, "KUBE_CTX"),
		ClusterInfo: clientcmdapi.Cluster{
			Server:                   orEnv(s.Host, "KUBE_HOST"),
			CertificateAuthorityData: []byte(orEnv(s.ClusterCA, "KUBE_CLUSTER_CA_CERT_DATA")),
		},
		AuthInfo: clientcmdapi.AuthInfo{
			Token:                 strings.TrimSpace(orEnv(s.Token, "KUBE_TOKEN")),
			ClientCertificateData: []byte(orEnv(s.ClientCert, "KUBE_CLIENT_CERT_DATA")),
			ClientKeyData:         []byte(orEnv(s.ClientKey, "KUBE_CLIENT_KEY_DATA")),
			Exec:                  s.Exec.config(),
		},
	}
	rules := &clientcmd.ClientConfigLoadingRules{ExplicitPath: orEnv(s.ConfigPath, "KUBE_CONFIG_PATH")}
	if path, inHome := strings.CutPrefix(rules.ExplicitPath, "~/"); inHome {
		rules.ExplicitPath = filepath.Join(homedir.HomeDir(), path)
	}
	switch host := &overrides.ClusterInfo.Server; {
	case *host == "" && rules.ExplicitPath == "": // A host must not be sent the credentials of whichever cluster is current.
		rules = clientcmd.NewDefaultClientConfigLoadingRules()
	case *host != "" && !strings.Contains(*host, "://"):
		*host = "https://" + *host
	}
	config, err := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides).ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("there are no Kubernetes credentials; set config_path, or host and token")
	}
	return config, err
}
