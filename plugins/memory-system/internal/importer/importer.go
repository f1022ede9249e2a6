// Package importer brings in the memories of the tools that Ganglion replaces, for `ganglion import`.
// Package legacy reads their files; this one merges what they hold with the store, and brings nothing in twice.
package importer

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"runtime/debug"
	"slices"

	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/importer/legacy"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/store/markdown"
	"ganglion/plugins/memory-system/internal/store/uses"
	"ganglion/plugins/memory-system/internal/transfer"
	"ganglion/sdk"
)

// How much one turn in the store takes on.
const (
	admittedAtATime = 2000
	loggedAtATime   = 5000
)

// Importer serves one agent.
type Importer struct {
	Store         *store.Store
	Conversations *conversation.Folder
	Env           sdk.Env
}

// OnImport finds the old files, and brings them in.
func (i *Importer) OnImport(ctx context.Context, caller sdk.Caller, in sdk.Import) (result sdk.Imported, _ error) {
	if err := access.CheckKeep(caller); err != nil {
		return result, err
	}
	defer debug.FreeOSMemory()
	files, err := legacy.Read(in, i.Env, caller, i.Store.Now().Location())
	if err != nil || len(files) == 0 {
		return result, err
	}
	if in.DryRun {
		_, err = i.plan(ctx, caller, in, files)
	} else {
		err = i.Store.LongWork(ctx, func() error {
			admitted, err := i.plan(ctx, caller, in, files)
			if err != nil {
				return err
			}
			return i.write(ctx, caller, admitted, files)
		})
	}
	return reportOn(files), err
}

// plan gives the old memories that are new here, and counts each in its file.
func (i *Importer) plan(ctx context.Context, caller sdk.Caller, in sdk.Import, files []*legacy.File) (admitted []*admission, _ error) {
	held, err := survey(ctx, i.Store, caller.Home())
	if err != nil {
		return nil, err
	}
	intake := intake{
		home:  caller.Home(),
		level: cmp.Or(api.Privacy(in.Privacy), api.P1),
		// A model that names the file may have written it.
		unconfirmed: in.From != "" && !i.Conversations.Trusts(caller, caller.Author()),
	}
	candidates := mergeRepeats(keepLatestPreferences(intake.candidatesIn(files)))
	sealQuotations(candidates, held, intake.level)
	for some := range slices.Chunk(candidates, admittedAtATime) {
		// This reads no record that could be stale, so the store does not repeat it.
		err := i.Store.Read(ctx, func(tx *store.Tx) error {
			for _, c := range some {
				next, isNew := held.admit(tx, c)
				c.file.Count(isNew)
				if isNew {
					admitted = append(admitted, next)
				}
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return admitted, nil
}

func reportOn(files []*legacy.File) (result sdk.Imported) {
	for _, file := range files {
		result.Sources = append(result.Sources, file.Report())
		for _, setting := range file.Settings {
			// The switches are read last, so autoStart has the last word.
			result.Settings = slices.DeleteFunc(result.Settings, func(s sdk.Setting) bool { return s.Key == setting.Key })
			result.Settings = append(result.Settings, setting)
		}
	}
	return result
}

func (i *Importer) write(ctx context.Context, caller sdk.Caller, admitted []*admission, files []*legacy.File) error {
	superseding := access.RightsOf(caller).Event(history.Supersede)
	steps := make([]store.Step, len(admitted))
	for at, a := range admitted {
		steps[at] = i.Store.StepFor(a.Record, func(tx *store.Tx, batch *store.Batch) error { return a.place(tx, batch, superseding) })
	}
	if err := i.Store.WriteInTurns(ctx, steps); err != nil {
		return err
	}
	if len(admitted) > 0 {
		if err := transfer.LogImport(ctx, i.Store, caller); err != nil {
			return err
		}
	}
	if err := i.addUses(ctx, admitted); err != nil {
		return err
	}
	return i.hidePassages(ctx, files)
}

func (i *Importer) addUses(ctx context.Context, admitted []*admission) error {
	used := slices.DeleteFunc(slices.Clone(admitted), func(a *admission) bool { return a.old.Uses <= 0 })
	for some := range slices.Chunk(used, loggedAtATime) {
		err := i.Store.Write(ctx, func(tx *store.Tx) error {
			earlier := make([]uses.Earlier, len(some))
			for at, a := range some {
				earlier[at] = uses.Earlier{ID: tx.Resolve(a.ID), Count: a.old.Uses, Last: a.old.LastUsed}
			}
			return tx.Uses.AddEarlier(earlier)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// hidePassages keeps a search of the workspace from finding again what records now hold.
func (i *Importer) hidePassages(ctx context.Context, files []*legacy.File) error {
	var passages []string
	for _, file := range files {
		passages = append(passages, passagesTaken(file)...)
	}
	for some := range slices.Chunk(passages, loggedAtATime) {
		if err := i.Store.Write(ctx, func(tx *store.Tx) error { return tx.Imported.AddTexts(sdk.OwnerKey, some...) }); err != nil {
			return err
		}
	}
	return nil
}

// passagesTaken cuts a file as a search of the workspace does, and gives the passages that its memories were read from.
func passagesTaken(file *legacy.File) (passages []string) {
	taken := map[int]bool{}
	for _, old := range file.Memories {
		for line := old.Line; line <= old.LastLine; line++ {
			taken[line] = true
		}
	}
	if len(taken) == 0 {
		return nil
	}
	content, _ := os.ReadFile(file.Path) // A file that has gone since is in no search.
	line := 1
	counted := 0
	markdown.Passages(content, func(offset, size int, _ string) {
		line += bytes.Count(content[counted:offset], []byte("\n"))
		counted = offset
		if taken[line] {
			passages = append(passages, markdown.PassageText(content[offset:][:size]))
		}
	})
	return passages
}
