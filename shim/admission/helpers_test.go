package admission_test

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	admissionv1 "k8s.io/api/admission/v1"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/shim/admission"
)

// recorder stands in for the service: it keeps each request, and gives the answer of the right type.
type recorder struct {
	grpc.ClientConnInterface
	answers  []proto.Message
	err      error
	requests []proto.Message
}

func (r *recorder) Invoke(_ context.Context, _ string, request, reply any, _ ...grpc.CallOption) error {
	if _, err := proto.Marshal(request.(proto.Message)); err != nil {
		panic(err)
	}
	r.requests = append(r.requests, request.(proto.Message))
	for _, answer := range r.answers {
		if proto.MessageName(answer) == proto.MessageName(reply.(proto.Message)) {
			proto.Merge(reply.(proto.Message), answer)
		}
	}
	return r.err
}

func (r *recorder) client() pb.PlacementServiceClient { return pb.NewPlacementServiceClient(r) }

func answering(answers ...proto.Message) *recorder { return &recorder{answers: answers} }

// request is a review in the namespace "ns". The operation follows from which objects it has.
type request struct{ group, kind, subResource, object, old string }

func (r request) body() []byte {
	operation := "UPDATE"
	switch {
	case r.old == "":
		operation, r.old = "CREATE", "null"
	case r.object == "":
		operation, r.object = "DELETE", "null"
	}
	return fmt.Appendf(nil, `{"kind":"AdmissionReview","apiVersion":"admission.k8s.io/v1","request":{"uid":"u",
		"kind":{"group":%q,"version":"v1","kind":%q},"subResource":%q,"namespace":"ns","operation":%q,"object":%s,"oldObject":%s}}`,
		r.group, r.kind, r.subResource, operation, r.object, r.old)
}

func (r request) read(t testing.TB) *admission.Review {
	t.Helper()
	review, err := admission.Read(r.body())
	if err != nil {
		t.Fatal(err)
	}
	return review
}

func newPod(object string) request { return request{kind: "Pod", object: object} }

// responseOf decodes a decision's response as the apiserver does.
func responseOf(t testing.TB, decision admission.Decision) *admissionv1.AdmissionResponse {
	t.Helper()
	var review admissionv1.AdmissionReview
	body := decision.AppendResponse(nil, `u"`)
	if err := json.Unmarshal(body, &review); err != nil || review.Kind != "AdmissionReview" || review.Response.UID != `u"` {
		t.Fatalf("%s is not the answer: %v", body, err)
	}
	return review.Response
}
