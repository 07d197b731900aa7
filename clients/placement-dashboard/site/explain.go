package site

import (
	"context"
	"strings"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

type explainPage struct {
	*visit
	IsPod  bool
	Answer *pb.ExplainResponse
}

// explain takes "db-1" or kubectl's "pod/db-1" for a pod, and "Postgres/db" for an application.
func (s *site) explain(ctx context.Context, v *visit) (_ any, err error) {
	page := &explainPage{visit: v}
	request := &pb.ExplainRequest{Namespace: v.Namespace}
	switch kind, name, hasKind := strings.Cut(v.Param("name"), "/"); {
	case !hasKind && kind == "":
		return page, nil
	case !hasKind:
		request.Pod = kind
	case strings.EqualFold(kind, "pod"), strings.EqualFold(kind, "pods"):
		request.Pod = name
	default:
		if request.Application, err = parseApplication(v.Param("name")); err != nil {
			return page, err
		}
	}
	page.IsPod = request.GetPod() != ""
	page.Answer, err = s.Service.Explain(ctx, request)
	return page, err
}
