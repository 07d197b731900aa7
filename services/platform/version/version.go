// Package version tells which build of Placement is running.
package version

import "runtime/debug"

// stamped is set by the linker: see the Makefile.
var stamped string

// String is the version that make stamped, or else the one that the go command recorded.
func String() string {
	if info, ok := debug.ReadBuildInfo(); ok && stamped == "" {
		return info.Main.Version
	}
	return stamped
}
