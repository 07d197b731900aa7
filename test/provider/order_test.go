package provider_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"testing"
	"time"

	pb "github.com/cozystack/placement/proto/placement/v1"
	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

func TestAClassIsCreatedWithItsFirstUseRenamedInUseAndDestroyedWithIt(t *testing.T) {
	stack := shared(t, harness.Tenant("tenant-first", ""))
	w := newWorkspace(t, stack, class("first-old", "lifecycle { create_before_destroy = true }")+
		policy("tenant-first", "scheduling_class = "+theClass+".name"))
	w.apply().does("create "+theClass, "create "+thePolicy).quietly()
	namespaceIn(t, stack, "tenant-first").hasPolicy("first-old", "")

	w.change("first-old", "first-new")
	w.apply().does("replace "+theClass, "update "+thePolicy)
	namespaceIn(t, stack, "tenant-first").hasPolicy("first-new", "")
	classIn(t, stack, "first-old").isGone()

	w.destroy().does("delete "+theClass, "delete "+thePolicy).quietly()
	classIn(t, stack, "first-new").isGone()
}

// The output of a terraform_data is unknown until it is applied.
func TestUnknownValuesAreCheckedAtApply(t *testing.T) {
	stack := shared(t, harness.Tenant("tenant-later", ""))
	w := newWorkspace(t, stack, `
		resource "terraform_data" "later" {
			input = { name = "later", namespace = "tenant-later", zone = "east", skew = 0 }
		}
		locals { later = terraform_data.later.output }
		resource "placement_scheduling_class" "named" { name = local.later.name }
		resource "placement_scheduling_class" "it" {
			name          = "later-spec"
			node_selector = { zone = local.later.zone }
			topology_spread_constraints = [{ max_skew = local.later.skew, topology_key = "zone", when_unsatisfiable = "ScheduleAnyway" }]
		}
		resource "placement_tenant_policy" "class" {
			namespace        = "tenant-later"
			scheduling_class = placement_scheduling_class.it.name
		}
		resource "placement_tenant_policy" "list" {
			namespace                  = local.later.namespace
			allowed_scheduling_classes = [placement_scheduling_class.named.name]
		}
		data "placement_application_check" "db" {
			namespace        = placement_tenant_policy.list.namespace
			application_kind = "Postgres"
			application_name = "db"
			scheduling_class = local.later.name
			depends_on       = [placement_tenant_policy.class]
		}
		output "accepted" { value = data.placement_application_check.db.accepted_classes }`)
	w.plan("-out=plan").succeeds().quietly()
	w.apply("plan").fails("Placement refuses SchedulingClass later-spec", "maxSkew")
	w.change("skew = 0", "skew = 1")
	w.destroy().succeeds()
	w.apply().gives("accepted", "[later-spec, later]")
	w.plan().isEmpty()
}

func TestTheProvidersOwnSettingsMayBeUnknown(t *testing.T) {
	stack := shared(t)
	w := newWorkspace(t, stack, class("settings-later", "")+fmt.Sprintf(`
		resource "terraform_data" "cluster" { input = %q }
		provider "placement" { server = terraform_data.cluster.output }`, stack.Server()))
	delete(w.env, "PLACEMENT_SERVER")
	w.apply().does("create "+theClass, "create terraform_data.cluster")
	classIn(t, stack, "settings-later").get()
}

func TestApplyReturnsOnceTheServiceSeesTheWrite(t *testing.T) {
	stack := shared(t, tenantWithClasses("seen")...)
	lagging, err := stack.StartPlacement(t.Context(), harness.StackOptions{
		Proxied: true, Product: local.ProductOptions{ServiceArgs: []string{"--max-staleness=10m"}},
	})
	local.Check(t, err)
	proxy, service := lagging.Proxies[0], serviceOf(t, lagging)
	w := newWorkspace(t, lagging, policy("tenant-seen", `scheduling_class = "seen-east"`))
	w.plan("-out=plan").succeeds()

	// Its watch on namespaces ends, and the next one hangs.
	held, release := context.WithCancel(t.Context())
	defer release()
	proxy.SetFault(func(r *http.Request) int {
		if r.URL.Path == "/api/v1/namespaces" {
			<-held.Done()
		}
		return 0
	})
	proxy.Cut()
	proxy.Restore()

	applied := make(chan outcome, 1)
	go func() { applied <- w.apply("plan") }()
	live := namespaceIn(t, stack, "tenant-seen")
	local.Eventually(t, "the write", func(context.Context) error {
		if live.get().GetLabels()[names.Class] == "" && len(applied) == 0 {
			return errors.New("the namespace has no class")
		}
		return nil
	})
	// Three seconds are ample for an apply that does not wait to end.
	brief, cancel := context.WithTimeout(t.Context(), 3*time.Second)
	defer cancel()
	written := &pb.AtLeast{NamespaceVersion: live.get().GetResourceVersion()}
	if _, err = service.GetTenant(brief, &pb.GetTenantRequest{Namespace: live.name, AtLeast: written}); err == nil {
		t.Error("the service has seen the write, though its watch hangs")
	}
	if len(applied) > 0 {
		(<-applied).must(false, "the apply returned while the service answered %v", err)
	}

	release()
	(<-applied).succeeds().quietly()
	seen, err := service.GetTenant(t.Context(), &pb.GetTenantRequest{Namespace: live.name})
	if seen.GetTenant().GetSchedulingClass() != "seen-east" {
		t.Errorf("after the apply the service has %v, %v", seen, err)
	}
}
