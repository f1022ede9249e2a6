package legacy

import (
	"path/filepath"

	"ganglion/kit/importer"
	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

var (
	jsDayName = words.NewPattern(`(?i)^\d{4}-\d\d-\d\d\.jsonl$`)
	jsContent = words.NewPattern(`(?i)"content"\s*:`)
	jsOwnKey  = words.NewPattern(`(?i)"(?:accessCount|accessedAt)"\s*:|"privacy"\s*:\s*"P\d"`)
)

func isJSDay(path, start string) bool {
	isNamedSo := isIn(path, "daily", "archive") && jsDayName.In(filepath.Base(path))
	if isNamedSo && (jsContent.In(start) || isIn(filepath.Dir(path), "memory")) {
		return true
	}
	return !isMarkdown(path) && jsContent.In(start) && jsOwnKey.In(start)
}

// readJSDay reads the JS version's day file: one record on each line.
func readJSDay(f *File) {
	for line, r := range importer.Records[record](f.File) {
		memory, why := f.memoryOf(r)
		f.add(line, memory, why)
	}
}

// add keeps a memory, unless there is a reason why not.
func (f *File) add(line int, memory Memory, why lang.Text) {
	if why != (lang.Text{}) {
		f.Leave(line, why)
		return
	}
	memory.Line = line
	f.Memories = append(f.Memories, memory)
}
