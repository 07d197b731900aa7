//go:build browser

package dashboard_test

import (
	_ "embed" // For the script.
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

//go:embed testdata/legibility.js
var legibility string

func TestInABrowserEachPageIsWholeAndLegible(t *testing.T) {
	for _, screen := range []struct {
		name, scheme, background string
		width                    int64
	}{
		{"light", "light", "rgb(245, 246, 249)", 1200},
		{"dark", "dark", "rgb(14, 17, 23)", 1200},
		{"narrow", "light", "rgb(245, 246, 249)", 360},
	} {
		t.Run(screen.name, func(t *testing.T) {
			b := examples(t).browse(t)
			b.emulate(screen.width, screen.scheme)
			inspect := func(name string) {
				equal(t, name+": faults", run(b, chromedp.Evaluate[[]string](legibility)), []string{})
				equal(t, name+": background", run(b, chromedp.Evaluate[string]("getComputedStyle(document.body).backgroundColor")), screen.background)
				b.photograph(screen.name + "-" + name)
			}
			for _, stop := range tour {
				p := b.open(stop.path).is(http.StatusOK)
				for selector, phrases := range stop.says {
					p.says(selector, phrases...)
				}
				inspect(stop.name)
			}
			b.open("/preview")
			b.load(paste("textarea", strandingChange), click("main button")).is(http.StatusOK).says("#result", "Pods left with no node 6")
			inspect("preview-result")
			b.open("/tenants/tenant-nobody").is(http.StatusNotFound)
			inspect("not-found")
		})
	}
}

func TestInABrowserAClassIsPickedWithTheMouse(t *testing.T) {
	b := examples(t).browse(t)
	b.open("/")
	b.load(click(`#tenants a[href="/tenants/tenant-acme"]`))
	b.load(click(`[aria-label="Change the class of Kafka/events"]`))
	b.load(click(`#picker label:has([value="one-per-node"])`), click("#picker button")).
		says("#result", "Kafka/events will get one-per-node", "kubectl patch kafka.apps.cozystack.io/events -n tenant-acme")
	run(b, click(".yaml"))
	equal(t, "what a click selects", strings.TrimSpace(run(b, chromedp.Evaluate[string]("getSelection().toString()"))), "spec:\n  schedulingClass: one-per-node")
}

func TestInABrowserAClassIsPickedWithTheKeyboard(t *testing.T) {
	b := examples(t).browse(t)
	b.open("/tenants/tenant-acme")
	tabTo := func(selector string) {
		for range 60 {
			run(b, chromedp.KeyEvent(kb.Tab))
			if run(b, chromedp.Evaluate[bool](fmt.Sprintf("document.activeElement.matches(%q)", selector+":focus-visible"))) {
				return
			}
		}
		t.Fatalf("Tab does not reach %s", selector)
	}
	tabTo(`[aria-label="Change the class of Postgres/db"]`)
	b.load(chromedp.KeyEvent(kb.Enter))
	tabTo("#picker :checked[name=class]")
	b.load(chromedp.KeyEvent(kb.ArrowDown), chromedp.KeyEvent(kb.Enter)).says("#result", "Postgres/db will get eu-west")
	tabTo(".command")
}

func TestInABrowserAPolicyIsPickedAndPreviewed(t *testing.T) {
	b := examples(t).browse(t)
	b.open("/tenants/tenant-acme")
	b.load(click(`a[href$="/policy"]`))
	b.load(click(`[name=class][value=""]`), click(`[name=allowed][value=one-per-node]`), click(`[name=allowed][value=gpu]`), click("#picker button")).
		says("#result table", "rfr-redis-cache-0 tenant-acme eu-west → no class 5 → 8").
		says("#patches", "allowed-scheduling-classes: co-region-prod,gpu", "scheduling-class: null")
}

func TestInABrowserFormsSearchExplainAndFilter(t *testing.T) {
	b := examples(t).browse(t)
	b.open("/")
	b.load(paste("[name=q]", "glob"), click(".search button")).says("main", "1 tenant", "tenant-globex")
	b.load(click(`nav a[href="/explain"]`))
	b.load(paste("[name=namespace]", "tenant-globex"), paste("[name=name]", "postgres-orders-1"), click("main button")).
		says("#answer", "It has no class, but at its next restart it gets us-east")
	b.load(click(`nav a[href="/audit"]`))
	b.load(paste("[name=kind]", "class-unused"), click("main button")).says("#findings", "1 finding", "spread-zones")
}

func TestInABrowserATenantSeesItsOwnPagesAndNoOthers(t *testing.T) {
	c := realCluster(t)
	b := c.browse(t)
	b.emulate(1200, "light")
	b.signIn("wrong").is(http.StatusUnauthorized)
	b.photograph("sign-in")
	b.signIn(c.acme).is(http.StatusOK).says("#tenants", "tenant-acme").keepsSecrets()
	b.photograph("acme-overview")
	equal(t, "the cookies that a script can read", run(b, chromedp.Evaluate[string]("document.cookie")), "")
	b.load(click("#tenants th a")).says("#picker", "east", "west").lacks(`a[href$="/policy"]`).keepsSecrets()
	b.photograph("acme-tenant")
	b.load(click("#policy .chip")).says("#map", "1 pod").keepsSecrets()
	b.photograph("acme-class")
	for _, path := range closedToAcme {
		b.open(path).is(http.StatusForbidden).keepsSecrets()
	}
	b.photograph("forbidden")
	b.load(click(".who button")).says("h1", "Sign in")
	b.open("/tenants/tenant-acme").is(http.StatusUnauthorized)
}

func TestInABrowserMarkupStaysText(t *testing.T) {
	c := realCluster(t)
	b := c.browse(t)
	b.signIn(c.admin).is(http.StatusOK)
	b.photograph("admin-overview")
	for _, path := range pagesWithMarkup {
		b.open(path).showsMarkupAsText()
	}
	b.open("/preview")
	b.load(paste("textarea", changeWithMarkup), click("main button")).showsMarkupAsText()
	equal(t, "the form", run(b, chromedp.Value(chromedp.CSS("textarea"))), changeWithMarkup)
}
