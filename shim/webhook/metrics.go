package webhook

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/cozystack/placement/services/platform/telemetry"
	"github.com/cozystack/placement/shim/admission"
)

// How a review ends or, in shadow mode, would have.
const (
	allowed    = "allowed"
	patched    = "patched"
	refused    = "refused"
	undecided  = "undecided"
	overloaded = "overloaded"
	unreadable = "unreadable"
)

// How a decision in shadow mode differs from what happens without it.
const (
	otherClass  = "class"
	wouldRefuse = "refusal"
)

type metrics struct {
	reviews, differences, fallbacks *prometheus.CounterVec
	duration                        *prometheus.HistogramVec
}

// hookMetrics have the labels of one path filled in.
type hookMetrics struct {
	reviews, differences *prometheus.CounterVec
	fallbacks            prometheus.Counter
	duration             prometheus.Observer
}

func newMetrics(registry prometheus.Registerer, bodies *bodies) metrics {
	with := promauto.With(registry)
	with.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "placement_shim_reviews_in_flight",
		Help: "Reviews that are being read or decided.",
	}, func() float64 { return float64(bodies.reviews.Load()) })
	return metrics{
		reviews: with.NewCounterVec(prometheus.CounterOpts{
			Name: "placement_shim_reviews_total",
			Help: "Reviews by outcome: allowed, patched, refused, undecided, overloaded or unreadable. In shadow mode, by what it would have been.",
		}, []string{"mode", "webhook", "subject", "outcome"}),
		differences: with.NewCounterVec(prometheus.CounterOpts{
			Name: "placement_shim_shadow_differences_total",
			Help: "Reviews in shadow mode where enforcing would give a pod another class than it carries (class), or refuse the object (refusal).",
		}, []string{"webhook", "difference"}),
		fallbacks: with.NewCounterVec(prometheus.CounterOpts{
			Name: "placement_shim_fallbacks_total",
			Help: "New pods for which a class was passed over.",
		}, []string{"mode"}),
		duration: with.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "placement_shim_review_duration_seconds",
			Help:    "Time from a request's headers to its answer.",
			Buckets: telemetry.LatencyBuckets(),
		}, []string{"mode", "webhook"}),
	}
}

// of also starts the series that alerts read at zero, so that their first increase is seen.
func (m metrics) of(h *hook) hookMetrics {
	own := hookMetrics{
		reviews:     m.reviews.MustCurryWith(prometheus.Labels{"mode": h.mode(), "webhook": h.name}),
		differences: m.differences.MustCurryWith(prometheus.Labels{"webhook": h.name}),
		fallbacks:   m.fallbacks.WithLabelValues(h.mode()),
		duration:    m.duration.WithLabelValues(h.mode(), h.name),
	}
	for _, outcome := range []string{allowed, refused, undecided} {
		own.reviews.WithLabelValues(string(admission.PodSubject), outcome)
	}
	own.reviews.WithLabelValues(string(admission.OtherSubject), overloaded)
	own.reviews.WithLabelValues(string(admission.OtherSubject), unreadable)
	own.differences.WithLabelValues(otherClass)
	own.differences.WithLabelValues(wouldRefuse)
	return own
}

func (h *hook) mode() string {
	if h.shadow {
		return "shadow"
	}
	return "enforce"
}
