package notes

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/internal/durable"
	"ganglion/internal/erasure"
	"ganglion/plugins/experiment-notes/api"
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

func (s *service) eraseCopies(caller sdk.Caller, in sdk.Erasure) (left sdk.Leftovers, _ error) {
	texts, phrases := erasure.Of(in.Texts...), erasure.All(in)
	holders, err := s.book.Holding(phrases)
	if err != nil {
		return left, err
	}
	holdsText := func(record api.Record) bool { return slices.ContainsFunc(record.Texts(), texts.In) }
	byWords := len(slices.DeleteFunc(slices.Clone(holders), holdsText))
	var doomed, named []string
	var remains []api.Record
	for _, record := range holders {
		// A program's name is in its notes for its own sake.
		byChance := !holdsText(record) && (byWords > mostByWords || slices.ContainsFunc(record.Tags, phrases.In))
		switch {
		case s.book.IsDeleted(record.ID):
			doomed = append(doomed, record.ID)
		case in.Outdated && !phrases.In(record.Lesson):
		case byChance || !isOurCopy(record, caller.Agent):
			named = append(named, record.ID)
		default:
			doomed = append(doomed, record.ID)
			remains = append(remains, s.fixWithout(record, caller.Agent, phrases)...)
		}
	}
	if err := s.replace(doomed, remains); err != nil {
		return left, err
	}
	if !in.Outdated {
		err = s.book.EraseTorn(phrases)
	}
	left.Places = s.places(named, doomed, caller.Lang)
	return left, err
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

func (s *service) places(named, doomed []string, language lang.Code) (places []string) {
	if len(named) > 0 {
		ids := strings.Join(named[:min(len(named), mostByWords)], " ")
		if len(named) > mostByWords {
			ids += " …"
		}
		places = append(places, lang.T("notes %s (%s)", "笔记 %s（%s）", ids, filepath.Dir(s.book.PathOf(api.Record{}))).In(language))
	}
	if remote := s.lastRemote(); remote != "" && slices.ContainsFunc(doomed, s.book.IsShared) {
		places = append(places, remote)
	}
	return places
}
