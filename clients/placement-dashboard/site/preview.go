package site

import (
	"context"
	"slices"
	"strings"

	"github.com/cozystack/placement/clients/placement"
	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/platform/manifests"
)

const (
	// maxChangeBytes is far more than anyone pastes. placementctl takes larger changes.
	maxChangeBytes = 256 << 10
	maxEffects     = 200
)

type previewPage struct {
	*visit
	Change  string
	Delete  bool
	Effects *effects
}

func (*site) previewForm(_ context.Context, v *visit) (any, error) {
	return &previewPage{visit: v}, nil
}

func (s *site) preview(ctx context.Context, v *visit) (any, error) {
	page := &previewPage{visit: v}
	if err := v.readForm("change", maxChangeBytes); err != nil {
		return page, err
	}
	form := v.Request.PostForm
	page.Change, page.Delete = form.Get("change"), form.Get("mode") == "delete"
	v.setNamespace(strings.TrimSpace(strings.ToValidUTF8(form.Get("namespace"), "?")))

	documents, err := manifests.Parse("change", []byte(page.Change))
	if err != nil {
		return page, invalid("%s", asLine(err.Error()))
	}
	if len(documents) == 0 {
		return page, invalid("the change holds no object; paste a Namespace, a Tenant, a SchedulingClass or an application")
	}
	request := &pb.PreviewRequest{Namespace: v.Namespace}
	for _, document := range documents {
		request.Apply = append(request.Apply, &pb.Manifest{Json: string(document.JSON), Position: asLine(document.Position)})
	}
	if page.Delete {
		request.Apply, request.Delete = nil, request.Apply
	}
	page.Effects, err = s.effects(ctx, request)
	return page, err
}

// asLine turns "change:12" into "line 12": what was pasted is no file.
func asLine(position string) string { return strings.Replace(position, "change:", "line ", 1) }

// effects are the totals of a preview and its first rows, those that leave something with no node first.
type effects struct {
	Summary *pb.PreviewSummary
	Rows    []*pb.Effect
	Hidden  int32
}

// Refused reports whether admission would refuse any part of the change.
func (e *effects) Refused() bool {
	return slices.ContainsFunc(e.Summary.GetAdmission(), func(result *pb.CheckResult) bool { return !result.GetAllowed() })
}

func (s *site) effects(ctx context.Context, request *pb.PreviewRequest) (*effects, error) {
	stream, err := s.Service.Preview(ctx, request)
	if err != nil {
		return nil, err
	}
	var (
		found  effects
		others []*pb.Effect
		total  int32
	)
	err = placement.Receive(stream, func(batch *pb.PreviewResponse) error {
		found.Summary = batch.GetSummary()
		for _, effect := range batch.GetEffects() {
			total++
			rows := &others
			if effect.GetStranded() {
				rows = &found.Rows
			}
			if len(*rows) < maxEffects {
				*rows = append(*rows, effect)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	found.Rows, _ = head(append(found.Rows, others...), maxEffects)
	found.Hidden = total - int32(len(found.Rows))
	return &found, nil
}
