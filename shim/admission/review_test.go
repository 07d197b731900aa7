package admission_test

import (
	"os"
	"strings"
	"testing"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/shim/admission"
)

// realReview was sent by kube-apiserver for a pod of a ReplicaSet.
func realReview(t testing.TB) []byte {
	t.Helper()
	body, err := os.ReadFile("testdata/review-8k.json")
	if err != nil {
		t.Fatal(err)
	}
	return body
}

func TestReadSaysWhyABodyIsNoReview(t *testing.T) {
	good := string(newPod(`{}`).body())
	for _, c := range []struct{ body, want string }{
		{"", "empty"},
		{"[]", "not an object"},
		{"null", "apiVersion must be"},
		{good[:len(good)-1], "unexpected EOF"},
		{good + "{}", "more follows"},
		{strings.Replace(good, "k8s.io/v1", "k8s.io/v1beta1", 1), "apiVersion must be"},
		{strings.Replace(good, `"uid"`, `"UID"`, 1), "request.uid"},
		{strings.Replace(good, "CREATE", "UPDATE", 1), "request.oldObject is required"},
		{string(newPod(`null`).body()), "request.object is required"},
		{string(newPod(`{"spec":{"nodeName":7}}`).body()), `"/request/object/spec/nodeName" is not a string`},
		{string(newPod(`{"x":` + strings.Repeat("[", admission.MaxNesting)).body()), "nested more than 1000"},
	} {
		if _, err := admission.Read([]byte(c.body)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60s: got %v, want %q", c.body, err, c.want)
		}
	}
}

func TestBracketsInStringsAreNotNesting(t *testing.T) {
	newPod(`{"x":"\"` + strings.Repeat("[{", admission.MaxNesting) + `"}`).read(t)
}

func TestTheUIDIsFoundInAReviewThatIsCutOff(t *testing.T) {
	if uid := admission.ReadUID(realReview(t)[:200]); uid != "3f6fb8aa-438b-422f-8cbf-5071c0342e8f" {
		t.Errorf("got %q", uid)
	}
}

func BenchmarkRead(b *testing.B) {
	body := realReview(b)
	b.SetBytes(int64(len(body)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := admission.Read(body); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkRespond(b *testing.B) {
	decision := admission.Decision{Patch: make([]byte, 300), Resolved: &pb.ResolveClassResponse{Source: pb.ClassSource_CLASS_SOURCE_TENANT}}
	var buffer []byte
	b.ReportAllocs()
	for b.Loop() {
		buffer = decision.AppendResponse(buffer[:0], "3f6fb8aa-438b-422f-8cbf-5071c0342e8f")
	}
}
