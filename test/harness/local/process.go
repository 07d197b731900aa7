package local

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"syscall"
	"time"
)

// Process is a child that can be stopped and started again. Its output goes to one log.
type Process struct {
	Name    string
	LogFile string

	path      string
	args, env []string
	current   atomic.Pointer[run]
}

// run is one life of a Process.
type run struct {
	process *os.Process
	exited  chan struct{}
	err     error
}

// Start runs a binary, with env added to this process's environment.
func (s *Sandbox) Start(path string, env []string, args ...string) (*Process, error) {
	p := &Process{Name: filepath.Base(path), path: path, args: args, env: env}
	var err error
	if p.LogFile, err = s.WriteFile(p.Name+"-*.log", nil); err != nil {
		return nil, err
	}
	if err := p.Restart(); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.processes = append(s.processes, p)
	return p, nil
}

// Restart starts the process again, after killing it if it still runs.
func (p *Process) Restart() error {
	p.Kill()
	log, err := os.OpenFile(p.LogFile, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	defer log.Close()
	command := exec.Command(p.path, p.args...)
	command.Env = append(os.Environ(), p.env...)
	command.Stdout, command.Stderr = log, log
	command.SysProcAttr = childAttributes()

	started := make(chan error)
	go func() {
		// Linux kills the child when the thread that started it ends, so keep that thread.
		runtime.LockOSThread()
		if err := command.Start(); err != nil {
			started <- err
			return
		}
		life := &run{process: command.Process, exited: make(chan struct{})}
		p.current.Store(life)
		started <- nil
		life.err = command.Wait()
		close(life.exited)
	}()
	return <-started
}

// PID changes with each Restart.
func (p *Process) PID() int { return p.current.Load().process.Pid }

// Signal sends a signal, and does not wait for its effect.
func (p *Process) Signal(signal os.Signal) error { return p.current.Load().process.Signal(signal) }

// Exited is closed when the process ends.
func (p *Process) Exited() <-chan struct{} { return p.current.Load().exited }

// Kill ends the process at once, if it runs.
func (p *Process) Kill() {
	if life := p.current.Load(); life != nil {
		_ = life.process.Kill()
		<-life.exited
	}
}

// Stop sends SIGTERM, and fails unless the process then exits cleanly.
func (p *Process) Stop() error {
	life := p.current.Load()
	if err := life.process.Signal(syscall.SIGTERM); err != nil {
		return fmt.Errorf("stopping %s: %w", p.Name, err)
	}
	select {
	case <-life.exited:
		return life.err
	case <-time.After(Patience):
		return fmt.Errorf("%s ignored SIGTERM", p.Name)
	}
}

// Await waits for a condition, and gives up as soon as the process ends.
func (p *Process) Await(ready func(context.Context) error) error {
	life := p.current.Load()
	err := Wait(context.Background(), p.Name, func(ctx context.Context) error {
		select {
		case <-life.exited:
			return fmt.Errorf("%w: it has exited (%w)", ErrHopeless, life.err)
		default:
			return ready(ctx)
		}
	})
	if err != nil {
		return fmt.Errorf("%w\n%s", err, p.Tail())
	}
	return nil
}

// Log is all that the process has written, in all its lives.
func (p *Process) Log() string {
	log, err := os.ReadFile(p.LogFile)
	if err != nil {
		return err.Error()
	}
	return string(log)
}

// Tail is the end of the log.
func (p *Process) Tail() string {
	const tailLines = 20
	lines := strings.Split(strings.TrimSpace(p.Log()), "\n")
	return strings.Join(lines[max(0, len(lines)-tailLines):], "\n")
}
