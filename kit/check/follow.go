package check

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/text/words"
)

const (
	maxFollowed    = 200
	maxScriptBytes = 1 << 20
)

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

// OnDisk is a folder as it is now. It reads files of up to 1 MB.
func OnDisk(dir string) Folder {
	resolve := func(name string) string {
		if filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(dir, name)
	}
	has := func(name string) bool {
		info, err := os.Stat(resolve(name))
		return err == nil && info.Mode().IsRegular()
	}
	read := func(name string) string {
		if info, err := os.Stat(resolve(name)); err != nil || !info.Mode().IsRegular() || info.Size() > maxScriptBytes {
			return ""
		}
		content, _ := os.ReadFile(resolve(name)) // The check will say so itself.
		return string(content)
	}
	return Folder{Has: has, Read: read}
}

// Check is a command line, with what it leads to.
type Check struct {
	Line string `json:"line"`
	// Files are those that exist and that it consists of: its scripts, Makefile and package.json.
	Files []string `json:"files,omitempty"`
	// Scripts is their text, without comments.
	Scripts string `json:"scripts,omitempty"`
	// Steps are the commands that it is seen to reach, in the order in which they run. Loops and conditions are not followed.
	Steps []string `json:"-"`
}

// Commands is all the shell that a check is known to hold.
func (c Check) Commands() string { return c.Line + c.Scripts }

// Follow reads a line, and the scripts that it leads to.
func (f Folder) Follow(line string) Check {
	walk := follower{Folder: f, leads: map[string]bool{}}
	for _, name := range slices.Concat(Scripts(line), LauncherFiles(line)) {
		walk.keep(name)
	}
	for _, name := range slices.Clone(walk.files) {
		walk.enter(name)
	}
	walk.scan(line, ".")
	order := stepper{Folder: f, files: walk.files, entered: map[string]bool{}}
	order.run(line)
	return Check{Line: line, Files: walk.files, Scripts: walk.text, Steps: order.steps}
}

// follower gathers the files of one check.
type follower struct {
	Folder
	files []string
	leads map[string]bool // For each file that was read, whether it leads to tests.
	text  string
}

func (f *follower) keep(name string) {
	if !slices.Contains(f.files, name) && f.Has(name) {
		f.files = append(f.files, name)
	}
}

// enter follows shell only. What a program imports is what the work is meant to change.
func (f *follower) enter(name string) (leadsToTests bool) {
	if leads, seen := f.leads[name]; seen || len(f.leads) == maxFollowed || !shellFile.In(name) && !LooksLikeCheck(name) {
		return leads
	}
	f.leads[name] = false
	content := comment().ReplaceAllString(f.Read(name), "")
	if strings.Contains(content, "\x00") {
		return false
	}
	f.text += "\n" + content
	f.leads[name] = shellFile.In(name) && f.scan(content, path.Dir(name)) || len(toolsNamed(content)) > 0
	return f.leads[name]
}

// scan keeps the checks that some shell names, and the wrappers that lead to one. A script that only builds stays open to change.
func (f *follower) scan(text, dir string) (leadsToTests bool) {
	names := slices.DeleteFunc(pathLike().FindAllString(text, -1), func(word string) bool {
		return !LooksLikeCheck(word) && !wrapper.In(word)
	})
	// A name may be relative to the work folder, to its script, or to a folder that the script enters.
	bases := append(foldersEntered(text), dir)
	for _, word := range append(names, LauncherFiles(text)...) {
		for _, base := range bases {
			name := path.Join(base, word)
			if !f.Has(name) {
				continue
			}
			leads := f.enter(name)
			if leads || LooksLikeCheck(name) {
				f.keep(name)
				leadsToTests = true
			}
		}
	}
	return leadsToTests
}
