package ctl

import (
	"testing"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

func TestTheOutputOfHelmTemplateLoadsAsItIs(t *testing.T) {
	helm, err := harness.Binary("helm")
	local.Check(t, err)
	rendered := user{}.exec(t, helm, "template", "placement", "deploy/helm/placement", "-n", "tenant-acme", "--set", "image.repository=example.com/placement").is(t, 0)
	reader := user{}.piping(rendered.stdout)
	reader.run(t, "check -f - -n tenant-acme --manifests deploy/examples -o wide").is(t, 0, `Deployment placementd, with class "eu-west"`)
	reader.run(t, "tenants --manifests - --manifests deploy/examples").is(t, 0, "tenant-acme")
	user{}.run(t, "check -f deploy/helm/placement").is(t, 2, "render it first")
}
