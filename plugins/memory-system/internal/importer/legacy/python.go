package legacy

import (
	"encoding/json"
	"strings"

	"go.yaml.in/yaml/v3"

	"ganglion/kit/importer"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/store/markdown"
	"ganglion/sdk/lang"
)

// nextRecord is where reading goes on after a damaged record. Inside a JSON string the quotes would be escaped.
var nextRecord = words.NewPattern(`\{\s*"id"\s*:`)

// listKey finds a day file whose list is past recognising, so that it is reported.
var listKey = words.NewPattern(`\A\s*---\s*\ndate:.*\n\s*memories:`)

func isPythonDay(_, start string) bool {
	_, _, ok := markdown.OldRecords(start)
	return ok || listKey.In(start)
}

// readPythonDay reads the Python version's day file: a list of records in the front matter, and then free text.
func readPythonDay(f *File) {
	start, end, ok := markdown.OldRecords(f.Text)
	if !ok {
		if key := listKey().FindStringIndex(f.Text); key != nil { // Otherwise its line is not UTF-8, and is reported.
			f.Leave(f.lineAt(key[1]), lang.T("the memories are no list of records", "memories 不是记录列表"))
		}
		return
	}
	if list := strings.TrimSpace(f.Text[start:end]); strings.HasPrefix(list, "[") {
		f.readJSONList(start+strings.Index(f.Text[start:end], "[")+1, end)
	} else {
		f.readYAMLList(start, end)
	}
	line := 1
	counted := 0
	markdown.Passages([]byte(f.Text[end:]), func(offset, size int, _ string) {
		passage := f.Text[end+offset:][:size]
		line += strings.Count(f.Text[counted:end+offset], "\n")
		counted = end + offset
		lastLine := line + strings.Count(strings.TrimSpace(passage), "\n")
		f.add(line, Memory{Text: markdown.PassageText([]byte(passage)), Type: api.Episodic, Time: f.day(), LastLine: lastLine}, lang.Text{})
	})
}

func (f *File) readJSONList(at, end int) {
	line := 1
	counted := 0
	for number := 1; ; number++ {
		rest := strings.TrimLeft(f.Text[at:end], ", \t\n")
		at = end - len(rest)
		if rest == "" || rest[0] == ']' {
			return
		}
		line += strings.Count(f.Text[counted:at], "\n")
		counted = at
		var raw json.RawMessage
		err := json.NewDecoder(strings.NewReader(rest)).Decode(&raw)
		f.addListed(line, number, raw, err)
		if err == nil {
			at += len(raw)
		} else if next := nextRecord().FindStringIndex(rest[1:]); next != nil {
			at += 1 + next[0]
		} else {
			return
		}
	}
}

// readYAMLList reads the list as an editor of front matter writes it back.
func (f *File) readYAMLList(start, end int) {
	var front struct{ Memories []yaml.Node }
	if err := yaml.Unmarshal([]byte("memories:"+f.Text[start:end]), &front); err != nil {
		f.Leave(f.lineAt(start), lang.T("the memories are no list in JSON or YAML: %v", "memories 不是 JSON 或 YAML 列表：%v", err))
	}
	first := f.lineAt(start)
	for i, node := range front.Memories {
		var fields any
		var raw []byte
		keepTimesAsTyped(&node)
		err := node.Decode(&fields)
		if err == nil {
			raw, err = json.Marshal(fields)
		}
		f.addListed(first+node.Line-1, i+1, raw, err)
	}
}

// keepTimesAsTyped stops YAML from reading a time with no offset as UTC.
func keepTimesAsTyped(record *yaml.Node) {
	for _, field := range record.Content {
		if field.Tag == "!!timestamp" {
			field.Tag = "!!str"
		}
	}
}

// addListed names a record that it cannot read by its number, since a day's records share one line.
func (f *File) addListed(line, number int, raw []byte, err error) {
	var r record
	if err == nil {
		err = json.Unmarshal(raw, &r)
	}
	memory, why := f.memoryOf(r)
	if err != nil {
		why = importer.WhyNotJSON(err)
	}
	if why != (lang.Text{}) {
		why = lang.T("record %d: ", "第 %d 条：", number).Then(why)
	}
	f.add(line, memory, why)
}
