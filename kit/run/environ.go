package run

import (
	"os"
	"slices"
)

var basicNames = []string{"PATH", "HOME", "USER", "LANG", "LC_ALL", "TZ", "TMPDIR", "TEMP", "TMP", "USERPROFILE", "SystemRoot", "ComSpec", "PATHEXT"}

// BasicEnviron is enough of our environment to run, and no keys, with any other variables that are named.
func BasicEnviron(others ...string) (environ []string) {
	for _, name := range slices.Concat(basicNames, others) {
		if value, ok := os.LookupEnv(name); ok {
			environ = append(environ, name+"="+value)
		}
	}
	return environ
}
