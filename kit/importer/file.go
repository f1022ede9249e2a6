package importer

import (
	"encoding/json"
	"errors"
	"io"
	"iter"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"ganglion/kit/durable"
	"ganglion/kit/redact"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// MaxBytes is the largest file that is read.
	MaxBytes = 64 << 20

	peekBytes     = 64 << 10
	reasonRunes   = 300
	wholeFile     = 0
	lineFeed      = "\n"
	byteOrderMark = "\uFEFF"
	nulCharacter  = "\x00"
)

var lineEnds = strings.NewReplacer("\r\n", lineFeed, "\r", lineFeed)

// Peek gives the start of a file, by which to recognise it, or "" if it cannot be read.
func Peek(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	start, _ := io.ReadAll(io.LimitReader(durable.TextReader(file), peekBytes)) // Open reports what is wrong with it.
	return lineEnds.Replace(string(start))
}

// File is an old file with the account of its import. Count in its Imported and Skipped, and end with Report.
type File struct {
	sdk.Source
	// Text has line feeds for line ends. A line that is not UTF-8 is blank in it, and has been reported.
	Text string

	language lang.Code
}

// Open reads a file. If it cannot, ok is false and the file's Report says why.
func Open(path, format string, language lang.Code) (f *File, ok bool) {
	f = &File{Source: sdk.Source{Format: format, Path: path}, language: language}
	if info, err := os.Stat(path); err == nil && info.Size() > MaxBytes {
		f.Leave(wholeFile, lang.T("the file is larger than %d MB; split it", "文件超过了 %d MB，请拆分它", MaxBytes>>20))
		return f, false
	}
	content, err := durable.ReadText(path)
	if err != nil {
		f.Fail(wholeFile, err)
		return f, false
	}
	lines := strings.Split(lineEnds.Replace(string(content)), lineFeed)
	for i, line := range lines {
		// Files that were joined have a mark at the start of each part.
		lines[i] = strings.TrimPrefix(line, byteOrderMark)
		if !utf8.ValidString(line) || strings.Contains(line, nulCharacter) {
			lines[i] = ""
			f.Leave(i+1, lang.T("it is not UTF-8 text, or holds a NUL; save the file as UTF-8", "不是 UTF-8 文本，或含有 NUL 字符；请把文件另存为 UTF-8"))
		}
	}
	f.Text = strings.Join(lines, lineFeed)
	return f, true
}

// Leave reports a line, counted from 1, that is left behind. Line 0 is the whole file.
func (f *File) Leave(line int, why lang.Text) {
	reason := lang.OneLine(redact.Secrets(why.In(f.language)))
	f.Unread = append(f.Unread, sdk.Unread{Line: line, Reason: lang.Clip(reason, reasonRunes)})
}

// Fail is Leave with an error's cause and mend.
func (f *File) Fail(line int, err error) {
	failure := sdk.Explain(err, f.language)
	if failure.Code == sdk.Internal {
		f.Leave(line, lang.Plain(failure.Message))
		return
	}
	f.Leave(line, lang.T("%s. %s", "%s。%s", failure.Message, failure.Hint))
}

// Remark adds a sentence to the Note, once.
func (f *File) Remark(text lang.Text) {
	if sentence := text.In(f.language); !strings.Contains(f.Note, sentence) {
		f.Note = strings.TrimSpace(f.Note + " " + sentence)
	}
}

// Count counts a record as new, or as known.
func (f *File) Count(isNew bool) {
	if isNew {
		f.Imported++
	} else {
		f.Skipped++
	}
}

// Report is the account, with the unread lines in order.
func (f *File) Report() sdk.Source {
	slices.SortStableFunc(f.Unread, func(a, b sdk.Unread) int { return a.Line - b.Line })
	return f.Source
}

// Lines gives each line that is not blank, with its number.
func (f *File) Lines() iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.SplitSeq(f.Text, lineFeed) {
			number++
			if strings.TrimSpace(line) != "" && !yield(number, line) {
				return
			}
		}
	}
}

// Document reads the file as one JSON value, or reports the line where that fails.
func Document[T any](f *File) (value T, ok bool) {
	err := json.Unmarshal([]byte(f.Text), &value)
	if err == nil {
		return value, true
	}
	var offset int64
	if syntax, is := errors.AsType[*json.SyntaxError](err); is {
		offset = syntax.Offset
	} else if mismatch, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		offset = mismatch.Offset
	}
	line := wholeFile
	if offset > 0 {
		line = 1 + strings.Count(f.Text[:min(int(offset), len(f.Text))-1], lineFeed)
	}
	f.Leave(line, WhyNotJSON(err))
	return value, false
}

// Records reads the file as JSON Lines. It gives each record with its line's number, and reports the other lines.
func Records[T any](f *File) iter.Seq2[int, T] {
	return func(yield func(int, T) bool) {
		for number, line := range f.items() {
			var record T
			if err := json.Unmarshal([]byte(line), &record); err != nil {
				f.Leave(number, WhyNotJSON(err))
			} else if !yield(number, record) {
				return
			}
		}
	}
}

// items is Lines, or the items of a file that a formatter has made one JSON list.
func (f *File) items() iter.Seq2[int, string] {
	var list []json.RawMessage
	if !strings.HasPrefix(strings.TrimSpace(f.Text), "[") || json.Unmarshal([]byte(f.Text), &list) != nil {
		return f.Lines()
	}
	return func(yield func(int, string) bool) {
		for number, item := range f.Within(list) {
			if !yield(number, string(item)) {
				return
			}
		}
	}
}

// WhyNotJSON words an error of json.Unmarshal.
func WhyNotJSON(err error) lang.Text {
	mismatch, is := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case is && mismatch.Field != "":
		return lang.T("the field %q cannot be a JSON %s", "字段 %q 不能是 JSON %s", mismatch.Field, mismatch.Value)
	case is:
		return lang.T("a JSON %s is not expected here", "这里不应是 JSON %s", mismatch.Value)
	}
	return lang.T("it is not valid JSON: %v", "不是有效的 JSON：%v", err)
}

// Scalar is a JSON value as text, for a field that is a number in one file and a string in the next. It is "" for null.
func Scalar(raw json.RawMessage) string {
	var text string
	if len(raw) == 0 || json.Unmarshal(raw, &text) == nil {
		return strings.TrimSpace(text)
	}
	return string(raw)
}

// LineOf is the line on which a text first stands, or 0.
func (f *File) LineOf(text string) int {
	before, _, found := strings.Cut(f.Text, text)
	if !found {
		return wholeFile
	}
	return 1 + strings.Count(before, lineFeed)
}

// Within gives the items of a list in the file's JSON document, each with the line on which it starts.
func (f *File) Within(items []json.RawMessage) iter.Seq2[int, json.RawMessage] {
	return func(yield func(int, json.RawMessage) bool) {
		rest, line := f.Text, 1
		for _, item := range items {
			before, after, _ := strings.Cut(rest, string(item))
			line += strings.Count(before, lineFeed)
			if !yield(line, item) {
				return
			}
			rest = after
			line += strings.Count(string(item), lineFeed)
		}
	}
}

// Switch reads an old setting that is true or false, and leaves any other value behind.
func (f *File) Switch(line int, name, value string) (on, ok bool) {
	on, err := strconv.ParseBool(value)
	if err != nil {
		f.Leave(line, lang.T("%s is %q, and must be true or false", "%s 是 %q，应为 true 或 false", name, value))
	}
	return on, err == nil
}
