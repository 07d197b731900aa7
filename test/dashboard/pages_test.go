package dashboard_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cozystack/placement/test/harness/local"
)

// tour is each page on deploy/examples, and what its parts must say. The browser takes it too.
var tour = []struct {
	name, path string
	says       map[string][]string
}{
	{"overview", "/", map[string][]string{
		"#health":   {"Ready", "7", "Serves manifests"},
		"#findings": {"1 Tenant names a missing class", "1 Application falls back", "1 Class is unused"},
		"#tenants":  {"tenant-root", "tenant-acme eu-west", "tenant-acme-dev eu-west inherited", "tenant-globex us-east"},
	}},
	{"tenants", "/tenants?q=ACME", map[string][]string{"main": {"3 tenants", "tenant-acme", "tenant-acme-dev", "tenant-acme-staging"}}},
	{"tenant", "/tenants/tenant-acme", map[string][]string{
		"#policy":       {"Set on this tenant", "eu-west", "co-region-prod one-per-node"},
		"#applications": {"Kafka events one-per-nod eu-west from the tenant", "Postgres db co-region-prod co-region-prod from the application"},
	}},
	{"child", "/tenants/tenant-acme-staging", map[string][]string{
		"#policy":    {"Inherited from tenant-acme", "eu-west"},
		".note.warn": {"us-east"},
	}},
	{"picker", "/tenants/tenant-acme?application=Redis/cache&class=one-per-node", map[string][]string{
		"#result": {"Allowed", "Redis/cache will get one-per-node", "schedulingClass: one-per-node", "kubectl patch"},
	}},
	{"policy", "/tenants/tenant-globex/policy?class=eu-west&allowed=gpu", map[string][]string{
		"#result":  {"postgres-orders-1", "us-east → eu-west"},
		"#patches": {"Namespace tenant-globex", "Tenant globex"},
	}},
	{"classes", "/classes", map[string][]string{
		"tbody": {"Must share a region with pods of class co-region-prod", "eu-west Runs only on nodes where the region is eu-west", "5 nodes 3 0", "fast-disks", "does not exist", "one-per-node Never shares a node"},
	}},
	{"class", "/classes/eu-west", map[string][]string{
		"#users": {"3 tenants", "tenant-acme"},
		"#map":   {"6 pods", "eu-west-a 3 pods", "eu-1 2 pods", "us-east-b", "us-2 1 pod outside"},
	}},
	{"explain", "/explain?namespace=tenant-acme&name=kafka-events-kafka-0", map[string][]string{
		".chain":      {"Pod kafka-events-kafka-0", "StrimziPodSet", "Kafka kafka-events", "HelmRelease kafka-events"},
		"#candidates": {"passed over one-per-nod from the application", "wins eu-west from the tenant"},
		"#nodes":      {"5 of 8 nodes", "rules out 3 nodes: gpu-1, us-1, us-2."},
	}},
	{"explain-application", "/explain?namespace=tenant-research&name=VMInstance/trainer", map[string][]string{
		"#answer": {"Its new pods get gpu, chosen by the application"},
	}},
	{"explain-pending", "/explain?namespace=tenant-research&name=pod/notebook", map[string][]string{
		"#answer": {"Why it is Pending"},
		"#nodes":  {"0 of 8 nodes"},
	}},
	{"explain-hami", "/explain?namespace=tenant-research&name=inference", map[string][]string{
		"#hami": {"hami.io/gpu-scheduler-policy spread the default"},
	}},
	{"audit", "/audit", map[string][]string{"#findings": {
		"8 findings", "13 pods read", `there is no class "one-per-nod"`, "postgres-orders-1", "It has no class", "To fix: restart the pod",
	}}},
	{"preview", "/preview", map[string][]string{"main": {"Nothing is applied"}}},
}

func TestEachPageShowsTheExample(t *testing.T) {
	for _, stop := range tour {
		t.Run(stop.name, func(t *testing.T) {
			p := examples(t).visit(t).get(stop.path).is(http.StatusOK)
			for selector, phrases := range stop.says {
				p.says(selector, phrases...)
			}
		})
	}
}

func TestEveryLinkLeadsToAPageThatIsGuarded(t *testing.T) {
	pages := examples(t).visit(t).crawl()
	if len(pages) < len(tour) {
		t.Fatalf("the links lead to only %d pages", len(pages))
	}
	for _, p := range pages {
		p.lacks("script, style, [style]")
		if !strings.HasPrefix(p.header.Get("Content-Security-Policy"), "default-src 'none';") || p.header.Get("Cache-Control") != "no-store" {
			t.Errorf("%s has the headers %v", p.address, p.header)
		}
	}
}

func TestStylesAreCachedOnlyUnderTheirOwnVersion(t *testing.T) {
	v := examples(t).visit(t)
	styles := v.get("/").attributes("link[rel=stylesheet]", "href")[0]
	for address, want := range map[string]bool{styles: true, styles + "0": false} {
		if got := v.get(address).is(http.StatusOK).header.Get("Cache-Control"); strings.Contains(got, "immutable") != want {
			t.Errorf("%s has Cache-Control %q", address, got)
		}
	}
}

func TestTheAuditsFiltersNarrowIt(t *testing.T) {
	for query, want := range map[string][]string{
		"kind=pod-off-class-nodes":                {"postgres-db-2"},
		"namespace=tenant-acme":                   {"events"},
		"q=BINPAK":                                {"inference"},
		"namespace=tenant-globex":                 {"postgres-orders-1"},
		"namespace=tenant-globex&pods=skip":       nil,
		"namespace=tenant-acme&kind=class-unused": nil,
	} {
		if got := examples(t).visit(t).get("/audit?" + query).is(http.StatusOK).texts(".rows a > b"); !slices.Equal(got, want) {
			t.Errorf("%s finds %q, want %q", query, got, want)
		}
	}
}

func TestAMistakeInAnAddressIsNamed(t *testing.T) {
	for path, want := range map[string]struct {
		code int
		says string
	}{
		"/nowhere":                                    {http.StatusNotFound, "no page at this address"},
		"/tenants/tenant-nobody":                      {http.StatusNotFound, "tenant-nobody"},
		"/tenants/Not%20A%2FName":                     {http.StatusBadRequest, "Not A/Name"},
		"/tenants?q=%ff":                              {http.StatusBadRequest, "UTF-8"},
		"/tenants?page=torn":                          {http.StatusBadRequest, "page_token"},
		"/classes/nothing":                            {http.StatusNotFound, "nothing"},
		"/audit?kind=nothing":                         {http.StatusBadRequest, "not a kind of finding"},
		"/explain?name=web":                           {http.StatusBadRequest, "Namespace is required"},
		"/explain?namespace=tenant-acme&name=nothing": {http.StatusNotFound, "nothing"},
		"/explain?namespace=tenant-acme&name=a/b/c":   {http.StatusBadRequest, "as in Postgres/db"},
	} {
		t.Run(path, func(t *testing.T) { examples(t).visit(t).get(path).is(want.code).says("[role=alert]", want.says) })
	}
}

func TestAnEmptyClusterSaysWhatComesNext(t *testing.T) {
	v := openOn(t, `{apiVersion: v1, kind: Node, metadata: {name: only}}`).visit(t)
	v.get("/").is(http.StatusOK).says(".empty", "Nothing is amiss", "No tenants yet")
	v.get("/classes").is(http.StatusOK).says(".empty", "No classes yet", "preview it")
	v.get("/audit").is(http.StatusOK).says(".empty", "Nothing has drifted")
}

func TestPagingShowsEachRowOnce(t *testing.T) {
	const tenants = 130
	v := openOn(t, largeCluster(tenants)).visit(t)
	for path, list := range map[string]struct {
		row  string
		want int
	}{
		"/tenants":                        {"tbody th a", tenants + 1},
		"/tenants?q=tenant-t":             {"tbody th a", tenants},
		"/tenants/tenant-root":            {"#applications tbody th a", crowd},
		"/classes":                        {"tbody th a", classes},
		"/audit?kind=pod-off-class-nodes": {".rows a:has(b)", tenants},
	} {
		var rows []string
		for next := []string{path}; len(next) > 0; {
			p := v.get(next[0]).is(http.StatusOK)
			rows, next = append(rows, p.attributes(list.row, "href")...), p.attributes("[rel=next]", "href")
		}
		slices.Sort(rows)
		if diff := cmp.Diff([]int{list.want, list.want}, []int{len(rows), len(slices.Compact(rows))}); diff != "" {
			t.Errorf("%s: rows, and distinct rows (-want +got):\n%s", path, diff)
		}
	}
}

func TestRequestsAreCountedByRoute(t *testing.T) {
	d := examples(t)
	d.visit(t).get("/classes/no-such-class")
	count, err := d.Metric(t.Context(), "placement_dashboard_request_duration_seconds_count", `route="GET /classes/{name}"`, `code="404"`)
	local.Check(t, err)
	if count == 0 {
		t.Error("the request was not counted")
	}
}
