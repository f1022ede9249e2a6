// Package importer is what every importer needs: it finds the files of other tools, reads them within limits, and keeps account of each line left behind.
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

// passedOver are folders that hold other people's files, or Ganglion's own.
var passedOver = []string{".git", "node_modules", ".venv", "venv", "__pycache__"}

// Find gives the files to look at, each once. Every plugin gets the same Import.From, so a caller must still recognise each.
//
// Without From, they are those of usual that exist, where a folder stands for the files right in it; a relative path, as an
// unknown workspace gives, is ignored. With From, they are that file, or the files under that folder.
// In a folder, only files with one of the extensions (such as ".md") count.
func Find(in sdk.Import, extensions []string, usual ...string) ([]string, error) {
	s := search{extensions: extensions, seen: map[string]bool{}}
	depth := 0
	if in.From != "" {
		usual, depth = []string{in.From}, MaxDepth
	}
	for _, path := range usual {
		if filepath.IsAbs(path) {
			s.visit(path, depth, true)
		}
		if s.entries > MaxEntries {
			return nil, sdk.Fail(sdk.InvalidInput, lang.T("%s holds more than %d files and folders", "%s 中的文件和目录超过了 %d 个", path, MaxEntries), lang.T("Name a folder or a file in it.", "请指定其中的某个目录或文件。"))
		}
	}
	return s.files, nil
}

type search struct {
	extensions []string
	seen       map[string]bool // With links resolved.
	entries    int
	files      []string
}

func (s *search) visit(path string, depth int, named bool) {
	info, err := os.Stat(path)
	if err != nil || !named && info.Mode().IsRegular() && !slices.Contains(s.extensions, strings.ToLower(filepath.Ext(path))) {
		return
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil || s.seen[resolved] {
		return
	}
	switch {
	case info.Mode().IsRegular():
		s.seen[resolved], s.files = true, append(s.files, path)
	case info.IsDir() && depth >= 0 && (named || !slices.Contains(passedOver, info.Name()) && !isOwnData(path)):
		s.seen[resolved] = true
		entries, _ := os.ReadDir(path) // What can be listed is looked at.
		for _, entry := range entries {
			if s.entries++; s.entries > MaxEntries {
				return
			}
			s.visit(filepath.Join(path, entry.Name()), depth-1, false)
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
