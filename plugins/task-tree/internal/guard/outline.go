package guard

import (
	"path/filepath"

	"ganglion/kit/check"
	"ganglion/kit/check/weaken"
)

// Outline notes what a check asks for now, for a task that someone does by hand. It gives nil where there is nothing to hold them to:
// the check runs no tool that we know, the folder has no source yet, or it is too large.
func Outline(dir, line string) *weaken.Outline {
	followed := check.OnDisk(dir).Follow(line)
	if len(followed.Tools()) == 0 {
		return nil
	}
	settings := check.SettingsGlobs(followed.Tools())
	paths, complete := findFiles(dir, func(name string) bool { return weaken.Matters(name) || matchesAny(settings, name) })
	outline := &weaken.Outline{}
	hasSource := false
	for _, path := range paths {
		relative, _ := filepath.Rel(dir, path) // It was found there.
		name := filepath.ToSlash(relative)
		file, _ := read(path)
		outline.Add(weaken.Rules{Check: followed}, name, string(file.Content), matchesAny(settings, name))
		hasSource = hasSource || weaken.IsSource(name)
	}
	if !complete || !hasSource {
		return nil
	}
	return outline
}
