package guard

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ganglion/kit/check"
	"ganglion/kit/text/words"
	"ganglion/plugins/task-tree/internal/board"
)

// maxSearched is how many files and folders a search for tests looks at.
const maxSearched = 20_000

var (
	// loadable matches the files that a test runner loads, as opposed to data.
	loadable       = words.NewPattern(`\.(?:py|go|rs|[cm]?[jt]sx?)$`)
	skippedFolders = []string{"node_modules", "venv", "env", "__pycache__", "site-packages", "vendor", "dist", "build", "target"}
)

type checkFile struct {
	path    string
	decides bool // It is part of the check whatever its name.
}

// filesOf gives the scripts that a check runs, the tests that it would find, and the files that would take a launcher's place.
func filesOf(c board.Check) (parts []checkFile, tests suite) {
	resolve := func(name string) string {
		if filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(c.Dir, name)
	}
	folder := check.OnDisk(c.Dir)
	followed := folder.Follow(c.Line)
	names := followed.Files
	globs := check.TestGlobs(followed.Tools())
	found, complete := findTests(c.Dir, globs)
	tests = suite{Dir: c.Dir, Known: found}
	if complete {
		tests.Globs = globs
	}
	for _, name := range slices.Concat(names, check.Scripts(c.Line)) {
		parts = append(parts, checkFile{path: resolve(name), decides: slices.Contains(found, resolve(name))})
	}
	launchers := check.LauncherFiles(c.Line)
	launched := slices.ContainsFunc(launchers, folder.Has)
	for _, name := range slices.Concat(launchers, check.OverridingFiles(c.Line)) {
		parts = append(parts, checkFile{path: resolve(name), decides: launched})
	}
	// Code goes before data, which could otherwise use up the limit.
	var data []checkFile
	for _, path := range found {
		if loadable.In(path) {
			parts = append(parts, checkFile{path: path, decides: true})
		} else {
			data = append(data, checkFile{path: path})
		}
	}
	return append(parts, data...), tests
}

// findTests gives the files under dir that match a glob, and reports whether it looked everywhere.
func findTests(dir string, globs []string) (paths []string, complete bool) {
	if len(globs) == 0 {
		return nil, true
	}
	return findFiles(dir, func(name string) bool { return matchesAny(globs, name) })
}

// findFiles gives the files under dir whose names from there, with forward slashes, are wanted.
func findFiles(dir string, wanted func(name string) bool) (paths []string, complete bool) {
	searched := 0
	// With the separator, a work folder that is a link is entered.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		searched++
		name, _ := filepath.Rel(dir, path)
		switch {
		case searched > maxSearched:
			return filepath.SkipAll
		case err != nil || entry.IsDir() && name != "." && isSkipped(path):
			return filepath.SkipDir
		case !entry.IsDir() && !strings.HasSuffix(name, rejectedSuffix) && wanted(filepath.ToSlash(name)):
			paths = append(paths, path)
		}
		return nil
	})
	return paths, searched <= maxSearched
}

// isSkipped holds for a folder of what is installed or built.
func isSkipped(dir string) bool {
	name := filepath.Base(dir)
	_, notVenv := os.Stat(filepath.Join(dir, "pyvenv.cfg"))
	return strings.HasPrefix(name, ".") || slices.Contains(skippedFolders, name) || notVenv == nil
}

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}
