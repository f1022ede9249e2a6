package guard

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"ganglion/kit/check"
	"ganglion/kit/check/weaken"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/plugins/task-tree/internal/fingerprint"
)

// Terms is a fingerprint of the files that say what a check asks for: its scripts, its tests and its tools' settings.
func Terms(c board.Check) string {
	settings := check.SettingsGlobs(check.OnDisk(c.Dir).Follow(c.Line).Tools())
	paths, _ := findFiles(c.Dir, func(name string) bool { return weaken.IsConfig(name) || matchesAny(settings, name) })
	parts, _ := filesOf(c)
	for _, part := range parts[:min(len(parts), maxPinnedFiles)] {
		paths = append(paths, part.path)
	}
	return fingerprintOf(paths)
}

// Code is a fingerprint of the source that a check tests, or "" for a folder that is too large to know whole.
func Code(c board.Check) string {
	tests := check.TestGlobs(check.OnDisk(c.Dir).Follow(c.Line).Tools())
	paths, complete := findFiles(c.Dir, func(name string) bool { return weaken.IsSource(name) && !matchesAny(tests, name) })
	if !complete {
		return ""
	}
	return fingerprintOf(paths)
}

func fingerprintOf(paths []string) string {
	slices.Sort(paths)
	var all strings.Builder
	for _, path := range paths {
		all.WriteString(fingerprint.Of(path + "\n" + stateOf(path)))
	}
	return fingerprint.Of(all.String())
}

// stateOf is a file's content, or the size and time of one that is too large to read at each try.
func stateOf(path string) string {
	if info, err := os.Stat(path); err == nil && info.Size() > maxPinnedBytes {
		return fmt.Sprint(info.Size(), info.ModTime().UnixNano())
	}
	file, _ := read(path)
	return string(file.Content)
}
