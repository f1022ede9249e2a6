// Package scope says which files a run's edits may touch. Paths are from the repository's top, with forward slashes.
package scope

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ganglion/kit/check"
	"ganglion/kit/check/report"
	"ganglion/kit/check/weaken"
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

// Forbids says why a file may not be edited freely, if it may not. Case does not count for protection, as on some disks.
func Forbids(settings api.Settings, name string) (reason api.Reason, forbidden bool) {
	protects := func(glob string) bool { return Matches(strings.ToLower(glob), strings.ToLower(name)) }
	holds := func(copied string) bool { return Under(name, copied) }
	allows := func(glob string) bool { return Matches(glob, name) }
	switch {
	case slices.ContainsFunc(settings.Protect, protects), slices.ContainsFunc(settings.Links, protects), slices.ContainsFunc(settings.Copies, holds):
		return api.Protected, true
	case len(settings.Scope) > 0 && !slices.ContainsFunc(settings.Scope, allows):
		return api.OutOfScope, true
	}
	return "", false
}

// IsPartly reports whether a file is forbidden only as part of the check, so that what the edit does to it decides.
func IsPartly(settings api.Settings, name string) bool {
	_, forbidden := Forbids(settings, name)
	settings.Protect = slices.DeleteFunc(slices.Clone(settings.Protect), func(glob string) bool { return slices.Contains(settings.Partly, glob) })
	_, otherwise := Forbids(settings, name)
	return forbidden && !otherwise
}

// ProtectCheck protects a check's scripts, and the tests and settings of its tools, but for what the scope names exactly.
func ProtectCheck(settings *api.Settings, subdir string, c check.Check, tools []report.Tool) {
	protect := func(glob string, partly bool) {
		if slices.Contains(settings.Scope, glob) || slices.Contains(settings.Protect, glob) {
			return
		}
		settings.Protect = append(settings.Protect, glob)
		if partly {
			settings.Partly = append(settings.Partly, glob)
		}
	}
	for _, name := range c.Files {
		protect(path.Join(subdir, name), weaken.IsConfig(name))
	}
	for _, name := range check.OverridingFiles(c.Line) {
		protect(path.Join(subdir, name), false)
	}
	for _, glob := range check.TestGlobs(tools) {
		protect(path.Join(subdir, glob), true)
	}
	for _, glob := range check.SettingsGlobs(tools) {
		// A tool looks for most of its settings in the folders above too.
		if !strings.HasPrefix(glob, "**/") {
			glob = path.Join(subdir, glob)
		}
		protect(glob, false)
	}
}
