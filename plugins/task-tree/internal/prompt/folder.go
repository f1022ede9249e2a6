package prompt

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/kit/durable"
	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

// The bounds of the view of a work folder.
const (
	viewLevels     = 3
	listedFiles    = 60
	filesInAFolder = 15 // Below the top, so that one folder of many hides no other.
	shownRows      = 4  // With the header.
	rowCharacters  = 200
	rowsBudget     = 3500
	headBytes      = 4 << 10
)

var (
	table = words.NewPattern(`(?i)\.(?:csv|tsv|jsonl|ndjson|psv)$`)
	// unlisted are dependencies, and our own scripts.
	unlisted = words.NewPattern(`^(?:\.|node_modules$|__pycache__$|venv$|task_t\d+(?:_look)?\.\w+$)`)
)

// listFolder shows each table's first rows, since guessing at columns and formats is the commonest failure.
// It goes level by level, and follows no link.
func listFolder(dir string) string {
	var lines []string
	budget := rowsBudget
	folders := []string{"."}
	for len(folders) > 0 && len(lines) < listedFiles {
		folder := folders[0]
		folders = folders[1:]
		entries, _ := os.ReadDir(filepath.Join(dir, folder)) // Running the script names a folder that is missing.
		entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return unlisted.In(entry.Name()) })
		room := listedFiles - len(lines)
		if folder != "." {
			room = min(room, filesInAFolder)
		}
		for _, entry := range entries[:min(len(entries), room)] {
			name := filepath.ToSlash(filepath.Join(folder, entry.Name()))
			if entry.IsDir() && strings.Count(name, "/")+1 < viewLevels {
				folders = append(folders, name)
			}
			lines = append(lines, describe(dir, name, entry, &budget))
		}
		if len(entries) > room {
			lines = append(lines, fmt.Sprintf("and %d more in %s/", len(entries)-room, folder))
		}
	}
	return strings.Join(lines, "\n")
}

func describe(dir, name string, entry fs.DirEntry, budget *int) string {
	info, err := entry.Info()
	switch {
	case entry.IsDir():
		return name + "/"
	case err != nil || !entry.Type().IsRegular():
		return name
	}
	line := fmt.Sprintf("%s (%d bytes)", name, info.Size())
	if !table.In(name) || *budget <= 0 {
		return line
	}
	rows := firstRows(filepath.Join(dir, name))
	*budget -= utf8.RuneCountInString(rows)
	return line + rows
}

func firstRows(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	raw := make([]byte, headBytes)
	size, _ := io.ReadFull(file, raw) // As much as there is.
	raw = raw[:size]
	head, _ := io.ReadAll(durable.TextReader(bytes.NewReader(raw))) // It is in memory.
	rows := strings.Split(strings.TrimRight(strings.ReplaceAll(string(head), "\r\n", "\n"), "\n"), "\n")
	rows = rows[:min(len(rows), shownRows)]
	for i, row := range rows {
		rows[i] = lang.Clip(redact.Secrets(strings.ToValidUTF8(row, "\uFFFD")), rowCharacters)
	}
	text := strings.Join(rows, "\n    ")
	switch {
	case strings.Contains(text, "\uFFFD"):
		return ", which is not in UTF-8, starts:\n    " + text
	case !bytes.HasPrefix(head, raw[:min(len(raw), 2)]):
		return ", which has a byte order mark, starts:\n    " + text
	}
	return " starts:\n    " + text
}
