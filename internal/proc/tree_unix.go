//go:build unix

package proc

import (
	"os"
	"os/exec"
	"syscall"
)

// Command starts a program with no shell.
func Command(args []string) *exec.Cmd { return exec.Command(args[0], args[1:]...) }

// ShellCommand gives a line to the system's shell.
func ShellCommand(line string, _ bool) *exec.Cmd { return exec.Command("/bin/sh", "-c", line) }

// StartTree starts cmd in a process group led by a watcher, which kills the
// group when its input closes. So the group ends even if we are SIGKILLed.
func StartTree(cmd *exec.Cmd) (kill func(), err error) {
	watcher := exec.Command("/bin/sh", "-c", "trap '' HUP INT TERM; read line; kill -KILL 0")
	watcher.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if _, err := watcher.StdinPipe(); err != nil {
		return nil, err
	}
	if err := watcher.Start(); err != nil {
		return nil, err
	}
	kill = func() {
		killGroup(watcher.Process.Pid)
		_ = watcher.Wait()
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: watcher.Process.Pid}
	if err := cmd.Start(); err != nil {
		kill()
		return nil, err
	}
	return kill, nil
}

// Isolate makes cmd lead a process group of its own. Call the result once cmd
// has started, to get the function that kills the group.
func Isolate(cmd *exec.Cmd) (adopt func() (kill func(), err error)) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	wakeOnParentDeath(cmd.SysProcAttr)
	return func() (func(), error) {
		return func() { killGroup(cmd.Process.Pid) }, nil
	}
}

// ExitWithGroup ends a process that was started with Isolate, and all that it started.
func ExitWithGroup() {
	killGroup(os.Getpid()) // Does nothing unless we lead a group.
	os.Exit(0)
}

func killGroup(leader int) { _ = syscall.Kill(-leader, syscall.SIGKILL) }
