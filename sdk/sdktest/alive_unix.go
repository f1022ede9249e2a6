//go:build unix

package sdktest

import (
	"os/exec"
	"strconv"
	"strings"
)

// Alive reports whether a process runs. A zombie, which a container may never reap, does not.
func Alive(pid int) bool {
	state, err := exec.Command("ps", "-o", "stat=", "-p", strconv.Itoa(pid)).Output()
	return err == nil && !strings.HasPrefix(strings.TrimSpace(string(state)), "Z")
}
