package admission_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
)

var (
	forbidden = &pb.Violation{Field: "spec.a", Type: "FieldValueForbidden", Message: "Pod p: spec.a is not allowed"}
	invalid   = &pb.Violation{Field: "spec.b", Type: "FieldValueInvalid", Message: "Pod p: spec.b: Invalid\nvalue"}
)

func TestARefusalHasEveryViolationInItsMessageAndItsCauses(t *testing.T) {
	service := answering(
		&pb.ValidatePodResponse{Violations: []*pb.Violation{forbidden}, Warnings: []string{"two\nlines \x1b[0m"}},
		&pb.ValidateHamiPoliciesResponse{Violations: []*pb.Violation{invalid}},
	)
	review := newPod(`{"metadata":{"name":"p","annotations":{"hami.io/gpu-scheduler-policy":"x"}}}`).read(t)
	response := responseOf(t, review.Validate(t.Context(), service.client()))

	want := &metav1.Status{
		Status: "Failure", Code: 403, Reason: "Forbidden", Message: "Pod p: spec.a is not allowed\nPod p: spec.b: Invalid value",
		Details: &metav1.StatusDetails{Kind: "Pod", Name: "p", Causes: []metav1.StatusCause{
			{Type: "FieldValueForbidden", Field: "spec.a", Message: "is not allowed"},
			{Type: "FieldValueInvalid", Field: "spec.b", Message: "Invalid value"},
		}},
	}
	if diff := cmp.Diff(want, response.Result); diff != "" || response.Allowed {
		t.Error(response.Allowed, diff)
	}
	if !slices.Equal(response.Warnings, []string{"two lines  [0m"}) {
		t.Errorf("the warnings are %q", response.Warnings)
	}
}

func TestOnlyPolicyRefusesWith403(t *testing.T) {
	service := answering(
		&pb.ValidatePodResponse{Violations: []*pb.Violation{invalid}},
		&pb.ValidateWorkloadSpreadResponse{Violations: []*pb.Violation{forbidden}},
		&pb.ValidateClassResponse{Violations: []*pb.Violation{forbidden}},
		&pb.ValidateClassDeletionResponse{Violations: []*pb.Violation{forbidden}},
	)
	for request, want := range map[request]int{
		newPod(`{}`): 422,
		{group: names.KruiseGroup, kind: names.SpreadKind, object: `{}`}: 422,
		{group: names.ClassGroup, kind: names.ClassKind, object: `{}`}:   422,
		{group: names.ClassGroup, kind: names.ClassKind, old: `{}`}:      403,
	} {
		if decision := request.read(t).Validate(t.Context(), service.client()); decision.Code() != want {
			t.Errorf("%+v: got %d, want %d", request, decision.Code(), want)
		}
	}
}

func TestAFailedCallRefusesWithItsCauseAndNoPatch(t *testing.T) {
	for reason, want := range map[string]int32{"": 503, "STALE": 503, "FORBIDDEN": 503, "LIMIT_EXCEEDED": 422, "INVALID_REQUEST": 422} {
		failure, err := status.New(codes.Unavailable, "the cause").WithDetails(&errdetails.ErrorInfo{Reason: reason})
		if err != nil {
			t.Fatal(err)
		}
		response := responseOf(t, newPod(`{}`).read(t).Mutate(t.Context(), (&recorder{err: failure.Err()}).client()))
		result := response.Result
		if response.Allowed || response.Patch != nil || result.Code != want || !strings.Contains(result.Message, "the cause") {
			t.Errorf("%q: got %+v", reason, response)
		}
		if retries := result.Details != nil && result.Details.RetryAfterSeconds > 0; retries != (want == 503) {
			t.Errorf("%q: asks for a retry: %t", reason, retries)
		}
	}
}
