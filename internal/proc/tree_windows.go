package proc

import (
	"os"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// StartTree starts cmd in a job object, which ends with this process.
func StartTree(cmd *exec.Cmd) (kill func(), err error) {
	adopt := Isolate(cmd)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	kill, err = adopt()
	if err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}
	return kill, err
}

// Isolate puts cmd in a job object, which Windows kills when we close it or
// die. Call the result once cmd has started, to get the function that closes it.
func Isolate(cmd *exec.Cmd) (adopt func() (kill func(), err error)) {
	return func() (func(), error) {
		job, err := windows.CreateJobObject(nil, nil)
		if err != nil {
			return nil, err
		}
		kill := func() { _ = windows.CloseHandle(job) }
		if err := assign(job, cmd.Process.Pid); err != nil {
			kill()
			return nil, err
		}
		return kill, nil
	}
}

func assign(job windows.Handle, pid int) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	process, err := windows.OpenProcess(windows.PROCESS_SET_QUOTA|windows.PROCESS_TERMINATE, false, uint32(pid))
	if err != nil {
		return err
	}
	defer func() { _ = windows.CloseHandle(process) }()
	return windows.AssignProcessToJobObject(job, process)
}

// ExitWithGroup ends a process that was started with Isolate. Its job object ends the rest.
func ExitWithGroup() { os.Exit(0) }
