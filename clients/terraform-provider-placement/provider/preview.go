package provider

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

const (
	// previewTimeout allows for a listing of every pod in a large cluster.
	previewTimeout = 10 * time.Minute
	effectsShown   = 10
)

// forecast is the service's preview of a change to one object.
type forecast struct {
	subject   string
	admission *pb.CheckResult
	summary   *pb.PreviewSummary
	// effects are the first few.
	effects []string
}

func manifestsOf(objects ...*unstructured.Unstructured) ([]*pb.Manifest, error) {
	var manifests []*pb.Manifest
	for _, object := range objects {
		text, err := object.MarshalJSON()
		if err != nil {
			return nil, err
		}
		manifests = append(manifests, &pb.Manifest{Json: string(text), Position: subjectOf(object)})
	}
	return manifests, nil
}

func subjectOf(object *unstructured.Unstructured) string {
	return object.GetKind() + " " + object.GetName()
}

// previewApply foresees the writing of an object, along with others that come before it.
func (s *session) previewApply(ctx context.Context, object *unstructured.Unstructured, before ...*unstructured.Unstructured) (forecast, error) {
	manifests, err := manifestsOf(append(before, object)...)
	if err != nil {
		return forecast{}, err
	}
	return s.preview(ctx, subjectOf(object), &pb.PreviewRequest{Apply: manifests})
}

// previewDelete foresees the deletion of an object, after the writing of others.
func (s *session) previewDelete(ctx context.Context, object *unstructured.Unstructured, before ...*unstructured.Unstructured) (forecast, error) {
	manifests, err := manifestsOf(append(before, object)...)
	if err != nil {
		return forecast{}, err
	}
	return s.preview(ctx, subjectOf(object), &pb.PreviewRequest{Apply: manifests[:len(before)], Delete: manifests[len(before):]})
}

func (s *session) preview(ctx context.Context, subject string, request *pb.PreviewRequest) (f forecast, err error) {
	request.AtLeast = s.atLeast()
	err = patiently(ctx, previewTimeout, func(ctx context.Context) error {
		stream, err := s.service.Preview(ctx, request)
		if err != nil {
			return err
		}
		f = forecast{subject: subject}
		return f.read(stream)
	})
	return f, err
}

func (f *forecast) read(stream pb.PlacementService_PreviewClient) error {
	for f.summary == nil {
		response, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return errors.New("the preview ended without its summary")
		} else if err != nil {
			return err
		}
		f.summary = response.GetSummary()
		for _, effect := range response.GetEffects() {
			if len(f.effects) < effectsShown {
				f.effects = append(f.effects, describeEffect(effect))
			}
		}
	}
	for _, result := range f.summary.GetAdmission() {
		if result.GetPosition() == f.subject {
			f.admission = result
			return nil
		}
	}
	return errors.New("the preview has no verdict on " + f.subject)
}

func describeEffect(effect *pb.Effect) string {
	return fmt.Sprintf("  %s/%s %s: %s", effect.GetNamespace(), effect.GetObjectKind(), effect.GetName(), effect.GetMessage())
}

// showAdmission reports what admission would say, and whether it allows the change. The advice is
// for a value that is sound and yet refused.
func (f forecast) showAdmission(diagnostics *diag.Diagnostics, advice string) bool {
	warn(diagnostics, "Placement warns about "+f.subject, f.admission.GetWarnings()...)
	reasons := refusal(f.admission.GetViolations())
	if advice != "" && slices.ContainsFunc(f.admission.GetViolations(), isForbidden) {
		reasons = advised(reasons, advice)
	}
	return !failed(diagnostics, "Placement refuses "+f.subject, reasons)
}

func isForbidden(violation *pb.Violation) bool {
	return violation.GetType() == string(metav1.CauseTypeForbidden)
}

// showMoves warns of what the change moves. A tenant with nothing in it is not worth a warning.
func (f forecast) showMoves(diagnostics *diag.Diagnostics) {
	if f.summary.GetApplications()+f.summary.GetPods() == 0 {
		return
	}
	lines := append([]string{"The change to " + f.subject + " affects:"}, f.effects...)
	if more := int(f.summary.GetTenants()+f.summary.GetApplications()+f.summary.GetPods()) - len(f.effects); more > 0 {
		lines = append(lines, fmt.Sprintf("  and %d more, which `placementctl preview` lists", more))
	}
	warn(diagnostics, f.summary.GetMessage(), lines...)
}
