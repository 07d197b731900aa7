package local

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"syscall"
)

// Root is the project's top folder, found from the working directory.
var Root = sync.OnceValue(func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "buf.yaml")); err == nil {
			return dir
		}
	}
	return "."
})

// builds holds a func() (string, error) for each program that has been asked for.
var builds sync.Map

// Build compiles one of Placement's programs, such as "placementd", once a run, and returns its
// path. The program has the race detector if the caller does.
func Build(program string) (string, error) {
	once, _ := builds.LoadOrStore(program, sync.OnceValues(func() (string, error) { return build(program) }))
	return once.(func() (string, error))()
}

func build(program string) (string, error) {
	source, err := findMain(program)
	if err != nil {
		return "", err
	}
	// The go command does not link again if the output is up to date, which a VCS stamp would spoil.
	args, dir := []string{"build", "-buildvcs=false"}, filepath.Join(Root(), "bin", ".test")
	if RaceEnabled() {
		args, dir = append(args, "-race"), dir+"-race"
	}
	unlock, err := LockDir(dir)
	if err != nil {
		return "", err
	}
	defer unlock()
	binary := filepath.Join(dir, program)
	_, err = Go(Root(), append(args, "-o", binary, source)...)
	return binary, err
}

// findMain reads every source folder, not just up to the first match. That tells `go test` that a
// cached result depends on them, which it cannot see from a test's imports.
func findMain(program string) (source string, err error) {
	for _, top := range []string{"proto", "services", "shim", "clients"} {
		err = errors.Join(err, filepath.WalkDir(filepath.Join(Root(), top), func(path string, _ fs.DirEntry, err error) error {
			if dir := filepath.Dir(path); filepath.Base(path) == "main.go" && filepath.Base(dir) == program {
				source = dir
			}
			return err
		}))
	}
	if source == "" {
		return "", errors.Join(fmt.Errorf("there is no %s/main.go under %s", program, Root()), err)
	}
	return source, nil
}

// RaceEnabled reports whether this program, and so those that it builds, have the race detector.
func RaceEnabled() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// Go runs the go command in a folder, and returns its standard output.
func Go(dir string, args ...string) (string, error) {
	command := exec.Command("go", args...)
	command.Dir = dir
	output, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("%s: %w\n%s", command, err, exit.Stderr)
	}
	return string(output), err
}

// LockDir creates a folder, and waits until no other process holds it.
func LockDir(dir string) (unlock func(), err error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	// Not os.Open: `go test` would take the folder's content for an input of the test.
	fd, err := syscall.Open(dir, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", dir, err)
	}
	if err := syscall.Flock(fd, syscall.LOCK_EX); err != nil {
		return nil, errors.Join(fmt.Errorf("locking %s: %w", dir, err), syscall.Close(fd))
	}
	return func() { _ = syscall.Close(fd) }, nil
}
