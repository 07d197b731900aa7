package admission

import (
	"context"
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
)

// Mutate answers for the mutating webhook. It gives a new pod its class, and passes all else.
func (r *Review) Mutate(ctx context.Context, service pb.PlacementServiceClient) Decision {
	d := Decision{review: r}
	if !r.CreatesPod() || d.overLimit() {
		return d
	}
	pod := r.pod(&r.object)
	d.Resolved, d.Err = service.ResolveClass(ctx, &pb.ResolveClassRequest{Namespace: r.Namespace, Pod: pod})
	d.add(d.Resolved, d.Err)
	edits := d.Resolved.GetEdits()
	if d.Err == nil && hasHamiPolicy(pod) {
		hami, err := service.ValidateHamiPolicies(ctx, &pb.ValidateHamiPoliciesRequest{Namespace: r.Namespace, Pod: pod, WillEdit: true})
		d.add(hami, err)
		edits = append(edits, hami.GetEdits()...)
	}
	if d.Allowed() {
		d.Patch = patchOf(edits, r.object.has)
	}
	return d
}

// Validate answers for the validating webhook.
func (r *Review) Validate(ctx context.Context, service pb.PlacementServiceClient) Decision {
	d := Decision{review: r}
	if !r.checked() || d.overLimit() {
		return d
	}
	object, old := &r.object, &r.old
	switch r.Subject {
	case PodSubject:
		pod, oldPod := r.pod(object), r.pod(old)
		d.add(service.ValidatePod(ctx, &pb.ValidatePodRequest{Namespace: r.Namespace, Pod: pod, OldPod: oldPod}))
		if d.Err == nil && hasHamiPolicy(pod) {
			d.add(service.ValidateHamiPolicies(ctx, &pb.ValidateHamiPoliciesRequest{Namespace: r.Namespace, Pod: pod, OldPod: oldPod}))
		}
	case ApplicationSubject:
		d.add(service.ValidateApplication(ctx, &pb.ValidateApplicationRequest{
			Namespace: r.Namespace, Application: &pb.ApplicationRef{Kind: r.Kind, Name: r.Name},
			SchedulingClass: object.class, NotAString: object.notAString,
			OldSchedulingClass: old.class, OldNotAString: old.notAString,
		}))
	case TenantSubject:
		d.add(service.ValidateTenant(ctx, &pb.ValidateTenantRequest{
			Namespace: r.Namespace, Name: r.Name, Settings: object.settings(), OldSettings: old.settings(),
		}))
	case NamespaceSubject:
		d.add(service.ValidateNamespace(ctx, &pb.ValidateNamespaceRequest{
			Name: r.Name, Owners: object.owners, Settings: object.settings(), OldSettings: old.settings(),
		}))
	case ClassSubject:
		if r.Operation == "DELETE" {
			d.add(service.ValidateClassDeletion(ctx, &pb.ValidateClassDeletionRequest{Name: r.Name, AllowDelete: old.annotations[names.AllowDelete]}))
			break
		}
		d.add(service.ValidateClass(ctx, &pb.ValidateClassRequest{Name: r.Name, SpecJson: object.specJSON(), OldSpecJson: old.specJSON()}))
	case SpreadSubject:
		d.add(service.ValidateWorkloadSpread(ctx, &pb.ValidateWorkloadSpreadRequest{
			Namespace: r.Namespace, Name: r.Name, ApiVersion: r.Group + "/" + r.Version,
			SpecJson: object.specJSON(), OldSpecJson: old.specJSON(),
		}))
	}
	return d
}

// Admit does what the apiserver does with both webhooks: it mutates, applies the patch, and
// validates the result.
func (r *Review) Admit(ctx context.Context, service pb.PlacementServiceClient) Decision {
	d := r.Mutate(ctx, service)
	if !d.Allowed() {
		return d
	}
	patched, err := r.patched(d.Patch)
	if err != nil {
		return Decision{review: r, Err: fmt.Errorf("the patch does not apply: %w", err)}
	}
	validated := patched.Validate(ctx, service)
	d.Warnings = append(d.Warnings, validated.Warnings...)
	d.Violations, d.Err = validated.Violations, validated.Err
	return d
}

func (r *Review) patched(patch []byte) (*Review, error) {
	if patch == nil {
		return r, nil
	}
	operations, err := jsonpatch.DecodePatch(patch)
	if err != nil {
		return nil, err
	}
	after := *r
	after.object = object{}
	if after.object.raw, err = operations.Apply(r.object.raw); err != nil {
		return nil, err
	}
	return &after, after.object.readAs(r.Subject)
}

func (r *Review) pod(o *object) *pb.Pod {
	if o.raw == nil || o == &r.old && r.Operation == "CREATE" {
		return nil
	}
	return &pb.Pod{
		Name: r.Name, Labels: o.labels, Annotations: o.annotations, Owners: o.owners, Terminating: o.terminating,
		SchedulerName: o.schedulerName, NodeName: o.nodeName, ConstraintsJson: jsonString(o.constraints),
		SentByNode: r.sentByNode,
	}
}

func hasHamiPolicy(pod *pb.Pod) bool {
	_, gpu := pod.GetAnnotations()[names.HamiGPUPolicy]
	_, node := pod.GetAnnotations()[names.HamiNodePolicy]
	return gpu || node
}

func (o *object) settings() *pb.TenantSettings {
	switch {
	case o.raw == nil:
		return nil
	case o.subject == TenantSubject:
		return &pb.TenantSettings{SchedulingClass: o.class, NotAString: o.notAString, AllowedSchedulingClasses: o.allowed, NotAList: o.notAList}
	}
	settings := &pb.TenantSettings{SchedulingClass: o.labels[names.Class]}
	if list := o.annotations[names.Allowlist]; list != "" {
		settings.AllowedSchedulingClasses = []string{list}
	}
	return settings
}

// specJSON is empty only if there is no object, which is how the service knows a CREATE.
func (o *object) specJSON() string {
	if o.raw != nil && (o.spec == nil || string(o.spec) == "null") {
		return "{}"
	}
	return jsonString(o.spec)
}
