package webhook

import (
	"context"
	"errors"
	"log/slog"
	"strings"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/cozystack/placement/clients/placement"
	"github.com/cozystack/placement/shim/admission"
)

// maxLogged keeps one review from flooding the log.
const maxLogged = 2048

// record counts a decision, notes it on the span, and logs it unless it is a plain admission.
func (h *hook) record(ctx context.Context, review *admission.Review, d *admission.Decision) {
	outcome := outcomeOf(d)
	h.metrics.reviews.WithLabelValues(string(review.Subject), outcome).Inc()
	annotate(trace.SpanFromContext(ctx), review, d, outcome)

	class := d.Resolved.GetSchedulingClass()
	switch {
	case outcome == undecided:
		h.log(ctx, slog.LevelWarn, "undecided", review, slog.Int("code", d.Code()), slog.String("reason", clip(d.Message())))
		return
	case outcome == refused && h.shadow:
		h.metrics.differences.WithLabelValues(wouldRefuse).Inc()
		h.log(ctx, slog.LevelInfo, "would refuse", review, slog.Int("code", d.Code()), reasonToLog(review, d))
		return
	case outcome == refused:
		h.log(ctx, slog.LevelInfo, "refused", review, slog.Int("code", d.Code()), reasonToLog(review, d))
		return
	case h.name != "mutate": // Shadow validation resolves the class too, but that has been recorded.
		return
	}
	if len(d.Resolved.GetPassedOver()) > 0 {
		h.metrics.fallbacks.Inc()
		h.log(ctx, slog.LevelInfo, "fell back", review, slog.String("class", class), slog.Any("warnings", d.Resolved.GetWarnings()))
	}
	if h.shadow && d.Patch != nil && class != review.CarriedClass() {
		h.metrics.differences.WithLabelValues(otherClass).Inc()
		h.log(ctx, slog.LevelInfo, "would change the class", review, slog.String("class", class),
			slog.String("source", placement.SourceName(d.Resolved.GetSource())), slog.String("carried_class", clip(review.CarriedClass())))
	}
}

func (h *hook) recordUnread(ctx context.Context, uid string, err error) {
	outcome := unreadable
	if errors.Is(err, errOverloaded) {
		outcome = overloaded
	}
	h.metrics.reviews.WithLabelValues(string(admission.OtherSubject), outcome).Inc()
	trace.SpanFromContext(ctx).SetStatus(codes.Error, outcome)
	h.log(ctx, slog.LevelWarn, outcome, &admission.Review{UID: uid}, slog.String("reason", clip(err.Error())))
}

func outcomeOf(d *admission.Decision) string {
	switch {
	case d.Undecided():
		return undecided
	case !d.Allowed():
		return refused
	case d.Patch != nil:
		return patched
	}
	return allowed
}

// reasonToLog gives only the field paths of a WorkloadSpread: its messages may quote a patch's env.
func reasonToLog(review *admission.Review, d *admission.Decision) slog.Attr {
	if review.Subject != admission.SpreadSubject {
		return slog.String("reason", clip(d.Message()))
	}
	var fields []string
	for _, violation := range d.Violations[:min(len(d.Violations), 32)] {
		fields = append(fields, clip(violation.GetField()))
	}
	return slog.Any("fields", fields)
}

func (h *hook) log(ctx context.Context, level slog.Level, message string, review *admission.Review, more ...slog.Attr) {
	slog.LogAttrs(ctx, level, message, append([]slog.Attr{
		slog.String("mode", h.mode()), slog.String("webhook", h.name), slog.String("uid", clip(review.UID)),
		slog.String("operation", clip(review.Operation)), slog.String("kind", clip(review.Kind)),
		slog.String("namespace", clip(review.Namespace)), slog.String("name", clip(review.Name)),
	}, more...)...)
}

func annotate(span trace.Span, review *admission.Review, d *admission.Decision, outcome string) {
	if !span.IsRecording() {
		return
	}
	span.SetAttributes(
		attribute.String("admission.uid", clip(review.UID)), attribute.String("admission.operation", clip(review.Operation)),
		attribute.String("admission.kind", clip(review.Kind)), attribute.String("k8s.namespace.name", clip(review.Namespace)),
		attribute.String("placement.outcome", outcome),
	)
	if d.Resolved != nil {
		span.SetAttributes(attribute.String("placement.class", d.Resolved.GetSchedulingClass()),
			attribute.String("placement.source", placement.SourceName(d.Resolved.GetSource())))
	}
	if outcome == undecided {
		span.SetStatus(codes.Error, clip(d.Message()))
	}
}

func clip(text string) string {
	if len(text) <= maxLogged {
		return text
	}
	return strings.ToValidUTF8(text[:maxLogged], "") + "…"
}
