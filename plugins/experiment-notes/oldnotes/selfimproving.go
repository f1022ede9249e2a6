package oldnotes

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ganglion/kit/importer"
	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/sdk/lang"
)

const (
	distilled  = "distilled"
	correction = "correction"

	// SkillFolder is where ivangdavila's skill keeps its files, in the home folder.
	SkillFolder = "self-improving"
)

// Tiers are its folders of lessons.
var Tiers = []string{"projects", "domains", "archive"}

var (
	lessonHeading     = words.NewPattern(`\b(?:patterns?|rules?)\b|模式|规则|规律`)
	preferenceHeading = words.NewPattern(`\bpreferences?\b|偏好`)
	skillTitle        = words.NewPattern(`self-improving|\bhot\b`)
	placeholder       = words.NewPattern(`^[*_]*(?:\(.*\)|\[[^\]]*\]|\.{3}|…|none(?: yet)?\.?|暂无|无)?[*_]*$`)
	// tally is a count that the skill keeps beside a lesson, and raises.
	tally        = words.NewPattern(`(?i)\s*[(（](?:used|confirmed|count|seen|\d+\s*[x×次])[^)）]*[)）]$`)
	tableRule    = words.NewPattern(`^[\s|:-]+$`)
	timeAndTopic = words.NewPattern(`^\[?(\d{1,2}:\d\d(?::\d\d)?(?:\s*[AaPp][Mm])?)\]?\s*[—–:：-]*\s*(.*)$`)
	columnNames  = []words.Pattern{
		words.NewPattern(`date|when|日期|时间`), words.NewPattern(`wrong|mistake|error|错`), words.NewPattern(`right|correct|answer|fix|正`), words.NewPattern(`status|状态`),
	}
)

func isSkillFolder(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "corrections.md"))
	return err == nil || importer.Named(dir, SkillFolder)
}

// IsMemory recognises the skill's memory.md. OpenClaw's own MEMORY.md may have such headings too, so they alone count only in a file that the user named.
func IsMemory(path, text string, named bool) bool {
	lessons, preferences, titled := 0, 0, false
	for _, l := range scan(text) {
		switch title := words.Fold(l.text); {
		case l.level == 0:
		case l.level == 1 && skillTitle.In(title):
			titled = true
		case lessonHeading.In(title):
			lessons++
		case preferenceHeading.In(title):
			preferences++
		}
	}
	isMemory := importer.Named(path, "memory.md")
	return isMemory && isSkillFolder(filepath.Dir(path)) || lessons > 0 && (titled && (named || isMemory) || named && lessons+preferences > 1)
}

// TierOf is the one of Tiers that a file is in, or "".
func TierOf(path string) string {
	if dir := filepath.Dir(path); importer.Named(dir, Tiers...) && isSkillFolder(filepath.Dir(dir)) {
		return strings.ToLower(filepath.Base(dir))
	}
	return ""
}

// IsCorrections recognises corrections.md, in either shape.
func IsCorrections(path, text string) bool {
	timed := false
	return importer.Named(path, "corrections.md") && importer.Named(filepath.Dir(path), SkillFolder) || slices.ContainsFunc(scan(text), func(l line) bool {
		label, _ := l.field()
		timed = timed || l.level > 0 && timeAndTopic.In(l.text)
		return timed && label == correction || !l.fenced && columnsOf(cellsOf(l.text)) != nil
	})
}

// Lessons reads memory.md, or with a tier one of that folder's files. Each item or paragraph is a lesson.
func Lessons(f *importer.File, tier string, clock Clock) (notes []Note) {
	topic := ""
	if tier != "" && tier != "archive" {
		topic = strings.TrimSuffix(filepath.Base(f.Path), filepath.Ext(f.Path))
	}
	var section line
	for _, l := range paragraphs(scan(f.Text)) {
		title, text := words.Fold(section.text), l.bare()
		label, _ := l.field()
		switch {
		case l.level > 0:
			if l.level <= section.level || !lessonHeading.In(title) && !preferenceHeading.In(title) || section.level == 1 {
				section = l
			}
		case placeholder.In(words.Fold(text)), strings.HasPrefix(text, ">"), label == "inherits", label == "last updated":
		case tier == "" && preferenceHeading.In(title): // They become memories.
		case tier == "" && !lessonHeading.In(title):
			if section.level > 1 {
				f.Remark(lang.T("The section “%s” has no counterpart.", "“%s”一节没有对应项。", lang.Clip(section.text, 40)))
			} else if l.isItem() {
				f.Leave(l.number, lang.T("it is under no heading such as `## Patterns` or `## Rules`", "它不在 `## Patterns` 或 `## Rules` 这样的标题之下"))
			}
		default:
			note := Note{Line: l.number, Retired: tier == "archive"}
			note.Record = api.Record{ID: ID(topic, tally().ReplaceAllString(text, "")), Timestamp: clock.Undated.Format(time.RFC3339), Lesson: text, Tags: tagsOf(topic), Source: distilled}
			if tier == "projects" {
				note.Project = topic
			}
			notes = append(notes, note)
		}
	}
	return notes
}

// paragraphs joins an item with the lines that carry it on, and drops what is fenced, and a table's head.
func paragraphs(lines []line) (joined []line) {
	last := 0
	for _, l := range lines {
		at, isRow := len(joined)-1, strings.HasPrefix(l.bare(), "|")
		follows := at >= 0 && joined[at].level == 0 && l.level == 0 && l.number == last+1
		switch {
		case l.fenced:
			continue
		case isRow && tableRule.In(l.text) && follows:
			joined = joined[:at]
		case isRow:
			l.text = "- " + strings.Join(cellsOf(l.text), "; ")
			joined = append(joined, l)
		case follows && (!l.isItem() || indent(l) > indent(joined[at])):
			joined[at].text += " " + l.bare()
		default:
			joined = append(joined, l)
		}
		last = l.number
	}
	return joined
}

func indent(l line) int { return len(l.text) - len(strings.TrimLeft(l.text, " \t")) }

func cellsOf(text string) []string {
	if !strings.Contains(text, "|") {
		return nil
	}
	return words.Cells(text)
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

// corrected is a correction as it is written.
type corrected struct {
	line                               int
	day, clock, topic, lesson, context string
	seen                               int
}

// Corrections reads corrections.md: rows of a table, or bullets under a date and a time.
func Corrections(f *importer.File, clock Clock) (notes []Note) {
	for _, c := range correctionsOf(f) {
		at, err := clock.Undated, error(nil)
		if c.day != "" {
			at, err = when.Parse(strings.TrimSpace(c.day+" "+c.clock), clock.Zone)
		}
		switch {
		case strings.Contains(strings.ToUpper(c.day), "YYYY"): // The template's.
		case err != nil:
			f.Fail(c.line, err)
		case c.lesson == "":
			f.Leave(c.line, lang.T("it does not say what is right", "没有写正确的做法"))
		default:
			record := api.Record{ID: ID(c.topic, c.lesson), Timestamp: at.Format(time.RFC3339), Task: c.topic, Lesson: c.lesson, Tags: []string{}, Source: correction}
			if c.context != "" {
				record.Attempt = &api.Attempt{Description: c.context}
			}
			notes = append(notes, Note{Record: record, Line: c.line, Seen: c.seen})
		}
	}
	return notes
}

func correctionsOf(f *importer.File) (all []*corrected) {
	var open *corrected
	day, columns := "", []int{0, 1, 2, 3}
	lines := slices.DeleteFunc(scan(f.Text), func(l line) bool { return l.fenced })
	for i, l := range lines {
		label, value := l.field()
		switch timed, cells := timeAndTopic().FindStringSubmatch(l.text), cellsOf(l.text); {
		case l.level > 0 && timed != nil:
			open = &corrected{line: l.number, day: day, clock: timed[1], topic: timed[2]}
			all = append(all, open)
		case l.level > 2 && day != "":
			open = &corrected{line: l.number, day: day, topic: l.text}
			all = append(all, open)
		case l.level > 0:
			if day, open = "", nil; l.level > 1 && len(firstNumber().FindAllString(l.text, -1)) > 1 || strings.Contains(l.text, "YYYY") {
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
			all = append(all, &corrected{line: l.number, day: cells[columns[0]], topic: cells[columns[1]], lesson: cells[columns[2]], context: cells[columns[3]]})
		case cells != nil:
			f.Leave(l.number, lang.T("the row has %d cells, not 4; write a | in a cell as \\|", "该行有 %d 格，应为 4 格；格内的 | 请写成 \\|", len(cells)))
		case l.isItem() || day != "":
			f.Leave(l.number, lang.T("it is in no table, and under no heading such as `### 14:30 — topic`", "它既不在表格中，也不在 `### 14:30 — 主题` 这样的标题之下"))
		}
	}
	return all
}

func (c *corrected) take(l line, label, value string) {
	switch {
	case label == correction || label == "纠正":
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
