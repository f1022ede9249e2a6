// Package importer finds the files of other tools, reads them within limits, and keeps account of each line left behind.
//
// [Find] lists the candidates, [Peek] shows enough to recognise one, and [Open] reads it whatever its line ends.
// [Records] and [Document] parse JSON and report what they cannot read, with secrets masked in the reasons.
//
// It writes nothing. Recognising a format, skipping known records, masking their secrets and honouring a dry run are up to you.
// Package importtest checks an importer's dry run and its repeat.
package importer

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// The limits of a search under Import.From.
const (
	MaxDepth   = 4 // Folders below the one that is named.
	MaxEntries = 20_000
)

// skippedFolders are folders that hold other people's files, or Ganglion's own.
var skippedFolders = []string{".git", "node_modules", ".venv", "venv", "__pycache__"}

// Find gives the files to look at, each once. Every plugin gets the same Import.From, so a caller must still recognise each.
//
// Without From, they are those of usual that exist, where a folder stands for the files right in it; a relative path, as an
// unknown workspace gives, is ignored. With From, they are that file, or the files under that folder.
// In a folder, only files with one of the extensions (such as ".md") count.
func Find(in sdk.Import, extensions []string, usual ...string) ([]string, error) {
	f := finder{extensions: extensions, seen: map[string]bool{}}
	depth := 0
	if in.From != "" {
		usual = []string{in.From}
		depth = MaxDepth
	}
	for _, path := range usual {
		if filepath.IsAbs(path) {
			f.visit(path, depth, true)
		}
		if f.entries > MaxEntries {
			return nil, sdk.Fail(sdk.InvalidInput,
				lang.T("%s holds more than %d files and folders", "%s 中的文件和目录超过了 %d 个", path, MaxEntries),
				lang.T("Name a folder or a file in it.", "请指定其中的某个目录或文件。"))
		}
	}
	return f.files, nil
}

type finder struct {
	extensions []string
	seen       map[string]bool // With links resolved.
	entries    int
	files      []string
}

func (f *finder) visit(path string, depth int, named bool) {
	info, err := os.Stat(path)
	if err != nil || !named && info.Mode().IsRegular() && !slices.Contains(f.extensions, strings.ToLower(filepath.Ext(path))) {
		return
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || f.seen[resolved] {
		return
	}
	switch {
	case info.Mode().IsRegular():
		f.seen[resolved] = true
		f.files = append(f.files, path)
	case info.IsDir() && depth >= 0 && (named || !slices.Contains(skippedFolders, info.Name()) && !isOwnData(path)):
		f.seen[resolved] = true
		entries, _ := os.ReadDir(path) // What can be listed is looked at.
		for _, entry := range entries {
			f.entries++
			if f.entries > MaxEntries {
				return
			}
			f.visit(filepath.Join(path, entry.Name()), depth-1, false)
		}
	}
}

func isOwnData(dir string) bool {
	if filepath.Base(dir) != "ganglion" {
		return false
	}
	return slices.ContainsFunc([]string{"agents", "notes"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

// Named reports whether a file has one of the names, in any letter case.
func Named(path string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(filepath.Base(path), name) })
}

// Same reports whether two paths lead to one file.
func Same(a, b string) bool {
	first, err := os.Stat(a)
	second, otherErr := os.Stat(b)
	return err == nil && otherErr == nil && os.SameFile(first, second)
}

// Home is a path in the user's home folder, where old tools keep files wherever OpenClaw's state is. It is "" if there is no home.
func Home(parts ...string) string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(append([]string{home}, parts...)...)
}
