package check

import (
	"path"
	"slices"

	"ganglion/kit/text/words"
)

// launcher is a program that reads some files without being told to.
type launcher struct {
	named words.Pattern
	files []string
}

var (
	makeRunner = words.NewPattern(`\b(?:g?make|MAKE)\b`)
	npmRunner  = words.NewPattern(`\b(?:npm|pnpm|yarn|bun) (?:run|t|test|bench|lint)\b`)
	entering   = words.NewPattern(`(?:\bcd|\bmake\b[^\n;&|]* -C|--prefix)[ =]+["']?([\w./-]+)`)
	makeFile   = words.NewPattern(`\bmake\b[^\n;&|]* (?:-f|--file)[ =]+["']?([\w./-]+)`)

	launchers = []launcher{{makeRunner, []string{"GNUmakefile", "makefile", "Makefile"}}, {npmRunner, []string{"package.json"}}}
	overrides = []launcher{{makeRunner, []string{"GNUmakefile"}}, {npmRunner, []string{".npmrc"}}}
)

func impliedBy(text string, programs []launcher) (files []string) {
	for _, program := range programs {
		if program.named.In(text) {
			files = append(files, program.files...)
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
