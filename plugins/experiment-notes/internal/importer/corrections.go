package importer

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ganglion/kit/importer"
	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/store"
	"ganglion/sdk/lang"
)

var (
	timeAndTopic = words.NewPattern(`^\[?(\d{1,2}:\d\d(?::\d\d)?(?:\s*[AaPp][Mm])?)\]?\s*[—–:：-]*\s*(.*)$`)
	columnNames  = []words.Pattern{
		words.NewPattern(`date|when|日期|时间`),
		words.NewPattern(`wrong|mistake|error|错`),
		words.NewPattern(`right|correct|answer|fix|正`),
		words.NewPattern(`status|状态`),
	}
)

// isCorrections recognises corrections.md, in either shape.
func isCorrections(path, text string) bool {
	if importer.Named(path, "corrections.md") && importer.Named(filepath.Dir(path), skillFolder) {
		return true
	}
	timed := false
	return slices.ContainsFunc(scan(text), func(l line) bool {
		label, _ := l.field()
		timed = timed || l.level > 0 && timeAndTopic.In(l.text)
		return timed && label == "correction" || !l.fenced && columnsOf(cellsOf(l.text)) != nil
	})
}

// columnsOf gives where a table's head has the date, the mistake, the right answer and the status, or nil.
func columnsOf(cells []string) (columns []int) {
	if len(cells) != len(columnNames) {
		return nil
	}
	for _, name := range columnNames {
		at := slices.IndexFunc(cells, func(cell string) bool { return name.In(words.Fold(cell)) })
		if at < 0 || slices.Contains(columns, at) {
			return nil
		}
		columns = append(columns, at)
	}
	return columns
}

// correction is one as it is written.
type correction struct {
	line                               int
	day, clock, topic, lesson, context string
	seen                               int
}

// readCorrections reads corrections.md: rows of a table, or bullets under a date and a time.
func readCorrections(f *importer.File, clock fileClock) (notes []oldNote) {
	for _, c := range correctionsOf(f) {
		at := clock.undated
		var err error
		if c.day != "" {
			at, err = when.Parse(strings.TrimSpace(c.day+" "+c.clock), clock.zone)
		}
		switch {
		case strings.Contains(strings.ToUpper(c.day), "YYYY"): // The template's.
		case err != nil:
			f.Fail(c.line, err)
		case c.lesson == "":
			f.Leave(c.line, lang.T("it does not say what is right", "没有写正确的做法"))
		default:
			record := api.Record{
				ID:        stableID(c.topic, c.lesson),
				Timestamp: at.Format(time.RFC3339),
				Task:      c.topic,
				Lesson:    c.lesson,
				Tags:      []string{},
				Source:    store.Correction,
			}
			if c.context != "" {
				record.Attempt = &api.Attempt{Description: c.context}
			}
			notes = append(notes, oldNote{Record: record, line: c.line, seen: c.seen})
		}
	}
	return notes
}

func correctionsOf(f *importer.File) (all []*correction) {
	var open *correction
	day, columns := "", []int{0, 1, 2, 3}
	lines := slices.DeleteFunc(scan(f.Text), func(l line) bool { return l.fenced })
	for i, l := range lines {
		label, value := l.field()
		switch timed, cells := timeAndTopic().FindStringSubmatch(l.text), cellsOf(l.text); {
		case l.level > 0 && timed != nil:
			open = &correction{line: l.number, day: day, clock: timed[1], topic: timed[2]}
			all = append(all, open)
		case l.level > 2 && day != "":
			open = &correction{line: l.number, day: day, topic: l.text}
			all = append(all, open)
		case l.level > 0:
			day = ""
			open = nil
			if l.level > 1 && len(firstNumber().FindAllString(l.text, -1)) > 1 || strings.Contains(l.text, "YYYY") {
				day = strings.Trim(l.text, "[]")
			}
		case open != nil:
			open.take(l, label, value)
		case cells != nil && tableRule.In(l.text):
		case cells != nil && (i+1 < len(lines) && strings.Contains(lines[i+1].text, "-") && tableRule.In(lines[i+1].text)):
			if named := columnsOf(cells); named != nil {
				columns = named
			}
		case len(cells) == len(columns):
			all = append(all, &correction{
				line:    l.number,
				day:     cells[columns[0]],
				topic:   cells[columns[1]],
				lesson:  cells[columns[2]],
				context: cells[columns[3]],
			})
		case cells != nil:
			f.Leave(l.number, lang.T(
				"the row has %d cells, not 4; write a | in a cell as \\|",
				"该行有 %d 格，应为 4 格；格内的 | 请写成 \\|", len(cells)))
		case l.isItem() || day != "":
			f.Leave(l.number, lang.T(
				"it is in no table, and under no heading such as `### 14:30 — topic`",
				"它既不在表格中，也不在 `### 14:30 — 主题` 这样的标题之下"))
		}
	}
	return all
}

func (c *correction) take(l line, label, value string) {
	switch {
	case label == "correction" || label == "纠正":
		c.lesson = joined("\n", c.lesson, cmp.Or(unquoted(value), value))
	case label == "count" || label == "次数":
		c.seen = countIn(value)
	case !l.isItem() && label == "" && c.context == "":
		c.lesson = joined(" ", c.lesson, l.bare())
	default:
		c.context = joined("\n", c.context, strings.ReplaceAll(l.bare(), "**", ""))
	}
}

// unquoted is the text between a pair of quotation marks that encloses all of it, or "".
func unquoted(text string) string {
	inner := strings.Trim(text, `"“”`)
	if strings.ContainsAny(inner, `"“”`) || !strings.HasSuffix(text, `"`) && !strings.HasSuffix(text, "”") || strings.HasPrefix(text, inner) {
		return ""
	}
	return inner
}
