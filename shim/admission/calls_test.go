package admission_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/shim/admission"
)

func TestValidateSendsEachKindToItsCall(t *testing.T) {
	const apps, named, hami = names.ApplicationGroup, `"metadata":{"name":"a"}`, `{"metadata":{"name":"a","annotations":{"hami.io/gpu-scheduler-policy":""}}}`
	pod, hamiPod := &pb.Pod{Name: "a"}, &pb.Pod{Name: "a", Annotations: map[string]string{names.HamiGPUPolicy: ""}}
	redis := &pb.ApplicationRef{Kind: "Redis", Name: "a"}
	spec := func(spec string) string { return `{` + named + `,"spec":` + spec + `}` }
	calls := func(messages ...proto.Message) []proto.Message { return messages }
	for name, c := range map[string]struct {
		request
		want []proto.Message
	}{
		"a new pod, less its secrets": {
			newPod(`{"metadata":{"generateName":"a","labels":{"x":"secret"},"annotations":{"y":"secret"}},"spec":{"containers":[{"env":"secret"}]}}`),
			calls(&pb.ValidatePodRequest{Namespace: "ns", Pod: pod}),
		},
		"a name that is not UTF-8": {
			newPod("{\"metadata\":{\"name\":\"a\xff\"}}"), calls(&pb.ValidatePodRequest{Namespace: "ns", Pod: &pb.Pod{Name: "a\uFFFD"}}),
		},
		"keys in another case": {
			newPod(`{` + named + `,"Spec":{"nodeName":"n"},"spec":{"NodeName":"n"}}`), calls(&pb.ValidatePodRequest{Namespace: "ns", Pod: pod}),
		},
		"a pod's status": {request{"", "Pod", "status", hami, spec(`{}`)}, calls(
			&pb.ValidatePodRequest{Namespace: "ns", Pod: hamiPod, OldPod: pod},
			&pb.ValidateHamiPoliciesRequest{Namespace: "ns", Pod: hamiPod, OldPod: pod},
		)},
		"a pod's other subresources": {request: request{"", "Pod", "resize", hami, hami}},
		"a pod's deletion":           {request: request{kind: "Pod", old: hami}},
		"another group's Pod":        {request: request{group: "example.com", kind: "Pod", object: `{"metadata":7,"spec":[]}`}},
		"an application, less its values": {
			request{apps, "Redis", "", spec(`{"password":"secret","schedulingClass":"gpu"}`), spec(`{"schedulingClass":[1]}`)},
			calls(&pb.ValidateApplicationRequest{Namespace: "ns", Application: redis, SchedulingClass: "gpu", OldSchedulingClass: "[1]", OldNotAString: true}),
		},
		"an application whose spec is no object": {
			request{apps, "Redis", "", spec(`"secret"`), spec(`{"schedulingClass":null}`)},
			calls(&pb.ValidateApplicationRequest{Namespace: "ns", Application: redis}),
		},
		"a Tenant": {
			request{apps, "Tenant", "", spec(`{"schedulingClass":"gpu","allowedSchedulingClasses":["b",1]}`), spec(`{"allowedSchedulingClasses":"b"}`)},
			calls(&pb.ValidateTenantRequest{
				Namespace: "ns", Name: "a", OldSettings: &pb.TenantSettings{NotAList: true},
				Settings: &pb.TenantSettings{SchedulingClass: "gpu", AllowedSchedulingClasses: []string{"b"}, NotAList: true},
			}),
		},
		"a Namespace": {
			request{kind: "Namespace", object: fmt.Sprintf(`{"metadata":{"name":"a","labels":{%q:"gpu"},"annotations":{%q:"b, c"},
				"ownerReferences":[{"kind":"Namespace","name":"p"}]}}`, names.Class, names.Allowlist)},
			calls(&pb.ValidateNamespaceRequest{
				Name: "a", Owners: []*pb.OwnerReference{{Kind: "Namespace", Name: "p"}},
				Settings: &pb.TenantSettings{SchedulingClass: "gpu", AllowedSchedulingClasses: []string{"b, c"}},
			}),
		},
		"a class that had no spec": {
			request{names.ClassGroup, names.ClassKind, "", spec(`{"x":1}`), `{` + named + `}`},
			calls(&pb.ValidateClassRequest{Name: "a", SpecJson: `{"x":1}`, OldSpecJson: `{}`}),
		},
		"a class's deletion": {
			request{group: names.ClassGroup, kind: names.ClassKind, old: `{"metadata":{"name":"a","annotations":{"` + names.AllowDelete + `":"true"}}}`},
			calls(&pb.ValidateClassDeletionRequest{Name: "a", AllowDelete: "true"}),
		},
		"a WorkloadSpread with invalid UTF-8": {
			request{group: names.KruiseGroup, kind: names.SpreadKind, object: spec("{\"x\":\"\xff\"}")},
			calls(&pb.ValidateWorkloadSpreadRequest{Namespace: "ns", Name: "a", ApiVersion: "apps.kruise.io/v1", SpecJson: "{\"x\":\"\uFFFD\"}"}),
		},
	} {
		t.Run(name, func(t *testing.T) {
			service := answering()
			review := c.read(t)
			if decision := review.Validate(t.Context(), service.client()); !decision.Allowed() {
				t.Error(decision.Message())
			}
			if !review.CreatesPod() {
				review.Mutate(t.Context(), service.client())
			}
			if diff := cmp.Diff(c.want, service.requests, protocmp.Transform()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestMutateJoinsTheEditsOfTheClassAndOfHami(t *testing.T) {
	service := answering(
		&pb.ResolveClassResponse{SchedulingClass: "gpu", Source: pb.ClassSource_CLASS_SOURCE_TENANT, Edits: []*pb.Edit{
			{Path: "/metadata/labels/a", ValueJson: `"1"`}, {Path: "/metadata/labels/b", ValueJson: `"2"`},
		}},
		&pb.ValidateHamiPoliciesResponse{Edits: []*pb.Edit{{Path: "/metadata/annotations/c"}}},
	)
	review := newPod(`{"metadata":{"annotations":{"hami.io/node-scheduler-policy":" spread"}}}`).read(t)
	response := responseOf(t, review.Mutate(t.Context(), service.client()))

	const want = `[{"op":"add","path":"/metadata/labels","value":{}},{"op":"add","path":"/metadata/labels/a","value":"1"},` +
		`{"op":"add","path":"/metadata/labels/b","value":"2"},{"op":"remove","path":"/metadata/annotations/c"}]`
	if string(response.Patch) != want || *response.PatchType != "JSONPatch" {
		t.Errorf("the patch is %s", response.Patch)
	}
	if diff := cmp.Diff(map[string]string{"class": "gpu", "source": "tenant"}, response.AuditAnnotations); diff != "" {
		t.Error(diff)
	}
	if !service.requests[1].(*pb.ValidateHamiPoliciesRequest).GetWillEdit() {
		t.Error("the service was not told that the shim will edit")
	}
}

func TestAdmitValidatesThePatchedPod(t *testing.T) {
	service := answering(
		&pb.ResolveClassResponse{Warnings: []string{"first"}, Edits: []*pb.Edit{{Path: "/spec/schedulerName", ValueJson: `"s"`}}},
		&pb.ValidatePodResponse{Warnings: []string{"second"}},
	)
	decision := newPod(`{"spec":{}}`).read(t).Admit(t.Context(), service.client())
	if got := service.requests[1].(*pb.ValidatePodRequest).GetPod().GetSchedulerName(); got != "s" || len(decision.Warnings) != 2 {
		t.Errorf("validated a pod on scheduler %q, with warnings %q", got, decision.Warnings)
	}
}

func TestTooManyOwnersRefuseANewPodButNeverAnUpdate(t *testing.T) {
	owned := func(owners int) string {
		return `{"metadata":{"ownerReferences":[` + strings.Repeat(`{},`, owners-1) + `{}]}}`
	}
	for want, requests := range map[int][]request{
		200: {newPod(owned(admission.MaxOwners)), {kind: "Pod", object: owned(100_000), old: owned(100_000)}},
		422: {newPod(owned(admission.MaxOwners + 1))},
	} {
		for _, request := range requests {
			if decision := request.read(t).Admit(t.Context(), answering().client()); decision.Code() != want {
				t.Errorf("got %d, want %d: %s", decision.Code(), want, decision.Message())
			}
		}
	}
}
