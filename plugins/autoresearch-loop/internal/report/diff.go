package report

import (
	"slices"
	"strconv"
	"strings"

	"ganglion/plugins/autoresearch-loop/api"
)

const fileHeader = "diff --git "

// filePatch is one file's part of a patch.
type filePatch struct {
	api.FileChange
	lines []string
	size  int
}

// abridge lists every file of a patch, and gives about room bytes of it. The small files are given whole, and the large ones
// share what is left, so that a generated file cannot hide the one line that matters.
func abridge(patch string, room int) (changes []api.FileChange, diff string) {
	files := splitByFile(patch)
	bySize := slices.SortedStableFunc(slices.Values(files), func(a, b *filePatch) int { return a.size - b.size })
	for i, file := range bySize {
		room -= file.cutTo(room / (len(files) - i))
	}
	var shown strings.Builder
	for _, file := range files {
		changes = append(changes, file.FileChange)
		shown.WriteString(strings.Join(file.lines, ""))
	}
	return changes, shown.String()
}

// cutTo always keeps the first line, which names the file. It gives the size that is kept.
func (f *filePatch) cutTo(room int) (size int) {
	for i, line := range f.lines {
		if i > 0 && size+len(line) > room {
			f.Cut = len(f.lines) - i
			f.lines = f.lines[:i]
			break
		}
		size += len(line)
	}
	return size
}

func splitByFile(patch string) (files []*filePatch) {
	inHunk := false
	for line := range strings.Lines(patch) {
		// A file that becomes a link has two parts.
		if strings.HasPrefix(line, fileHeader) {
			inHunk = false
			if len(files) == 0 || files[len(files)-1].lines[0] != line {
				files = append(files, &filePatch{FileChange: api.FileChange{Path: pathIn(line)}})
			}
		}
		if len(files) == 0 || files[len(files)-1].Binary {
			continue
		}
		file := files[len(files)-1]
		switch {
		case strings.HasPrefix(line, "@@"):
			inHunk = true
		case inHunk && line[0] == '+':
			file.Added++
		case inHunk && line[0] == '-':
			file.Removed++
		case strings.HasPrefix(line, "GIT binary patch"):
			file.Binary = true
		}
		file.lines = append(file.lines, line)
		file.size += len(line)
	}
	return files
}

// pathIn reads "diff --git a/NAME b/NAME". The patches have no renames, so its halves are alike, whatever spaces they hold.
func pathIn(header string) string {
	names := strings.TrimSuffix(strings.TrimPrefix(header, fileHeader), "\n")
	name := names[:len(names)/2]
	if unquoted, err := strconv.Unquote(name); err == nil {
		name = unquoted
	}
	return strings.TrimPrefix(name, "a/")
}
