//go:build browser

package dashboard_test

import (
	"context"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"

	"github.com/cozystack/placement/test/harness/local"
)

// chromium is one browser for all the tests.
var chromium = once(func() (context.Context, error) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		return nil, err
	}
	ctx, stop := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.StartTimeout(local.Patience),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
	)...)
	shared.OnClose(stop)
	ctx, _ = chromedp.NewContext(ctx)
	return ctx, chromedp.Do(ctx)
})

// tab has cookies of its own. Its test fails on a request to any other address, on an asset that
// does not load, and on a breach of the content security policy.
type tab struct {
	*dashboard
	t   *testing.T
	ctx context.Context
}

func (d *dashboard) browse(t *testing.T) *tab {
	faults := make(chan string, 100)
	fault := func(text string) {
		select {
		case faults <- text:
		default:
		}
	}
	ctx, closeTab := chromedp.NewContext(chromium(t), chromedp.WithNewBrowserContext(), chromedp.WithListener(func(event any) {
		switch e := event.(type) {
		case *network.EventRequestWillBeSent:
			if !strings.HasPrefix(e.Request.URL, d.url("/")) {
				fault("a request for " + e.Request.URL)
			}
		case *network.EventResponseReceived:
			if e.Type != network.ResourceTypeDocument && e.Response.Status >= 400 {
				fault("no " + e.Response.URL)
			}
		case *log.EventEntryAdded:
			if e.Entry.Source == "security" {
				fault(e.Entry.Text)
			}
		}
	}))
	t.Cleanup(func() {
		closeTab()
		for len(faults) > 0 {
			t.Error("the browser reports:", <-faults)
		}
	})
	local.Check(t, chromedp.Do(ctx))
	return &tab{d, t, ctx}
}

func run[T any](b *tab, action chromedp.Action[T]) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, local.Patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	local.Check(b.t, err)
	return result
}

// load takes steps that lead to another page, and returns that page as the browser has built it.
func (b *tab) load(steps ...chromedp.Action[chromedp.Void]) *page {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, local.Patience)
	defer cancel()
	response, err := chromedp.RunResponse(ctx, steps...)
	local.Check(b.t, err)
	return parsePage(b.t, response.URL, int(response.Status), run(b, chromedp.Evaluate[string]("document.documentElement.outerHTML")))
}

func (b *tab) open(path string) *page {
	b.t.Helper()
	return b.load(chromedp.Navigate(b.url(path)))
}

func (b *tab) signIn(token string) *page {
	b.t.Helper()
	b.open("/")
	return b.load(paste("[name=token]", token), click("main button"))
}

func (b *tab) emulate(width int64, scheme string) {
	b.t.Helper()
	run(b, chromedp.EmulateViewport(width, 800))
	_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
	})
	local.Check(b.t, err)
}

// photograph leaves a picture of the page, if go test is given -artifacts.
func (b *tab) photograph(name string) {
	b.t.Helper()
	if flag.Lookup("test.artifacts").Value.String() == "true" {
		local.Check(b.t, os.WriteFile(filepath.Join(b.t.ArtifactDir(), name+".png"), run(b, chromedp.FullScreenshot(100)), 0o644))
	}
}

func click(selector chromedp.CSS) chromedp.Action[chromedp.Void] { return chromedp.Click(selector) }

func paste(selector chromedp.CSS, text string) chromedp.Action[chromedp.Void] {
	return chromedp.SetValue(selector, text)
}
