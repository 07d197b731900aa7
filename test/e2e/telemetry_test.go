package e2e_test

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	tracev1 "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"
	corev1 "k8s.io/api/core/v1"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

// receiver keeps what is sent to it by OTLP over HTTP.
type receiver struct {
	mu       sync.Mutex
	received collector.ExportTraceServiceRequest
}

func (r *receiver) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	body, err := io.ReadAll(request.Body)
	if err = errors.Join(err, proto.UnmarshalOptions{Merge: true}.Unmarshal(body, &r.received)); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
	}
}

type span struct {
	*tracev1.Span
	service string
}

// trace gives the spans of one trace by their ids.
func (r *receiver) trace(id string) map[string]span {
	spans := map[string]span{}
	for _, batch := range r.received.GetResourceSpans() {
		var service string
		for _, attribute := range batch.GetResource().GetAttributes() {
			if attribute.GetKey() == "service.name" {
				service = attribute.GetValue().GetStringValue()
			}
		}
		for _, scope := range batch.GetScopeSpans() {
			for _, s := range scope.GetSpans() {
				if hex.EncodeToString(s.GetTraceId()) == id {
					spans[string(s.GetSpanId())] = span{s, service}
				}
			}
		}
	}
	return spans
}

// ancestry is "service kind" for a span and each one above it, from the top down.
func ancestry(spans map[string]span, s span) string {
	own := s.service + " " + strings.TrimPrefix(s.GetKind().String(), "SPAN_KIND_")
	if parent, found := spans[string(s.GetParentSpanId())]; found {
		return ancestry(spans, parent) + " > " + own
	}
	return own
}

func TestOneTraceRunsFromTheAPIServerToALiveReadAndHoldsNoEnvValue(t *testing.T) {
	const traceID, password = "4bf92f3577b34da6a3ce929d0e0e4736", "correct-horse-battery"
	var spans receiver
	server := httptest.NewServer(&spans)
	t.Cleanup(server.Close)
	drain := []string{"--drain-delay=0", "--log-level=debug"}
	stack := enforce(t, local.ProductOptions{Env: []string{"OTEL_EXPORTER_OTLP_ENDPOINT=" + server.URL}, ServiceArgs: drain, ShimArgs: drain})

	// Its class is passed over, which is logged. Like kubectl, it keeps a copy of its env in an annotation.
	pod := podOfPostgres(t, stack, newTenant(t, stack, "east", "west"), "db", "gpu")
	pod.Spec.Containers[0].Env = []corev1.EnvVar{{Name: "PASSWORD", Value: password}}
	pod.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: password}
	local.Check(t, stack.Client.CoreV1().RESTClient().Post().Namespace(pod.Namespace).Resource("pods").
		SetHeader("traceparent", "00-"+traceID+"-00f067aa0ba902b7-01").Body(pod).Do(t.Context()).Error())
	local.Check(t, errors.Join(stack.Shim.Stop(), stack.Replicas[0].Stop())) // Each sends its last spans as it ends.

	spans.mu.Lock()
	defer spans.mu.Unlock()
	var paths []string
	trace := spans.trace(traceID)
	for _, s := range trace {
		paths = append(paths, ancestry(trace, s))
	}
	if want := "placement-shim SERVER > placement-shim CLIENT > placementd SERVER > placementd CLIENT"; !slices.Contains(paths, want) {
		t.Errorf("the trace lacks %s:\n%s", want, strings.Join(paths, "\n"))
	}
	wantWords(t, stack.Shim.Log(), `"trace_id":"`+traceID)
	for where, text := range map[string]string{"a span": spans.received.String(), "the shim's log": stack.Shim.Log(), "placementd's log": stack.Replicas[0].Log()} {
		if strings.Contains(text, password) {
			t.Errorf("the env value is in %s", where)
		}
	}
}

const auditLog = "audit.log"

// auditPods gives the apiserver's flags for logging each new pod.
func auditPods(sandbox *local.Sandbox) ([]string, error) {
	policy, err := sandbox.WriteFile("audit-*.yaml", []byte(`
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules: [{level: Metadata, verbs: [create], resources: [{group: "", resources: [pods]}]}]
`))
	return []string{"--audit-policy-file=" + policy, "--audit-log-path=" + sandbox.Path(auditLog)}, err
}

func TestTheAuditLogGetsTheClassAndItsSource(t *testing.T) {
	stack := enforce(t, local.ProductOptions{})
	namespace := newTenant(t, stack, "east", "west")
	mustCreate(t, stack, podOfPostgres(t, stack, namespace, "db", "west"))
	mustCreate(t, stack, harness.PodIn(namespace))

	local.Eventually(t, "the audit events", func(context.Context) error {
		log, err := os.ReadFile(shared.Path(auditLog))
		var got []string
		for line := range strings.Lines(string(log)) {
			var event struct {
				ObjectRef   struct{ Namespace string }
				Annotations map[string]string
			}
			if json.Unmarshal([]byte(line), &event) == nil && event.ObjectRef.Namespace == namespace {
				const webhook = "pods.placement.cozystack.io/"
				got = append(got, event.Annotations[webhook+"class"]+" from "+event.Annotations[webhook+"source"])
			}
		}
		if slices.Sort(got); !slices.Equal(got, []string{"east from tenant", "west from application"}) {
			return errors.Join(fmt.Errorf("they say %q", got), err)
		}
		return nil
	})
}
