// Package jsontext changes the strings in JSON of any shape, and leaves every other byte as it is.
//
// It does not validate the JSON, and changes no key or number.
package jsontext

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
)

// Map passes each string value to change, with the last key before it. For an item of a list of strings that is the list's key.
// What is cut short or malformed is kept as it is.
func Map(data []byte, change func(key, value string) string) []byte {
	var out []byte
	copied, key := 0, ""
	for at := 0; ; {
		start, end := nextString(data, at)
		if end < 0 {
			break
		}
		at = end
		text, ok := decode(data[start:end])
		if bytes.HasPrefix(bytes.TrimLeft(data[end:], " \t\r\n"), []byte(":")) {
			key = text
			continue
		}
		changed := change(key, text)
		if ok && changed != text {
			out = append(out, data[copied:start]...)
			out = append(out, encode(changed)...)
			copied = end
		}
	}
	if out == nil {
		return data
	}
	return append(out, data[copied:]...)
}

// nextString gives the place of the next string with its quotes, or an end of -1.
func nextString(data []byte, from int) (start, end int) {
	start = bytes.IndexByte(data[from:], '"')
	if start < 0 {
		return 0, -1
	}
	start += from
	for at := start + 1; at < len(data); at++ {
		switch data[at] {
		case '\\':
			at++
		case '"':
			return start, at + 1
		}
	}
	return 0, -1
}

func decode(quoted []byte) (text string, ok bool) {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return string(quoted[1 : len(quoted)-1]), true
	}
	err := json.Unmarshal(quoted, &text)
	return text, err == nil
}

func encode(text string) []byte {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return bytes.TrimSuffix(quoted.Bytes(), []byte("\n"))
}

// List is a list of strings that a model or a spreadsheet may have written as one string, or in groups, as by language.
type List []string

// UnmarshalJSON implements json.Unmarshaler.
func (l *List) UnmarshalJSON(data []byte) error {
	var groups []List
	switch data[0] {
	case 'n', 't', 'f':
		return nil
	case '[':
		if err := json.Unmarshal(data, &groups); err != nil {
			return err
		}
	case '{':
		var named map[string]List
		if err := json.Unmarshal(data, &named); err != nil {
			return err
		}
		for _, name := range slices.Sorted(maps.Keys(named)) {
			groups = append(groups, named[name])
		}
	case '"':
		*l = List{""}
		return json.Unmarshal(data, &(*l)[0])
	default:
		groups = []List{{string(data)}}
	}
	*l = slices.Concat(groups...)
	return nil
}
