package tasks

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/kit/durable"
	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	notes "ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/tree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	experienceTag = "task-tree"
	// lessonBudget is the lessons' part of a prompt, in characters.
	lessonBudget     = 1200
	maxLesson        = 1000
	maxImportedBytes = 1 << 20
	maxImported      = 1000
)

// A run works without experiment-notes, so it takes no notice of an error from there.

func (d *drive) lessons(j job, last api.Attempt) string {
	var found []string
	if receipt := cmp.Or(last.Check, last.Receipt); last.Failure != "" && receipt != nil {
		known, _ := notes.Match.Call(d.ctx, d.host, d.caller, notes.MatchInput{Cmd: receipt.Command, Error: receipt.Output})
		for _, match := range known.Matches {
			found = append(found, match.Fix)
		}
	}
	similar, _ := notes.Similar.Call(d.ctx, d.host, d.caller, notes.SimilarInput{Task: strings.Join(append([]string{j.Title}, j.lineage...), "\n"), Limit: 12})
	// What went wrong is worth more than what went well.
	slices.SortStableFunc(similar.Results, func(a, b notes.Note) int { return strings.Compare(a.Outcome, b.Outcome) })
	for _, note := range similar.Results {
		if _, _, fix := note.Parts(); !note.Retired {
			found = append(found, cmp.Or(note.Lesson, fix))
		}
	}
	var lines []string
	for _, lesson := range found {
		line := "- " + lang.Clip(lang.OneLine(lesson), 300)
		if lesson != "" && !slices.Contains(lines, line) && utf8.RuneCountInString(strings.Join(lines, "\n")+line) < lessonBudget {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

func (d *drive) remember(j job, outcome, lesson string, about api.Attempt) {
	in := notes.LogInput{Task: j.Title, Description: strings.Join(append(slices.Clip(j.lineage), j.Title), " / "), Outcome: outcome, Tags: experienceTag, Lesson: lang.Clip(lesson, maxLesson)}
	if receipt := cmp.Or(about.Check, about.Receipt); about.Failure != "" && receipt != nil {
		in.Cmd, in.Error = receipt.Command, receipt.Output
	}
	if lesson != "" {
		_, _ = notes.Log.Call(d.ctx, d.host, d.caller, in)
	}
}

func (c *call) experience(in api.ExperienceInput) (api.Lessons, error) {
	lessons := api.Lessons{Results: []api.Lesson{}}
	stored, err := notes.Lessons.Call(c.ctx, c.host, c.caller, notes.LessonsInput{Tag: experienceTag, Limit: in.Limit})
	for _, note := range stored.Results {
		kind := cmp.Or(map[string]string{"failure": "error", "success": "msg"}[note.Outcome], "imported")
		lessons.Results = append(lessons.Results, api.Lesson{ID: note.ID, Kind: kind, Task: note.Task, Text: note.Lesson})
	}
	return lessons, err
}

var (
	tagged   = words.NewPattern(`(?is)<(?:error|msg)>(.*?)</(?:error|msg)>`)
	listMark = words.NewPattern(`(?i)^(?:[-*•]|\d+[.)、])\s+|</?(?:error|msg)>`)
	hasWords = words.NewPattern(`\pL`)
)

// entries takes what is in tags as one lesson, and each other line as one. A heading is none.
func entries(text string) (all []string) {
	text = tagged().ReplaceAllStringFunc(tree.Unpaste(text), func(entry string) string { return "\n" + lang.OneLine(entry) + "\n" })
	for line := range strings.Lines(text) {
		if line = lang.OneLine(listMark().ReplaceAllString(strings.TrimSpace(line), "")); hasWords.In(line) && line[0] != '#' {
			all = append(all, redact.Secrets(line))
		}
	}
	return all
}

func (c *call) importExperience(in api.ImportInput) (result api.Imported, err error) {
	text, err := durable.ReadTyped(in.File, maxImportedBytes)
	if err != nil {
		return result, err
	}
	lessons := entries(text)
	if len(lessons) == 0 || len(lessons) > maxImported || slices.ContainsFunc(lessons, func(lesson string) bool { return len(lesson) > 20_000 }) {
		return result, sdk.Fail(sdk.InvalidInput, lang.T("%s has %d lessons, and may have 1 to %d of up to 20 KB each", "%s 中有 %d 条经验，应为 1 到 %d 条，每条不超过 20 KB", in.File, len(lessons), maxImported), lang.T("Put one on each line, and split a longer file.", "请每行写一条，过长的文件请拆分。"))
	}
	stored, err := c.experience(api.ExperienceInput{Limit: maxImported})
	if err != nil {
		return result, err
	}
	known := map[string]bool{}
	for _, lesson := range stored.Results {
		known[words.Canonical(lesson.Text)] = true
	}
	for _, lesson := range lessons {
		if known[words.Canonical(lesson)] {
			result.Skipped++
			continue
		}
		if _, err := notes.Log.Call(c.ctx, c.host, c.caller, notes.LogInput{Task: lang.Clip(lesson, 200), Outcome: "partial", Tags: experienceTag, Lesson: lesson}); err != nil {
			return result, err
		}
		known[words.Canonical(lesson)], result.Imported = true, result.Imported+1
	}
	return result, nil
}
