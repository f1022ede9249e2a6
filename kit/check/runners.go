package check

import (
	"path"
	"slices"

	"ganglion/kit/text/words"
)

// runner is a program that reads some files without being told to.
type runner struct {
	named words.Pattern
	files []string
}

var (
	makeRunner = words.NewPattern(`\b(?:g?make|MAKE)\b`)
	npmRunner  = words.NewPattern(`\b(?:npm|pnpm|yarn|bun) (?:run|t|test|bench|lint)\b`)
	entering   = words.NewPattern(`(?:\bcd|\bmake\b[^\n;&|]* -C|--prefix)[ =]+["']?([\w./-]+)`)
	makeFile   = words.NewPattern(`\bmake\b[^\n;&|]* (?:-f|--file)[ =]+["']?([\w./-]+)`)

	launchers   = []runner{{makeRunner, []string{"GNUmakefile", "makefile", "Makefile"}}, {npmRunner, []string{"package.json"}}}
	overrides   = []runner{{makeRunner, []string{"GNUmakefile"}}, {npmRunner, []string{".npmrc"}}}
	testRunners = []runner{
		{words.NewPattern(`\bgo test\b`), []string{"**/*_test.go", "**/testdata/**"}},
		{words.NewPattern(`\b(?:pytest|unittest)\b`), []string{
			"**/test_*.py", "**/*_test.py", "**/{test,tests,conftest}.py", "**/{pytest,.pytest,tox}.ini",
			"**/{test,tests}/**/*.{py,json,csv,txt,yaml,yml}",
			"{unittest,pytest}{.py,/*.py}", // `python -m` would run these in the runner's place.
		}},
		{words.NewPattern(`\b(?:jest|vitest|mocha|node --test)\b`), []string{
			"**/*.{test,spec}.*", "**/__tests__/**", "**/__snapshots__/**", "{jest,vitest}.{config,setup}.*", ".mocharc.*",
			"{test,tests}/**",
		}},
		{words.NewPattern(`\bcargo (?:test|bench)\b`), []string{"tests/**", "benches/**"}},
	}
)

func impliedBy(text string, runners []runner) (files []string) {
	for _, runner := range runners {
		if runner.named.In(text) {
			files = append(files, runner.files...)
		}
	}
	return files
}

// LauncherFiles names the files in which make or npm would find the real command.
func LauncherFiles(line string) []string {
	files := inFoldersEntered(line, impliedBy(line, launchers))
	for _, match := range makeFile().FindAllStringSubmatch(line, -1) {
		files = append(files, inFoldersEntered(line, match[1:])...)
	}
	return files
}

// foldersEntered starts with the folder that the text runs in.
func foldersEntered(text string) []string {
	dirs := []string{"."}
	for _, match := range entering().FindAllStringSubmatch(text, 20) {
		if dir := path.Clean(match[1]); !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

func inFoldersEntered(text string, names []string) (paths []string) {
	for _, dir := range foldersEntered(text) {
		for _, name := range names {
			paths = append(paths, path.Join(dir, name))
		}
	}
	return paths
}

// OverridingFiles names those that would take their place, if they were added.
func OverridingFiles(line string) []string { return inFoldersEntered(line, impliedBy(line, overrides)) }

// TestGlobs gives the tests that the runners in some text find without being told.
func TestGlobs(text string) []string { return impliedBy(text, testRunners) }
