package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var noticeFile = regexp.MustCompile(`(?i)^(licen[sc]e|copying|notice)(\.(md|txt))?$`)

// thirdPartyNotices gathers the licence files of the modules that are linked into the binary on any system.
func thirdPartyNotices() ([]byte, error) {
	const format = "{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}"
	var modules []string
	for _, system := range []string{"linux", "darwin", "windows"} {
		list := exec.Command("go", "list", "-deps", "-f", format, "./cmd/ganglion")
		list.Env = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0")
		list.Stderr = os.Stderr
		output, err := list.Output()
		if err != nil {
			return nil, err
		}
		modules = append(modules, strings.Split(strings.TrimSpace(string(output)), "\n")...)
	}
	slices.Sort(modules)
	notices := bytes.NewBufferString("The ganglion binary contains the Go runtime, under the same terms as golang.org/x/text, and the\n" +
		"modules below, unmodified. Each one's source, also of those under the MPL-2.0, is at its module path.\n")
	for _, module := range slices.Compact(modules) {
		name, dir, _ := strings.Cut(module, "\t")
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return !noticeFile.MatchString(entry.Name()) })
		if len(entries) == 0 {
			return nil, fmt.Errorf("%s has no licence file", name)
		}
		fmt.Fprintf(notices, "\n======== %s\n", name)
		for _, entry := range entries {
			text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(notices, "\n%s\n", bytes.TrimSpace(bytes.ReplaceAll(text, []byte("\r"), nil)))
		}
	}
	return notices.Bytes(), nil
}
