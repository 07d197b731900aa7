package operator_test

import (
	"slices"
	"strings"
	"testing"

	admissionv1 "k8s.io/api/admission/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/services/placement/server"
	files "github.com/cozystack/placement/services/platform/manifests"
	"github.com/cozystack/placement/test/cases"
	"github.com/cozystack/placement/test/harness/local"
)

// inAFile reports whether applying or deleting a manifest could make this request.
func inAFile(request *admissionv1.AdmissionRequest) bool {
	return request.SubResource == "" && !slices.Contains(request.UserInfo.Groups, "system:nodes") &&
		(request.Operation == admissionv1.Create || request.Operation == admissionv1.Update || request.Kind.Kind == names.ClassKind)
}

func TestCheckAgreesWithTheShimOnEveryCase(t *testing.T) {
	set, err := cases.Load()
	check(t, err)
	own := local.ForTest(t)
	path, err := set.WriteManifests(own)
	check(t, err)
	product, err := own.StartProduct(local.ProductOptions{Manifests: path})
	check(t, err)
	cluster, err := files.Read([]string{path}, nil)
	check(t, err)
	common := serveDocuments(t, server.DefaultSettings(), cluster)

	compared := 0
	for _, c := range set.Cases {
		request, err := c.AdmissionRequest()
		check(t, err)
		if c.NeedsCluster || !inAFile(request) {
			t.Logf("no file stands for %s", c.Name)
			continue
		}
		compared++
		t.Run(c.Name, func(t *testing.T) {
			want, err := product.Admit(t.Context(), request, "/mutate", "/validate")
			check(t, err)
			got := checkRequest(t, common, cluster, request)
			if got.GetAllowed() != (want.Refusal == nil) || got.GetUndecided() != "" {
				t.Fatalf("check says %v, and the shim %v", got, want.Refusal)
			}
			if want.Refusal != nil {
				sameReasons(t, got, want)
				return
			}
			for _, warning := range want.Warnings {
				if !slices.Contains(got.GetWarnings(), warning) {
					t.Errorf("check lacks the warning %q: %v", warning, got)
				}
			}
			if request.Kind.Kind == "Pod" && request.Operation == admissionv1.Create {
				if class := decode(t, string(want.Object)).GetAnnotations()[names.Class]; class != got.GetSchedulingClass() {
					t.Errorf("check gives the class %q, and the shim %q", got.GetSchedulingClass(), class)
				}
			}
		})
	}
	t.Logf("compared %d of %d cases", compared, len(set.Cases))
	if compared < len(set.Cases)*3/4 {
		t.Error("that is too few")
	}
}

func sameReasons(t *testing.T, got *pb.CheckResult, want local.Admission) {
	if want.Refusal.Details == nil || len(want.Refusal.Details.Causes) == 0 {
		return // It is past a limit, or in no namespace, which each words in its own way.
	}
	var messages []string
	for _, violation := range got.GetViolations() {
		messages = append(messages, violation.GetMessage())
	}
	if message := strings.Join(messages, "\n"); message != want.Refusal.Message {
		t.Errorf("check says\n%s\nand the shim\n%s", message, want.Refusal.Message)
	}
}

// checkRequest asks about the request's object, in a cluster that holds its old one.
func checkRequest(t *testing.T, service pb.PlacementServiceClient, cluster []files.Document, request *admissionv1.AdmissionRequest) *pb.CheckResult {
	object := request.Object.Raw
	if request.OldObject.Raw != nil {
		old, err := files.NewDocument("old", request.OldObject.Raw)
		check(t, err)
		old, err = old.InNamespace(request.Namespace)
		check(t, err)
		others := slices.DeleteFunc(slices.Clone(cluster), func(d files.Document) bool {
			return d.Kind == old.Kind && d.Name == old.Name && (d.Namespace == "" || d.Namespace == old.Namespace)
		})
		service = serveDocuments(t, server.DefaultSettings(), append(others, old))
		if object == nil {
			response, err := preview(t.Context(), service, &pb.PreviewRequest{Delete: []*pb.Manifest{{Json: string(old.JSON)}}})
			check(t, err)
			return response.GetSummary().GetAdmission()[0]
		}
		if request.Kind.Kind == "Pod" {
			object = spellRemovals(t, object, old.JSON)
		}
	}
	response, err := service.Check(t.Context(), &pb.CheckRequest{Namespace: request.Namespace, Manifests: []*pb.Manifest{{Json: string(object)}}})
	check(t, err)
	return response.GetResults()[0]
}

// spellRemovals empties a class that an update removes: a manifest that only left it out would keep it.
func spellRemovals(t *testing.T, pod, oldPod []byte) []byte {
	edited, old := decode(t, string(pod)), decode(t, string(oldPod))
	for _, where := range []string{"labels", "annotations"} {
		_, had, _ := unstructured.NestedString(old.Object, "metadata", where, names.Class)
		if _, has, _ := unstructured.NestedString(edited.Object, "metadata", where, names.Class); had && !has {
			check(t, unstructured.SetNestedField(edited.Object, "", "metadata", where, names.Class))
		}
	}
	return []byte(toJSON(edited))
}
