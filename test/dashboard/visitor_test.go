package dashboard_test

import (
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"

	"github.com/cozystack/placement/test/harness/local"
)

// visitor keeps cookies and follows redirects, as a browser does.
type visitor struct {
	*dashboard
	t      testing.TB
	client *http.Client
	// header goes with each request, as if a proxy had added it.
	header http.Header
}

func (d *dashboard) visit(t testing.TB) *visitor {
	jar, err := cookiejar.New(nil)
	local.Check(t, err)
	return &visitor{d, t, &http.Client{Jar: jar}, http.Header{}}
}

func (d *dashboard) visitAs(t testing.TB, token string) *visitor {
	v := d.visit(t)
	v.header.Set("Authorization", "Bearer "+token)
	return v
}

func (v *visitor) get(path string) *page {
	v.t.Helper()
	return v.send(http.MethodGet, path, nil)
}

func (v *visitor) post(path string, form url.Values) *page {
	v.t.Helper()
	return v.send(http.MethodPost, path, form)
}

func (v *visitor) send(method, path string, form url.Values) *page {
	v.t.Helper()
	request, err := http.NewRequestWithContext(v.t.Context(), method, v.url(path), strings.NewReader(form.Encode()))
	local.Check(v.t, err)
	request.Header, request.Host = v.header.Clone(), v.header.Get("Host")
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := v.client.Do(request)
	local.Check(v.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	local.Check(v.t, err)
	p := parsePage(v.t, response.Request.URL.RequestURI(), response.StatusCode, string(body))
	p.header = response.Header
	return p
}

// crawl gets every page that links lead to from the overview. Each must be found.
func (v *visitor) crawl() (pages []*page) {
	v.t.Helper()
	seen := map[string]bool{"/": true, "": true}
	for queue := []string{"/"}; len(queue) > 0; queue = queue[1:] {
		p := v.get(queue[0]).is(http.StatusOK)
		pages = append(pages, p)
		for _, link := range p.attributes("a", "href") {
			if link, _, _ = strings.Cut(link, "#"); !seen[link] {
				seen[link], queue = true, append(queue, link)
			}
		}
	}
	return pages
}

// page is an answer to make assertions on, from a visitor or from a browser.
type page struct {
	*goquery.Document
	t             testing.TB
	address, html string
	code          int
	header        http.Header
}

func parsePage(t testing.TB, address string, code int, html string) *page {
	// The spaces keep the words of neighbouring elements apart, as the styles do.
	spaced := strings.NewReplacer("<dd", " <dd", "<small", " <small", "</small>", "</small> ", "</li>", "</li> ").Replace(html)
	document, err := goquery.NewDocumentFromReader(strings.NewReader(spaced))
	local.Check(t, err)
	return &page{Document: document, t: t, address: address, html: html, code: code}
}

func (p *page) is(code int) *page {
	p.t.Helper()
	if p.code != code {
		p.t.Fatalf("%.200s: got %d, want %d: %.500s", p.address, p.code, code, p.text("body"))
	}
	return p
}

// says checks that the selected part holds the phrases, in their order.
func (p *page) says(selector string, phrases ...string) *page {
	p.t.Helper()
	rest := p.text(selector)
	for _, phrase := range phrases {
		var found bool
		if _, rest, found = strings.Cut(rest, phrase); !found {
			p.t.Errorf("%.200s: %q is missing or out of order in %s: %.2000s", p.address, phrase, selector, p.text(selector))
			break
		}
	}
	return p
}

func (p *page) lacks(selector string) *page {
	p.t.Helper()
	if p.Find(selector).Length() > 0 {
		p.t.Errorf("%.200s should have no %s: %s", p.address, selector, p.text(selector))
	}
	return p
}

func (p *page) text(selector string) string {
	return strings.Join(strings.Fields(strings.Join(p.texts(selector), " ")), " ")
}

func (p *page) texts(selector string) []string {
	return p.Find(selector).Map(func(_ int, s *goquery.Selection) string { return s.Text() })
}

func (p *page) attributes(selector, name string) []string {
	return p.Find(selector).Map(func(_ int, s *goquery.Selection) string { return s.AttrOr(name, "") })
}
