// Package provider holds the data sources and resources. They hold no rule: they ask placementd,
// and write to the apiserver, with the user's own credentials.
package provider

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/provider"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"github.com/cozystack/placement/services/platform/version"
)

// New returns the provider. Terraform starts one for each provider block, and again for each command.
func New() provider.Provider { return &placementProvider{newSession()} }

type placementProvider struct{ session *session }

func (*placementProvider) Metadata(_ context.Context, _ provider.MetadataRequest, response *provider.MetadataResponse) {
	response.TypeName, response.Version = "placement", version.String()
}

func (*placementProvider) Schema(_ context.Context, _ provider.SchemaRequest, response *provider.SchemaResponse) {
	response.Schema = settingsSchema
}

func (p *placementProvider) Configure(ctx context.Context, request provider.ConfigureRequest, response *provider.ConfigureResponse) {
	if !request.Config.Raw.IsFullyKnown() {
		// The cluster is made in this same run. Terraform configures the provider again at apply.
		if request.ClientCapabilities.DeferralAllowed {
			response.Deferred = &provider.Deferred{Reason: provider.DeferredReasonProviderConfigUnknown}
		}
		return
	}
	var s settings
	if response.Diagnostics.Append(request.Config.Get(ctx, &s)...); !response.Diagnostics.HasError() {
		failed(&response.Diagnostics, "Cannot configure the Placement provider", p.session.configure(ctx, s))
	}
}

func (p *placementProvider) DataSources(context.Context) []func() datasource.DataSource {
	return []func() datasource.DataSource{
		newDataSource(p.session, "resolved_class", resolvedClassSchema, readResolvedClass),
		newDataSource(p.session, "application_check", applicationCheckSchema, readApplicationCheck),
		newDataSource(p.session, "classes", classesSchema, readClasses),
		newDataSource(p.session, "tenant", tenantSchema, readTenant),
	}
}

func (p *placementProvider) Resources(context.Context) []func() resource.Resource {
	return []func() resource.Resource{
		func() resource.Resource { return classResource{p.session} },
		func() resource.Resource { return policyResource{p.session} },
	}
}
