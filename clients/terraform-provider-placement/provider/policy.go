package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	corev1 "k8s.io/api/core/v1"

	"github.com/cozystack/placement/clients/terraform-provider-placement/fields"
)

var namespaces = fields.Kind{Name: "Namespace", Resource: corev1.SchemeGroupVersion.WithResource("namespaces")}

type policyResource struct{ *session }

func (policyResource) Metadata(_ context.Context, request resource.MetadataRequest, response *resource.MetadataResponse) {
	response.TypeName = request.ProviderTypeName + "_tenant_policy"
}

func (policyResource) Schema(_ context.Context, _ resource.SchemaRequest, response *resource.SchemaResponse) {
	response.Schema = policySchema
}

func (r policyResource) Create(ctx context.Context, request resource.CreateRequest, response *resource.CreateResponse) {
	plan := policyState{request.Plan.Raw}
	if r.write(ctx, plan.namespace(), fields.Change{After: plan.values()}, &response.Diagnostics) {
		response.State.Raw = plan.Value
	}
}

func (r policyResource) Update(ctx context.Context, request resource.UpdateRequest, response *resource.UpdateResponse) {
	state, plan := policyState{request.State.Raw}, policyState{request.Plan.Raw}
	if r.write(ctx, plan.namespace(), fields.Change{Before: state.values(), After: plan.values()}, &response.Diagnostics) {
		response.State.Raw = plan.Value
	}
}

func (r policyResource) Delete(ctx context.Context, request resource.DeleteRequest, response *resource.DeleteResponse) {
	state := policyState{request.State.Raw}
	r.write(ctx, state.namespace(), fields.Change{Before: state.values()}, &response.Diagnostics)
}

func (r policyResource) write(ctx context.Context, namespace string, change fields.Change, diagnostics *diag.Diagnostics) bool {
	objects, ok := r.objects(namespaces, diagnostics)
	if !ok {
		return false
	}
	version, err := objects.Update(ctx, namespace, change)
	if errors.Is(err, fields.ErrAbsent) && len(change.After) == 0 {
		return true
	}
	if failed(diagnostics, "Cannot change the policy of Namespace "+namespace, err) {
		return false
	}
	r.wrote(ctx, namespaces, namespace, version, diagnostics)
	return true
}

func (r policyResource) Read(ctx context.Context, request resource.ReadRequest, response *resource.ReadResponse) {
	state := policyState{request.State.Raw}
	if live := r.refresh(ctx, namespaces, state.namespace(), response); live != nil {
		response.State.Raw = state.refreshed(live)
	}
}

// ImportState takes on whichever of the class and the list the namespace sets.
func (r policyResource) ImportState(ctx context.Context, request resource.ImportStateRequest, response *resource.ImportStateResponse) {
	live := r.imported(ctx, namespaces, request.ID, &response.Diagnostics)
	if live == nil {
		return
	}
	set := func(attribute string, value any) {
		response.Diagnostics.Append(response.State.SetAttribute(ctx, path.Root(attribute), value)...)
	}
	set("namespace", request.ID)
	class, list := policyOf(live)
	if class != "" {
		set(classAttribute, class)
	}
	if len(list) > 0 {
		set(listAttribute, list)
	}
}
