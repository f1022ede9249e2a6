package notes

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/durable"
	"ganglion/kit/importer"
	"ganglion/kit/text/words"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/book"
	"ganglion/plugins/experiment-notes/oldnotes"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const maxImportedBytes = 200 << 10 // Of one note.

var expnoteLine = words.NewPattern(`(?m)^\W*\{(?:.*"id":\s*"exp_[0-9a-f]{12}"|.*"task":.*"outcome":|.*"outcome":.*"task":|.*"lesson":.*"distilled")`)

// oldFile is a file with the notes that it holds.
type oldFile struct {
	*importer.File
	notes   []oldnotes.Note
	inPlace bool
}

func (s *service) oldPlaces(caller sdk.Caller) []string {
	places := []string{
		s.book.PathOf(api.Record{}), s.book.PathOf(api.Record{Source: "distilled"}), importer.Home(".openclaw", "memory", "experiments"),
		filepath.Join(caller.Workspace, ".learnings"), filepath.Join(caller.Dir, ".learnings"),
	}
	for _, folder := range []string{importer.Home(oldnotes.SkillFolder), filepath.Join(caller.Workspace, oldnotes.SkillFolder)} {
		places = append(places, folder)
		for _, tier := range oldnotes.Tiers {
			places = append(places, filepath.Join(folder, tier))
		}
	}
	return places
}

func (s *service) onImport(ctx context.Context, caller sdk.Caller, in sdk.Import) (found sdk.Imported, err error) {
	paths, err := importer.Find(in, []string{".jsonl", ".md"}, s.oldPlaces(caller)...)
	if err != nil {
		return found, err
	}
	// A lesson that is both in use and in the archive is in use.
	archived := func(path string) bool { return oldnotes.TierOf(path) == "archive" }
	paths = slices.Concat(slices.DeleteFunc(slices.Clone(paths), archived), slices.DeleteFunc(paths, func(path string) bool { return !archived(path) }))
	enter, met := s.book.Write, map[string]bool{}
	if in.DryRun {
		enter = s.book.Read
	}
	// All are read before any is brought in, since the files that grow by it may be among them.
	var files []oldFile
	for _, path := range paths {
		if old := s.readOld(path, caller.Lang, path == in.From); old.File != nil {
			files = append(files, old)
		}
	}
	for _, old := range files {
		var fresh []oldnotes.Note
		if err := enter(ctx, func() (err error) {
			if fresh, err = s.unknown(caller.Agent, old.notes, met); err != nil || in.DryRun || old.inPlace {
				return err
			}
			return s.bringIn(fresh)
		}); err != nil {
			return found, err
		}
		old.Skipped += len(old.notes) - len(fresh)
		for _, note := range fresh {
			if met[note.ID] = true; old.inPlace {
				old.Leave(note.Line, lang.T("it is not seen where it is; save the file as UTF-8, with a line feed after each note", "原地无法读取；请把文件另存为 UTF-8，每条笔记以换行符结尾"))
			} else {
				old.Imported++
			}
		}
		found.Sources = append(found.Sources, old.Report())
	}
	return found, nil
}

// readOld gives no File for one that is none of ours.
func (s *service) readOld(path string, language lang.Code, named bool) (old oldFile) {
	start, tier := importer.Peek(path), oldnotes.TierOf(path)
	clock := oldnotes.Clock{Zone: s.zone}
	if info, err := os.Stat(path); err == nil {
		clock.Undated = info.ModTime().In(s.zone)
	}
	format, read := oldnotes.SkillFolder, func() []oldnotes.Note { return oldnotes.Lessons(old.File, tier, clock) }
	switch {
	case expnoteLine.In(start), importer.Named(path, book.Experiments, book.Lessons) && (named || importer.Named(filepath.Dir(path), "experiments")):
		format, read = "experiment-notes", func() []oldnotes.Note { return s.readExpnote(&old) }
	case oldnotes.IsLearnings(start), importer.Named(path, "LEARNINGS.md", "ERRORS.md", "FEATURE_REQUESTS.md") && importer.Named(filepath.Dir(path), ".learnings"):
		format, read = "learnings", func() []oldnotes.Note { return oldnotes.Learnings(old.File, clock) }
	case oldnotes.IsCorrections(path, start):
		read = func() []oldnotes.Note { return oldnotes.Corrections(old.File, clock) }
	case tier == "" && !oldnotes.IsMemory(path, start, named):
		return old
	}
	var ok bool
	if old.File, ok = importer.Open(path, format, language); !ok {
		return old
	}
	for _, note := range read() {
		if note.Retired {
			old.Remark(lang.T("What was archived or marked wont_fix comes in retired.", "已归档或标为 wont_fix 的内容导入后为停用状态。"))
		}
		if encoded, _ := durable.EncodeLines(note.Record); len(encoded) > maxImportedBytes && !old.inPlace { // A record always encodes.
			old.Leave(note.Line, lang.T("the note is larger than %d KB", "这条笔记超过了 %d KB", maxImportedBytes>>10))
		} else {
			old.notes = append(old.notes, note)
		}
	}
	return old
}

func (s *service) readExpnote(old *oldFile) (notes []oldnotes.Note) {
	inUse := ""
	for _, record := range []api.Record{{}, {Source: "distilled"}} {
		if importer.Same(old.Path, s.book.PathOf(record)) {
			inUse, old.inPlace = book.FileOf(record), true
			old.Remark(lang.T("It is used where it is.", "该文件原地使用。"))
		}
	}
	forgotten := forgottenBeside(old.Path)
	for number, line := range importer.Records[json.RawMessage](old.File) {
		var written api.Record
		if err := json.Unmarshal(line, &written); err != nil {
			old.Leave(number, importer.WhyNotJSON(err))
			continue
		}
		file := inUse
		if file == "" {
			if file = book.FileOf(written); written.Task == "" {
				file = book.Lessons
			}
		}
		switch record, ok := book.Decode(line, file); {
		case !ok:
			old.Leave(number, lang.T("it has neither a task nor a lesson", "既没有 task，也没有 lesson"))
		case forgotten[record.ID]:
			old.Skipped++
		default:
			notes = append(notes, oldnotes.Note{Record: record, Line: number})
		}
	}
	return notes
}

// forgottenBeside gives the tombstones of the Ganglion, if any, that used a file in its own state folder. A forgotten note stays in that file.
func forgottenBeside(path string) map[string]bool {
	entries, _ := book.Open(filepath.Join(path, "..", "..", ".."), "").Entries() // There is usually no such ledger.
	forgotten := map[string]bool{}
	for _, entry := range entries {
		forgotten[entry.Note] = forgotten[entry.Note] || entry.Kind == book.Deleted
	}
	return forgotten
}

// unknown picks the notes that were never here, and are not among those met in earlier files.
func (s *service) unknown(agent string, notes []oldnotes.Note, met map[string]bool) (fresh []oldnotes.Note, err error) {
	taken := map[string]bool{}
	for _, note := range notes {
		here, err := s.book.ByID(agent, note.ID)
		if err != nil {
			return nil, err
		}
		// An error that has been given a fix since takes the place of its earlier self.
		if _, _, fix := note.Parts(); len(here) > 0 && fix != "" && gainsFix(here[0], fix) {
			note.ID, note.Replaces = oldnotes.ID(note.ID, "fixed"), note.ID
		}
		has, err := s.book.Has(note.ID)
		if err != nil {
			return nil, err
		}
		if !has && !met[note.ID] && !taken[note.ID] && !s.book.IsDeleted(note.ID) {
			taken[note.ID], fresh = true, append(fresh, note)
		}
	}
	return fresh, nil
}

func gainsFix(here api.Note, fix string) bool {
	_, _, had := here.Parts()
	return had == "" || strings.HasSuffix(had, oldnotes.Unconfirmed) && !strings.HasSuffix(fix, oldnotes.Unconfirmed)
}

// bringIn writes the standing first, under ids that a repeat after a crash would give again, so that no retired note is ever in use.
func (s *service) bringIn(notes []oldnotes.Note) error {
	var entries []book.Entry
	records := map[string][]api.Record{}
	for _, note := range notes {
		mark := func(kind book.Kind, count int) {
			entries = append(entries, book.Entry{Version: 1, ID: note.ID + "_" + string(kind), Note: note.ID, Kind: kind, Time: book.TimeOf(note.Record).UTC(), Count: count})
		}
		if note.Seen > 1 {
			mark(book.Seen, note.Seen-1)
		}
		if note.Retired {
			mark(book.Retired, 0)
		}
		file := book.FileOf(note.Record)
		records[file] = append(records[file], book.Redacted(note.Record))
	}
	have, err := s.book.Entries()
	if err == nil {
		err = s.book.Merge(lacking(have, entries))
	}
	if err != nil {
		return err
	}
	return errors.Join(s.book.Append(book.Experiments, records[book.Experiments]...), s.book.Append(book.Lessons, records[book.Lessons]...))
}
