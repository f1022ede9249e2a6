// Package importer brings in the notes of other tools: expnote.py's files, pskoett's .learnings and ivangdavila's self-improving folder.
package importer

import (
	"context"
	"errors"
	"strings"
	"time"

	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/ledger"
	"ganglion/plugins/experiment-notes/internal/store"
	"ganglion/sdk"
)

// Importer brings old notes into a store.
type Importer struct {
	Notes *store.Store
	Zone  *time.Location // For the times in the old files.
}

// Run implements sdk.OnImport.
func (im Importer) Run(ctx context.Context, caller sdk.Caller, in sdk.Import) (found sdk.Imported, err error) {
	// All are read before any is brought in, since the files that grow by it may be among them.
	files, err := im.readAll(caller, in)
	if err != nil {
		return found, err
	}
	enter := im.Notes.Write
	if in.DryRun {
		enter = im.Notes.Read
	}
	met := map[string]bool{}
	for _, file := range files {
		var fresh []oldNote
		err := enter(ctx, func(tx *store.Tx) (err error) {
			fresh, err = unknown(tx, caller.Agent, file.notes, met)
			if err != nil || in.DryRun || file.inPlace {
				return err
			}
			return add(tx, fresh)
		})
		if err != nil {
			return found, err
		}
		for _, note := range fresh {
			met[note.ID] = true
		}
		found.Sources = append(found.Sources, file.report(fresh))
	}
	return found, nil
}

// unknown picks the notes that were never here, and are not among those met in earlier files.
func unknown(tx *store.Tx, agent string, notes []oldNote, met map[string]bool) (fresh []oldNote, err error) {
	taken := map[string]bool{}
	for _, note := range notes {
		here, found, err := tx.ByID(agent, note.ID)
		if err != nil {
			return nil, err
		}
		// An error that has been given a fix since takes the place of its earlier self.
		if _, _, fix := note.Parts(); found && fix != "" && gainsFix(here, fix) {
			note.Replaces = note.ID
			note.ID = stableID(note.ID, "fixed")
		}
		has, err := tx.Has(note.ID)
		if err != nil {
			return nil, err
		}
		if !has && !met[note.ID] && !taken[note.ID] && !tx.Ledger.IsDeleted(note.ID) {
			taken[note.ID] = true
			fresh = append(fresh, note)
		}
	}
	return fresh, nil
}

func gainsFix(here api.Note, fix string) bool {
	_, _, had := here.Parts()
	return had == "" || strings.HasSuffix(had, unconfirmed) && !strings.HasSuffix(fix, unconfirmed)
}

// add writes the standing first, under ids that a repeat after a crash would give again, so that no retired note is ever in use.
func add(tx *store.Tx, notes []oldNote) error {
	var entries []ledger.Entry
	records := map[string][]api.Record{}
	for _, note := range notes {
		if note.seen > 1 {
			entries = append(entries, ledger.FixedEntry(note.ID, ledger.Seen, store.TimeOf(note.Record), note.seen-1))
		}
		if note.retired {
			entries = append(entries, ledger.FixedEntry(note.ID, ledger.Retired, store.TimeOf(note.Record), 0))
		}
		file := store.FileOf(note.Record)
		records[file] = append(records[file], store.Redacted(note.Record))
	}
	if err := tx.Ledger.Merge(entries); err != nil {
		return err
	}
	return errors.Join(tx.Append(store.Experiments, records[store.Experiments]...), tx.Append(store.Lessons, records[store.Lessons]...))
}
