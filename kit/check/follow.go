package check

import (
	"path"
	"slices"
	"strings"

	"ganglion/kit/text/words"
)

const maxFollowed = 200

var (
	pathLike  = words.NewPattern(`[\w./-]+`)
	shellFile = words.NewPattern(`(?i)\.(?:sh|bash|mk|bat|cmd|ps1)$|(?:^|/)(?:package\.json|[^./]+)$`)
	wrapper   = words.NewPattern(`(?i)\.(?:sh|bash|mk|bat|cmd|ps1)$|^\./[^./]+$`)
	comment   = words.NewPattern(`(?m)^\s*#.*`)
)

// Folder is where a check runs. Names are as the check would write them.
type Folder struct {
	Has  func(name string) bool
	Read func(name string) string
}

// Follow gives the existing files that a check consists of, through its scripts, Makefile and package.json, and globs for the tests that those run.
func (f Folder) Follow(line string) (files, testGlobs []string) {
	t := trail{Folder: f, leads: map[string]bool{}, text: line}
	for _, name := range slices.Concat(Scripts(line), LauncherFiles(line)) {
		t.keep(name)
	}
	for _, name := range slices.Clone(t.files) {
		t.enter(name)
	}
	t.scan(line, ".")
	return t.files, TestGlobs(t.text)
}

type trail struct {
	Folder
	files []string
	leads map[string]bool // For each file that was read, whether it leads to tests.
	text  string
}

func (t *trail) keep(name string) {
	if !slices.Contains(t.files, name) && t.Has(name) {
		t.files = append(t.files, name)
	}
}

// enter follows shell only. What a program imports is what the work is meant to change.
func (t *trail) enter(name string) (leadsToTests bool) {
	if leads, seen := t.leads[name]; seen || len(t.leads) == maxFollowed || !shellFile.In(name) && !LooksLikeCheck(name) {
		return leads
	}
	t.leads[name] = false
	content := comment().ReplaceAllString(t.Read(name), "")
	if strings.Contains(content, "\x00") {
		return false
	}
	t.text += "\n" + content
	t.leads[name] = shellFile.In(name) && t.scan(content, path.Dir(name)) || len(TestGlobs(content)) > 0
	return t.leads[name]
}

// scan keeps the checks that some shell names, and the wrappers that lead to one. A script that only builds stays open to change.
func (t *trail) scan(text, dir string) (leadsToTests bool) {
	names := slices.DeleteFunc(pathLike().FindAllString(text, -1), func(word string) bool { return !LooksLikeCheck(word) && !wrapper.In(word) })
	// A name may be relative to the work folder, to its script, or to a folder that the script enters.
	bases := append(foldersEntered(text), dir)
	for _, word := range append(names, LauncherFiles(text)...) {
		for _, base := range bases {
			if name := path.Join(base, word); t.Has(name) && (t.enter(name) || LooksLikeCheck(name)) {
				t.keep(name)
				leadsToTests = true
			}
		}
	}
	return leadsToTests
}
