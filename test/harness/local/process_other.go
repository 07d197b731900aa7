//go:build !linux

package local

import "syscall"

// childAttributes is empty: only Linux can end a child with its parent.
func childAttributes() *syscall.SysProcAttr { return nil }
