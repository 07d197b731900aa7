// Package cluster is the source that reads a kube-apiserver: informers that can show how current
// they are, and bounded live reads for what they lack.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"go.opentelemetry.io/contrib/instrumentation/net/http/otelhttp"
	"go.opentelemetry.io/otel/trace"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"

	"github.com/cozystack/placement/services/placement/fault"
	"github.com/cozystack/placement/services/placement/source"
	"github.com/cozystack/placement/services/placement/state"
	"github.com/cozystack/placement/services/platform/version"
)

// MinStaleness leaves room for one watch, which cannot be shorter than a second, and one probe.
const MinStaleness = 2 * time.Second

// Source keeps a store current, once it is run.
type Source struct {
	*reader
	informers []*informer
}

// New makes a source for store, and asks nothing of the apiserver yet. metrics may be nil.
func New(config *rest.Config, store *state.Store, maxStaleness time.Duration, metrics prometheus.Registerer) (*Source, error) {
	if maxStaleness < MinStaleness {
		return nil, fmt.Errorf("--max-staleness is %s; the least is %s", maxStaleness, MinStaleness)
	}
	client, err := newClient(config)
	if err != nil {
		return nil, err
	}
	s := &Source{reader: newReader(client, metrics)}
	for _, kind := range state.Kinds {
		s.informers = append(s.informers, newInformer(s.reader, store, kind, maxStaleness))
	}
	return s, nil
}

func newClient(config *rest.Config) (*rest.RESTClient, error) {
	// client-go takes 45 s to give up on a frozen connection, and has no other setting for it.
	for name, seconds := range map[string]string{"HTTP2_READ_IDLE_TIMEOUT_SECONDS": "2", "HTTP2_PING_TIMEOUT_SECONDS": "3"} {
		if os.Getenv(name) == "" {
			_ = os.Setenv(name, seconds)
		}
	}
	statuses := runtime.NewScheme()
	metav1.AddToGroupVersion(statuses, schema.GroupVersion{Version: "v1"})

	config = rest.CopyConfig(config)
	config.NegotiatedSerializer = serializer.NewCodecFactory(statuses).WithoutConversion()
	config.UserAgent = "placementd/" + version.String()
	config.QPS = -1 // Reads are bounded by how many are in flight, not by a rate.
	config.DisableCompression = true
	config.WarningHandler = rest.NoWarnings{} // A dry run's warnings may quote the pod.
	config.Wrap(func(next http.RoundTripper) http.RoundTripper {
		return otelhttp.NewTransport(next, otelhttp.WithFilter(func(r *http.Request) bool {
			return trace.SpanContextFromContext(r.Context()).IsSampled()
		}))
	})
	return rest.UnversionedRESTClientFor(config)
}

// Run keeps the store current until ctx ends.
func (s *Source) Run(ctx context.Context) {
	var running sync.WaitGroup
	for _, informer := range s.informers {
		running.Go(func() { informer.run(ctx) })
		running.Go(func() { informer.probe(ctx) })
	}
	running.Wait()
}

// Ready implements source.Source.
func (s *Source) Ready() error {
	var problems []error
	for _, informer := range s.informers {
		if err := informer.freshness.check(); err != nil {
			problems = append(problems, err)
		}
	}
	if problems != nil {
		return fault.Stale.Errorf("%w", errors.Join(problems...))
	}
	return nil
}

// Await implements source.Source.
func (s *Source) Await(ctx context.Context, kind *state.Kind, version string) error {
	return s.freshnessOf(kind).await(ctx, version)
}

// Status implements source.Source.
func (s *Source) Status(kind *state.Kind) source.Status { return s.freshnessOf(kind).status() }

func (s *Source) freshnessOf(kind *state.Kind) *freshness {
	for _, informer := range s.informers {
		if informer.kind == kind {
			return informer.freshness
		}
	}
	panic("no informer for " + kind.Name)
}
