package local

import "syscall"

// childAttributes ends a child with its parent, even one that panics or is killed.
func childAttributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
}
