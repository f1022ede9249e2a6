// Package forget takes words that the owner has had forgotten or corrected out of the notes, as far as those are ours to change.
package forget

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"slices"
	"strings"

	"ganglion/kit/erasure"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/ledger"
	"ganglion/plugins/experiment-notes/internal/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// mostByWords is how many notes can hold the words that named a memory, and still be about it. Past that they are everyday words here.
const mostByWords = 10

// Erase implements sdk.OnForget. remote is where the notes were last synced to, or "".
func Erase(ctx context.Context, notes *store.Store, caller sdk.Caller, in sdk.Erasure, remote string) (left sdk.Leftovers, err error) {
	if _, err := os.Stat(notes.SharedDir()); err != nil {
		return left, nil //nolint:nilerr // There are no notes.
	}
	err = notes.Write(ctx, func(tx *store.Tx) error {
		ids, err := eraseCopies(ctx, tx, caller.Agent, in)
		if err != nil {
			return err
		}
		left = leftovers(ids, notes.SharedDir(), caller.Lang)
		wasSynced := func(id string) bool { return tx.Ledger.Standing(id).Shared }
		if remote != "" && slices.ContainsFunc(ids[isErased], wasSynced) {
			left.Places = append(left.Places, remote)
		}
		if in.Outdated {
			return nil
		}
		return tx.EraseTorn(erasure.All(in))
	})
	return left, err
}

// eraseCopies deals with each note that holds the words, and gives their ids by what became of them.
func eraseCopies(ctx context.Context, tx *store.Tx, agent string, in sdk.Erasure) (map[fate][]string, error) {
	texts, phrases := erasure.Of(in.Texts...), erasure.All(in)
	holders, err := tx.Holding(phrases)
	if err != nil {
		return nil, err
	}
	byWords := 0
	for _, record := range holders {
		if !slices.ContainsFunc(record.Texts(), texts.In) {
			byWords++
		}
	}
	ids := map[fate][]string{}
	var remains []api.Record
	for _, record := range holders {
		fate := fateOf(record, agent, in, byWords <= mostByWords)
		if tx.Ledger.IsDeleted(record.ID) {
			fate = isErased
		} else if fate == isErased && hasFixWorthKeeping(tx, agent, record, phrases) {
			record.Replaces = ""
			remains = append(remains, record.Rewritten(phrases.Mask))
		}
		ids[fate] = append(ids[fate], record.ID)
	}
	slog.Debug("notes hold forgotten words", "notes", len(holders), "erased", len(ids[isErased]), "rewritten", len(remains))
	return ids, errors.Join(
		replace(ctx, tx, ids[isErased], remains),
		tx.Ledger.Mark(ledger.Retired, ids[isRetired]...),
		tx.Ledger.Mark(ledger.Withheld, ids[isWithheld]...),
	)
}

// hasFixWorthKeeping reports whether a note that must go has a fix in use, and the words only in the request beside it.
func hasFixWorthKeeping(tx *store.Tx, agent string, record api.Record, phrases erasure.Phrases) bool {
	command, failure, fix := record.Parts()
	note, found, _ := tx.ByID(agent, record.ID) // If it cannot be read, nor can it be erased.
	return fix != "" && found && !note.Retired && !slices.ContainsFunc([]string{command, failure, fix}, phrases.In)
}

// replace adds what remains under new ids, since other machines know the old ones by their old texts.
func replace(ctx context.Context, tx *store.Tx, ids []string, remains []api.Record) error {
	for _, record := range remains {
		if _, err := tx.Add(record); err != nil {
			return err
		}
	}
	return tx.Delete(ctx, ids...)
}

func leftovers(ids map[fate][]string, folder string, language lang.Code) (left sdk.Leftovers) {
	notes := func(ids []string, remark lang.Text) []string {
		if len(ids) == 0 {
			return nil
		}
		if len(ids) > mostByWords {
			ids = append(ids[:mostByWords:mostByWords], "…")
		}
		return []string{lang.T("notes %s", "笔记 %s", strings.Join(ids, " ")).Then(remark).In(language)}
	}
	left.Erased = notes(ids[isErased], lang.Text{})
	left.Places = slices.Concat(
		notes(ids[isNamed], lang.T(" (%s)", "（%s）", folder)),
		notes(ids[isWithheld], lang.T(" (%s; no longer offered or synced)", "（%s；不再提供给模型，也不再同步）", folder)),
		notes(ids[isRetired], lang.T(" (retired, so no longer offered)", "（已停用，不再提供给模型）")),
	)
	return left
}
