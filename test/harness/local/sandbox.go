// Package local builds Placement's programs and runs them on loopback. It needs no cluster.
//
//	sandbox := local.ForTest(t) // or local.NewSandbox, outside a test
//	product, err := sandbox.StartProduct(local.ProductOptions{Manifests: "testdata"})
//	response, err := product.Review(ctx, "/mutate", request)
package local

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Sandbox owns a temporary folder, a throw-away CA, and everything started through it.
type Sandbox struct {
	Dir string
	CA  *CA

	mu        sync.Mutex
	processes []*Process
	closers   []func()
}

// NewSandbox returns an empty sandbox, which the caller must close.
func NewSandbox() (*Sandbox, error) {
	ca, err := NewCA()
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "placement-")
	if err != nil {
		return nil, err
	}
	s := &Sandbox{Dir: dir, CA: ca}
	return s, ReplaceFile(s.CAFile(), ca.PEM)
}

// Path names a file in the sandbox.
func (s *Sandbox) Path(name string) string { return filepath.Join(s.Dir, name) }

// CAFile holds the certificate of the sandbox's CA.
func (s *Sandbox) CAFile() string { return s.Path("ca.crt") }

// WriteFile writes a new file, named as by os.CreateTemp, and returns its path.
func (s *Sandbox) WriteFile(pattern string, content []byte) (string, error) {
	file, err := os.CreateTemp(s.Dir, pattern)
	if err != nil {
		return "", err
	}
	_, err = file.Write(content)
	return file.Name(), errors.Join(err, file.Close())
}

// OnClose adds something for Close to do, once the processes have ended.
func (s *Sandbox) OnClose(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.closers = append(s.closers, do)
}

// Logs returns the last lines that each process wrote.
func (s *Sandbox) Logs() string {
	var logs strings.Builder
	for _, p := range s.started() {
		fmt.Fprintf(&logs, "--- %s\n%s\n", p.Name, p.Tail())
	}
	return logs.String()
}

// Close kills the processes and removes the folder. It fails if one of them reported a data race.
func (s *Sandbox) Close() error {
	var errs []error
	for _, p := range slices.Backward(s.started()) {
		p.Kill()
		if _, report, raced := strings.Cut(p.Log(), "WARNING: DATA RACE"); raced {
			errs = append(errs, fmt.Errorf("%s has a data race:%.6000s", p.Name, report))
		}
	}
	s.mu.Lock()
	closers := s.closers
	s.closers = nil
	s.mu.Unlock()
	for _, do := range slices.Backward(closers) {
		do()
	}
	return errors.Join(append(errs, os.RemoveAll(s.Dir))...)
}

func (s *Sandbox) started() []*Process {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.processes)
}

// ReplaceFile writes a file so that no reader sees part of it.
func ReplaceFile(path string, content []byte) error {
	if err := os.WriteFile(path+".new", content, 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
