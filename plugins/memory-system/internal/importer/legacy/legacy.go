// Package legacy reads the memory files and settings of the tools that Ganglion replaces, one format a file. It writes nothing.
package legacy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ganglion/kit/importer"
	"ganglion/kit/text/when"
	"ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Memory is one thing that an old file holds.
type Memory struct {
	Text      string
	Time      time.Time
	Type      api.Type
	Tags      []string
	Emotion   *float64
	Important bool
	Privacy   api.Privacy // As the old tool had it, or empty.
	// Overheard means that a hook captured it, from the agent or from anyone in any chat.
	Overheard bool
	// Preview means that Text is only the start of a memory that is not in its day file.
	Preview  bool
	Uses     int
	LastUsed time.Time
	// Preference is the name of the preference that Text gives the value of.
	Preference string

	Line     int
	LastLine int // Where it ends, if it is Markdown prose, which a search of the workspace finds too.
}

// File is an old file, read.
type File struct {
	*importer.File
	Memories []Memory
	Settings []sdk.Setting
	Archived bool

	zone     *time.Location
	modified time.Time
}

type format struct {
	name string
	// recognises is given the file's path and its start.
	recognises func(path, start string) bool
	read       func(*File)
}

// ownMark is in each of Ganglion's own files, whose folders have the same names as the old ones.
const ownMark = "<!-- ganglion-memory "

var switches = format{"agent-bootstrap switches", hasSwitches, readSwitches}

var formats = []format{
	{"agent-bootstrap day (Python)", isPythonDay, readPythonDay},
	{"agent-bootstrap day (JS)", isJSDay, readJSDay},
	{"agent-bootstrap index", isIndex, readIndex},
	{"agent-bootstrap settings", isSettings, readSettings},
	switches,
	{"self-improving preferences", isSelfImproving, readSelfImproving},
	{"agent-bootstrap long-term", isLongterm, readLongterm},
}

// Read finds and reads every old file.
func Read(in sdk.Import, env sdk.Env, caller sdk.Caller, zone *time.Location) (files []*File, err error) {
	memory := filepath.Join(caller.Workspace, "memory")
	paths, err := importer.Find(in, []string{".md", ".jsonl", ".json"},
		filepath.Join(memory, "daily"), filepath.Join(memory, "archive"),
		filepath.Join(memory, "longterm"), filepath.Join(memory, ".index", "memory.json"),
		importer.Home("self-improving", "memory.md"), filepath.Join(caller.Workspace, "self-improving", "memory.md"),
		filepath.Join(env.Root, "config.json"), env.ConfigFile)
	for _, path := range paths {
		start := importer.Peek(path)
		kind := switches // Whatever OpenClaw's config is called, and wherever it includes them from.
		if path != env.ConfigFile {
			at := slices.IndexFunc(formats, func(f format) bool { return f.recognises(path, start) })
			if at < 0 || strings.Contains(start, ownMark) {
				continue
			}
			kind = formats[at]
		}
		opened, ok := importer.Open(path, kind.name, caller.Lang)
		file := &File{File: opened, Archived: isIn(path, "archive"), zone: zone}
		if info, err := os.Stat(path); ok && err == nil {
			file.modified = info.ModTime()
			kind.read(file)
		}
		if len(file.Memories)+len(file.Settings)+len(file.Unread)+len(file.Note) > 0 {
			files = append(files, file)
		}
	}
	return files, err
}

// isIn reports whether a file is right in one of the folders.
func isIn(path string, folders ...string) bool { return importer.Named(filepath.Dir(path), folders...) }

func isMarkdown(path string) bool { return strings.EqualFold(filepath.Ext(path), ".md") }

// day is the date in the file's name, or else when the file last changed.
func (f *File) day() time.Time { return when.InName(f.Path, f.zone, f.modified) }

func (f *File) lineAt(offset int) int { return 1 + strings.Count(f.Text[:offset], "\n") }

// lineOf is the first line that has a JSON key or string, or 0.
func (f *File) lineOf(word string) int {
	if at := strings.Index(f.Text, `"`+word+`"`); at >= 0 {
		return f.lineAt(at)
	}
	return 0
}

func (f *File) noCounterpart(names ...string) {
	if len(names) > 0 {
		f.Remark(lang.T("No counterpart in Ganglion: %s.", "Ganglion 中没有对应项：%s。", strings.Join(names, ", ")))
	}
}
