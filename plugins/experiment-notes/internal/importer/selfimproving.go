package importer

import (
	"os"
	"path/filepath"
	"strings"
	"time"

	"ganglion/kit/importer"
	"ganglion/kit/text/words"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/store"
	"ganglion/sdk/lang"
)

// skillFolder is where ivangdavila's skill keeps its files, in the home folder.
const skillFolder = "self-improving"

// tiers are its folders of lessons.
var tiers = []string{"projects", "domains", "archive"}

var (
	lessonHeading     = words.NewPattern(`\b(?:patterns?|rules?)\b|模式|规则|规律`)
	preferenceHeading = words.NewPattern(`\bpreferences?\b|偏好`)
	skillTitle        = words.NewPattern(`self-improving|\bhot\b`)
	placeholder       = words.NewPattern(`^[*_]*(?:\(.*\)|\[[^\]]*\]|\.{3}|…|none(?: yet)?\.?|暂无|无)?[*_]*$`)
	// tally is a count that the skill keeps beside a lesson, and raises.
	tally     = words.NewPattern(`(?i)\s*[(（](?:used|confirmed|count|seen|\d+\s*[x×次])[^)）]*[)）]$`)
	tableRule = words.NewPattern(`^[\s|:-]+$`)
)

func isSkillFolder(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, "corrections.md"))
	return err == nil || importer.Named(dir, skillFolder)
}

// isMemory recognises the skill's memory.md.
// OpenClaw's own MEMORY.md may have such headings too, so they alone count only in a file that the user named.
func isMemory(path, text string, named bool) bool {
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
	hasItsName := importer.Named(path, "memory.md")
	if hasItsName && isSkillFolder(filepath.Dir(path)) {
		return true
	}
	return lessons > 0 && (titled && (named || hasItsName) || named && lessons+preferences > 1)
}

// tierOf is the one of tiers that a file is in, or "".
func tierOf(path string) string {
	if dir := filepath.Dir(path); importer.Named(dir, tiers...) && isSkillFolder(filepath.Dir(dir)) {
		return strings.ToLower(filepath.Base(dir))
	}
	return ""
}

// readLessons reads memory.md, or with a tier one of that folder's files. Each item or paragraph is a lesson.
func readLessons(f *importer.File, tier string, clock fileClock) (notes []oldNote) {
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
				f.Leave(l.number, lang.T(
					"it is under no heading such as `## Patterns` or `## Rules`",
					"它不在 `## Patterns` 或 `## Rules` 这样的标题之下"))
			}
		default:
			note := oldNote{line: l.number, retired: tier == "archive"}
			note.Record = api.Record{
				ID:        stableID(topic, tally().ReplaceAllString(text, "")),
				Timestamp: clock.undated.Format(time.RFC3339),
				Lesson:    text,
				Tags:      tagsOf(topic),
				Source:    store.Distilled,
			}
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
