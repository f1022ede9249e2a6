package notes

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/durable"
	"ganglion/kit/erasure"
	"ganglion/kit/text/words"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/book"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// mostByWords is how many notes can hold the words that named a memory, and still be about it. Past that they are everyday words here.
const mostByWords = 10

func (s *service) forget(caller sdk.Caller, in api.IDInput) (api.Forgotten, error) {
	note, err := s.byID(caller, in.ID)
	if err != nil {
		return api.Forgotten{}, err
	}
	return api.Forgotten{Forgotten: []string{in.ID}, StillIn: s.lastRemote()}, s.book.Delete(note.ID)
}

// lastRemote is "" before the first sync.
func (s *service) lastRemote() string {
	remote, _ := durable.Read(filepath.Join(s.book.Dir(), "remote"))
	return strings.TrimSpace(string(remote))
}

func (s *service) onSettle(sdk.Caller, sdk.None) (sdk.None, error) {
	return sdk.None{}, s.book.EraseDeleted()
}

func (s *service) onForget(ctx context.Context, caller sdk.Caller, in sdk.Erasure) (left sdk.Leftovers, err error) {
	s.maskWatches(caller.Agent, erasure.All(in))
	if _, err := os.Stat(filepath.Dir(s.book.PathOf(api.Record{}))); err != nil {
		return left, nil //nolint:nilerr // There are no notes.
	}
	err = s.book.Write(ctx, func() (err error) {
		left, err = s.eraseCopies(caller, in)
		return err
	})
	return left, err
}

// maskWatches keeps the words out of the notes that are yet to be written.
func (s *service) maskWatches(agent string, phrases erasure.Phrases) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.watches {
		if w.agent != agent {
			continue
		}
		if phrases.In(w.request) {
			w.request = ""
		}
		w.open = slices.DeleteFunc(w.open, func(f *failure) bool {
			return slices.ContainsFunc(append([]string{f.line.Text, f.sig.Excerpt, f.dir}, f.steps...), phrases.In)
		})
		for _, f := range w.open {
			if phrases.In(f.task) {
				f.task = f.line.Text
			}
		}
	}
}

// fate is what becomes of a note that holds the words.
type fate int

const (
	stays fate = iota
	isNamed
	isRetired
	isWithheld
	isErased
)

// fateOf touches no line but our own. rare says that few notes hold the words without the whole text.
func fateOf(record api.Record, agent string, in sdk.Erasure, rare bool) fate {
	fate := fateByWords(record, in, rare)
	switch {
	case isOurCopy(record, agent):
		return fate
	case record.Agent == "" && (fate == isErased || fate == isRetired):
		return isWithheld
	}
	return isNamed
}

// fateByWords erases only what is certainly a copy.
func fateByWords(record api.Record, in sdk.Erasure, rare bool) fate {
	texts := erasure.Of(in.Texts...)
	switch {
	case in.Outdated && !texts.In(record.Lesson):
		return stays
	case in.Outdated && record.Source != "correction":
		return isRetired // It says more than the old text, and the correction can be undone.
	case slices.ContainsFunc(record.Texts(), texts.In):
		return isErased
	}
	all := words.Canonical(strings.Join(record.Texts(), "\n"))
	isAbout := func(word string) bool {
		// A program's name is in its notes for its own sake, and so is a term in what someone chose to write down.
		isTerm := slices.ContainsFunc(record.Tags, erasure.Phrases{word}.In) || record.Agent == "" && words.IsOneWord(word)
		return words.StandsAlone(all, word) && !isTerm
	}
	if rare && slices.ContainsFunc(erasure.Of(in.Words...), isAbout) {
		return isErased
	}
	return isNamed
}

func (s *service) eraseCopies(caller sdk.Caller, in sdk.Erasure) (left sdk.Leftovers, _ error) {
	texts, phrases := erasure.Of(in.Texts...), erasure.All(in)
	holders, err := s.book.Holding(phrases)
	if err != nil {
		return left, err
	}
	byWords := slices.DeleteFunc(slices.Clone(holders), func(record api.Record) bool { return slices.ContainsFunc(record.Texts(), texts.In) })
	ids := map[fate][]string{}
	var remains []api.Record
	for _, record := range holders {
		fate := fateOf(record, caller.Agent, in, len(byWords) <= mostByWords)
		if s.book.IsDeleted(record.ID) {
			fate = isErased
		} else if fate == isErased {
			remains = append(remains, s.fixWithout(record, caller.Agent, phrases)...)
		}
		ids[fate] = append(ids[fate], record.ID)
	}
	err = errors.Join(
		s.replace(ids[isErased], remains),
		s.book.Mark(book.Retired, 0, ids[isRetired]...),
		s.book.Mark(book.Withheld, 0, ids[isWithheld]...),
	)
	if err != nil {
		return left, err
	}
	if !in.Outdated {
		err = s.book.EraseTorn(phrases)
	}
	return s.leftovers(ids, caller.Lang), err
}

// isOurCopy is false for what the user logged by hand or with another tool, and for another agent's notes.
func isOurCopy(record api.Record, agent string) bool {
	if record.Agent != "" {
		return record.Agent == agent
	}
	return record.ByModel || slices.Contains(record.Tags, "autoresearch") || slices.Contains(record.Tags, "task-tree")
}

// fixWithout gives what is worth keeping of a note that must go: its fix, if the words were only in the request beside it.
func (s *service) fixWithout(record api.Record, agent string, phrases erasure.Phrases) []api.Record {
	command, failure, fix := record.Parts()
	inUse, _ := s.book.ByID(agent, record.ID) // If it cannot be read, nor can it be erased.
	if fix == "" || len(inUse) == 0 || inUse[0].Retired || slices.ContainsFunc([]string{command, failure, fix}, phrases.In) {
		return nil
	}
	record.Replaces = ""
	return []api.Record{record.Rewritten(phrases.Mask)}
}

// replace adds what remains under new ids, since other machines know the old ones by their old texts.
func (s *service) replace(doomed []string, remains []api.Record) error {
	for _, record := range remains {
		if _, err := s.book.Add(record); err != nil {
			return err
		}
	}
	return s.book.Delete(doomed...)
}

func (s *service) leftovers(ids map[fate][]string, language lang.Code) (left sdk.Leftovers) {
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
		notes(ids[isNamed], lang.T(" (%s)", "（%s）", filepath.Dir(s.book.PathOf(api.Record{})))),
		notes(ids[isWithheld], lang.T(" (%s; no longer offered or synced)", "（%s；不再提供给模型，也不再同步）", filepath.Dir(s.book.PathOf(api.Record{})))),
		notes(ids[isRetired], lang.T(" (retired, so no longer offered)", "（已停用，不再提供给模型）")),
	)
	if remote := s.lastRemote(); remote != "" && slices.ContainsFunc(ids[isErased], s.book.IsShared) {
		left.Places = append(left.Places, remote)
	}
	return left
}
