package provider

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/cozystack/placement/clients/terraform-provider-placement/fields"
	"github.com/cozystack/placement/services/placement/names"
)

var classes = fields.Kind{
	Name:     names.ClassKind,
	Resource: schema.GroupVersionResource{Group: names.ClassGroup, Version: "v1alpha1", Resource: "schedulingclasses"},
}

type classResource struct{ *session }

func (classResource) Metadata(_ context.Context, request resource.MetadataRequest, response *resource.MetadataResponse) {
	response.TypeName = request.ProviderTypeName + "_scheduling_class"
}

func (classResource) Schema(_ context.Context, _ resource.SchemaRequest, response *resource.SchemaResponse) {
	response.Schema = classSchema
}

func (r classResource) Create(ctx context.Context, request resource.CreateRequest, response *resource.CreateResponse) {
	plan := classState{request.Plan.Raw}
	objects, ok := r.objects(classes, &response.Diagnostics)
	if !ok {
		return
	}
	version, err := objects.Create(ctx, plan.name(), plan.values())
	if apierrors.IsNotFound(err) {
		err = fmt.Errorf("the SchedulingClass CRD is not installed: %w", err)
	}
	if !failed(&response.Diagnostics, "Cannot create SchedulingClass "+plan.name(), err) {
		response.State.Raw = plan.Value
		r.planned.Delete(plan.name())
		r.wrote(ctx, classes, plan.name(), version, &response.Diagnostics)
	}
}

func (r classResource) Update(ctx context.Context, request resource.UpdateRequest, response *resource.UpdateResponse) {
	state, plan := classState{request.State.Raw}, classState{request.Plan.Raw}
	objects, ok := r.objects(classes, &response.Diagnostics)
	if !ok {
		return
	}
	version, err := objects.Update(ctx, plan.name(), fields.Change{Before: state.values(), After: plan.values()})
	if !failed(&response.Diagnostics, "Cannot change SchedulingClass "+plan.name(), err) {
		response.State.Raw = plan.Value
		r.planned.Delete(plan.name())
		r.wrote(ctx, classes, plan.name(), version, &response.Diagnostics)
	}
}

func (r classResource) Read(ctx context.Context, request resource.ReadRequest, response *resource.ReadResponse) {
	state := classState{request.State.Raw}
	if live := r.refresh(ctx, classes, state.name(), response); live != nil {
		response.State.Raw = state.refreshed(live)
	}
}

// ImportState says which labels and annotations are managed. Read, which follows, fills in the spec.
func (r classResource) ImportState(ctx context.Context, request resource.ImportStateRequest, response *resource.ImportStateResponse) {
	live := r.imported(ctx, classes, request.ID, &response.Diagnostics)
	if live == nil {
		return
	}
	response.Diagnostics.Append(response.State.SetAttribute(ctx, path.Root("name"), request.ID)...)
	for attribute, entries := range map[string]map[string]string{"labels": live.GetLabels(), "annotations": live.GetAnnotations()} {
		delete(entries, corev1.LastAppliedConfigAnnotation)
		if len(entries) > 0 {
			response.Diagnostics.Append(response.State.SetAttribute(ctx, path.Root(attribute), entries)...)
		}
	}
}
