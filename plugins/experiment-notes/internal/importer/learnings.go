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

// unconfirmed ends a fix that was only suggested, since the model is otherwise told that it worked.
const unconfirmed = " (suggested, not confirmed)"

var (
	entryHeading = words.NewPattern(`(?i)^[*\[【]*((LRN|ERR|FEAT)-(\d{8}|YYYYMMDD)-\w+)[*\]】]*\s*(.*)$`)
	backticked   = words.NewPattern("`([^`]+)`")
)

// isLearnings recognises a file of pskoett's, by its name or by an entry in it.
func isLearnings(path, text string) bool {
	if importer.Named(path, "LEARNINGS.md", "ERRORS.md", "FEATURE_REQUESTS.md") && importer.Named(filepath.Dir(path), ".learnings") {
		return true
	}
	return slices.ContainsFunc(scan(text), func(l line) bool { return l.level > 0 && entryHeading.In(l.text) })
}

// entry is what stands under a heading such as `## [ERR-20260502-001] npm`.
type entry struct {
	start                line
	id, kind, day, title string
	fields               map[string]string
	sections             map[string][]line
	order                []string
}

// readLearnings reads LEARNINGS.md, ERRORS.md or FEATURE_REQUESTS.md.
func readLearnings(f *importer.File, clock fileClock) (notes []oldNote) {
	for _, e := range entriesOf(f) {
		if strings.EqualFold(e.day, "YYYYMMDD") { // The template's.
			continue
		}
		logged, err := when.Parse(cmp.Or(e.fields["logged"], e.day), clock.zone)
		summary := cmp.Or(e.text("summary"), e.text("requested capability"), e.text(""), e.text("details"), e.text("error"))
		switch {
		case err != nil:
			f.Fail(e.start.number, err)
		case summary == "":
			f.Leave(e.start.number, lang.T("%s has no Summary", "%s 没有 Summary", e.id))
		default:
			notes = append(notes, e.note(summary, logged))
			f.Remark(lang.T(
				"Priority, related files and links between entries have no counterpart.",
				"优先级、相关文件和条目之间的链接没有对应项。"))
		}
	}
	return notes
}

func entriesOf(f *importer.File) (entries []*entry) {
	var e *entry
	section := ""
	strayed := false // The line is under a heading that is no entry's.
	for _, l := range scan(f.Text) {
		match := entryHeading().FindStringSubmatch(l.text)
		label, value := l.field()
		switch {
		case l.level > 0 && match != nil:
			e = &entry{
				start:    l,
				id:       strings.ToUpper(match[1]),
				kind:     strings.ToUpper(match[2]),
				day:      match[3],
				title:    match[4],
				fields:   map[string]string{},
				sections: map[string][]line{},
				order:    []string{""},
			}
			entries = append(entries, e)
			section = ""
		case l.level > 0 && (e == nil || l.level <= e.start.level):
			strayed = l.level > 1
			e = nil
		case e == nil:
			// The template explains itself in prose and tables; a list or a field is something that was logged.
			if strayed && !l.fenced && (l.isItem() || label == "logged") || len(entries) > 0 && !l.fenced {
				f.Leave(l.number, lang.T(
					"it is under no heading such as `## [LRN-20260502-001] title`",
					"它不在 `## [LRN-20260502-001] 标题` 这样的标题之下"))
			}
		case l.level > 0:
			section = strings.ToLower(strings.Trim(l.text, "*:： "))
			e.order = append(e.order, section)
		case isField(section, label):
			e.fields[label] = value
		default:
			e.sections[section] = append(e.sections[section], l)
		}
	}
	return entries
}

// isField reports whether a labelled line in a section is about the entry, and no part of its text.
func isField(section, label string) bool {
	switch section {
	case "":
		return slices.Contains([]string{"logged", "priority", "status", "area", "promoted", "skill-path"}, label)
	case "metadata":
		return label != ""
	case "resolution":
		return label == "resolved" || label == "commit/pr"
	}
	return false
}

func (e *entry) text(section string) string {
	var texts []string
	for _, l := range e.sections[section] {
		if label, value := l.field(); section == "resolution" && label == "notes" {
			l.text = value
		}
		texts = append(texts, l.text)
	}
	return strings.TrimSpace(strings.Join(texts, "\n"))
}

// rest is the text of every section that has no field of its own, so that none is lost.
func (e *entry) rest(taken ...string) string {
	texts := []string{e.id}
	for _, section := range e.order {
		if !slices.Contains(taken, section) {
			texts = append(texts, e.text(section))
			taken = append(taken, section)
		}
	}
	return joined("\n", texts...)
}

// command is given only where it is plainly one, since a fix is offered only for the same program.
func (e *entry) command() string {
	for _, l := range slices.Concat(e.sections["context"], e.sections[""]) {
		label, value := l.field()
		if quoted := backticked().FindStringSubmatch(value); quoted != nil && strings.HasPrefix(label, "command") {
			return quoted[1]
		} else if label == "command" {
			return value
		}
	}
	return ""
}

func (e *entry) note(summary string, logged time.Time) oldNote {
	status := strings.NewReplacer(" ", "_", "-", "_", "'", "", "’", "").Replace(strings.ToLower(e.fields["status"]))
	settled := status == "resolved" || strings.HasPrefix(status, "promoted")
	note := oldNote{line: e.start.number, seen: countIn(e.fields["recurrence-count"]), retired: status == "wont_fix"}
	note.Record = api.Record{
		ID:        stableID(e.id, e.title, summary),
		Timestamp: logged.Format(time.RFC3339),
		Tags:      tagsOf(e.title, e.fields["area"], e.fields["tags"], e.fields["pattern-key"]),
	}
	switch e.kind {
	case "ERR":
		fix := e.text("suggested fix")
		if resolution := e.text("resolution"); resolution != "" || settled {
			fix = joined("\n", resolution, fix)
		} else if fix != "" {
			fix += unconfirmed
		}
		note.Task = summary
		note.Outcome = "failure"
		note.Result = &api.Result{Error: strings.Trim(cmp.Or(e.text("error"), summary), "`"), Fix: fix}
		note.Attempt = &api.Attempt{Command: e.command(), Description: e.rest("summary", "error", "suggested fix", "resolution")}
	case "LRN":
		note.Lesson = joined("\n", summary, e.text("suggested action"))
		note.Source = store.Distilled
		note.Attempt = &api.Attempt{Description: e.rest("summary", "suggested action")}
	default: // A wish has no advice, so it is found by a search and never offered.
		note.Task = summary
		note.Outcome = "partial"
		note.Tags = append(note.Tags, "feature-request")
		note.Result = &api.Result{}
		note.Attempt = &api.Attempt{Description: e.rest("summary", "requested capability")}
		if settled {
			note.Outcome = "success"
		}
	}
	return note
}
