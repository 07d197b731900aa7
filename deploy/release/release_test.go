package main

import (
	"bytes"
	"io"
	"log"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var platforms = []v1.Platform{{OS: "linux", Architecture: "amd64"}, {OS: "linux", Architecture: "arm64"}}

func sampleIndex(t *testing.T) v1.ImageIndex {
	var images []v1.Image
	for _, platform := range platforms {
		image, err := newImage(platform, "v1.2.3", files{"placementd": []byte(platform.String()), "placement-shim": nil})
		check(t, err)
		images = append(images, image)
	}
	index, err := newIndex(images)
	check(t, err)
	return index
}

func TestEachPlatformPullsAValidImageOfItsOwnAfterAPush(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	repository := strings.TrimPrefix(server.URL, "http://") + "/placement"
	check(t, push(sampleIndex(t), repository, "v1.2.3"))

	tag, err := name.NewTag(repository + ":v1.2.3")
	check(t, err)
	for _, platform := range platforms {
		image, err := remote.Image(tag, remote.WithPlatform(platform))
		check(t, err)
		check(t, validate.Image(image))
		config, err := image.ConfigFile()
		check(t, err)
		if config.Architecture != platform.Architecture {
			t.Errorf("%s pulled an image for %s", platform, config.Architecture)
		}
	}
}

func TestTheSameProgramsGiveTheSameImage(t *testing.T) {
	first, err := layoutArchive(sampleIndex(t), "v1.2.3")
	check(t, err)
	second, err := layoutArchive(sampleIndex(t), "v1.2.3")
	check(t, err)
	if !bytes.Equal(first, second) {
		t.Error("two builds differ")
	}
}

func TestWhateverGitDescribesBecomesASemanticVersion(t *testing.T) {
	for described, want := range map[string]string{
		"v1.2.3": "1.2.3", "v1.2.3-4-g0abc123-dirty": "1.2.3-4-g0abc123-dirty", "0123456": "0.0.0-g0123456",
	} {
		if got := chartVersion(described); got != want {
			t.Errorf("%s gave %s, want %s", described, got, want)
		}
	}
}
