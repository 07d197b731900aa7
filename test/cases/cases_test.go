package cases_test

import (
	"testing"

	"github.com/cozystack/placement/test/cases"
	"github.com/cozystack/placement/test/harness/local"
)

func TestCasesGetTheirAnswersFromManifests(t *testing.T) {
	set, err := cases.Load()
	local.Check(t, err)
	sandbox := local.ForTest(t)
	manifests, err := set.WriteManifests(sandbox)
	local.Check(t, err)
	product, err := sandbox.StartProduct(local.ProductOptions{Manifests: manifests})
	local.Check(t, err)

	for _, c := range set.Cases {
		if !c.NeedsCluster {
			t.Run(c.Name, func(t *testing.T) { local.Check(t, c.Check(t.Context(), product)) })
		}
	}
}
