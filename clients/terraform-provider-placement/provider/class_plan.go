package provider

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/cozystack/placement/clients/terraform-provider-placement/fields"
)

// plannedClass lets a policy be checked against a class that the same run writes before it.
type plannedClass struct {
	object *unstructured.Unstructured
	// unknown is set where the object has only its name, as its spec is not known until apply.
	unknown bool
}

// ModifyPlan changes nothing in the plan: it adds the service's refusals and preview. Terraform
// calls it again at apply, so what is unknown now is checked then.
func (r classResource) ModifyPlan(ctx context.Context, request resource.ModifyPlanRequest, response *resource.ModifyPlanResponse) {
	state, plan := classState{request.State.Raw}, classState{request.Plan.Raw}
	if !r.configured() || plan.Equal(state.Value) {
		return
	}
	change := fields.Change{Before: state.values()}
	if state.name() != "" && state.name() != plan.name() {
		r.planDeletion(ctx, state, &response.Diagnostics)
		change.Before = nil
	}
	switch {
	case plan.name() == "":
	case !plan.IsFullyKnown():
		r.planned.Store(plan.name(), plannedClass{object: classes.Blank(plan.name()), unknown: true})
	default:
		change.After = plan.values()
		r.planWrite(ctx, plan.name(), change, &response.Diagnostics)
	}
}

func (r classResource) planWrite(ctx context.Context, name string, change fields.Change, diagnostics *diag.Diagnostics) {
	objects, ok := r.objects(classes, diagnostics)
	if !ok {
		return
	}
	summary := "Cannot plan SchedulingClass " + name
	live, err := objects.Get(ctx, name)
	if errors.Is(err, fields.ErrAbsent) {
		live, err = classes.Blank(name), nil
	}
	if failed(diagnostics, summary, err) {
		return
	}
	if len(change.Before) == 0 && live.GetUID() != "" { // Not an error, since a replacement is planned the same way.
		warn(diagnostics, subjectOf(live)+" already exists", "The apply fails unless it deletes the class first. To manage the class here, import it.")
	}
	object, err := change.Project(live)
	if failed(diagnostics, summary, err) {
		return
	}
	r.planned.Store(name, plannedClass{object: object})
	forecast, err := r.previewApply(ctx, object)
	if !failed(diagnostics, summary, err) && forecast.showAdmission(diagnostics, "") {
		forecast.showMoves(diagnostics)
	}
}
