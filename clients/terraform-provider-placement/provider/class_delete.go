package provider

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/cozystack/placement/clients/terraform-provider-placement/fields"
	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
)

const (
	replacementAdvice = "To rename or replace a class that is in use, give it `lifecycle { create_before_destroy = true }`, so that its users move first."
	// replicaLag is how long the webhook's replica is given to see a class's last user move away.
	replicaLag = 5 * time.Second
)

// planDeletion only warns of a refusal: the class's users may be planned after it, and move first.
func (r classResource) planDeletion(ctx context.Context, state classState, diagnostics *diag.Diagnostics) {
	objects, ok := r.objects(classes, diagnostics)
	if !ok {
		return
	}
	summary := "Cannot plan the deletion of SchedulingClass " + state.name()
	live, err := deletable(ctx, objects, state)
	if failed(diagnostics, summary, err) || live == nil {
		return
	}
	vacated := r.vacatedUsersOf(state.name())
	forecast, err := r.previewDelete(ctx, classes.Blank(state.name()), vacated...)
	if failed(diagnostics, summary, err) {
		return
	}
	if reasons := refusal(forecast.admission.GetViolations()); reasons != nil {
		warn(diagnostics, forecast.subject+" can be deleted only if this apply first moves its users", advised(reasons, replacementAdvice).Error())
	} else if len(vacated) == 0 { // Their own previews have shown what moves.
		forecast.showMoves(diagnostics)
	}
}

// vacatedUsersOf gives the namespaces that name a class, as this run will leave them before it gets to the class.
func (r classResource) vacatedUsersOf(class string) (users []*unstructured.Unstructured) {
	for _, entry := range r.vacated.Range {
		if namespace := entry.(vacatedNamespace); slices.Contains(classesNamedBy(namespace.before), class) {
			users = append(users, namespace.after)
		}
	}
	return users
}

// deletable reads a class, and fails if a rival would bring it back. It gives nil if the class is gone.
func deletable(ctx context.Context, objects fields.Objects, state classState) (*unstructured.Unstructured, error) {
	live, err := objects.Get(ctx, state.name())
	if errors.Is(err, fields.ErrAbsent) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	_, err = fields.Change{After: state.emptySpec()}.Project(live)
	return live, err
}

func (r classResource) Delete(ctx context.Context, request resource.DeleteRequest, response *resource.DeleteResponse) {
	state := classState{request.State.Raw}
	objects, ok := r.objects(classes, &response.Diagnostics)
	if ok && !failed(&response.Diagnostics, "Cannot delete SchedulingClass "+state.name(), r.delete(ctx, objects, state)) {
		r.awaitAbsence(ctx, state.name(), &response.Diagnostics)
	}
}

func (r classResource) delete(ctx context.Context, objects fields.Objects, state classState) error {
	live, err := deletable(ctx, objects, state)
	if err != nil || live == nil {
		return err
	}
	question := &pb.ValidateClassDeletionRequest{Name: live.GetName(), AllowDelete: live.GetAnnotations()[names.AllowDelete], AtLeast: r.atLeast()}
	err = patiently(ctx, callTimeout, func(ctx context.Context) error {
		verdict, err := r.service.ValidateClassDeletion(ctx, question)
		if err == nil && !verdict.GetAllowed() {
			return advised(refusal(verdict.GetViolations()), replacementAdvice)
		}
		return err
	})
	if err != nil {
		return err
	}
	return repeat(ctx, replicaLag, func(context.Context) error { return objects.Delete(ctx, live.GetName()) }, apierrors.IsForbidden)
}

// awaitAbsence cannot use at_least, since a deletion returns no resourceVersion.
func (r classResource) awaitAbsence(ctx context.Context, name string, diagnostics *diag.Diagnostics) {
	await(ctx, names.ClassKind+" "+name, diagnostics, func(ctx context.Context) error {
		found, err := r.listClasses(ctx, &pb.ListClassesRequest{Search: name})
		if slices.ContainsFunc(found, func(class *pb.Class) bool { return class.GetName() == name && class.GetExists() }) {
			return errors.New("the class is still there, perhaps held by a finalizer")
		}
		return err
	})
}
