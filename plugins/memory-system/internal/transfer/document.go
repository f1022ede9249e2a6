package transfer

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

// wrappers are the members under which exports keep their array. mem0's is "results".
const wrappers = `results|memories|data|items`

var isWrapper = words.NewPattern(`^(?i:` + wrappers + `)$`)

// document is a file that holds JSON which may span lines.
type document struct {
	text []byte
	take func(entry) error
	// line is the number of the line at offset, which only moves on.
	line, offset int
}

// readDocument takes the JSON values from start on. One that does not parse gives nothing, since half of it would pass for all.
func readDocument(text []byte, start int, take func(entry) error) error {
	d := &document{text: text, take: take, line: 1}
	if err := d.readProse(0, start); err != nil {
		return err
	}
	for {
		rest := bytes.TrimLeft(text[start:], " \t\r\n,")
		start = len(text) - len(rest)
		if len(rest) == 0 || rest[0] != '{' && rest[0] != '[' {
			return d.readProse(start, len(text))
		}
		var value json.RawMessage
		if err := json.NewDecoder(bytes.NewReader(rest)).Decode(&value); err != nil {
			return d.refuse(start, err)
		}
		if err := d.readValue(value, start); err != nil {
			return err
		}
		start += len(value)
	}
}

func (d *document) lineAt(offset int) int {
	d.line += bytes.Count(d.text[d.offset:offset], []byte("\n"))
	d.offset = offset
	return d.line
}

func (d *document) refuse(start int, err error) error {
	at := len(d.text)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		at = start + int(syntax.Offset)
	}
	return d.take(entry{line: d.lineAt(at), refusal: badLine(
		lang.T("the JSON is broken here: %v", "JSON 在这里有语法错误：%v", err),
		lang.T("Look for a stray comma, a curly quote or a missing end.", "请检查是否有多余的逗号、中文引号，或结尾不完整。"))})
}

// readProse names the lines before and after the JSON.
func (d *document) readProse(from, to int) error {
	for line := range bytes.Lines(d.text[from:to]) {
		if !frame().Match(bytes.TrimSpace(line)) {
			if err := d.take(entry{line: d.lineAt(from), leftOut: lang.T("it is outside the JSON", "它在 JSON 之外")}); err != nil {
				return err
			}
		}
		from += len(line)
	}
	return nil
}

// readValue takes an array, an object that wraps one, or one memory.
func (d *document) readValue(value []byte, at int) error {
	if value[0] == '[' {
		return d.readArray(value, at)
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal(value, &members); err != nil {
		return err
	}
	// The longest first, since an empty "data" may stand beside "memories".
	names := slices.SortedFunc(maps.Keys(members), func(a, b string) int { return len(members[b]) - len(members[a]) })
	wrapper := slices.IndexFunc(names, func(name string) bool { return isWrapper.In(name) && members[name][0] == '[' })
	if wrapper < 0 || slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, "text") }) {
		return d.take(entry{line: d.lineAt(at), json: value})
	}
	array := members[names[wrapper]]
	for _, name := range slices.Delete(names, wrapper, wrapper+1) {
		if !isBlank(members[name]) {
			if err := d.take(entry{dropped: name}); err != nil {
				return err
			}
		}
	}
	return d.readArray(array, at+bytes.Index(value, array))
}

func (d *document) readArray(array []byte, at int) error {
	elements := json.NewDecoder(bytes.NewReader(array))
	_, err := elements.Token()
	for err == nil && elements.More() {
		var element json.RawMessage
		if err := elements.Decode(&element); err != nil {
			return err
		}
		err = d.take(entry{line: d.lineAt(at + int(elements.InputOffset()) - len(element)), json: element})
	}
	return err
}
