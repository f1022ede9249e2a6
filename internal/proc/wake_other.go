//go:build unix && !linux

package proc

import "syscall"

// wakeOnParentDeath relies on POSIX, which continues a stopped process group once it is orphaned.
func wakeOnParentDeath(*syscall.SysProcAttr) {}
