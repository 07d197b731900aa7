// Package manifests reads Kubernetes objects from files as people and tools save them.
package manifests

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// MaxFileBytes is far more than a dump of a large cluster's namespaces and releases.
const MaxFileBytes = 512 << 20

// Read reads files, the .yaml, .yml and .json files anywhere below folders, and stdin for "-".
// Within a folder it passes over names that start with a dot, and files that hold something else.
func Read(paths []string, stdin io.Reader) ([]Document, error) {
	var all []Document
	for _, path := range paths {
		files, err := expand(path)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			documents, err := readFile(file, stdin)
			if _, foreign := errors.AsType[foreignError](err); err != nil && (!foreign || file == path) {
				return nil, err
			}
			all = append(all, documents...)
		}
	}
	return all, nil
}

// HasExtension reports whether a file's name is that of a manifest.
func HasExtension(name string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(name)))
}

func expand(path string) ([]string, error) {
	if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
		return []string{path}, nil // Opening it reports the error.
	}
	var files []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", path, err)
		case name != "." && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case !entry.IsDir() && HasExtension(name):
			files = append(files, filepath.Join(path, name))
		}
		return nil
	})
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s holds no .yaml, .yml or .json file", path)
	}
	return files, err
}

func readFile(name string, in io.Reader) ([]Document, error) {
	if name == "-" {
		name = "stdin"
	} else {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		in = file
	}
	data, err := io.ReadAll(io.LimitReader(in, MaxFileBytes+1))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if len(data) > MaxFileBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB; split it", name, MaxFileBytes>>20)
	}
	return Parse(name, data)
}
