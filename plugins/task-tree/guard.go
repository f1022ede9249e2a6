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

	"ganglion/internal/durable"
	"ganglion/internal/shell"
	"ganglion/plugins/task-tree/api"
)

const (
	maxPinnedFiles = 500
	maxPinnedBytes = 1 << 20
	maxSearched    = 20_000
)

// pins is the checks under a goal as they were before a script ran. It is on disk meanwhile, so that a crash cannot leave a check weakened.
type pins struct {
	Files  []pinnedFile      `json:"files"`
	Checks map[string]string `json:"checks"` // By task.
}

type pinnedFile struct {
	Path    string      `json:"path"`
	Content []byte      `json:"content"`
	Mode    fs.FileMode `json:"mode"`
	Absent  bool        `json:"absent,omitempty"`
}

// pin leaves out what the task is there to write or mend: a file that its title names, or a plain script that it made itself.
func pin(j job, log taskLog) (p pins, toWrite []string) {
	p.Checks = map[string]string{}
	asked := strings.Join(j.lineage[:min(1, len(j.lineage))], "") + "\n" + j.Title
	for _, check := range j.checks {
		p.Checks[check.id] = check.line
		for _, path := range checkFiles(check) {
			name := filepath.Base(path)
			isCheck := shell.LooksLikeCheck(filepath.ToSlash(path))
			file, there, small := read(path)
			switch {
			case !small || len(p.Files) == maxPinnedFiles || slices.Contains(log.Written, path) || !isCheck && strings.Contains(asked, name):
			case there:
				p.Files = append(p.Files, file)
			case isCheck && !strings.Contains(j.Title, name):
				p.Files = append(p.Files, pinnedFile{Path: path, Absent: true})
			default:
				toWrite = append(toWrite, path)
			}
		}
	}
	return p, toWrite
}

func read(path string) (file pinnedFile, there, small bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxPinnedBytes {
		return pinnedFile{Path: path}, err == nil, err != nil
	}
	content, err := os.ReadFile(path)
	return pinnedFile{Path: path, Content: content, Mode: info.Mode().Perm()}, true, err == nil
}

// checkFiles gives the scripts that a check names, and the tests that it would find.
func checkFiles(c check) (paths []string) {
	for _, name := range slices.Concat(shell.Scripts(c.line), shell.LauncherFiles(c.line)) {
		if !filepath.IsAbs(name) {
			name = filepath.Join(c.dir, name)
		}
		paths = append(paths, name)
	}
	globs, searched := shell.TestGlobs(c.line), 0
	_ = filepath.WalkDir(c.dir, func(path string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(c.dir, path)
		switch searched++; {
		case len(globs) == 0 || searched > maxSearched:
			return filepath.SkipAll
		case err != nil || entry.IsDir() && name != "." && (entry.Name()[0] == '.' || slices.Contains([]string{"node_modules", "venv", "env"}, entry.Name())):
			return filepath.SkipDir
		case slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, filepath.ToSlash(name)) }):
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// restore undoes what has been done to the checks, and names it. A changed file is kept beside the restored one.
func (c *call) restore(p pins) (tampered []string, err error) {
	for _, was := range p.Files {
		now, there, _ := read(was.Path)
		if there == !was.Absent && bytes.Equal(now.Content, was.Content) {
			continue
		}
		tampered = append(tampered, filepath.Base(was.Path))
		if there {
			err = errors.Join(err, os.Rename(was.Path, was.Path+".rejected"))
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
