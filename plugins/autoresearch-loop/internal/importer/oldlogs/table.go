package oldlogs

import (
	"encoding/csv"
	"slices"
	"strings"
	"time"

	"ganglion/kit/importer"
	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

const (
	// headerWithin is how many lines of titles and comments may stand above the header.
	headerWithin = 50
	maxCellLines = 20
)

var (
	directionLine = words.NewPattern(`metric[ _-]direction\s*:?[\s,;"]*([a-z_ ]+)`)
	// notMetrics are the columns that are known to hold something else.
	notMetrics = []string{"", "iteration", "timestamp", "commit", "status", "description", "delta", "guard", "guard metric", "memory gb"}
)

// header is the first row of karpathy's or uditgoenka's table, which a spreadsheet may have saved with another separator.
type header struct {
	line      int // Counted from 0.
	separator rune
	names     []string
	written   []string
	metric    int
}

func headerOf(lines []string) (h header, found bool) {
	for number, line := range lines[:min(len(lines), headerWithin)] {
		for _, separator := range "\t,;|" {
			h := header{line: number, separator: separator}
			h.readNames(line)
			hasOwnColumn := h.has("description") || h.has("metric") || h.has("val bpb")
			if h.has("commit") && h.has("status") && h.metric >= 0 && hasOwnColumn {
				return h, true
			}
		}
	}
	return header{}, false
}

// readNames takes a line for the header, and finds the metric's column in it.
func (h *header) readNames(line string) {
	h.written = h.split(line)
	for _, name := range h.written {
		h.names = append(h.names, plain(name))
	}
	h.metric = slices.IndexFunc(h.names, func(name string) bool { return name == "metric" || name == "val bpb" })
	if h.metric < 0 {
		h.metric = slices.IndexFunc(h.names, func(name string) bool { return !slices.Contains(notMetrics, name) })
	}
}

func (h header) has(name string) bool { return slices.Contains(h.names, name) }

func (h header) quoted(text string) ([]string, error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma = h.separator
	return reader.Read()
}

// split reads quotes as a spreadsheet writes them. The tools themselves quote nothing, so any other quotation mark is text.
func (h header) split(text string) []string {
	if cells, err := h.quoted(text); err == nil {
		return cells
	}
	return strings.Split(text, string(h.separator))
}

// row gives the cells that start on the first line, and how many lines they take.
func (h header) row(lines []string) (cells []string, taken int) {
	if _, err := h.quoted(lines[0]); err != nil && lines[0] != "" {
		for taken = 2; taken <= min(len(lines), maxCellLines); taken++ {
			if slices.ContainsFunc(h.split(lines[taken-1])[1:], hasFigure) {
				break // A line with a status is a row of its own.
			}
			if cells, err := h.quoted(strings.Join(lines[:taken], "\n")); err == nil {
				return cells, taken
			}
		}
	}
	return h.split(lines[0]), 1
}

// TableFormat names the tool whose table a text starts, or is "".
func TableFormat(text string) string {
	switch h, found := headerOf(strings.Split(text, "\n")); {
	case !found:
		return ""
	case h.has("iteration"):
		return "uditgoenka-autoresearch"
	}
	return "karpathy-autoresearch"
}

type tableRow struct {
	line  int
	cells []string
}

func (h header) cell(row tableRow, name string) string {
	if at := slices.Index(h.names, name); at >= 0 && at < len(row.cells) {
		return strings.TrimSpace(row.cells[at])
	}
	return ""
}

func (h header) rows(f *importer.File, lines []string) (rows []tableRow) {
	width := len(h.names)
	description := slices.Index(h.names, "description")
	for at := h.line + 1; at < len(lines); {
		cells, taken := h.row(lines[at:])
		row := tableRow{line: at + 1, cells: cells}
		text := strings.TrimSpace(strings.Join(cells, ""))
		at += taken
		for len(row.cells) > width && strings.TrimSpace(row.cells[len(row.cells)-1]) == "" {
			row.cells = row.cells[:len(row.cells)-1]
		}
		switch {
		case text == "" || strings.HasPrefix(text, "#") || text == "```" || plain(h.cell(row, "status")) == "status":
			continue
		case len(row.cells) > width && description == width-1: // The description holds the separator.
			row.cells = append(row.cells[:description], strings.Join(row.cells[description:], string(h.separator)))
		case len(row.cells) > width || len(row.cells) <= max(h.metric, slices.Index(h.names, "status")):
			f.Leave(row.line, lang.T("the row has %d cells, and the header %d", "该行有 %d 格，而表头有 %d 格", len(row.cells), width))
			continue
		}
		rows = append(rows, row)
	}
	return rows
}

// parse gives the attempt that a row logs. mark is the decimal mark of the metric's column.
func (h header) parse(row tableRow, mark rune, zone *time.Location) (attempt Row, err error) {
	attempt = Row{Status: h.cell(row, "status"), Commit: h.cell(row, "commit"), Description: h.cell(row, "description")}
	if hasFigure(attempt.Status) {
		attempt.Metric, err = figure(row.cells[h.metric], mark)
	}
	if written := h.cell(row, "timestamp"); err == nil && written != "" && written != "-" {
		attempt.Time, err = when.Parse(written, zone)
	}
	return attempt, err
}

// statedDirection gives what the comments above the header say of the metric's direction, or "".
func statedDirection(above []string) string {
	match := directionLine().FindStringSubmatch(words.Fold(strings.Join(above, "\n")))
	if match == nil {
		return ""
	}
	return match[1]
}

// Table reads karpathy's results.tsv, or uditgoenka's.
func Table(f *importer.File, zone *time.Location) []Log {
	lines := strings.Split(f.Text, "\n")
	h, found := headerOf(lines)
	if !found {
		f.Leave(0, lang.T("no header names the columns commit, status, description and a metric, between tabs, commas or semicolons",
			"没有找到表头：应有 commit、status、description 和一个指标列，以制表符、逗号或分号分隔"))
		return nil
	}
	log := Log{Metric: cleaned(h.written[h.metric]), FirstIsBaseline: !h.has("iteration"), start: h.line + 1}
	log.Direction = directionOf(statedDirection(lines[:h.line]), log.Metric)
	rows := h.rows(f, lines)
	var figures []string
	for _, row := range rows {
		figures = append(figures, row.cells[h.metric])
	}
	mark := decimalMarkOf(figures)
	for _, row := range rows {
		attempt, err := h.parse(row, mark, zone)
		if err != nil {
			f.Fail(row.line, err)
			continue
		}
		log.add(f, row.line, attempt)
	}
	var unused []string
	for i, name := range h.names {
		if i != h.metric && !slices.Contains([]string{"", "iteration", "timestamp", "commit", "status", "description"}, name) {
			unused = append(unused, cleaned(h.written[i]))
		}
	}
	if len(unused) > 0 {
		f.Remark(lang.T("These columns have no counterpart: %s.", "以下各列没有对应项：%s。", lang.Clip(strings.Join(unused, ", "), 200)))
	}
	return []Log{log}
}
