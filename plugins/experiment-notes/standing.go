package notes

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/book"
	"ganglion/plugins/experiment-notes/signature"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const maxProposals = 20

// propose words a lesson for each error that came back and has a fix, unless that lesson is kept already.
func (s *service) propose(caller sdk.Caller, tags []string) (api.Distilled, error) {
	byError, kept := map[string]api.Proposal{}, map[string]bool{}
	_, err := s.book.Each(caller.Agent, func(note api.Note) {
		kept[note.Lesson] = true
		command, failure, fix := note.Parts()
		if note.Retired || note.Withheld || fix == "" || len(tags) > 0 && !slices.ContainsFunc(note.Tags, func(tag string) bool { return slices.Contains(tags, tag) }) {
			return
		}
		sig := signature.Of(command, failure)
		summary, _, _ := strings.Cut(cmp.Or(sig.Excerpt, note.Task), "\n")
		earlier := byError[sig.Key]
		byError[sig.Key] = api.Proposal{
			Lesson: lang.Clip(summary, 120) + " → " + lang.Clip(fix, 200), Tags: note.Tags,
			Count: earlier.Count + note.Count, Helped: earlier.Helped + note.Helped, Evidence: append(earlier.Evidence[max(0, len(earlier.Evidence)-9):], note.ID),
		}
	})
	proposals := []api.Proposal{}
	for _, proposal := range byError {
		if proposal.Count > 1 && !kept[proposal.Lesson] {
			proposals = append(proposals, proposal)
		}
	}
	slices.SortFunc(proposals, func(a, b api.Proposal) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Lesson, b.Lesson)) })
	return api.Distilled{Proposals: proposals[:min(len(proposals), maxProposals)]}, err
}

// prune spares distilled lessons, which someone chose to keep, and notes of unknown age.
func (s *service) prune(caller sdk.Caller, in api.PruneInput) (api.Pruned, error) {
	before := time.Now().AddDate(0, 0, -in.Days)
	var old []string
	_, err := s.book.Each(caller.Agent, func(note api.Note) {
		if written := book.TimeOf(note.Record); !note.Retired && note.Source != "distilled" && !written.IsZero() && written.Before(before) && s.book.LastUsed(note.ID).Before(before) {
			old = append(old, note.ID)
		}
	})
	if err == nil && !in.DryRun {
		err = s.book.Mark(book.Retired, 0, old...)
	}
	return api.Pruned{Retired: len(old), DryRun: in.DryRun}, err
}

func (s *service) byID(caller sdk.Caller, id string) (api.Note, error) {
	notes, err := s.book.ByID(caller.Agent, id)
	if err == nil && len(notes) == 0 {
		err = sdk.Fail(sdk.NotFound, lang.T("there is no note %q", "没有编号为 %q 的笔记", lang.Clip(id, 60)), lang.T("A search shows each note's id.", "搜索结果中会显示每条笔记的编号。"))
	}
	return append(notes, api.Note{})[0], err
}

func (s *service) mark(caller sdk.Caller, id string, kind book.Kind) (api.Note, error) {
	note, err := s.byID(caller, id)
	if err != nil {
		return note, err
	}
	forgiven := 0
	if kind == book.Restored {
		forgiven = note.Failed
	}
	return note, s.book.Mark(kind, forgiven, id)
}

func (s *service) share(caller sdk.Caller, in api.IDInput) (api.Note, error) {
	note, err := s.mark(caller, in.ID, book.Shared)
	note.Shared = true
	return note, err
}

func (s *service) restore(caller sdk.Caller, in api.IDInput) (api.Note, error) {
	note, err := s.mark(caller, in.ID, book.Restored)
	note.Retired = false
	note.Withheld = false
	return note, err
}
