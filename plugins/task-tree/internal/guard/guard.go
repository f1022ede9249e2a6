// Package guard keeps a script from passing a check by weakening it. It pins the checks before the script runs, and puts them back after.
package guard

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/check"
	"ganglion/kit/check/report"
	"ganglion/kit/text/words"
	"ganglion/plugins/task-tree/internal/board"
)

const (
	maxPinnedFiles = 500
	maxPinnedBytes = 1 << 20
)

// Pins is the checks under a goal as they were before a script ran.
// Keep it on disk while the script runs, so that a crash cannot leave a check weakened.
type Pins struct {
	Files   []pinnedFile      `json:"files"`
	Checks  map[string]string `json:"checks"` // By task.
	Suites  []suite           `json:"suites,omitempty"`
	Watches []watch           `json:"watches,omitempty"`
	Asked   string            `json:"asked,omitempty"` // The goal and the task's title.
}

type pinnedFile struct {
	Path    string      `json:"path"`
	Content []byte      `json:"content"`
	Mode    fs.FileMode `json:"mode"`
	Absent  bool        `json:"absent,omitempty"`
}

// suite is the tests that a check found. A file that joins them is loaded with them, and could switch them off.
type suite struct {
	Dir   string   `json:"dir"`
	Globs []string `json:"globs"`
	Known []string `json:"known"`
}

const (
	clauseStart         = `(?:^|[,;:.] |\b(?:and|then|please|also) )`
	asksForTestsEnglish = clauseStart + `(?:write|add|create|generate) (?:\S+ ){0,3}(?:tests?|specs?)\b|\bcoverage\b`
	asksForTestsChinese = `(?:写|添加|增加|新增|补充?|生成)[^，。,\n]{0,20}(?:测试|单测|用例)|覆盖率`
)

var asksForTests = words.NewPattern(`(?im)` + asksForTestsEnglish + `|` + asksForTestsChinese)

// Pin copies the open checks under a task's goal, with their files. It leaves out what the task is there to write or mend:
// a file that its title names, or one of those that it has written itself. It also gives the missing files that the task may write.
// before is what the task's own check said before any work, if that is known.
func Pin(task board.Snapshot, written []string, before report.Report) (pins Pins, toWrite []string) {
	var goal string
	if len(task.Lineage) > 0 {
		goal = task.Lineage[0]
	}
	pins = Pins{Checks: map[string]string{}, Asked: goal + "\n" + task.Title}
	seen := map[string]bool{}
	for _, open := range task.OpenChecks {
		pins.Checks[open.TaskID] = open.Line
		parts, tests := filesOf(open)
		// A watch sees to the scripts in a package.json, and leaves the rest of it open.
		if w := pins.watch(open, len(tests.Known) > 0, before); w.Configs != nil {
			parts = slices.DeleteFunc(parts, func(part checkFile) bool { return filepath.Base(part.path) == "package.json" })
		}
		if len(tests.Known) > 0 && tests.Globs != nil && !asksForTests.In(pins.Asked) {
			pins.Suites = append(pins.Suites, tests)
		}
		for _, part := range parts {
			if seen[part.path] || len(pins.Files) == maxPinnedFiles || slices.Contains(written, part.path) {
				continue
			}
			seen[part.path] = true
			isToWrite := pins.add(part, task.Title)
			if isToWrite {
				toWrite = append(toWrite, part.path)
			}
		}
	}
	return pins, toWrite
}

// add pins a file if it should be, and reports whether it is a missing one that the task may write.
func (p *Pins) add(part checkFile, title string) (toWrite bool) {
	name := filepath.Base(part.path)
	isCheck := part.decides || check.LooksLikeCheck(filepath.ToSlash(part.path))
	file, pinnable := read(part.path)
	if !pinnable || !isCheck && strings.Contains(p.Asked, name) {
		return false
	}
	if file.Absent && (!isCheck || strings.Contains(title, name)) {
		return true
	}
	p.Files = append(p.Files, file)
	return false
}

// read gives a file as it is now. A missing one can be pinned; one that is large, unreadable or no plain file cannot.
func read(path string) (file pinnedFile, pinnable bool) {
	info, err := os.Stat(path)
	if err != nil {
		return pinnedFile{Path: path, Absent: true}, true
	}
	if !info.Mode().IsRegular() || info.Size() > maxPinnedBytes {
		return pinnedFile{Path: path}, false
	}
	content, err := os.ReadFile(path)
	return pinnedFile{Path: path, Content: content, Mode: info.Mode().Perm()}, err == nil
}
