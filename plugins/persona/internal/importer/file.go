package importer

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"ganglion/kit/importer"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// oldFile is a file of the old tool's, with what was read from it.
type oldFile struct {
	*importer.File
	answers  []oldAnswer
	status   string // That of the set-up, if the file says.
	mood     *oldMood
	settings []sdk.Setting

	agent string
	zone  *time.Location
}

func (f *oldFile) hasProfile() bool { return len(f.answers) > 0 || f.status != "" }

// isEmpty reports whether the file gave nothing to bring in, and nothing to tell.
func (f *oldFile) isEmpty() bool {
	return !f.hasProfile() && f.mood == nil && len(f.settings) == 0 && len(f.Unread) == 0 && f.Note == ""
}

// object is a JSON object whose keys are taken one by one, so that the rest can be named.
type object map[string]json.RawMessage

// take removes a key in any letter case, with or without underscores. It gives its value as text, "" for null.
func (o object) take(key string) (text string) {
	for _, name := range slices.Sorted(maps.Keys(o)) {
		if !strings.EqualFold(strings.ReplaceAll(name, "_", ""), key) {
			continue
		}
		var value string
		if json.Unmarshal(o[name], &value) != nil {
			value = string(o[name])
		}
		delete(o, name)
		if strings.TrimSpace(value) != "" {
			text = strings.TrimSpace(value)
		}
	}
	return text
}

// nameTheRest names the keys that were not taken, other than the old tool's own bookkeeping.
func (f *oldFile) nameTheRest(o object, bookkeeping ...string) {
	for _, key := range bookkeeping {
		o.take(key)
	}
	f.noCounterpart(slices.Sorted(maps.Keys(o))...)
}

// noCounterpart names in the Note what Ganglion has no place for.
func (f *oldFile) noCounterpart(names ...string) {
	if len(names) > 0 {
		f.Remark(lang.T("No counterpart in Ganglion: %s.", "Ganglion 中没有对应项：%s。", lang.Clip(strings.Join(names, ", "), 300)))
	}
}

// lineOf is the first line that has a key, or 0.
func (f *oldFile) lineOf(key string) int {
	for number, line := range f.Lines() {
		if strings.Contains(strings.ToLower(strings.ReplaceAll(line, "_", "")), strings.ToLower(key)) {
			return number
		}
	}
	return 0
}
