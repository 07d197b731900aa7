package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
)

// files holds contents by slash-separated path. Times, owners and modes are left behind, as they
// differ between checkouts.
type files map[string][]byte

func readFolder(dir string) (files, error) {
	folder, found := os.DirFS(dir), files{}
	return found, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			found[name], err = fs.ReadFile(folder, name)
		}
		return err
	})
}

// with adds others under a folder, and returns f.
func (f files) with(folder string, others files) files {
	for name, content := range others {
		f[path.Join(folder, name)] = content
	}
	return f
}

// writeTar makes whatever is in a folder named bin executable.
func (f files) writeTar(w io.Writer) error {
	archive := tar.NewWriter(w)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		header := &tar.Header{Name: name, Size: int64(len(f[name])), Mode: 0o644}
		if path.Base(path.Dir(name)) == "bin" {
			header.Mode = 0o755
		}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(f[name]); err != nil {
			return err
		}
	}
	return archive.Close()
}

func (f files) tarGzip() ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	err := errors.Join(f.writeTar(compressed), compressed.Close())
	return out.Bytes(), err
}
