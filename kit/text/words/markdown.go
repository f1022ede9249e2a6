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

// Heading matches a heading's marks and its title. People often leave out the space between them.
var Heading = NewPattern(`^ {0,3}(#{1,6})\s*([^#\s].*?)[\s#]*$`)

var fenceMark = NewPattern("^\\s*(`{3,}|~{3,})[^`]*$")

// Fence is the mark that opened a block of code.
type Fence string

// OpenedBy gives the fence that a line opens, or "".
func OpenedBy(line string) Fence {
	if match := fenceMark().FindStringSubmatch(line); match != nil {
		return Fence(match[1])
	}
	return ""
}

// ClosedBy reports whether a line ends the block.
func (f Fence) ClosedBy(line string) bool {
	line = strings.TrimSpace(line)
	return f != "" && strings.HasPrefix(line, string(f)) && strings.Trim(line, string(f[:1])) == ""
}
