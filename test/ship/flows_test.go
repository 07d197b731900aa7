package ship_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/cozystack/placement/services/placement/names"
	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

func TestAPodGetsItsApplicationsClassOrElseItsTenants(t *testing.T) {
	r := shared(t, "enforce")
	r.addTenant(t, "tenant-pods")
	if pod := r.wantClass(t, "tenant-pods", plainPod(), "east"); pod.Spec.SchedulerName != names.Scheduler {
		t.Errorf("the pod is on %q", pod.Spec.SchedulerName)
	}

	r.MustApply(t, databaseDeployment("tenant-pods", "pooler"))
	local.Eventually(t, "the Deployment's pod", func(ctx context.Context) error {
		pods, err := r.Client.CoreV1().Pods("tenant-pods").List(ctx, metav1.ListOptions{LabelSelector: "app=pooler," + names.Class + "=gpu"})
		if err == nil && len(pods.Items) == 0 {
			return errors.New("none has the class gpu")
		}
		return err
	})
}

func TestEveryCheckIsReachedThroughTheChartsWebhooks(t *testing.T) {
	r := shared(t, "enforce")
	const in = "tenant-checks"
	r.addTenant(t, in)
	r.MustApply(t, application(in, "Redis", "cache", `{schedulingClass: gpu}`), databaseDeployment(in, "web"))
	for name, c := range map[string]struct{ manifest, want string }{
		"a new application":          {application(in, "Redis", "other", `{schedulingClass: west}`), "allowedSchedulingClasses"},
		"an application's new class": {application(in, "Redis", "cache", `{schedulingClass: west}`), "allowedSchedulingClasses"},
		"a class that is no string":  {application(in, "Redis", "other", `{schedulingClass: []}`), "string"},
		"a Tenant's list":            {application(in, "Tenant", "child", `{allowedSchedulingClasses: gpu}`), "list of strings"},
		"a namespace":                {harness.Tenant("tenant-typo", "eats"), "does not exist"},
		"a class":                    {harness.Class("bad", `{nodeSelector: {"not a key": x}}`), "spec.nodeSelector"},
		"a WorkloadSpread, by a dry run": {`
apiVersion: apps.kruise.io/v1alpha1
kind: WorkloadSpread
metadata: {namespace: tenant-checks, name: spread}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  subsets: [{name: a, patch: {spec: {dnsPolicy: Sometimes}}}]`, "dnsPolicy"},
	} {
		t.Run(name, func(t *testing.T) { wantRefusal(t, r.Apply(t.Context(), c.manifest), c.want) })
	}

	wantRefusal(t, r.Delete(t.Context(), harness.Class("east", `{}`)), names.AllowDelete)
	pinned := plainPod()
	pinned.Spec.NodeName = "nowhere"
	wantRefusal(t, r.createOnce(t.Context(), in, pinned), "spec.nodeName")

	pod := r.wantClass(t, in, plainPod(), "east")
	for _, edit := range []struct{ field, key, subresource string }{
		{"annotations", names.Class, ""}, {"labels", names.Class, ""}, {"annotations", names.Class, "status"},
		{"annotations", names.HamiGPUPolicy, ""}, {"annotations", names.HamiNodePolicy, ""},
	} {
		patch := fmt.Appendf(nil, `{"metadata": {%q: {%q: "west"}}}`, edit.field, edit.key)
		_, err := r.Client.CoreV1().Pods(in).Patch(t.Context(), pod.Name, types.MergePatchType, patch, metav1.PatchOptions{}, strings.Fields(edit.subresource)...)
		wantRefusal(t, err, edit.key)
	}
}

func TestTheDashboardShowsAVisitorTheTenants(t *testing.T) {
	r := shared(t, "enforce")
	r.addTenant(t, "tenant-visited")
	local.Eventually(t, "the tenant on the dashboard", func(ctx context.Context) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+r.programs[dashboard].Address+"/tenants", nil)
		local.Check(t, err)
		request.Header.Set("Authorization", "Bearer "+r.Config.BearerToken)
		response, err := http.DefaultClient.Do(request)
		local.Check(t, err)
		defer response.Body.Close()
		if page, err := io.ReadAll(response.Body); err != nil || !strings.Contains(string(page), "tenant-visited") {
			return fmt.Errorf("it is not on this page (%w): %s", err, page)
		}
		return nil
	})
}

func TestAClusterWithoutCozystackOrCertManagerWorksAndKeepsItsClassesAfterAnUninstall(t *testing.T) {
	ctx := t.Context()
	r, err := newRelease(ctx, local.ForTest(t))
	local.Check(t, err)
	_, err = r.helm("install", "placement", chart)
	wantRefusal(t, err, "set image.repository")

	local.Check(t, r.createTLSSecret(ctx, "placementd-tls", "placementd."+home+".svc"))
	local.Check(t, r.createTLSSecret(ctx, "placement-shim-tls", "placement-shim."+home+".svc", "placement-shim"))
	local.Check(t, r.install(ctx, "--set=crd.install=true,delivery=inline,certificates.certManager=false", "--set-file=certificates.caBundle="+r.CAFile()))
	local.Check(t, r.actAsKubelet(ctx))
	r.MustApply(t, harness.Class("east", `{nodeSelector: {zone: east}}`), harness.Tenant("team", "east"))
	if pod := r.wantClass(t, "team", plainPod(), "east"); pod.Spec.NodeSelector["zone"] != "east" {
		t.Errorf("the pod's nodeSelector is %v", pod.Spec.NodeSelector)
	}

	// The way back that needs no Helm, and the way forward from there.
	for _, kind := range []string{"Validating", "Mutating"} {
		local.Check(t, r.Delete(ctx, `{apiVersion: admissionregistration.k8s.io/v1, kind: `+kind+`WebhookConfiguration, metadata: {name: lineage-placement}}`))
		local.Check(t, r.AwaitWebhooks(ctx, kind+"WebhookConfiguration"))
	}
	r.wantClass(t, "team", plainPod(), "")
	r.upgrade(t, "mode=enforce")
	r.wantClass(t, "team", plainPod(), "east")

	r.change(t, "uninstall", "placement")
	r.wantClass(t, "team", plainPod(), "")
	classes, err := r.Resource(ctx, "cozystack.io/v1alpha1", names.ClassKind, "")
	local.Check(t, err)
	_, err = classes.Get(ctx, "east", metav1.GetOptions{})
	local.Check(t, err)
}
