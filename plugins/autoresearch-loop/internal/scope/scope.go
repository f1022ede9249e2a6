// Package scope says which files a run's edits may touch. Paths are from the repository's top, with forward slashes.
package scope

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ganglion/kit/check"
	"ganglion/kit/check/report"
	"ganglion/plugins/autoresearch-loop/api"
)

// Under reports whether a path is a folder or lies in it.
func Under(name, folder string) bool { return name == folder || strings.HasPrefix(name, folder+"/") }

// Matches takes a folder to mean all that is in it, and a glob with no slash to mean such a file at any depth.
func Matches(glob, name string) bool {
	if strings.Contains(glob, "*") && !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	return Under(name, glob) || doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
}

// Forbids says why a file may not be edited, if it may not. Case does not count for protection, as on some disks.
func Forbids(settings api.Settings, name string) (reason api.Reason, forbidden bool) {
	protects := func(glob string) bool { return Matches(strings.ToLower(glob), strings.ToLower(name)) }
	allows := func(glob string) bool { return Matches(glob, name) }
	switch {
	case slices.ContainsFunc(slices.Concat(settings.Protect, settings.Links, settings.Copies), protects):
		return api.Protected, true
	case len(settings.Scope) > 0 && !slices.ContainsFunc(settings.Scope, allows):
		return api.OutOfScope, true
	}
	return "", false
}

// ProtectCheck adds a check's scripts, and the tests and settings of its tools, to what is protected.
// It leaves out what the scope names exactly, and a package.json, of which only the check's own part is protected.
func ProtectCheck(settings *api.Settings, subdir string, c check.Check, tools []report.Tool) {
	files := slices.DeleteFunc(slices.Clone(c.Files), func(name string) bool { return path.Base(name) == "package.json" })
	var globs []string
	for _, glob := range slices.Concat(files, check.OverridingFiles(c.Line), check.TestGlobs(tools)) {
		globs = append(globs, path.Join(subdir, glob))
	}
	for _, glob := range check.SettingsGlobs(tools) {
		// A tool looks for most of its settings in the folders above too.
		if !strings.HasPrefix(glob, "**/") {
			glob = path.Join(subdir, glob)
		}
		globs = append(globs, glob)
	}
	for _, glob := range globs {
		if !slices.Contains(settings.Scope, glob) && !slices.Contains(settings.Protect, glob) {
			settings.Protect = append(settings.Protect, glob)
		}
	}
}
