package legacy

import (
	"path/filepath"
	"strings"

	"ganglion/kit/importer"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/sdk/lang"
)

var (
	preferencesTitle = words.NewPattern(`(?i)^\PL*(?:confirmed |user |用户)?(?:preferences?|偏好)\PL*(?:\(.*\))?$`)
	otherSection     = words.NewPattern(`(?im)^#+\PL*(?:active |recent )?(?:patterns|rules)\b`)
	comments         = words.NewPattern(`(?s)<!--.*?-->`)
	// placeholder is a template's prompt, such as "(none yet)".
	placeholder = words.NewPattern(`(?i)^[_*]*(?:\([^()]*\)|（[^（）]*）|\[[^\[\]]*\]|none(?: yet)?\.?|暂无|\.{3}|…|[-*+]*)[_*]*$`)
)

// isSelfImproving leaves OpenClaw's own MEMORY.md alone, which may have the same headings.
func isSelfImproving(path, start string) bool {
	if isIn(path, "self-improving") {
		return importer.Named(path, "memory.md")
	}
	if filepath.Base(path) == "MEMORY.md" || isIn(path, "projects", "domains", "archive") || !otherSection.In(start) {
		return false
	}
	for l := range linesOf(start) {
		if l.level > 1 && preferencesTitle.In(l.title) {
			return importer.Named(path, "memory.md") || strings.Contains(strings.ToLower(start), "memory")
		}
	}
	return false
}

// readSelfImproving reads the Preferences of the skill's memory.md. Its other sections are lessons, for experiment-notes.
func readSelfImproving(f *File) {
	text := comments().ReplaceAllStringFunc(f.Text, func(comment string) string {
		return strings.Repeat("\n", strings.Count(comment, "\n"))
	})
	section := 0 // The level of the Preferences heading that we are under.
	itemIndent := 0
	for l := range linesOf(text) {
		if l.level > 0 && (section == 0 || l.level <= section) {
			section = 0
			if preferencesTitle.In(l.title) {
				section = l.level
			}
		}
		said := strings.TrimSpace(l.text)
		indent := len(l.text) - len(strings.TrimLeft(l.text, " \t"))
		if item := listItem().FindStringSubmatch(l.text); item != nil {
			said = item[2]
		}
		switch last := len(f.Memories) - 1; {
		case section == 0 || l.level > 0 || l.fenced || placeholder.In(said) || ruleLine.In(l.text) || strings.HasPrefix(said, ">"):
		case last >= 0 && indent > itemIndent && f.Memories[last].LastLine == l.number-1:
			f.Memories[last].Text += " " + said
			f.Memories[last].LastLine = l.number
		default:
			itemIndent = indent
			memory := Memory{Text: said, Type: api.Semantic, Tags: []string{api.TagPreference}, Time: f.modified, LastLine: l.number}
			f.add(l.number, memory, lang.Text{})
		}
	}
}
