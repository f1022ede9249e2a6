package catalog

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/ledger"
	"ganglion/plugins/experiment-notes/internal/signature"
	"ganglion/plugins/experiment-notes/internal/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxProposals = 20
	maxEvidence  = 10
)

// propose words a lesson for each error that came back and has a fix, unless that lesson is kept already.
func propose(tx *store.Tx, caller sdk.Caller, tags []string) (api.Distilled, error) {
	byError, kept := map[string]api.Proposal{}, map[string]bool{}
	_, err := tx.Each(caller.Agent, func(note api.Note) {
		kept[note.Lesson] = true
		command, failure, fix := note.Parts()
		isTagged := len(tags) == 0 || slices.ContainsFunc(note.Tags, func(tag string) bool { return slices.Contains(tags, tag) })
		if note.Retired || note.Withheld || fix == "" || !isTagged {
			return
		}
		sig := signature.Of(command, failure)
		summary, _, _ := strings.Cut(cmp.Or(sig.Excerpt, note.Task), "\n")
		earlier := byError[sig.Key]
		byError[sig.Key] = api.Proposal{
			Lesson:   lang.Clip(summary, 120) + " → " + lang.Clip(fix, 200),
			Tags:     note.Tags,
			Count:    earlier.Count + note.Count,
			Helped:   earlier.Helped + note.Helped,
			Evidence: append(earlier.Evidence[max(0, len(earlier.Evidence)+1-maxEvidence):], note.ID),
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

// Prune implements api.Prune. It spares distilled lessons, which someone chose to keep, and notes of unknown age.
func Prune(tx *store.Tx, caller sdk.Caller, in api.PruneInput) (api.Pruned, error) {
	before := time.Now().AddDate(0, 0, -in.Days)
	var old []string
	_, err := tx.Each(caller.Agent, func(note api.Note) {
		written := store.TimeOf(note.Record)
		isOld := !written.IsZero() && written.Before(before) && tx.Ledger.Standing(note.ID).UsedAt.Before(before)
		if isOld && !note.Retired && note.Source != store.Distilled {
			old = append(old, note.ID)
		}
	})
	if err == nil && !in.DryRun {
		err = tx.Ledger.Mark(ledger.Retired, old...)
	}
	return api.Pruned{Retired: len(old), DryRun: in.DryRun}, err
}

// find fails for a note that the caller's agent may not see.
func find(tx *store.Tx, caller sdk.Caller, id string) (api.Note, error) {
	note, found, err := tx.ByID(caller.Agent, id)
	if err == nil && !found {
		err = sdk.Fail(sdk.NotFound,
			lang.T("there is no note %q", "没有编号为 %q 的笔记", lang.Clip(id, 60)),
			lang.T("A search shows each note's id.", "搜索结果中会显示每条笔记的编号。"))
	}
	return note, err
}

// Share implements api.Share.
func Share(tx *store.Tx, caller sdk.Caller, in api.IDInput) (api.Note, error) {
	note, err := find(tx, caller, in.ID)
	if err != nil {
		return note, err
	}
	note.Shared = true
	return note, tx.Ledger.Mark(ledger.Shared, note.ID)
}

// Restore implements api.Restore.
func Restore(tx *store.Tx, caller sdk.Caller, in api.IDInput) (api.Note, error) {
	note, err := find(tx, caller, in.ID)
	if err != nil {
		return note, err
	}
	note.Retired = false
	note.Withheld = false
	return note, tx.Ledger.Mark(ledger.Restored, note.ID)
}

// Delete deletes a note that the caller's agent may see.
func Delete(ctx context.Context, tx *store.Tx, caller sdk.Caller, id string) error {
	note, err := find(tx, caller, id)
	if err != nil {
		return err
	}
	return tx.Delete(ctx, note.ID)
}
