package dashboard_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/cozystack/placement/test/harness"
)

// closedToAcme are pages that an administrator may see and tenant-acme may not.
var closedToAcme = []string{
	"/?namespace=tenant-globex",
	"/tenants/tenant-globex",
	"/tenants/tenant-globex?application=Redis/cache&class=east",
	"/tenants/tenant-globex/policy",
	"/tenants/tenant-acme/policy",
	"/classes?namespace=tenant-globex",
	"/classes/east?namespace=tenant-globex",
	"/explain?namespace=tenant-globex&name=Redis/secret",
	"/audit?namespace=tenant-globex",
}

// keepsSecrets fails if a page has a name from outside tenant-acme, other than one that was asked for.
func (p *page) keepsSecrets() *page {
	p.t.Helper()
	if before, after, found := strings.Cut(strings.ReplaceAll(p.html, "Redis/secret", ""), "secret"); found {
		p.t.Errorf("%s shows …%ssecret%.80s…", p.address, before[max(0, len(before)-80):], after)
	}
	return p
}

func TestATenantsTokenOpensNoOtherTenantsPage(t *testing.T) {
	c := realCluster(t)
	for _, path := range closedToAcme {
		c.visitAs(t, c.admin).get(path).is(http.StatusOK)
		c.visitAs(t, c.acme).get(path).is(http.StatusForbidden).keepsSecrets()
	}
	// Whether a namespace exists is not to be learnt either.
	c.visitAs(t, c.acme).get("/tenants/tenant-nobody").is(http.StatusForbidden)
	change := harness.Release("tenant-globex", "Redis", "cache", "east")
	c.visitAs(t, c.acme).preview(change).is(http.StatusForbidden).keepsSecrets()
}

func TestATenantsOwnPagesNameNoOtherTenantOrNode(t *testing.T) {
	c := realCluster(t)
	v := c.visitAs(t, c.acme)
	var addresses []string
	for _, p := range v.crawl() {
		addresses = append(addresses, p.keepsSecrets().address)
	}
	for _, want := range []string{"/tenants/tenant-acme", "/classes/east?", "name=db-1", "/audit?"} {
		if !strings.Contains(strings.Join(addresses, " "), want) {
			t.Errorf("no link leads to %s: %q", want, addresses)
		}
	}
	v.preview(harness.Release("tenant-acme", "Postgres", "db", "west")).is(http.StatusOK).says("#result", "db-1", "east → west").keepsSecrets()
}

func TestATenantWithoutAServiceAccountThereIsAskedForItsNamespace(t *testing.T) {
	c := realCluster(t)
	token, err := c.stack.Token(t.Context(), "default", "stranger")
	if err != nil {
		t.Fatal(err)
	}
	c.visitAs(t, token).get("/").is(http.StatusOK).says("main", "Open your tenant").lacks("#tenants").keepsSecrets()
}

func TestATokenIsTakenFromEachOfTheProxysHeaders(t *testing.T) {
	c := realCluster(t)
	for name, value := range map[string]string{
		"Authorization": "bearer " + c.acme, "X-Forwarded-Access-Token": c.acme, "X-Auth-Request-Access-Token": c.acme,
	} {
		v := c.visit(t)
		v.header.Set(name, value)
		v.get("/").is(http.StatusOK).says(".who", "tenant-acme:tenant").lacks(".who button")
	}
	// The form could not help, as the proxy's token would win over it.
	c.visitAs(t, "expired").get("/").is(http.StatusUnauthorized).says("h1", "not accepted").lacks("[name=token]")
}

func TestSigningInLeadsBackToThePageAndSigningOutEndsIt(t *testing.T) {
	c := realCluster(t)
	v := c.visit(t)
	const path = "/tenants/tenant-acme?q=db"
	next := v.get(path).is(http.StatusUnauthorized).attributes("[name=next]", "value")
	v.post("/sign-in", url.Values{"token": {"wrong"}, "next": next}).is(http.StatusUnauthorized).says("[role=alert]", "not accepted")
	p := v.post("/sign-in", url.Values{"token": {" Bearer " + c.acme + "\r\n"}, "next": next}).is(http.StatusOK)
	equal(t, "the address", p.address, path)
	if strings.Contains(p.html+c.Log()+c.service.Replicas[0].Log(), c.acme) {
		t.Error("the token is in the page or a log")
	}
	v.post("/sign-out", nil).says("h1", "Sign in")
	v.get(path).is(http.StatusUnauthorized)
}

func TestAFormPostedByAnotherSiteIsRefused(t *testing.T) {
	c := realCluster(t)
	v := c.visit(t)
	v.header.Set("Sec-Fetch-Site", "same-site")
	v.post("/sign-in", url.Values{"token": {c.acme}}).is(http.StatusForbidden)
	v.get("/").is(http.StatusUnauthorized)
}

// markup is in each free text of tenant-markup.
const markup = `"><b id=injected>text</b>`

var pagesWithMarkup = []string{
	"/tenants?q=markup",
	"/tenants/tenant-markup",
	"/tenants/tenant-markup/policy",
	"/tenants/tenant-markup?application=Postgres/db&class=" + url.QueryEscape(markup),
	"/tenants?q=" + url.QueryEscape(markup),
	"/classes?namespace=tenant-markup",
	"/classes/" + url.PathEscape(markup),
	"/explain?namespace=tenant-markup&name=web",
	"/audit?namespace=tenant-markup",
}

func (p *page) showsMarkupAsText() *page {
	p.t.Helper()
	return p.is(http.StatusOK).says("main", "<b id=injected>text</b>").lacks("#injected")
}

// changeWithMarkup would also end the form's field, were it not escaped.
var changeWithMarkup = "# </textarea>" + markup + "\n" + harness.Tenant("tenant-globex", "east", markup)

func TestMarkupStaysText(t *testing.T) {
	c := realCluster(t)
	v := c.visitAs(t, c.admin)
	for _, path := range pagesWithMarkup {
		v.get(path).showsMarkupAsText()
	}
	v.preview(changeWithMarkup).showsMarkupAsText().says("#result", "<b id=injected>")
}
