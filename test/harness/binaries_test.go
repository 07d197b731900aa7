package harness_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

func TestAToolComesFromTheAssetsBeforeThePath(t *testing.T) {
	assets, path := t.TempDir(), t.TempDir()
	t.Setenv("KUBEBUILDER_ASSETS", assets)
	t.Setenv("PATH", path)
	for _, dir := range []string{path, assets} {
		want := filepath.Join(dir, "tofu")
		local.Check(t, os.WriteFile(want, nil, 0o700))
		if got, err := harness.Binary("tofu"); got != want || err != nil {
			t.Errorf("got %q, %v, want %q", got, err, want)
		}
	}
	if _, err := harness.Binary("tufo"); err == nil || !strings.Contains(err.Error(), "tofu") {
		t.Errorf("a misspelt tool gives %v", err)
	}
}
