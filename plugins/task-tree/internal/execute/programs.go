package execute

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// findProgram is exec.LookPath, but passes over what Windows has only as a stand-in: the python.exe and python3.exe that open
// the Store, and the bash.exe that leads into WSL, where our paths mean nothing. It gives "" if there is no other.
func findProgram(name string) string {
	if runtime.GOOS != "windows" || filepath.IsAbs(name) {
		if _, err := exec.LookPath(name); err != nil {
			return ""
		}
		return name
	}
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if found, err := exec.LookPath(filepath.Join(dir, name)); err == nil && filepath.IsAbs(dir) && !isStandIn(dir, name) {
			return found
		}
	}
	return ""
}

func isStandIn(dir, name string) bool {
	switch strings.ToLower(filepath.Base(dir)) {
	case "windowsapps":
		// A Python that really came from the Store has a folder beside its alias.
		installed, _ := filepath.Glob(filepath.Join(dir, "PythonSoftwareFoundation.*")) // The pattern is sound.
		return name == "bash" || len(installed) == 0
	case "system32", "sysnative":
		return name == "bash"
	}
	return false
}
