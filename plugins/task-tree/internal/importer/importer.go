// Package importer brings in the lessons of a plain-text experience.txt.
package importer

import (
	"context"
	"slices"
	"strings"

	"ganglion/kit/durable"
	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/experience"
	"ganglion/plugins/task-tree/internal/tree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxFileBytes   = 1 << 20
	maxLessons     = 1000
	maxLessonBytes = 20_000
)

var (
	tagged   = words.NewPattern(`(?is)<(?:error|msg)>(.*?)</(?:error|msg)>`)
	listMark = words.NewPattern(`(?i)^(?:[-*•]|\d+[.)、])\s+|</?(?:error|msg)>`)
	hasWords = words.NewPattern(`\pL`)
)

// Import adds a file's lessons to the notebook, and skips those that it has already.
func Import(ctx context.Context, caller sdk.Caller, notebook experience.Notebook, file string) (result api.Imported, err error) {
	lessons, err := readLessons(file)
	if err != nil {
		return result, err
	}
	stored, err := notebook.List(ctx, caller, maxLessons)
	if err != nil {
		return result, err
	}
	known := map[string]bool{}
	for _, lesson := range stored.Results {
		known[words.Canonical(lesson.Text)] = true
	}
	for _, lesson := range lessons {
		key := words.Canonical(lesson)
		if known[key] {
			result.Skipped++
			continue
		}
		if err := notebook.Add(ctx, caller, lesson); err != nil {
			return result, err
		}
		known[key] = true
		result.Imported++
	}
	return result, nil
}

func readLessons(file string) ([]string, error) {
	text, err := durable.ReadTyped(file, maxFileBytes)
	if err != nil {
		return nil, err
	}
	lessons := lessonsIn(text)
	tooLong := func(lesson string) bool { return len(lesson) > maxLessonBytes }
	if len(lessons) == 0 || len(lessons) > maxLessons || slices.ContainsFunc(lessons, tooLong) {
		return nil, sdk.Fail(sdk.InvalidInput,
			lang.T("%s has %d lessons, and may have 1 to %d of up to 20 KB each",
				"%s 中有 %d 条经验，应为 1 到 %d 条，每条不超过 20 KB", file, len(lessons), maxLessons),
			lang.T("Put one on each line, and split a longer file.", "请每行写一条，过长的文件请拆分。"))
	}
	return lessons, nil
}

// lessonsIn takes what is in tags as one lesson, and each other line as one. A heading is none.
func lessonsIn(text string) (lessons []string) {
	onOwnLine := func(entry string) string { return "\n" + lang.OneLine(entry) + "\n" }
	text = tagged().ReplaceAllStringFunc(tree.Unpaste(text), onOwnLine)
	for line := range strings.Lines(text) {
		line = lang.OneLine(listMark().ReplaceAllString(strings.TrimSpace(line), ""))
		if hasWords.In(line) && line[0] != '#' {
			lessons = append(lessons, redact.Secrets(line))
		}
	}
	return lessons
}
