// Package webhook serves admission reviews over HTTP, with their limits, logs, metrics and spans.
package webhook

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.opentelemetry.io/otel"
	"go.opentelemetry.io/otel/propagation"
	"go.opentelemetry.io/otel/trace"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/shim/admission"
)

const (
	// maxWait leaves time for the service's retries, and still refuses within 4 s when it is down.
	maxWait = 3500 * time.Millisecond
	// timeoutMargin covers the apiserver's rounding of its timeout up to a whole second, and the reply.
	timeoutMargin = 1200 * time.Millisecond
	// shadowWait is the longest that shadow mode holds up a request. The decision goes on without it.
	shadowWait = 100 * time.Millisecond
)

type decider func(*admission.Review, context.Context, pb.PlacementServiceClient) admission.Decision

// hook serves one path.
type hook struct {
	name    string
	shadow  bool
	decide  decider
	service pb.PlacementServiceClient
	bodies  *bodies
	tracer  trace.Tracer
	span    string
	metrics hookMetrics
}

// New serves /mutate and /validate, and both again under /shadow, where they change and refuse nothing.
func New(service pb.PlacementServiceClient, registry prometheus.Registerer) http.Handler {
	bodies := new(bodies)
	metrics := newMetrics(registry, bodies)
	mux := http.NewServeMux()
	for path, h := range map[string]*hook{
		"/mutate":        {name: "mutate", decide: (*admission.Review).Mutate},
		"/validate":      {name: "validate", decide: (*admission.Review).Validate},
		"/shadow/mutate": {name: "mutate", decide: (*admission.Review).Mutate, shadow: true},
		// Shadow mode has not patched the pod, which would be refused for that alone.
		"/shadow/validate": {name: "validate", decide: (*admission.Review).Admit, shadow: true},
	} {
		h.service, h.bodies, h.metrics = service, bodies, metrics.of(h)
		h.tracer, h.span = otel.Tracer("github.com/cozystack/placement/shim"), "POST "+path
		mux.Handle(h.span, h)
	}
	return mux
}

var serverSpan = []trace.SpanStartOption{trace.WithSpanKind(trace.SpanKindServer)}

func (h *hook) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	start := time.Now()
	defer func() { h.metrics.duration.Observe(time.Since(start).Seconds()) }()
	ctx := propagation.TraceContext{}.Extract(r.Context(), propagation.HeaderCarrier(r.Header))
	ctx, span := h.tracer.Start(ctx, h.span, serverSpan...)
	defer span.End()

	body, err := h.bodies.read(r)
	var review *admission.Review
	if err == nil {
		review, err = admission.Read(body.data)
	}
	if err != nil {
		uid := admission.ReadUID(body.data)
		body.release()
		discard(r.Body)
		h.turnAway(ctx, w, uid, err)
		return
	}
	deadline := start.Add(wait(r))
	if h.shadow {
		h.decideInShadow(ctx, deadline, review, body)
		respond(w, nil, review.UID, &admission.Decision{})
		return
	}
	defer body.release()
	decision := h.decideBy(ctx, deadline, review)
	respond(w, body.data[:0], review.UID, &decision) // The review is done with its bytes.
}

func (h *hook) decideBy(ctx context.Context, deadline time.Time, review *admission.Review) admission.Decision {
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	decision := h.decide(review, ctx, h.service)
	h.record(ctx, review, &decision)
	return decision
}

func (h *hook) decideInShadow(ctx context.Context, deadline time.Time, review *admission.Review, body *body) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		defer body.release()
		h.decideBy(context.WithoutCancel(ctx), deadline, review)
	}()
	select {
	case <-done:
	case <-time.After(shadowWait):
	}
}

// turnAway answers a request whose review was not read.
func (h *hook) turnAway(ctx context.Context, w http.ResponseWriter, uid string, err error) {
	h.recordUnread(ctx, uid, err)
	switch overloaded := errors.Is(err, errOverloaded); {
	case uid != "" && h.shadow:
		respond(w, nil, uid, &admission.Decision{})
	case uid != "" && overloaded:
		respond(w, nil, uid, &admission.Decision{Err: err})
	case overloaded:
		w.Header().Set("Retry-After", "1")
		http.Error(w, err.Error(), http.StatusTooManyRequests)
	case errors.Is(err, errTooLarge):
		http.Error(w, err.Error(), http.StatusRequestEntityTooLarge)
	default:
		http.Error(w, "cannot read the AdmissionReview: "+err.Error(), http.StatusBadRequest)
	}
}

var contentType = []string{"application/json"}

func respond(w http.ResponseWriter, buffer []byte, uid string, decision *admission.Decision) {
	reply := decision.AppendResponse(buffer, uid)
	w.Header()["Content-Type"] = contentType
	_, _ = w.Write(reply) // If the apiserver has gone, it reports that itself.
}

// wait is how long the service may take, so that the refusal and its cause still reach the apiserver.
func wait(r *http.Request) time.Duration {
	for parameter := range strings.SplitSeq(r.URL.RawQuery, "&") {
		if value, found := strings.CutPrefix(parameter, "timeout="); found {
			if timeout, err := time.ParseDuration(value); err == nil && timeout > 0 {
				return min(maxWait, max(timeout-timeoutMargin, timeout/2))
			}
		}
	}
	return maxWait
}
