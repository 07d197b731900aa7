package dashboard_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

func equal(t testing.TB, what string, got, want any) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestThePickerOffersOnlyWhatTheTenantMayUse(t *testing.T) {
	for tenant, want := range map[string][]string{
		"tenant-acme-dev": {"", "co-region-prod", "eu-west", "one-per-node"},
		"tenant-globex":   {"", "us-east"},
		"tenant-root":     {""},
	} {
		equal(t, tenant, examples(t).visit(t).get("/tenants/"+tenant).attributes("#picker [name=class]", "value"), want)
	}
}

func TestThePickerStartsAtTheApplicationsOwnClass(t *testing.T) {
	p := examples(t).visit(t).get("/tenants/tenant-acme?application=Postgres/db").says("option[selected]", "Postgres/db").lacks("#result")
	equal(t, "checked", p.attributes("#picker [checked]", "value"), []string{"co-region-prod"})
	examples(t).visit(t).get("/tenants/tenant-acme?application=Postgres/db&q=cache").says("option[selected]", "Postgres/db")
}

func TestThePickerGivesAPatchOnlyForWhatTheServiceAllows(t *testing.T) {
	v := examples(t).visit(t)
	v.get("/tenants/tenant-acme?application=Postgres/db&class=").says("#result", "will get eu-west", "schedulingClass: null")
	v.get("/tenants/tenant-initech?application=Redis/sessions&class=fast-disks").says("#result", "will get no class", "fast-disks", "does not exist")
	v.get("/tenants/tenant-acme?application=Postgres/db&class=gpu").says("#result", "Not allowed", `"gpu"`, "allowedSchedulingClasses").lacks(".patch")
	v.get("/tenants/tenant-acme?application=Tenant/dev&class=eu-west").is(http.StatusBadRequest).lacks(".patch")
	v.get("/tenants/tenant-acme?class=eu-west&application=" + url.QueryEscape("Postgres/db; ls")).is(http.StatusBadRequest).lacks(".patch")
}

func TestThePolicyPickerPreviewsTheTenantsBelow(t *testing.T) {
	examples(t).visit(t).get("/tenants/tenant-acme/policy?class=us-east&allowed=co-region-prod").is(http.StatusOK).
		says("#result .figures", "Tenants 3").
		says("#result table", "postgres-db-1 tenant-acme-dev eu-west → us-east 5 → 3")
}

func TestAnUntouchedPolicyPickerChangesNothing(t *testing.T) {
	v := examples(t).visit(t)
	for _, tenant := range []string{"tenant-acme", "tenant-acme-dev", "tenant-acme-staging", "tenant-initech", "tenant-root"} {
		path := "/tenants/" + tenant + "/policy"
		form := v.get(path)
		sent := url.Values{"class": form.attributes("[name=class][checked]", "value"), "allowed": form.attributes("[name=allowed][checked]", "value")}
		v.get(path+"?"+sent.Encode()).is(http.StatusOK).says("#result .figures", "Tenants 0 Applications 0 Pods 0")
	}
}

func TestThePolicyPickerGivesNoPatchThatAdmissionWouldRefuse(t *testing.T) {
	v := examples(t).visit(t)
	v.get("/tenants/tenant-initech/policy?class=fast-disks").says("#result", "Admission would refuse", "fast-disks").lacks("#patches")
	v.get("/tenants/tenant-acme/policy?class=fast-disks").is(http.StatusBadRequest).says("#result", `no class "fast-disks"`).lacks("#patches")
}

func TestThePolicyPickerMovesNoPodOfAnExemptNamespace(t *testing.T) {
	v := openOn(t, harness.Class("east", "{}")+`
---
{apiVersion: v1, kind: Namespace, metadata: {name: cozy-system, labels: {cozystack.io/system: "true"}}}
---
{apiVersion: v1, kind: Pod, metadata: {namespace: cozy-system, name: web}}`).visit(t)
	v.get("/tenants/cozy-system/policy?class=east").says("main", "The webhooks leave this namespace out").says("#result .figures", "Pods 0")
}

// patch applies a picker's YAML, through the webhooks, and returns the object as stored.
func (c *cluster) patch(t *testing.T, apiVersion, kind, namespace, name, text string) map[string]any {
	t.Helper()
	body, err := yaml.YAMLToJSON([]byte(text))
	local.Check(t, err)
	resource, err := c.stack.Resource(t.Context(), apiVersion, kind, namespace)
	local.Check(t, err)
	object, err := resource.Patch(t.Context(), name, types.MergePatchType, body, metav1.PatchOptions{})
	local.Check(t, err)
	return object.Object
}

func TestThePickersPatchPassesAdmissionAndKeepsOtherFields(t *testing.T) {
	c := realCluster(t)
	for class, want := range map[string]map[string]any{
		"west": {"replicas": int64(2), "schedulingClass": "west"},
		"":     {"replicas": int64(2)},
	} {
		p := c.visitAs(t, c.acme).get("/tenants/tenant-acme?application=Postgres/db&class=" + class).is(http.StatusOK)
		equal(t, "spec", c.patch(t, "apps.cozystack.io/v1alpha1", "Postgres", "tenant-acme", "db", p.texts(".yaml")[0])["spec"], want)
	}
}

func TestThePolicyPickersPatchesBringThePolicyAbout(t *testing.T) {
	c := realCluster(t)
	v := c.visitAs(t, c.admin)
	for _, step := range []struct {
		query, shown string
		spec         map[string]any
	}{
		{"class=east&allowed=west", "east west", map[string]any{"host": "example.com", "schedulingClass": "east", "allowedSchedulingClasses": []any{"west"}}},
		{"class=", "", map[string]any{"host": "example.com"}},
	} {
		patches := v.get("/tenants/tenant-initech/policy?" + step.query).is(http.StatusOK).texts(".yaml")
		c.patch(t, "v1", "Namespace", "", "tenant-initech", patches[0])
		equal(t, "the Tenant's spec", c.patch(t, "apps.cozystack.io/v1alpha1", "Tenant", "tenant-root", "initech", patches[1])["spec"], step.spec)
		local.Eventually(t, "the new policy", func(context.Context) error {
			if got := strings.Join(v.get("/tenants/tenant-initech").texts("#policy .chip"), " "); got != step.shown {
				return fmt.Errorf("the page shows %q, want %q", got, step.shown)
			}
			return nil
		})
	}
}
