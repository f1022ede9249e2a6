package prompt

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/durable"
	"ganglion/kit/redact"
)

const listedFiles = 30

// listFolder shows a table's header, since guessing column names is the commonest failure.
func listFolder(dir string) string {
	entries, _ := os.ReadDir(dir) // Running the script names a folder that is missing.
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return entry.Name()[0] == '.' })
	var lines []string
	for _, entry := range entries[:min(len(entries), listedFiles)] {
		line := entry.Name()
		if entry.IsDir() {
			line += "/"
		} else if isTable(entry) {
			line += ", whose first line is: " + firstLine(filepath.Join(dir, entry.Name()))
		}
		lines = append(lines, line)
	}
	if len(entries) > listedFiles {
		lines = append(lines, fmt.Sprintf("and %d more", len(entries)-listedFiles))
	}
	return strings.Join(lines, "\n")
}

func isTable(entry os.DirEntry) bool {
	extension := strings.ToLower(filepath.Ext(entry.Name()))
	return entry.Type().IsRegular() && (extension == ".csv" || extension == ".tsv")
}

func firstLine(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	head, _ := io.ReadAll(io.LimitReader(durable.TextReader(file), 300)) // As much as there is.
	line, _, _ := strings.Cut(strings.ToValidUTF8(string(head), "\uFFFD"), "\n")
	return redact.Secrets(strings.TrimSpace(line))
}
