// Package catalog is the commands with which a person or a model logs, lists and tends notes. Most are expnote.py's.
package catalog

import (
	"cmp"
	"slices"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	recentNotes = 5
	topTags     = 10
)

func add(tx *store.Tx, caller sdk.Caller, record api.Record) (api.Record, error) {
	if caller.Incognito {
		return record, sdk.Fail(sdk.Denied,
			lang.T("nothing is saved from an incognito session", "无痕会话中不会保存任何内容"),
			lang.T("Log it from an ordinary chat.", "请在普通对话中记录。"))
	}
	record.ByModel = isModel(caller)
	return tx.Add(record)
}

// Log implements api.Log.
func Log(tx *store.Tx, caller sdk.Caller, in api.LogInput) (api.Logged, error) {
	record, err := add(tx, caller, api.Record{
		Task:    in.Task,
		Outcome: in.Outcome,
		Tags:    words.List(in.Tags),
		Lesson:  in.Lesson,
		Attempt: &api.Attempt{Command: in.Cmd, Description: cmp.Or(in.Description, in.Task)},
		Result:  &api.Result{Error: in.Error, Fix: in.Fix},
	})
	return api.Logged{Note: api.Note{Record: record, Count: 1}}, err
}

// keepLast appends to a list that holds only its last limit notes.
func keepLast(notes []api.Note, note api.Note, limit int) []api.Note {
	return append(notes[max(0, len(notes)+1-limit):], note)
}

// isListed shows a withheld note to its writer, who may want to delete it, and to no model and no job.
func isListed(note api.Note, caller sdk.Caller) bool {
	isWriter := caller.Author() == sdk.Person && !isModel(caller)
	return !note.Retired && (!note.Withheld || isWriter)
}

// isModel counts an MCP client too, since what it sends and gets is a model's.
func isModel(caller sdk.Caller) bool { return caller.FromModel() || caller.Via == sdk.ViaMCP }

// Lessons implements api.Lessons.
func Lessons(tx *store.Tx, caller sdk.Caller, in api.LessonsInput) (api.LessonList, error) {
	isWanted := func(tag string) bool { return strings.EqualFold(tag, in.Tag) }
	learned, distilled := []api.Note{}, []api.Note{}
	unreadable, err := tx.Each(caller.Agent, func(note api.Note) {
		switch {
		case note.Lesson == "" || !isListed(note, caller) || in.Tag != "" && !slices.ContainsFunc(note.Tags, isWanted):
		case note.Source == "":
			learned = keepLast(learned, note, in.Limit)
		default:
			distilled = keepLast(distilled, note, in.Limit)
		}
	})
	return api.LessonList{Results: append(learned, distilled...), Unreadable: unreadable}, err
}

// Stats implements api.Stats.
func Stats(tx *store.Tx, caller sdk.Caller, _ sdk.None) (api.Statistics, error) {
	stats := api.Statistics{Tags: []api.TagCount{}, Recent: []api.Note{}, Problems: []string{}}
	tags, outcomes := map[string]int{}, map[string]int{}
	unreadable, err := tx.Each(caller.Agent, func(note api.Note) {
		if !isListed(note, caller) {
			stats.Retired++
			return
		}
		if note.Lesson != "" {
			stats.Lessons++
		}
		if note.Source == "" {
			stats.Total++
			stats.Recent = keepLast(stats.Recent, note, recentNotes)
			outcomes[note.Outcome]++
			for _, tag := range note.Tags {
				tags[tag]++
			}
		}
	})
	stats.Success = outcomes["success"]
	stats.Failure = outcomes["failure"]
	stats.Partial = outcomes["partial"]
	for tag, count := range tags {
		stats.Tags = append(stats.Tags, api.TagCount{Tag: tag, Count: count})
	}
	slices.SortFunc(stats.Tags, func(a, b api.TagCount) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Tag, b.Tag)) })
	stats.Tags = stats.Tags[:min(len(stats.Tags), topTags)]
	if unreadable > 0 {
		stats.Problems = tx.Unreadable()
	}
	return stats, err
}

// Distill implements api.Distill.
func Distill(tx *store.Tx, caller sdk.Caller, in api.DistillInput) (api.Distilled, error) {
	tags := words.List(in.Tags + "," + in.Tag)
	if strings.TrimSpace(in.Lesson) == "" {
		return propose(tx, caller, tags)
	}
	record, err := add(tx, caller, api.Record{Lesson: in.Lesson, Tags: tags, Source: store.Distilled})
	return api.Distilled{Record: &record, Proposals: []api.Proposal{}}, err
}

// Checkup warns of lines that are no notes.
func Checkup(tx *store.Tx, language lang.Code) sdk.Findings {
	problems := tx.Unreadable()
	var found sdk.Findings
	if len(problems) > 0 {
		found.Add(language, "notes_files", sdk.Warning,
			lang.T("Some notes cannot be read. The first: %s", "有些笔记无法读取。第一处：%s", problems[0]),
			lang.T("Open the file at that line, and make it one whole JSON object again, or delete it. `ganglion notes stats` lists all such lines.",
				"请打开文件找到该行，把它补成完整的 JSON 对象，或删除它。`ganglion notes stats` 会列出所有这样的行。"))
	}
	return found
}
