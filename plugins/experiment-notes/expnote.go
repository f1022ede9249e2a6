package notes

import (
	"cmp"
	"slices"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// These are the commands of expnote.py.

func (s *service) add(caller sdk.Caller, record api.Record) (api.Record, error) {
	if caller.Incognito {
		return record, sdk.Fail(sdk.Denied, lang.T("nothing is saved from an incognito session", "无痕会话中不会保存任何内容"), lang.T("Log it from an ordinary chat.", "请在普通对话中记录。"))
	}
	record.ByModel = caller.FromModel() || caller.Via == sdk.ViaMCP
	return s.book.Add(record)
}

func (s *service) log(caller sdk.Caller, in api.LogInput) (api.Logged, error) {
	record, err := s.add(caller, api.Record{
		Task: in.Task, Outcome: in.Outcome, Tags: words.List(in.Tags), Lesson: in.Lesson,
		Attempt: &api.Attempt{Command: in.Cmd, Description: cmp.Or(in.Description, in.Task)},
		Result:  &api.Result{Error: in.Error, Fix: in.Fix},
	})
	return api.Logged{Note: api.Note{Record: record, Count: 1}}, err
}

// keepLast appends to a list that holds only its last limit notes.
func keepLast(notes []api.Note, note api.Note, limit int) []api.Note {
	return append(notes[max(0, len(notes)+1-limit):], note)
}

// isListed shows a withheld note to its writer, who may want to delete it, and to no model.
func isListed(note api.Note, caller sdk.Caller) bool {
	return !note.Retired && (!note.Withheld || !caller.FromModel())
}

// holding gives the experiments that hold a text literally.
func (s *service) holding(caller sdk.Caller, in api.SearchInput) (found api.Notes, err error) {
	found.Results = []api.Note{}
	query := words.Fold(in.Query)
	found.Unreadable, err = s.book.Each(caller.Agent, func(note api.Note) {
		command, failure, fix := note.Parts()
		texts := append([]string{note.Task, command, failure, fix, note.Lesson}, note.Tags...)
		if note.Attempt != nil {
			texts = append(texts, note.Attempt.Description)
		}
		if note.Source == "" && isListed(note, caller) && strings.Contains(words.Fold(strings.Join(texts, " ")), query) {
			found.Results = keepLast(found.Results, note, in.Limit)
		}
	})
	slices.Reverse(found.Results)
	return found, err
}

func (s *service) lessons(caller sdk.Caller, in api.LessonsInput) (api.LessonList, error) {
	learned, distilled := []api.Note{}, []api.Note{}
	unreadable, err := s.book.Each(caller.Agent, func(note api.Note) {
		switch {
		case note.Lesson == "" || !isListed(note, caller) || in.Tag != "" && !slices.ContainsFunc(note.Tags, func(tag string) bool { return strings.EqualFold(tag, in.Tag) }):
		case note.Source == "":
			learned = keepLast(learned, note, in.Limit)
		default:
			distilled = keepLast(distilled, note, in.Limit)
		}
	})
	return api.LessonList{Results: append(learned, distilled...), Unreadable: unreadable}, err
}

func (s *service) stats(caller sdk.Caller, _ sdk.None) (api.Statistics, error) {
	stats := api.Statistics{Tags: []api.TagCount{}, Recent: []api.Note{}, Problems: []string{}}
	tags, outcomes := map[string]int{}, map[string]int{}
	unreadable, err := s.book.Each(caller.Agent, func(note api.Note) {
		if note.Retired {
			stats.Retired++
			return
		}
		if note.Lesson != "" {
			stats.Lessons++
		}
		if note.Source == "" {
			stats.Total, stats.Recent = stats.Total+1, keepLast(stats.Recent, note, 5)
			outcomes[note.Outcome]++
			for _, tag := range note.Tags {
				tags[tag]++
			}
		}
	})
	stats.Success, stats.Failure, stats.Partial = outcomes["success"], outcomes["failure"], outcomes["partial"]
	for tag, count := range tags {
		stats.Tags = append(stats.Tags, api.TagCount{Tag: tag, Count: count})
	}
	slices.SortFunc(stats.Tags, func(a, b api.TagCount) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Tag, b.Tag)) })
	if stats.Tags = stats.Tags[:min(len(stats.Tags), 10)]; unreadable > 0 {
		stats.Problems = s.book.Unreadable()
	}
	return stats, err
}

func (s *service) distill(caller sdk.Caller, in api.DistillInput) (api.Distilled, error) {
	tags := words.List(in.Tags + "," + in.Tag)
	if strings.TrimSpace(in.Lesson) == "" {
		return s.propose(caller, tags)
	}
	record, err := s.add(caller, api.Record{Lesson: in.Lesson, Tags: tags, Source: "distilled"})
	return api.Distilled{Record: &record, Proposals: []api.Proposal{}}, err
}

func (s *service) onCheckup(caller sdk.Caller, _ sdk.None) (sdk.Findings, error) {
	problems := s.book.Unreadable()
	if len(problems) == 0 {
		return sdk.Findings{}, nil
	}
	return sdk.Findings{Findings: []sdk.Finding{sdk.NewFinding(caller.Lang, "notes_files", sdk.Warning,
		lang.T("Some notes cannot be read. The first: %s", "有些笔记无法读取。第一处：%s", problems[0]),
		lang.T("They are left as they are. `ganglion notes stats` lists all.", "它们保持原样。`ganglion notes stats` 会列出全部。"))}}, nil
}
