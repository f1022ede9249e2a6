package legacy

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/durable"
	"ganglion/kit/importer"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/sdk/lang"
)

var (
	indexKey = words.NewPattern(`(?i)"(?:total|important)_?memories"\s*:`)
	// jsIndexKey marks the JS version's index, which only lists the ids in its day files.
	jsIndexKey = words.NewPattern(`"by(?:Date|Type|Tag|Privacy)"\s*:`)
)

func isIndex(path, start string) bool {
	isInPlace := isIn(path, ".index") && importer.Named(path, "memory.json")
	return isInPlace || !isMarkdown(path) && indexKey.In(start) && !jsIndexKey.In(start)
}

type preview struct {
	ID      value `json:"id"`
	Date    value `json:"date"`
	Preview value `json:"preview"`
}

// index has each key in both spellings, since the two Python writers share the file.
type index struct {
	LastUpdated   value                      `json:"lastUpdated"`
	LastUpdatedV2 value                      `json:"last_updated"`
	Important     []json.RawMessage          `json:"importantMemories"`
	ImportantV2   []json.RawMessage          `json:"important_memories"`
	Preferences   map[string]json.RawMessage `json:"preferences"`
}

// readIndex reads what the Python version's index alone knows. The rest of it is counts and lists of files.
func readIndex(f *File) {
	in, ok := importer.Document[index](f.File)
	if !ok {
		return
	}
	updated, _ := f.timeOf(cmp.Or(in.LastUpdatedV2, in.LastUpdated), f.modified) // The file's own time does as well.
	for _, name := range slices.Sorted(maps.Keys(in.Preferences)) {
		var list values
		if err := json.Unmarshal(in.Preferences[name], &list); err != nil {
			f.Leave(f.lineOf(name), lang.T("the preference %q is no text or list of texts", "偏好 %q 不是文本或文本列表", name))
		} else if len(list) > 0 {
			f.prefer(f.lineOf(name), name, strings.Join(list, "; "), updated)
		}
	}
	days := map[string]string{}
	for _, raw := range slices.Concat(in.Important, in.ImportantV2) {
		var p preview
		if err := json.Unmarshal(raw, &p); err != nil {
			f.Leave(cmp.Or(f.lineOf("importantMemories"), f.lineOf("important_memories")), importer.WhyNotJSON(err))
			continue
		}
		at, why := f.timeOf(p.Date, updated)
		day := at.Format("2006-01-02.md")
		if _, read := days[day]; !read {
			days[day] = f.dayBeside(day)
		}
		if p.ID == "" || !strings.Contains(days[day], string(p.ID)) {
			memory := Memory{Text: string(p.Preview), Type: api.Episodic, Time: at, Important: true, Preview: true}
			f.add(f.lineOf(string(cmp.Or(p.ID, p.Preview))), memory, why)
		}
	}
}

// dayBeside is the text of a day's files in the index's own store.
func (f *File) dayBeside(name string) (text string) {
	for _, folder := range []string{"daily", "archive"} {
		content, _ := durable.ReadTyped(filepath.Join(filepath.Dir(f.Path), "..", folder, name), importer.MaxBytes) // It is in one at most.
		text += content
	}
	return text
}
