package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// build gives static programs, by name.
func (r release) build(platform v1.Platform) (files, error) {
	dir, err := os.MkdirTemp("", "placement-release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	fmt.Println("Building for", platform)
	command := exec.Command("go", slices.Concat([]string{"build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w " + r.ldflags, "-o", dir}, r.programs)...)
	command.Dir, command.Stderr = r.root, os.Stderr
	command.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+platform.OS, "GOARCH="+platform.Architecture)
	if err := command.Run(); err != nil {
		return nil, fmt.Errorf("building for %s: %w", platform, err)
	}
	return readFolder(dir)
}

// archive has the example cluster too, so that the programs can be tried as soon as they are unpacked.
func (r release) archive(folder string, programs files) ([]byte, error) {
	content, examplesErr := readFolder(filepath.Join(r.root, "deploy", "examples"))
	license, licenseErr := os.ReadFile(filepath.Join(r.root, "LICENSE"))
	if err := errors.Join(examplesErr, licenseErr); err != nil {
		return nil, err
	}
	all := files{"LICENSE": license}.with("deploy/examples", content).with("bin", programs)
	return files{}.with(folder, all).tarGzip()
}
