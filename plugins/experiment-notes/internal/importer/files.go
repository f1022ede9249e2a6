package importer

import (
	"os"
	"path/filepath"

	"ganglion/kit/durable"
	"ganglion/kit/importer"
	"ganglion/plugins/experiment-notes/internal/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const maxNoteBytes = 200 << 10

// oldFile is a file with the notes that it holds.
type oldFile struct {
	*importer.File
	notes   []oldNote
	inPlace bool // It is one of the store's own files.
}

// report gives the file's account, once it is known which of its notes the store lacked.
func (f *oldFile) report(fresh []oldNote) sdk.Source {
	f.Skipped += len(f.notes) - len(fresh)
	for _, note := range fresh {
		if f.inPlace {
			f.Leave(note.line, lang.T(
				"it is not seen where it is; save the file as UTF-8, with a line feed after each note",
				"原地无法读取；请把文件另存为 UTF-8，每条笔记以换行符结尾"))
		} else {
			f.Imported++
		}
	}
	return f.Report()
}

func (im Importer) usualPlaces(caller sdk.Caller) []string {
	places := []string{
		filepath.Join(im.Notes.SharedDir(), store.Experiments),
		filepath.Join(im.Notes.SharedDir(), store.Lessons),
		importer.Home(".openclaw", "memory", "experiments"),
		filepath.Join(caller.Workspace, ".learnings"),
		filepath.Join(caller.Dir, ".learnings"),
	}
	for _, folder := range []string{importer.Home(skillFolder), filepath.Join(caller.Workspace, skillFolder)} {
		places = append(places, folder)
		for _, tier := range tiers {
			places = append(places, filepath.Join(folder, tier))
		}
	}
	return places
}

// readAll gives the archives last, since a lesson that is both in use and in an archive is in use.
func (im Importer) readAll(caller sdk.Caller, in sdk.Import) ([]*oldFile, error) {
	paths, err := importer.Find(in, []string{".jsonl", ".md"}, im.usualPlaces(caller)...)
	if err != nil {
		return nil, err
	}
	var inUse, archives []*oldFile
	for _, path := range paths {
		switch file := im.read(path, caller.Lang, path == in.From); {
		case file == nil:
		case tierOf(path) == "archive":
			archives = append(archives, file)
		default:
			inUse = append(inUse, file)
		}
	}
	return append(inUse, archives...), nil
}

// read gives nil for a file that is in none of our formats. named means that the user gave this very path.
func (im Importer) read(path string, language lang.Code, named bool) *oldFile {
	format, readNotes := im.recognise(path, named)
	if readNotes == nil {
		return nil
	}
	opened, ok := importer.Open(path, format, language)
	file := &oldFile{File: opened}
	if !ok {
		return file
	}
	for _, note := range readNotes(file) {
		if note.retired {
			file.Remark(lang.T("What was archived or marked wont_fix comes in retired.", "已归档或标为 wont_fix 的内容导入后为停用状态。"))
		}
		encoded, _ := durable.EncodeLines(note.Record) // A record always encodes.
		if len(encoded) > maxNoteBytes && !file.inPlace {
			file.Leave(note.line, lang.T("the note is larger than %d KB", "这条笔记超过了 %d KB", maxNoteBytes>>10))
		} else {
			file.notes = append(file.notes, note)
		}
	}
	return file
}

// recognise gives the name of a file's format and its reader, or no reader.
func (im Importer) recognise(path string, named bool) (format string, read func(*oldFile) []oldNote) {
	start, tier := importer.Peek(path), tierOf(path)
	clock := fileClock{zone: im.Zone}
	if info, err := os.Stat(path); err == nil {
		clock.undated = info.ModTime().In(im.Zone)
	}
	switch {
	case isExpnote(path, start, named):
		return "experiment-notes", func(f *oldFile) []oldNote { return readExpnote(f, im.Notes.SharedDir()) }
	case isLearnings(path, start):
		return "learnings", func(f *oldFile) []oldNote { return readLearnings(f.File, clock) }
	case isCorrections(path, start):
		return skillFolder, func(f *oldFile) []oldNote { return readCorrections(f.File, clock) }
	case tier != "" || isMemory(path, start, named):
		return skillFolder, func(f *oldFile) []oldNote { return readLessons(f.File, tier, clock) }
	}
	return "", nil
}
