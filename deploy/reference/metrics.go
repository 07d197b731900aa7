package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/cozystack/placement/test/harness/local"
)

func metrics(p *page) (err error) {
	sandbox, err := local.NewSandbox()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sandbox.Close()) }()
	servers, err := startServers(sandbox)
	if err != nil {
		return err
	}
	p.paragraph("## Metrics")
	p.paragraph("Each server has these at `/metrics` on its admin port, with the usual `go_*` and `process_*`.")
	for _, server := range servers {
		rows, err := metricRows(server)
		if err != nil {
			return err
		}
		p.paragraph("### Metrics of " + server.Name)
		p.table([]string{"Metric", "Type", "Labels", "Meaning"}, rows)
	}
	return nil
}

// startServers gives each server a call, as a metric is not listed before its first sample.
func startServers(sandbox *local.Sandbox) ([]*local.Server, error) {
	// Only the cluster source has every metric, and it has them even if no apiserver answers.
	nowhere, err := sandbox.FreeAddress()
	if err != nil {
		return nil, err
	}
	kubeconfig := fmt.Appendf(nil, `{current-context: c, contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: "https://%s"}}]}`, nowhere)
	product, err := sandbox.NewProduct(local.ProductOptions{
		Insecure:   true,
		Kubeconfig: func() (string, error) { return sandbox.WriteFile("kubeconfig", append([]byte("---\n"), kubeconfig...)) },
	})
	if err != nil {
		return nil, err
	}
	service, err := product.AddReplica("")
	if err != nil {
		return nil, err
	}
	pages, err := sandbox.StartServer(dashboard, local.ServerOptions{Args: []string{"--insecure", "--server", service.Address}})
	if err != nil {
		return nil, err
	}
	if err := product.StartShim(service.Address); err != nil {
		return nil, err
	}
	// The overview asks placementd for its status, which it gives even when it is not ready.
	return []*local.Server{service, product.Shim, pages}, pages.Await(func(ctx context.Context) error {
		_, _ = local.Get(ctx, http.DefaultClient, "http://"+pages.Address)
		calls, serviceErr := service.Metric(ctx, "grpc_server_handling_seconds_count")
		visits, pagesErr := pages.Metric(ctx, "placement_dashboard_request_duration_seconds_count")
		if calls == 0 || visits == 0 {
			return errors.Join(errors.New("no call has been counted"), serviceErr, pagesErr)
		}
		return nil
	})
}

func metricRows(server *local.Server) (rows [][]string, err error) {
	text, err := server.Get(context.Background(), "/metrics")
	if err != nil {
		return nil, err
	}
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(text))
	for _, name := range slices.Sorted(maps.Keys(families)) {
		if strings.HasPrefix(name, "go_") || strings.HasPrefix(name, "process_") {
			continue
		}
		family := families[name]
		var labels []string
		for _, label := range family.GetMetric()[0].GetLabel() {
			labels = append(labels, code(label.GetName()))
		}
		rows = append(rows, []string{code(name), strings.ToLower(family.GetType().String()), strings.Join(labels, ", "), family.GetHelp()})
	}
	return rows, err
}
