package legacy

import (
	"path/filepath"
	"strings"
	"time"

	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/sdk/lang"
)

var (
	categorySigns = []struct {
		category api.Category
		signs    words.Pattern
	}{
		{api.Preferences, words.NewPattern(`(?i)preferences|偏好`)},
		{api.Skills, words.NewPattern(`(?i)skills|技能`)},
		{api.Important, words.NewPattern(`(?i)important|重要`)},
		{api.Identity, words.NewPattern(`(?i)identity|身份`)},
	}
	titleAndQuote  = words.NewPattern(`(?m)^#\s*([^#\n]+)\n\s*>`)
	closedEntry    = words.NewPattern(`(?ms)^##[^#].*^\s*---\s*$`)
	preferenceLine = words.NewPattern(`(?m)^[\t\p{Zs}]*[-*+][\t\p{Zs}]*\*\*([^*\n]+?)(?:\*\*\p{Zs}*[:：]|[:：]\*\*)(.*)$`)
	datedHeading   = words.NewPattern(`^\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}日?(?:[ T]+[\d:：.]+(?i: ?[ap]m)?)?$`)
)

func categoryIn(text string) api.Category {
	for _, c := range categorySigns {
		if c.signs.In(text) {
			return c.category
		}
	}
	return ""
}

func titleCategory(text string) api.Category {
	if match := titleAndQuote().FindStringSubmatch(text); match != nil {
		return categoryIn(match[1])
	}
	return ""
}

// isLongterm takes a file outside its folder only with the title, the quoted line and an entry that the old tool writes.
func isLongterm(path, start string) bool {
	if isIn(path, "longterm") {
		return isMarkdown(path)
	}
	category := titleCategory(start)
	isOpenClaws := strings.Contains(" IDENTITY.md USER.md MEMORY.md SKILL.md ", " "+filepath.Base(path)+" ")
	return category != "" && !isOpenClaws && (closedEntry.In(start) || category == api.Preferences && preferenceLine.In(start))
}

// entry is a heading with the text under it, or text under none.
type entry struct {
	key         string
	time        time.Time
	unclear     lang.Text // Why its heading is no time.
	body        []string
	first, last int
}

// readLongterm reads a category's file: a title and a quoted line, then entries of a heading, a body and a rule.
func readLongterm(f *File) {
	category := categoryIn(filepath.Base(f.Path))
	if category == "" {
		category = titleCategory(f.Text)
	}
	current := entry{time: f.modified}
	inHeader := true
	for l := range linesOf(f.Text) {
		trimmed := strings.TrimSpace(l.text)
		inHeader = inHeader && (trimmed == "" || l.level == 1 || trimmed[0] == '>')
		if inHeader {
			continue
		}
		switch match := preferenceLine().FindStringSubmatch(l.text); {
		case l.level == 2:
			f.addEntry(category, current)
			current = entry{key: l.title, time: f.modified, first: l.number}
			if datedHeading.In(l.title) {
				current.key = ""
				current.time, current.unclear = f.timeOf(value(l.title), f.modified)
			}
		case !l.fenced && ruleLine.In(l.text):
			f.addEntry(category, current)
			current = entry{time: f.modified}
		case !l.fenced && match != nil && category == api.Preferences:
			f.prefer(l.number, strings.TrimSpace(match[1]), strings.TrimSpace(match[2]), current.time)
		case trimmed != "" || len(current.body) > 0:
			if current.first == 0 {
				current.first = l.number
			}
			current.body = append(current.body, l.text)
			current.last = l.number
		}
	}
	f.addEntry(category, current)
}

func (f *File) addEntry(category api.Category, e entry) {
	memory := Memory{Text: strings.TrimSpace(strings.Join(e.body, "\n")), Type: api.Semantic, Time: e.time, LastLine: e.last}
	if memory.Text == "" {
		return
	}
	if e.key != "" {
		memory.Text = e.key + ": " + memory.Text
	}
	switch category {
	case api.Preferences:
		memory.Tags = []string{api.TagPreference}
		memory.Preference = e.key
	case api.Skills:
		memory.Type = api.Procedural
	case api.Identity:
		memory.Type = api.Self
	case api.Important:
		memory.Important = true
	}
	f.add(e.first, memory, e.unclear)
}
