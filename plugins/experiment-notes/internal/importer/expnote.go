package importer

import (
	"cmp"
	"encoding/json"
	"path/filepath"

	"ganglion/kit/durable"
	"ganglion/kit/importer"
	"ganglion/kit/text/words"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/ledger"
	"ganglion/plugins/experiment-notes/internal/store"
	"ganglion/sdk/lang"
)

var expnoteLine = words.NewPattern(`(?m)^\W*\{(?:.*"id":\s*"exp_[0-9a-f]{12}"` +
	`|.*"task":.*"outcome":|.*"outcome":.*"task":|.*"lesson":.*"distilled")`)

func isExpnote(path, text string, named bool) bool {
	hasItsName := importer.Named(path, store.Experiments, store.Lessons)
	return expnoteLine.In(text) || hasItsName && (named || importer.Named(filepath.Dir(path), "experiments"))
}

// readExpnote reads a file of expnote.py's, which may be one of the two in sharedDir that the store uses.
func readExpnote(f *oldFile, sharedDir string) (notes []oldNote) {
	inUseAs := ""
	for _, name := range []string{store.Experiments, store.Lessons} {
		if importer.Same(f.Path, filepath.Join(sharedDir, name)) {
			inUseAs = name
			f.inPlace = true
			f.Remark(lang.T("It is used where it is.", "该文件原地使用。"))
		}
	}
	forgotten := forgottenBeside(f.Path)
	for number, line := range importer.Records[json.RawMessage](f.File) {
		var written api.Record
		if err := json.Unmarshal(line, &written); err != nil {
			f.Leave(number, importer.WhyNotJSON(err))
			continue
		}
		belongsIn := store.FileOf(written)
		if written.Task == "" {
			belongsIn = store.Lessons
		}
		switch record, ok := store.Decode(line, cmp.Or(inUseAs, belongsIn)); {
		case !ok:
			f.Leave(number, lang.T("it has neither a task nor a lesson", "既没有 task，也没有 lesson"))
		case forgotten[record.ID]:
			f.Skipped++
		default:
			notes = append(notes, oldNote{Record: record, line: number})
		}
	}
	return notes
}

// forgottenBeside gives the tombstones of the Ganglion, if any, that used a file in its own state folder.
// A forgotten note may still stand in that file.
func forgottenBeside(path string) map[string]bool {
	other := store.Open(filepath.Join(path, "..", "..", ".."), "")
	entries, _ := durable.ReadLines[ledger.Entry](filepath.Join(other.OwnDir(), ledger.File)) // There is usually no such ledger.
	forgotten := map[string]bool{}
	for _, entry := range entries {
		if entry.Kind == ledger.Deleted {
			forgotten[entry.Note] = true
		}
	}
	return forgotten
}
