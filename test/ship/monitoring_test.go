package ship_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/VictoriaMetrics/metricsql"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/cozystack/placement/test/harness/local"
)

type alert struct{ Alert, Expr string }

// series is a sample's labels, with its name as __name__.
type series map[string]string

func TestEverySelectorInAnAlertOrPanelMatchesASeries(t *testing.T) {
	r := shared(t, "enforce")
	r.addTenant(t, "tenant-metrics")
	t.Run("a refusal for the apiserver to count", func(t *testing.T) {
		r.stopBothTiers(t)
		wantRefusal(t, r.createOnce(t.Context(), "tenant-metrics", plainPod()), unreachable)
	})
	r.wantClass(t, "tenant-metrics", databasePod(), "gpu")

	page, err := r.Client.Discovery().RESTClient().Get().AbsPath("/metrics").DoRaw(t.Context())
	local.Check(t, err)
	all := parseSeries(string(page), "apiserver")
	for job, program := range r.programs {
		page, err := program.Get(t.Context(), "/metrics")
		local.Check(t, err)
		all = append(all, parseSeries(page, job)...)
	}

	queries := r.panelQueries(t)
	for _, alert := range r.alerts(t) {
		queries = append(queries, alert.Expr)
	}
	for _, query := range queries {
		expression, err := metricsql.Parse(strings.ReplaceAll(query, "$__rate_interval", "1m"))
		local.Check(t, err)
		metricsql.VisitAll(expression, func(part metricsql.Expr) {
			if selector, ok := part.(*metricsql.MetricExpr); ok && !slices.ContainsFunc(all, func(s series) bool { return s.matches(selector) }) {
				t.Errorf("nothing matches %s", selector.AppendString(nil))
			}
		})
	}
}

func TestTheRunbookHasAnEntryForEachAlertAndNoOther(t *testing.T) {
	runbook, err := os.ReadFile(filepath.Join(local.Root(), "docs", "runbook.md"))
	local.Check(t, err)
	var want []string
	for _, alert := range shared(t, "enforce").alerts(t) {
		want = append(want, "## "+alert.Alert)
	}
	if got := regexp.MustCompile(`## Placement\w+`).FindAllString(string(runbook), -1); !slices.Equal(got, want) {
		t.Errorf("the runbook has %q, want %q", got, want)
	}
}

func (r *release) alerts(t *testing.T) []alert {
	rules, err := r.Resource(t.Context(), "monitoring.coreos.com/v1", "PrometheusRule", home)
	local.Check(t, err)
	object, err := rules.Get(t.Context(), "placement", metav1.GetOptions{})
	local.Check(t, err)
	stored, err := object.MarshalJSON()
	local.Check(t, err)
	var rule struct {
		Spec struct{ Groups []struct{ Rules []alert } }
	}
	local.Check(t, json.Unmarshal(stored, &rule))
	return rule.Spec.Groups[0].Rules
}

func (r *release) panelQueries(t *testing.T) (queries []string) {
	configMap, err := r.Client.CoreV1().ConfigMaps(home).Get(t.Context(), "placement-grafana", metav1.GetOptions{})
	local.Check(t, err)
	var board struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	local.Check(t, json.Unmarshal([]byte(configMap.Data["placement.json"]), &board))
	for _, panel := range board.Panels {
		for _, target := range panel.Targets {
			queries = append(queries, target.Expr)
		}
	}
	if len(queries) == 0 {
		t.Fatal("the Grafana dashboard has no queries")
	}
	return queries
}

var sampleName, sampleLabel = regexp.MustCompile(`^\w+`), regexp.MustCompile(`(\w+)="([^"]*)"`)

// parseSeries adds the label job, as Prometheus does.
func parseSeries(page, job string) (all []series) {
	for line := range strings.Lines(page) {
		s := series{"__name__": sampleName.FindString(line), "job": job}
		for _, label := range sampleLabel.FindAllStringSubmatch(line, -1) {
			s[label[1]] = label[2]
		}
		all = append(all, s)
	}
	return all
}

func (s series) matches(selector *metricsql.MetricExpr) bool {
	return !slices.ContainsFunc(selector.LabelFilterss[0], func(filter metricsql.LabelFilter) bool {
		if filter.IsRegexp {
			return regexp.MustCompile("^("+filter.Value+")$").MatchString(s[filter.Label]) == filter.IsNegative
		}
		return (s[filter.Label] == filter.Value) == filter.IsNegative
	})
}
