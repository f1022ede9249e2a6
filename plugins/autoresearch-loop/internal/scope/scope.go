// Package scope says which files a run's edits may touch. Paths are from the repository's top, with forward slashes.
package scope

import (
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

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
	case slices.ContainsFunc(settings.Protect, protects), slices.ContainsFunc(settings.Links, protects):
		return api.Protected, true
	case len(settings.Scope) > 0 && !slices.ContainsFunc(settings.Scope, allows):
		return api.OutOfScope, true
	}
	return "", false
}
