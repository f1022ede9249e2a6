package run

import (
	"os"
	"runtime"
	"slices"
	"strings"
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

// Environ is a command's variables, as NAME=value. Of two with one name, the later counts.
type Environ []string

// Get gives a variable's value, or "".
func (e Environ) Get(name string) string {
	for _, entry := range slices.Backward(e) {
		key, value, _ := strings.Cut(entry, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}
	return ""
}

// Set gives a variable a value.
func (e *Environ) Set(name, value string) { *e = append(*e, name+"="+value) }

// Append adds to the end of a variable that is a list.
func (e *Environ) Append(name, separator, item string) {
	e.Set(name, strings.TrimPrefix(e.Get(name)+separator+item, separator))
}

// Prepend puts a folder first in a variable such as PATH.
func (e *Environ) Prepend(name, folder string) {
	const separator = string(os.PathListSeparator)
	e.Set(name, strings.TrimSuffix(folder+separator+e.Get(name), separator))
}
