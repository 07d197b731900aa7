// Package site is the dashboard's pages: a file and a template for each. They run no script.
package site

import (
	"embed"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp"

	pb "github.com/cozystack/placement/proto/placement/v1"
)

const (
	// cachedTimeout is for pages that placementd answers from its caches.
	cachedTimeout = 10 * time.Second
	// listingTimeout is for those that make it list pods. It ends before the 60 s after which an
	// ingress would show an error of its own, which could not say what to narrow.
	listingTimeout = 55 * time.Second
)

//go:embed static templates/*.html
var files embed.FS

// Config is what the pages need.
type Config struct {
	// Service must take each call's token from session.Token.
	Service pb.PlacementServiceClient
	// AnyReplica also reaches replicas that are not ready, to ask them why.
	AnyReplica pb.PlacementServiceClient
	// Insecure leaves out the sign-in, and answers only to loopback names.
	Insecure bool
	Metrics  prometheus.Registerer
}

type site struct {
	Config
	templates templates
}

// New returns the handler of every page.
func New(config Config) http.Handler {
	s := &site{config, parseTemplates()}
	durations := promauto.With(config.Metrics).NewHistogramVec(prometheus.HistogramOpts{
		Name:    "placement_dashboard_request_duration_seconds",
		Help:    "Time to answer a request, by route and HTTP status.",
		Buckets: []float64{.005, .025, .1, .25, 1, 5, 15, 60},
	}, []string{"route", "code"})

	mux := http.NewServeMux()
	for route, handler := range map[string]http.Handler{
		"GET /{$}":                        s.page("overview", cachedTimeout, s.overview),
		"GET /tenants":                    s.page("tenants", cachedTimeout, s.tenants),
		"GET /tenants/{namespace}":        s.page("tenant", cachedTimeout, s.tenant),
		"GET /tenants/{namespace}/policy": s.page("policy", listingTimeout, s.policy),
		"GET /classes":                    s.page("classes", cachedTimeout, s.classes),
		"GET /classes/{name}":             s.page("class", listingTimeout, s.class),
		"GET /explain":                    s.page("explain", cachedTimeout, s.explain),
		"GET /audit":                      s.page("audit", listingTimeout, s.audit),
		"GET /preview":                    s.page("preview", cachedTimeout, s.previewForm),
		"POST /preview":                   s.page("preview", listingTimeout, s.preview),
		"GET /open":                       http.HandlerFunc(openTenant),
		"GET /sign-in":                    http.HandlerFunc(s.signInForm),
		"POST /sign-in":                   http.HandlerFunc(s.signIn),
		"POST /sign-out":                  http.HandlerFunc(signOut),
		"GET /static/{file}":              http.HandlerFunc(serveAsset),
		"/":                               s.page("problem", cachedTimeout, noSuchPage),
	} {
		measured := promhttp.InstrumentHandlerDuration(durations.MustCurryWith(prometheus.Labels{"route": route}), handler)
		mux.Handle(route, otelhttp.NewHandler(measured, route))
	}
	return s.guard(mux)
}
