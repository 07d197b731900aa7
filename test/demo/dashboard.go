package main

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/PuerkitoBio/goquery"

	"github.com/cozystack/placement/test/harness/local"
)

// showDashboard starts the dashboard, prints the findings on its overview, and returns its address.
func showDashboard(ctx context.Context, out io.Writer, sandbox *local.Sandbox) (string, error) {
	// Manifests give no way to check a token, so this service is one that asks for none.
	service, err := sandbox.StartServer(local.Placementd, local.ServerOptions{Args: []string{"--insecure", "--manifests", examples}})
	if err != nil {
		return "", err
	}
	if err := service.AwaitReady(); err != nil {
		return "", err
	}
	dashboard, err := sandbox.StartServer("placement-dashboard", local.ServerOptions{Args: []string{"--insecure", "--server", service.Address}})
	if err != nil {
		return "", err
	}
	address, html := "http://"+dashboard.Address, ""
	err = dashboard.Await(func(context.Context) (err error) {
		html, err = local.Get(ctx, http.DefaultClient, address)
		return err
	})
	if err != nil {
		return "", err
	}
	overview, err := goquery.NewDocumentFromReader(strings.NewReader(html))
	if err != nil {
		return "", err
	}
	findings := overview.Find("#findings li").Map(func(_ int, finding *goquery.Selection) string { return strings.ToLower(finding.Text()) })
	say(out, "found", strings.Join(findings, "; "))
	return address, nil
}

// stay keeps the dashboard up until the user has seen enough.
func stay(ctx context.Context, out io.Writer, address string) {
	fmt.Fprintf(out, "\nThe dashboard is at %s until you press Ctrl-C.\n", address)
	<-ctx.Done()
}
