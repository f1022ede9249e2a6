package memory

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/redact"
	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/legacy"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// takeover is one run of `ganglion import`.
type takeover struct {
	*visit
	in       sdk.Import
	arrivals []*arrival
	// held is the home's records by canonical text. had is the ids of them, and the texts that corrections replaced.
	held     map[string]store.Entry
	had      map[string]bool
	standing []store.Entry // The current preferences.

	steps []store.Step
	uses  []store.Usage
}

func (s *service) onImport(ctx context.Context, caller sdk.Caller, in sdk.Import) (sdk.Imported, error) {
	v := s.visit(ctx, caller)
	if err := v.mayKeep(); err != nil {
		return sdk.Imported{}, err
	}
	defer debug.FreeOSMemory()
	return v.takeOver(in)
}

func (v *visit) takeOver(in sdk.Import) (result sdk.Imported, err error) {
	files, err := legacy.Read(in, v.env, v.caller, v.zone)
	if err != nil || len(files) == 0 {
		return result, err
	}
	if !in.DryRun {
		unlock, err := v.store.LockLongWork(v.ctx)
		if err != nil {
			return result, err
		}
		defer unlock()
	}
	t := takeover{visit: v, in: in, held: map[string]store.Entry{}, had: map[string]bool{}}
	if err := t.survey(); err != nil {
		return result, err
	}
	for _, file := range files {
		file.Memories = slices.DeleteFunc(file.Memories, func(old legacy.Memory) bool { return !t.receive(file, old) })
	}
	t.keepLatestPreferences()
	t.mergeRepeats()
	t.sealQuotations()
	if err := t.admitAll(); err != nil {
		return result, err
	}
	for _, file := range files {
		result.Sources = append(result.Sources, file.Report())
		for _, setting := range file.Settings {
			// The switches are read last, so autoStart has the last word.
			result.Settings = append(slices.DeleteFunc(result.Settings, func(s sdk.Setting) bool { return s.Key == setting.Key }), setting)
		}
	}
	if in.DryRun {
		return result, nil
	}
	return result, t.write(files)
}

func (t *takeover) survey() error {
	scope := store.ScopeOf(t.caller.Home())
	err := t.store.ScanInTurns(t.ctx, func(ref search.Ref) bool { return ref.Scope == scope && store.Label(ref.Label).Privacy() != api.P0 }, t.hold)
	if err != nil {
		return err
	}
	return t.store.Read(t.ctx, func() error {
		sealed, err := t.store.SealedAt(t.caller.Home())
		for _, entry := range sealed {
			t.hold(entry)
		}
		events, historyErr := t.store.Corrections()
		for _, event := range events {
			if earlier := t.store.Earlier(event); earlier != "" && event.Home == t.caller.Home() {
				t.had[words.Canonical(earlier)] = true
			}
		}
		return errors.Join(err, historyErr)
	})
}

func (t *takeover) hold(entry store.Entry) {
	if !t.atHome(entry) {
		return
	}
	t.had[entry.ID], t.held[words.Canonical(entry.Text)] = true, entry
	if entry.Category() == api.Preferences && entry.Status != api.Superseded {
		t.standing = append(t.standing, entry)
	}
}

func (t *takeover) admitAll() error {
	const atATime = 2000
	for arrivals := range slices.Chunk(t.arrivals, atATime) {
		err := t.store.Read(t.ctx, func() error {
			for _, a := range arrivals {
				a.file.Count(t.admit(a))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *takeover) receive(file *legacy.File, old legacy.Memory) (ok bool) {
	record := store.Record{
		Text: old.Text, Time: old.Time, Type: old.Type, Tags: old.Tags, Emotion: old.Emotion, Important: old.Important,
		Privacy: t.levelFor(old), Origin: store.OriginImport, Home: t.caller.Home(),
		// A model that names the file may have written it.
		Unconfirmed: old.Overheard || t.in.From != "" && t.caller.FromModel() && t.inConversation(),
	}
	if err := tidy(&record); err != nil {
		file.Fail(old.Line, err)
		return false
	}
	if record.Unconfirmed {
		file.Remark(lang.T("What may not be your own words can be searched for, and is never attached to a turn.", "可能不是你本人所说的内容可以搜索到，但不会附加到对话中。"))
	}
	t.arrivals = append(t.arrivals, &arrival{record, old, file, words.Canonical(record.Text), file.Archived})
	return true
}

// levelFor keeps a level that somebody chose, except that P2 must not travel further than the default, which was the looser one.
func (t *takeover) levelFor(old legacy.Memory) api.Privacy {
	usual := cmp.Or(api.Privacy(t.in.Privacy), api.P1)
	switch {
	case redact.HasSecret(old.Text):
		return api.P0
	case old.Privacy == "" || old.Privacy == api.P3:
		return usual
	case old.Privacy == api.P2:
		return max(api.P1, min(api.P2, usual))
	}
	return old.Privacy
}

// admit reports whether an arrival is new, and plans the step that adds it.
func (t *takeover) admit(a *arrival) bool {
	// An id that follows from the text still tells a record after it was edited by hand.
	a.ID = fmt.Sprintf("m_%012x", xxhash.Sum64String(a.Home+"\n"+a.canonical)>>16)
	rivals, outdated := t.rivalsOf(a)
	held, isHeld := t.held[a.canonical]
	// A preference that the old tool changed, and has since changed back.
	returns := held.SupersededBy != "" && len(rivals) > 0 && !outdated && a.Time.After(held.Time) && a.Time.After(rivals[0].Time)
	switch {
	case t.wasForgotten(a) || !returns && (isHeld || t.had[t.store.Resolve(a.ID)] || t.had[a.canonical]):
		return false
	case outdated:
		a.Status, a.SupersededBy = api.Superseded, rivals[0].ID
		a.file.Remark(lang.T("A preference that has a newer value in Ganglion goes to its history.", "在 Ganglion 中已有更新值的偏好只记入历史。"))
	}
	var returning *store.Entry
	if returns {
		a.ID, a.Privacy, returning = held.ID, held.Privacy, &held
	}
	if outdated {
		rivals = nil
	}
	t.steps = append(t.steps, t.store.StepFor(a.Record, func(batch *store.Batch) error { return t.place(batch, a, returning, rivals) }))
	if a.old.Uses > 0 {
		t.uses = append(t.uses, store.Usage{ID: a.ID, Count: a.old.Uses, Last: a.old.LastUsed})
	}
	return true
}

func (t *takeover) wasForgotten(a *arrival) bool {
	return t.store.Forgot(a.Home, a.Text) || t.store.Buried(a.ID)
}

// place writes an arrival, or puts it in place of the record that it returns as, and retires its rivals.
func (t *takeover) place(batch *store.Batch, a *arrival, returning *store.Entry, rivals []store.Entry) error {
	written, err := t.store.ByID(a.ID)
	switch {
	case err != nil || t.wasForgotten(a):
		return err
	case returning != nil && len(written) > 0:
		batch.Replace(t.store.Unseal(written[0]), a.Record, batch.WithRoom(t.tierOf(a)))
	case len(written) == 0:
		batch.Add(a.Record, batch.WithRoom(t.tierOf(a)))
	}
	for _, rival := range rivals {
		rival, found, err := t.store.Reload(rival)
		if err != nil {
			return err
		}
		if found && !batch.Touches(rival) {
			t.supersede(batch, rival, a.ID, store.ActionSupersede)
		}
	}
	return nil
}

// rivalsOf gives the current values of an arrival's preference. It is outdated if one was said to Ganglion, or is newer.
func (t *takeover) rivalsOf(a *arrival) (rivals []store.Entry, outdated bool) {
	if a.Category() != api.Preferences {
		return nil, false
	}
	slot, named := a.Slot(), words.Fold(a.old.Preference+": ")
	for _, entry := range t.standing {
		sameName := a.old.Preference != "" && strings.HasPrefix(words.Fold(entry.Text), named)
		switch {
		case entry.Origin != store.OriginImport && !entry.Unconfirmed && (sameName || slot != "" && slot == entry.Slot()):
			return []store.Entry{entry}, true
		case entry.Origin == store.OriginImport && sameName:
			rivals, outdated = append(rivals, entry), outdated || entry.Time.After(a.Time) || a.Unconfirmed
		}
	}
	return rivals, outdated
}

// tierOf brings what lasts out of the archive, where the old tools put everything by its age.
func (t *takeover) tierOf(a *arrival) api.Tier {
	switch {
	case a.Status == api.Superseded || a.archived && !lasts(a.Record):
		return api.Cold
	case belongsInHot(a.Record):
		return api.Hot
	}
	return api.Warm
}

func (t *takeover) write(files []*legacy.File) error {
	if err := t.store.WriteInTurns(t.ctx, t.steps); err != nil {
		return err
	}
	if len(t.steps) > 0 {
		if err := t.logImport(); err != nil {
			return err
		}
	}
	var passages []string
	for _, file := range files {
		passages = append(passages, passagesTaken(file)...)
	}
	const atATime = 5000
	for uses := range slices.Chunk(t.uses, atATime) {
		if err := t.store.Write(t.ctx, func() error { return t.store.AddUses(uses) }); err != nil {
			return err
		}
	}
	for some := range slices.Chunk(passages, atATime) {
		if err := t.store.Write(t.ctx, func() error { return t.store.Cover(some) }); err != nil {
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
	line, counted := 1, 0
	store.Passages(content, func(offset, size int, _ string) {
		if line, counted = line+bytes.Count(content[counted:offset], []byte("\n")), offset; taken[line] {
			passages = append(passages, store.PassageText(content[offset:][:size]))
		}
	})
	return passages
}
