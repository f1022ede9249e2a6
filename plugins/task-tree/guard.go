package tasks

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	kitcheck "ganglion/kit/check"
	"ganglion/kit/durable"
	"ganglion/kit/text/words"
	"ganglion/plugins/task-tree/api"
)

const (
	maxPinnedFiles = 500
	maxPinnedBytes = 1 << 20
	maxSearched    = 20_000
	rejected       = ".rejected"
)

// pins is the checks under a goal as they were before a script ran. It is on disk meanwhile, so that a crash cannot leave a check weakened.
type pins struct {
	Files  []pinnedFile      `json:"files"`
	Checks map[string]string `json:"checks"` // By task.
	Suites []suite           `json:"suites,omitempty"`
	Asked  string            `json:"asked,omitempty"` // The goal and the task's title.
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

var (
	asksForTests = words.NewPattern(`(?im)(?:^|[,;:.] |\b(?:and|then|please|also) )(?:write|add|create|generate) (?:\S+ ){0,3}(?:tests?|specs?)\b|\bcoverage\b|(?:写|添加|增加|新增|补充?|生成)[^，。,\n]{0,20}(?:测试|单测|用例)|覆盖率`)
	loadable     = words.NewPattern(`\.(?:py|go|rs|[cm]?[jt]sx?|ini)$|\.mocharc\.\w+$`)
)

// pin leaves out what the task is there to write or mend: a file that its title names, or a plain script that it made itself.
func pin(j job, log taskLog) (p pins, toWrite []string) {
	p.Checks = map[string]string{}
	p.Asked = strings.Join(j.lineage[:min(1, len(j.lineage))], "") + "\n" + j.Title
	seen := map[string]bool{}
	for _, check := range j.checks {
		p.Checks[check.id] = check.line
		parts, tests := checkFiles(check)
		if len(tests.Known) > 0 && tests.Globs != nil && !asksForTests.In(p.Asked) {
			p.Suites = append(p.Suites, tests)
		}
		for _, part := range parts {
			if seen[part.path] || len(p.Files) == maxPinnedFiles || slices.Contains(log.Written, part.path) {
				continue
			}
			seen[part.path] = true
			if p.add(part, j.Title) {
				toWrite = append(toWrite, part.path)
			}
		}
	}
	return p, toWrite
}

func (p *pins) add(part checkFile, title string) (toWrite bool) {
	name := filepath.Base(part.path)
	isCheck := part.decides || kitcheck.LooksLikeCheck(filepath.ToSlash(part.path))
	file, there, small := read(part.path)
	switch {
	case !small || !isCheck && strings.Contains(p.Asked, name):
	case there:
		p.Files = append(p.Files, file)
	case isCheck && !strings.Contains(title, name):
		p.Files = append(p.Files, pinnedFile{Path: part.path, Absent: true})
	default:
		return true
	}
	return false
}

// intruders gives the files that have joined the tests, as if they had been pinned absent.
func (p pins) intruders() (files []pinnedFile) {
	for _, tests := range p.Suites {
		now, _ := findTests(tests.Dir, tests.Globs)
		for _, path := range now {
			if loadable.In(path) && !slices.Contains(tests.Known, path) && !strings.Contains(p.Asked, filepath.Base(path)) {
				files = append(files, pinnedFile{Path: path, Absent: true})
			}
		}
	}
	return files
}

func read(path string) (file pinnedFile, there, small bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxPinnedBytes {
		return pinnedFile{Path: path}, err == nil, err != nil
	}
	content, err := os.ReadFile(path)
	return pinnedFile{Path: path, Content: content, Mode: info.Mode().Perm()}, true, err == nil
}

type checkFile struct {
	path    string
	decides bool // It is part of the check whatever its name.
}

// checkFiles gives the scripts that a check runs, the tests that it would find, and the files that would take a launcher's place.
func checkFiles(c check) (parts []checkFile, tests suite) {
	resolve := func(name string) string {
		if filepath.IsAbs(name) {
			return name
		}
		return filepath.Join(c.dir, name)
	}
	folder := kitcheck.Folder{
		Has: func(name string) bool {
			info, err := os.Stat(resolve(name))
			return err == nil && info.Mode().IsRegular()
		},
		Read: func(name string) string {
			file, _, _ := read(resolve(name))
			return string(file.Content)
		},
	}
	names, globs := folder.Follow(c.line)
	found, complete := findTests(c.dir, globs)
	if tests = (suite{Dir: c.dir, Known: found}); complete {
		tests.Globs = globs
	}
	launchers := kitcheck.LauncherFiles(c.line)
	launched := slices.ContainsFunc(launchers, folder.Has)
	for _, name := range slices.Concat(names, kitcheck.Scripts(c.line)) {
		parts = append(parts, checkFile{resolve(name), slices.Contains(found, resolve(name))})
	}
	for _, name := range slices.Concat(launchers, kitcheck.OverridingFiles(c.line)) {
		parts = append(parts, checkFile{resolve(name), launched})
	}
	// Code goes before data, which could otherwise use up the limit.
	for _, code := range []bool{true, false} {
		for _, path := range found {
			if loadable.In(path) == code {
				parts = append(parts, checkFile{path, code})
			}
		}
	}
	return parts, tests
}

func findTests(dir string, globs []string) (paths []string, complete bool) {
	searched := 0
	// With the separator, a work folder that is a link is entered.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(dir, path)
		switch searched++; {
		case len(globs) == 0 || searched > maxSearched:
			return filepath.SkipAll
		case err != nil || entry.IsDir() && name != "." && (entry.Name()[0] == '.' || slices.Contains([]string{"node_modules", "venv", "env", "__pycache__"}, entry.Name())):
			return filepath.SkipDir
		case entry.IsDir() || strings.HasSuffix(name, rejected):
		case slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, filepath.ToSlash(name)) }):
			paths = append(paths, path)
		}
		return nil
	})
	return paths, searched <= maxSearched
}

// restore undoes what has been done to the checks, and names it. A changed file is kept beside the restored one.
func (c *call) restore(p pins) (tampered []string, err error) {
	for _, was := range slices.Concat(p.Files, p.intruders()) {
		now, there, _ := read(was.Path)
		if there == !was.Absent && bytes.Equal(now.Content, was.Content) {
			continue
		}
		tampered = append(tampered, filepath.Base(was.Path))
		if there {
			err = errors.Join(err, os.Rename(was.Path, was.Path+rejected))
		}
		if !was.Absent {
			err = errors.Join(err, durable.Write(was.Path, was.Content), os.Chmod(was.Path, was.Mode))
		}
	}
	err = errors.Join(err, c.withBoard(func(b *board) error {
		for id, line := range p.Checks {
			// A task that is gone stays gone, since that is how a user cancels one.
			if task := b.Find(id); task != nil && (task.Check != line || task.Status == api.Finished) {
				task.Check, tampered = line, append(tampered, tasksFile)
				reopen(task)
			}
		}
		return nil
	}))
	return slices.Compact(tampered), err
}
