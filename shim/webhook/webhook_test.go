package webhook_test

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc/status"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
)

// fallingBack gives every pod the class "east", and refuses one that is not on its scheduler.
func fallingBack(_ context.Context, request, reply any) error {
	switch reply := reply.(type) {
	case *pb.ResolveClassResponse:
		reply.SchedulingClass, reply.Source = "east", pb.ClassSource_CLASS_SOURCE_TENANT
		reply.PassedOver, reply.Warnings = []*pb.PassedOver{{SchedulingClass: "typo"}}, []string{"typo does not exist"}
		reply.Edits = []*pb.Edit{{Path: "/spec/schedulerName", ValueJson: `"s"`}}
	case *pb.ValidatePodResponse:
		if request.(*pb.ValidatePodRequest).GetPod().GetSchedulerName() != "s" {
			reply.Violations = []*pb.Violation{{Message: "it has no class"}}
		}
	case *pb.ValidateWorkloadSpreadResponse:
		reply.Violations = []*pb.Violation{{Field: "spec.subsets[0].patch", Message: "hunter2 is invalid"}}
	}
	return nil
}

func hanging(ctx context.Context, _, _ any) error {
	<-ctx.Done()
	return status.FromContextError(ctx.Err()).Err()
}

func TestEachFallbackAndRefusalIsLoggedAndCounted(t *testing.T) {
	s := newShim(t, fallingBack)
	s.review("/mutate", podReview(300))
	s.review("/validate", podReview(300))
	s.review("/validate", creating("", "ConfigMap", "{}"))

	lines := strings.Split(strings.TrimSpace(s.log.String()), "\n")
	if len(lines) != 2 {
		t.Fatalf("the log is %q", lines)
	}
	s.expect(lines[0], `"fell back"`, `"uid":"the-uid"`, traceID, "typo does not exist")
	s.expect(lines[1], `"refused"`, `"uid":"the-uid"`, traceID, "it has no class")
	s.expect(s.metrics(),
		`reviews_total{mode="enforce",outcome="patched",subject="pod",webhook="mutate"} 1`,
		`reviews_total{mode="enforce",outcome="refused",subject="pod",webhook="validate"} 1`,
		`fallbacks_total{mode="enforce"} 1`, "reviews_in_flight 0")
	if strings.Contains(s.metrics(), "acme") {
		t.Error("a metric names the tenant")
	}
}

func TestTheLogHasOnlyTheFieldsOfARefusedWorkloadSpread(t *testing.T) {
	s := newShim(t, fallingBack)
	s.expect(s.review("/validate", creating(names.KruiseGroup, names.SpreadKind, "{}")).Result.Message, "hunter2")
	if s.expect(s.log.String(), "spec.subsets[0].patch"); strings.Contains(s.log.String(), "hunter2") {
		t.Errorf("the log quotes the patch: %s", &s.log)
	}
}

// The clock of synctest is not real, so these times are exact.
func TestAHungServiceIsGivenUpOnBeforeTheApiserverGivesUp(t *testing.T) {
	for query, want := range map[string]time.Duration{
		"": 3500, "?timeout=10s": 3500, "?a=b&timeout=3s": 1800, "?timeout=1s": 500, "?timeout=soon": 3500, "?timeout=-1s": 3500,
	} {
		synctest.Test(t, func(t *testing.T) {
			start := time.Now()
			response := newShim(t, hanging).review("/mutate"+query, podReview(300))
			if waited := time.Since(start); waited != want*time.Millisecond || response.Allowed || response.Result.Code != 503 {
				t.Errorf("%q: after %v, %+v", query, waited, response)
			}
		})
	}
}

func TestShadowModeCountsDifferencesAndChangesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShim(t, fallingBack)
		for _, body := range []string{
			podReview(300),
			creating("", "Pod", `{"metadata":{"annotations":{"`+names.Class+`":"east"}}}`),
			creating(names.KruiseGroup, names.SpreadKind, "{}"),
			creating("", "Pod", `{"spec":7}`),
			podReview(9 << 20),
		} {
			for _, path := range []string{"/shadow/mutate", "/shadow/validate"} {
				if r := s.review(path, body); !r.Allowed || r.Patch != nil || r.Warnings != nil || r.Result != nil {
					t.Errorf("%s answered %+v", path, r)
				}
			}
		}
		// The pods are not among the refusals, though they have not been patched.
		s.expect(s.metrics(), `differences_total{difference="class",webhook="mutate"} 1`, `differences_total{difference="refusal",webhook="validate"} 1`)
		s.expect(s.log.String(), `"would change the class"`, `"class":"east","source":"tenant","carried_class":""`, `"would refuse"`)
	})
}

func TestShadowModeDoesNotWaitForAHungService(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, start := newShim(t, hanging), time.Now()
		if response := s.review("/shadow/mutate", podReview(300)); !response.Allowed || time.Since(start) != 100*time.Millisecond {
			t.Errorf("after %v, %+v", time.Since(start), response)
		}
		time.Sleep(4 * time.Second)
		s.expect(s.metrics(), `{mode="shadow",outcome="undecided",subject="pod",webhook="mutate"} 1`, "reviews_in_flight 0")
	})
}

// BenchmarkMutate leaves out TLS and gRPC. `make bench` has the whole path.
func BenchmarkMutate(b *testing.B) {
	review, err := os.ReadFile("../admission/testdata/review-8k.json")
	if err != nil {
		b.Fatal(err)
	}
	edits := []*pb.Edit{{Path: "/metadata/labels/class", ValueJson: `"east"`}}
	s := newShim(b, func(_ context.Context, _, reply any) error {
		reply.(*pb.ResolveClassResponse).Edits = edits
		return nil
	})
	body, reply := bytes.NewReader(review), httptest.NewRecorder()
	request := httptest.NewRequest(http.MethodPost, "/mutate?timeout=10s", body)
	b.ReportAllocs()
	for b.Loop() {
		body.Reset(review)
		reply.Body.Reset()
		s.handler.ServeHTTP(reply, request)
	}
	s.expect(reply.Body.String(), `"patch"`)
}
