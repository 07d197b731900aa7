package provider

import (
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/cozystack/placement/clients/terraform-provider-placement/fields"
)

const orderAdvice = "If this configuration creates the class, refer to it as placement_scheduling_class.NAME.name, so that it comes first."

// vacatedNamespace lets a class's deletion be checked against a policy that the same run destroys before it.
type vacatedNamespace struct{ before, after *unstructured.Unstructured }

// ModifyPlan adds the service's refusals and preview, as for a class.
func (r policyResource) ModifyPlan(ctx context.Context, request resource.ModifyPlanRequest, response *resource.ModifyPlanResponse) {
	state, plan := policyState{request.State.Raw}, policyState{request.Plan.Raw}
	if !r.configured() || plan.Equal(state.Value) {
		return
	}
	change := fields.Change{Before: state.values()}
	if state.namespace() != "" && state.namespace() != plan.namespace() {
		r.planWrite(ctx, state.namespace(), change, &response.Diagnostics)
		change.Before = nil
	}
	if !plan.IsNull() && plan.IsFullyKnown() {
		change.After = plan.values()
		r.planWrite(ctx, plan.namespace(), change, &response.Diagnostics)
	}
}

func (r policyResource) planWrite(ctx context.Context, namespace string, change fields.Change, diagnostics *diag.Diagnostics) {
	objects, ok := r.objects(namespaces, diagnostics)
	if !ok {
		return
	}
	summary := "Cannot plan the policy of Namespace " + namespace
	live, err := objects.Get(ctx, namespace)
	if errors.Is(err, fields.ErrAbsent) {
		if len(change.After) > 0 {
			warn(diagnostics, "Namespace "+namespace+" does not exist", "Its policy is checked at apply, which fails unless the namespace has been created by then.")
		}
		return
	}
	if failed(diagnostics, summary, err) {
		return
	}
	object, err := change.Project(live)
	if failed(diagnostics, summary, err) {
		return
	}
	if len(change.After) == 0 {
		r.vacated.Store(namespace, vacatedNamespace{before: live, after: object})
	}
	pending, unknown := r.plannedClassesOf(object)
	forecast, err := r.previewApply(ctx, object, pending...)
	if !failed(diagnostics, summary, err) && forecast.showAdmission(diagnostics, orderAdvice) && !unknown {
		forecast.showMoves(diagnostics)
	}
}

// plannedClassesOf gives the classes that a namespace names and this run has yet to write, and
// whether the spec of any is unknown.
func (r policyResource) plannedClassesOf(namespace *unstructured.Unstructured) (pending []*unstructured.Unstructured, unknown bool) {
	for _, name := range classesNamedBy(namespace) {
		if entry, isPlanned := r.planned.Load(name); isPlanned {
			planned := entry.(plannedClass)
			pending, unknown = append(pending, planned.object), unknown || planned.unknown
		}
	}
	return pending, unknown
}

func classesNamedBy(namespace *unstructured.Unstructured) []string {
	class, list := policyOf(namespace)
	return slices.Compact(slices.Sorted(slices.Values(append(list, class))))
}
