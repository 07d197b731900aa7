// Command release writes what make dist publishes: an archive for each platform, one image for all
// Linux platforms, the packaged chart, and their checksums. It needs neither Docker nor Helm, and
// the same source and Go version give the same bytes.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

type release struct {
	root, out, version, ldflags string
	// pushTo is a repository, or empty.
	pushTo              string
	platforms, programs []string
}

// A version is also an image's tag and a label's value.
var validVersion = regexp.MustCompile(`^[a-zA-Z0-9]([-.a-zA-Z0-9]{0,61}[a-zA-Z0-9])?$`)

func main() {
	var r release
	flag.StringVar(&r.root, "root", "", "the project's top folder")
	flag.StringVar(&r.out, "out", "", "the folder to write to")
	flag.StringVar(&r.version, "version", "", "the version to name everything by")
	flag.StringVar(&r.ldflags, "ldflags", "", "flags for the linker")
	flag.StringVar(&r.pushTo, "push", "", "a repository to push the image to")
	platforms := flag.String("platforms", "", "OS/ARCH pairs, between spaces")
	flag.Parse()
	r.platforms, r.programs = strings.Fields(*platforms), flag.Args()
	if err := r.run(); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func (r release) run() error {
	if !validVersion.MatchString(r.version) {
		return fmt.Errorf("VERSION %q cannot be an image's tag; use up to 63 letters, digits, dots and dashes, such as v1.2.3", r.version)
	}
	artifacts := files{}
	var images []v1.Image
	for _, name := range r.platforms {
		system, architecture, found := strings.Cut(name, "/")
		if !found {
			return fmt.Errorf("PLATFORMS has %q; write OS/ARCH, such as linux/arm64", name)
		}
		platform := v1.Platform{OS: system, Architecture: architecture}
		programs, err := r.build(platform)
		if err != nil {
			return err
		}
		folder := strings.Join([]string{"placement", r.version, system, architecture}, "-")
		if artifacts[folder+".tar.gz"], err = r.archive(folder, programs); err != nil {
			return err
		}
		if system == "linux" {
			image, err := newImage(platform, r.version, programs)
			if err != nil {
				return err
			}
			images = append(images, image)
		}
	}
	if images == nil {
		return errors.New("PLATFORMS has no Linux platform to make the image for; add one, such as linux/amd64")
	}
	index, err := newIndex(images)
	if err != nil {
		return err
	}
	var imageErr, chartErr error
	artifacts["placement-"+r.version+"-image.tar"], imageErr = layoutArchive(index, r.version)
	artifacts["placement-"+chartVersion(r.version)+".tgz"], chartErr = r.chart()
	if err := errors.Join(imageErr, chartErr); err != nil {
		return err
	}
	if err := r.write(artifacts); err != nil || r.pushTo == "" {
		return err
	}
	return push(index, r.pushTo, r.version)
}

func (r release) write(artifacts files) error {
	if err := os.MkdirAll(r.out, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, name := range slices.Sorted(maps.Keys(artifacts)) {
		if err := os.WriteFile(filepath.Join(r.out, name), artifacts[name], 0o644); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(artifacts[name]), name)
	}
	fmt.Printf("Wrote to %s:\n%s", r.out, sums)
	return os.WriteFile(filepath.Join(r.out, "SHA256SUMS"), sums, 0o644)
}
