package main

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

// newImage has no base: it holds the programs that run in a cluster, and nothing else.
func newImage(platform v1.Platform, version string, programs files) (v1.Image, error) {
	programs = maps.Clone(programs)
	delete(programs, "terraform-provider-placement")
	content, err := files{}.with("usr/bin", programs).tarGzip()
	if err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }
	layer, err := tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer))
	if err != nil {
		return nil, err
	}
	image, err := mutate.ConfigFile(mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON), &v1.ConfigFile{
		OS: platform.OS, Architecture: platform.Architecture, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			User: "65532:65532",
			Env:  []string{"PATH=/usr/bin"},
			Cmd:  []string{"placementd", "--help"},
			Labels: map[string]string{
				"org.opencontainers.image.title":    "placement",
				"org.opencontainers.image.version":  version,
				"org.opencontainers.image.licenses": "Apache-2.0",
			},
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(image, layer)
}

func newIndex(images []v1.Image) (v1.ImageIndex, error) {
	index := v1.ImageIndex(empty.Index)
	for _, image := range images {
		config, err := image.ConfigFile()
		if err != nil {
			return nil, err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: config.Platform()}})
	}
	return index, nil
}

// layoutArchive gives an OCI image layout in a tar file.
func layoutArchive(index v1.ImageIndex, tag string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "placement-image-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	tagged := mutate.IndexAddendum{Add: index, Descriptor: v1.Descriptor{Annotations: map[string]string{"org.opencontainers.image.ref.name": tag}}}
	if _, err := layout.Write(dir, mutate.AppendManifests(empty.Index, tagged)); err != nil {
		return nil, err
	}
	content, err := readFolder(dir)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = content.writeTar(&out)
	return out.Bytes(), err
}

// push signs in as `docker login` or `podman login` last did.
func push(index v1.ImageIndex, to, tag string) error {
	repository, err := name.NewRepository(to, name.StrictValidation)
	if err != nil {
		return fmt.Errorf("IMAGE %q must be a registry's host and a path, with no tag: %w", to, err)
	}
	if err := remote.WriteIndex(repository.Tag(tag), index, remote.WithAuthFromKeychain(authn.DefaultKeychain)); err != nil {
		return err
	}
	digest, err := index.Digest()
	fmt.Printf("Pushed %s@%s\n", repository.Tag(tag), digest)
	return err
}
