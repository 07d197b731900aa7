package ship_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/yaml"

	"github.com/cozystack/placement/test/harness/local"
)

// render needs no cluster. Without --kube-version, Helm's idea of one would depend on how it was built.
func render(args ...string) (string, error) {
	return helm(append([]string{"template", "placement", chart, "--kube-version=1.34.0"}, args...)...)
}

func TestTheDefaultsRenderWithNoClusterAndFailClosed(t *testing.T) {
	rendered, err := render("--show-only=templates/webhooks.yaml")
	local.Check(t, err)
	var active []string
	for document := range strings.SplitSeq(rendered, "\n---\n") {
		var configuration admissionregistrationv1.ValidatingWebhookConfiguration
		local.Check(t, yaml.Unmarshal([]byte(document), &configuration))
		for _, webhook := range configuration.Webhooks {
			if len(webhook.Rules) > 0 {
				subject, _, _ := strings.Cut(webhook.Name, ".")
				active = append(active, strings.Join([]string{configuration.Name, subject, *webhook.ClientConfig.Service.Path, string(*webhook.FailurePolicy)}, " "))
			}
			if webhook.ObjectSelector != nil {
				t.Errorf("%s has an objectSelector, which a pod's author can get round", webhook.Name)
			}
		}
	}
	want := []string{"lineage-placement pods /mutate Fail"}
	for _, subject := range []string{"pods", "applications", "namespaces", "classes", "workloadspreads"} {
		want = append(want, "lineage-placement "+subject+" /validate Fail")
	}
	if diff := cmp.Diff(want, active); diff != "" {
		t.Errorf("the webhooks in force (-want +got):\n%s", diff)
	}
}

func TestValuesReachThePods(t *testing.T) {
	for values, want := range map[string]string{
		"shim.resources.limits.memory=2G":                    "value: 1716MiB",
		"image.repository=example.com:5000/a/b,image.tag=v1": `image: "example.com:5000/a/b:v1"`,
		"placementd.extraArgs={--max-staleness=5s}":          `- "--max-staleness=5s"`,
		"excludedNamespaces={legacy}":                        "--exempt-namespaces=kube-system,default,placement-system,legacy",
		"shim.apiserverCAConfigMap=front-ca":                 "--apiserver-ca-file=/tls/apiserver-ca.crt",
	} {
		if rendered, err := render("--set=" + values); err != nil || !strings.Contains(rendered, want) {
			t.Errorf("%s does not give %s (%v)", values, want, err)
		}
	}
}

func TestValuesThatWouldDoHarmAreRefusedByName(t *testing.T) {
	for values, want := range map[string]string{
		"mode=shadwo":                                   "mode",
		"mdoe=shadow":                                   "mdoe",
		"mode=partial":                                  "enforcedNamespaces",
		"enforcedNamespaces={tenant-a}":                 "mode=partial",
		"shim.replicas=1":                               "replicas",
		"placementd.resources.limits.memory=1":          "memory",
		"crd.install=true":                              "delivery=inline",
		"certificates.certManager=false":                "certificates.caBundle",
		"certificates.caBundle=PRIVATE KEY":             "private key",
		"shim.autoscaling.enabled=true,shim.replicas=9": "shim.autoscaling.maxReplicas",
	} {
		_, err := render("--set=" + values)
		wantRefusal(t, err, want)
	}
}
