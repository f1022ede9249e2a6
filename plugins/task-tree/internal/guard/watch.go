package guard

import (
	"bytes"
	"cmp"
	"errors"
	"maps"
	"path/filepath"
	"slices"

	"ganglion/kit/check"
	"ganglion/kit/check/report"
	"ganglion/kit/check/weaken"
	"ganglion/kit/redact"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/sdk/lang"
)

// maxWatchedBytes of source are remembered while a script runs.
const maxWatchedBytes = 64 << 20

// A watch is the files that a script may change, though not so as to weaken a check.
type watch struct {
	Dir   string      `json:"dir"`
	Check check.Check `json:"check"`
	// Settings are globs for the tools' own config files, and Configs are those and the shared ones, by name.
	Settings []string              `json:"settings,omitempty"`
	Configs  map[string]pinnedFile `json:"configs"`

	// These are too large to store before every script, so a crash loses them.
	sources map[string]pinnedFile
	before  report.Report
}

// watch notes a check's project as it is. In a project that has nothing yet to check, setting the tools up is part of the work.
func (p *Pins) watch(open board.Check, hasTests bool, before report.Report) watch {
	line := redact.Secrets(open.Line)
	if at := slices.IndexFunc(p.Watches, func(w watch) bool { return w.Dir == open.Dir && w.Check.Line == line }); at >= 0 {
		return p.Watches[at]
	}
	followed := check.OnDisk(open.Dir).Follow(open.Line)
	if len(followed.Tools())+len(followed.Files) == 0 {
		return watch{}
	}
	w := watch{Dir: open.Dir, Check: check.Check{Line: line, Scripts: redact.Secrets(followed.Scripts)}, before: before}
	lints := slices.ContainsFunc(followed.Tools(), report.Tool.Lints)
	if lints || hasTests {
		w.sources = w.snapshot(weaken.IsSource)
	}
	isLaunched := slices.ContainsFunc(followed.Files, weaken.IsConfig)
	if (hasTests || isLaunched || len(w.sources) > 0) && !weaken.AsksForSettings(p.Asked) {
		w.Settings = check.SettingsGlobs(followed.Tools())
		w.Configs = w.snapshot(w.isConfig)
	}
	p.Watches = append(p.Watches, w)
	return w
}

func (w watch) isConfig(name string) bool {
	return weaken.IsConfig(name) || matchesAny(w.Settings, name)
}

// snapshot gives nil for a folder that is too large to know whole.
func (w watch) snapshot(wanted func(name string) bool) map[string]pinnedFile {
	paths, complete := findFiles(w.Dir, wanted)
	if !complete {
		return nil
	}
	files := map[string]pinnedFile{}
	size := 0
	for _, path := range paths {
		file, pinnable := read(path)
		size += len(file.Content)
		if size > maxWatchedBytes {
			return nil
		}
		if name, err := filepath.Rel(w.Dir, path); err == nil && pinnable {
			files[filepath.ToSlash(name)] = file
		}
	}
	return files
}

// undo puts back the files that now weaken the check, and says how they did.
func (w watch) undo(goal string, language lang.Code) (faults []string, err error) {
	was := map[string]pinnedFile{}
	edit := slices.Concat(w.changes(w.Configs, w.isConfig, was), w.changes(w.sources, weaken.IsSource, was))
	rules := weaken.Rules{Check: w.Check, Seen: w.before.Tools(), Goal: goal, Sources: slices.Collect(maps.Keys(w.sources))}
	for {
		fault := cmp.Or(w.changedSettings(edit), rules.Find(edit), weaken.OutOfSight(edit, w.before, report.Report{}))
		if fault == nil {
			return faults, err
		}
		faults = append(faults, cmp.Or(fault.Protected, redact.Secrets(fault.Why.In(language))))
		for _, name := range fault.Files {
			err = errors.Join(err, putBack(was[name]))
		}
		edit = slices.DeleteFunc(edit, func(file weaken.File) bool { return slices.Contains(fault.Files, file.Name) })
	}
}

func (w watch) changedSettings(edit []weaken.File) *weaken.Fault {
	for _, file := range edit {
		if matchesAny(w.Settings, file.Name) {
			return &weaken.Fault{Protected: file.Name, Files: []string{file.Name}}
		}
	}
	return nil
}

// changes compares a snapshot with the folder now, and notes in was how each changed file had been. It gives no file twice.
func (w watch) changes(snapshot map[string]pinnedFile, wanted func(string) bool, was map[string]pinnedFile) (edit []weaken.File) {
	if snapshot == nil {
		return nil
	}
	names := slices.AppendSeq(slices.Collect(maps.Keys(snapshot)), maps.Keys(w.snapshot(wanted)))
	slices.Sort(names)
	for _, name := range names {
		path := filepath.Join(w.Dir, filepath.FromSlash(name))
		before, existed := snapshot[name]
		if !existed {
			before = pinnedFile{Path: path, Absent: true}
		}
		now, _ := read(path)
		if _, given := was[name]; !given && (now.Absent != before.Absent || !bytes.Equal(now.Content, before.Content)) {
			was[name] = before
			edit = append(edit, weaken.File{Name: name, Before: string(before.Content), After: string(now.Content)})
		}
	}
	return edit
}
