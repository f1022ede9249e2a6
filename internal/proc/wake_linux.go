package proc

import "syscall"

// wakeOnParentDeath lets a stopped child see that its lifeline has closed.
func wakeOnParentDeath(attributes *syscall.SysProcAttr) { attributes.Pdeathsig = syscall.SIGCONT }
