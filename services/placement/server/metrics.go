package server

import (
	grpcprom "github.com/grpc-ecosystem/go-grpc-middleware/providers/prometheus"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/cozystack/placement/services/placement/rules"
	"github.com/cozystack/placement/services/placement/source"
	"github.com/cozystack/placement/services/placement/state"
	"github.com/cozystack/placement/services/platform/telemetry"
)

// The values of the label "check".
const (
	checkApplication    = "application"
	checkPod            = "pod"
	checkHami           = "hami"
	checkTenant         = "tenant"
	checkNamespace      = "namespace"
	checkClass          = "class"
	checkClassDeletion  = "class_deletion"
	checkWorkloadSpread = "workload_spread"
)

// metrics has no label whose values grow with the cluster. Every series starts at zero, so that
// an alert on its increase sees the first event.
type metrics struct {
	calls               *grpcprom.ServerMetrics
	decisions           [rules.FromTenant + 1]prometheus.Counter
	fallbacks, verdicts *prometheus.CounterVec
}

func newMetrics(registry prometheus.Registerer, store *state.Store, from source.Source) *metrics {
	counters := func(name, help string, labels ...string) *prometheus.CounterVec {
		return promauto.With(registry).NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
	}
	m := &metrics{
		calls:     grpcprom.NewServerMetrics(grpcprom.WithServerHandlingTimeHistogram(grpcprom.WithHistogramBuckets(telemetry.LatencyBuckets()))),
		fallbacks: counters("placement_fallbacks_total", "Classes passed over for new pods, by who asked and why. With source tenant, the pod got no class.", "source", "reason"),
		verdicts:  counters("placement_verdicts_total", "Objects checked, by check and verdict.", "check", "verdict"),
	}
	decisions := counters("placement_decisions_total", "Classes resolved for new pods, by whose choice they were.", "source")
	for from := range rules.FromTenant + 1 {
		m.decisions[from] = decisions.WithLabelValues(from.String())
		if from != rules.None {
			m.fallbacks.WithLabelValues(from.String(), rules.NotFound.String())
			m.fallbacks.WithLabelValues(from.String(), rules.NotAccepted.String())
		}
	}
	for _, check := range []string{checkApplication, checkPod, checkHami, checkTenant, checkNamespace, checkClass, checkClassDeletion, checkWorkloadSpread} {
		m.verdicts.WithLabelValues(check, "allowed")
		m.verdicts.WithLabelValues(check, "refused")
	}
	if registry != nil {
		registry.MustRegister(m.calls)
		registerCaches(registry, store, from)
	}
	return m
}

func registerCaches(registry prometheus.Registerer, store *state.Store, from source.Source) {
	oneIf := map[bool]float64{true: 1}
	for _, kind := range state.Kinds {
		gauge := func(name, help string, value func() float64) {
			promauto.With(registry).NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: prometheus.Labels{"kind": kind.Name}}, value)
		}
		gauge("placement_cache_objects", "Objects in a cache.", func() float64 { return float64(store.Len(kind)) })
		gauge("placement_cache_age_seconds", "Time since a cache was last shown to be current.", func() float64 { return from.Status(kind).Age.Seconds() })
		gauge("placement_cache_ready", "1 if a cache is synced and fresh enough to answer from.", func() float64 { return oneIf[from.Status(kind).Problem == nil] })
		gauge("placement_cache_installed", "0 if a cache's CRD is known not to be installed.", func() float64 { return oneIf[from.Status(kind).Installed] })
	}
}

func (m *metrics) countPod(resolution *rules.Resolution) {
	m.decisions[resolution.Source].Inc()
	for _, candidate := range resolution.Candidates {
		if candidate.PassedOver() {
			m.fallbacks.WithLabelValues(candidate.Source.String(), candidate.Outcome.String()).Inc()
		}
	}
}

func (m *metrics) countVerdict(check string, allowed bool) {
	verdict := "refused"
	if allowed {
		verdict = "allowed"
	}
	m.verdicts.WithLabelValues(check, verdict).Inc()
}
