//go:build dist

// Package dist_test runs the programs as users get them, outside the checkout. It needs git, tar
// and Linux; run it with make test-dist.
package dist_test

import (
	"crypto/sha256"
	"debug/elf"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/cozystack/placement/test/harness"
	"github.com/cozystack/placement/test/harness/local"
)

const version = "v1.2.3-test"

func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	command := exec.Command(program, args...)
	command.Dir = dir
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

func unpack(t *testing.T, archive string) string {
	t.Helper()
	dir := t.TempDir()
	run(t, dir, "tar", "-xf", archive)
	return dir
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join(path...))
	local.Check(t, err)
	return content
}

func TestMakeDist(t *testing.T) {
	dist := t.TempDir()
	run(t, local.Root(), "make", "dist", "VERSION="+version, "DIST="+dist, "PLATFORMS=linux/"+runtime.GOARCH)
	folder := "placement-" + version + "-linux-" + runtime.GOARCH
	archive, image, chart := folder+".tar.gz", "placement-"+version+"-image.tar", "placement-1.2.3-test.tgz"
	unpacked := filepath.Join(unpack(t, filepath.Join(dist, archive)), folder)
	examples := filepath.Join(unpacked, "deploy", "examples")

	t.Run("the checksums hold", func(t *testing.T) {
		var want string
		for _, name := range []string{chart, image, archive} {
			want += fmt.Sprintf("%x  %s\n", sha256.Sum256(read(t, dist, name)), name)
		}
		if got := string(read(t, dist, "SHA256SUMS")); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
	})
	t.Run("the archive does the main job", func(t *testing.T) {
		wantMainJob(t, filepath.Join(unpacked, "bin"), examples)
		read(t, unpacked, "bin", "terraform-provider-placement")
	})
	t.Run("the image is static and not root, and does the main job", func(t *testing.T) {
		bin := filepath.Join(unpackImage(t, filepath.Join(dist, image)), "usr", "bin")
		for _, program := range programs {
			binary, err := elf.Open(filepath.Join(bin, program))
			local.Check(t, err)
			if binary.Section(".interp") != nil {
				t.Errorf("%s needs a dynamic linker", program)
			}
			local.Check(t, binary.Close())
		}
		wantMainJob(t, bin, examples)
	})
	t.Run("the chart names this version of the image", func(t *testing.T) {
		helm, err := harness.Binary("helm")
		local.Check(t, err)
		rendered := run(t, dist, helm, "template", chart, "--kube-version=1.34.0", "--set=image.repository=team/placement")
		if want := `image: "team/placement:` + version + `"`; !strings.Contains(rendered, want) {
			t.Errorf("it lacks %s", want)
		}
	})
}

func TestMakeInstallInACloneDoesTheMainJob(t *testing.T) {
	clone, bin := t.TempDir(), t.TempDir()
	run(t, clone, "git", "clone", "file://"+local.Root(), ".")
	t.Setenv("GOBIN", bin)
	run(t, clone, "make", "install", "VERSION="+version)
	wantMainJob(t, bin, filepath.Join(clone, "deploy", "examples"))
}

// unpackImage follows an OCI layout down to its one layer, as a container runtime would.
func unpackImage(t *testing.T, archive string) string {
	layout := unpack(t, archive)
	blob := func(digest string) string {
		return filepath.Join(layout, "blobs", strings.Replace(digest, ":", "/", 1))
	}
	type document struct {
		Manifests, Layers []struct{ Digest string }
		Config            struct{ Digest, User string }
	}
	decode := func(path string) (d document) {
		local.Check(t, json.Unmarshal(read(t, path), &d))
		return d
	}
	platforms := decode(blob(decode(filepath.Join(layout, "index.json")).Manifests[0].Digest))
	manifest := decode(blob(platforms.Manifests[0].Digest))
	if user := decode(blob(manifest.Config.Digest)).Config.User; user != "65532:65532" {
		t.Errorf("the image runs as %q", user)
	}
	return unpack(t, blob(manifest.Layers[0].Digest))
}
