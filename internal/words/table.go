package words

import "strings"

// Cells splits a row of a Markdown table, in which \| is a bar.
func Cells(row string) (cells []string) {
	row = strings.TrimSuffix(strings.TrimPrefix(strings.ReplaceAll(strings.TrimSpace(row), `\|`, "\x00"), "|"), "|")
	for cell := range strings.SplitSeq(row, "|") {
		cells = append(cells, strings.ReplaceAll(strings.TrimSpace(cell), "\x00", "|"))
	}
	return cells
}
