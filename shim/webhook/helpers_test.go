package webhook_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"google.golang.org/grpc"
	admissionv1 "k8s.io/api/admission/v1"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/platform/telemetry"
	"github.com/cozystack/placement/shim/webhook"
)

// service stands in for placementd, and fills in each reply.
type service func(ctx context.Context, request, reply any) error

func (s service) Invoke(ctx context.Context, _ string, request, reply any, _ ...grpc.CallOption) error {
	return s(ctx, request, reply)
}

func (service) NewStream(context.Context, *grpc.StreamDesc, string, ...grpc.CallOption) (grpc.ClientStream, error) {
	panic("the shim opens no stream")
}

func allowAll(context.Context, any, any) error { return nil }

type shim struct {
	testing.TB
	handler  http.Handler
	registry *prometheus.Registry
	log      bytes.Buffer
}

func newShim(t testing.TB, service service) *shim {
	s := &shim{TB: t, registry: prometheus.NewRegistry()}
	s.handler = webhook.New(pb.NewPlacementServiceClient(service), s.registry)
	before := slog.Default()
	slog.SetDefault(telemetry.NewLogger(&s.log, slog.LevelInfo))
	t.Cleanup(func() { slog.SetDefault(before) })
	return s
}

const traceID = "4bf92f3577b34da6a3ce929d0e0e4736"

func (s *shim) post(path string, body io.Reader) *httptest.ResponseRecorder {
	request, reply := httptest.NewRequest(http.MethodPost, path, body), httptest.NewRecorder()
	request.Header.Set("traceparent", "00-"+traceID+"-00f067aa0ba902b7-00")
	s.handler.ServeHTTP(reply, request)
	return reply
}

func (s *shim) review(path, body string) *admissionv1.AdmissionResponse {
	reply := s.post(path, strings.NewReader(body))
	var review admissionv1.AdmissionReview
	if err := json.Unmarshal(reply.Body.Bytes(), &review); err != nil || review.Response.UID != "the-uid" {
		s.Errorf("%s answered %d: %s", path, reply.Code, reply.Body)
		return &admissionv1.AdmissionResponse{}
	}
	return review.Response
}

func (s *shim) metrics() string {
	page := httptest.NewRecorder()
	promhttp.HandlerFor(s.registry, promhttp.HandlerOpts{}).ServeHTTP(page, httptest.NewRequest(http.MethodGet, "/", nil))
	return page.Body.String()
}

func (s *shim) expect(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			s.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func creating(group, kind, object string) string {
	return fmt.Sprintf(`{"kind":"AdmissionReview","apiVersion":"admission.k8s.io/v1","request":{"uid":"the-uid",`+
		`"kind":{"group":%q,"kind":%q},"namespace":"tenant-acme","operation":"CREATE","object":%s}}`, group, kind, object)
}

// podReview is exactly size bytes long.
func podReview(size int) string {
	const object = `{"metadata":{"name":"p"},"spec":{},"padding":"%s"}`
	return creating("", "Pod", fmt.Sprintf(object, strings.Repeat("x", size-len(creating("", "Pod", object))+len("%s"))))
}
