package store

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"path"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"ganglion/internal/dates"
	"ganglion/internal/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// A record is one line, so that a torn write costs that record only:
//
//   - [id:m_4k2p9x7qab] text <!-- {"time":…} -->
//
// The opening tells a torn line of ours from one that a person typed, which
// would count as the owner's.
const (
	opening       = "- [id:"
	commentOpen   = " <!-- {"
	commentClose  = " -->"
	versionPrefix = "<!-- ganglion-memory "
	versionLine   = versionPrefix + "1 -->"
	byteOrderMark = "\uFEFF"
)

var (
	textEscaper   = strings.NewReplacer("\n", "<br>", "\r", "&#13;", "\x00", "&#0;", "<br>", "&lt;br>", "<!--", "&lt;!--", "&lt;", "&amp;lt;", "&amp;", "&amp;amp;", "&#", "&amp;#")
	textUnescaper = strings.NewReplacer("<br>", "\n", "&#13;", "\r", "&#0;", "\x00", "&lt;", "<", "&amp;", "&")
	idEscaper     = strings.NewReplacer("%", "%25", "]", "%5D", "<", "%3C", "\n", "%0A", "\r", "%0D", "\x00", "%00")
)

func fileHeader(name string) []byte {
	title, _, _ := strings.Cut(path.Base(name), ".")
	return []byte("# " + title + "\n" + versionLine + "\n\n")
}

// encodeLine gives a record's line, with no line end. A P0 record must be sealed already.
func encodeLine(record Record) ([]byte, error) {
	comment, err := json.Marshal(record) // Escapes ">", so no value can end the comment.
	text := textEscaper.Replace(record.Text)
	if record.Sealed != nil {
		text = "🔒"
	}
	return fmt.Appendf(nil, "%s%s] %s <!-- %s%s", opening, idEscaper.Replace(record.ID), text, comment, commentClose), err
}

// Flaw is why a line or a file cannot be read.
type Flaw struct {
	File  string
	Line  int
	Cause lang.Text
}

func isText(content []byte) bool {
	return utf8.Valid(content) && bytes.IndexByte(content, 0) < 0 && bytes.Count(content, []byte("\r")) == bytes.Count(content, []byte("\r\n"))
}

func notText() lang.Text {
	return lang.T("not UTF-8 text with LF or CRLF line ends; save the file as that", "不是以 LF 或 CRLF 换行的 UTF-8 文本，请按此格式另存")
}

func newerFormat(path, version string) *sdk.Error {
	return sdk.Fail(sdk.Storage, lang.T("%s was written by a newer Ganglion (%s)", "%s 由更新版本的 Ganglion 写入（%s）", path, version), lang.T("Upgrade Ganglion.", "请升级 Ganglion。"))
}

// decodeLine reads a line, trimmed of space. It gives no record and no flaw for a blank line, a heading or a comment.
func decodeLine(line []byte, file search.File, zone *time.Location) (record Record, ok bool, flaw lang.Text) {
	if !isText(line) {
		return record, false, notText()
	}
	text := string(line)
	if strings.HasPrefix(text, "* ") || strings.HasPrefix(text, "+ ") {
		text = "-" + text[1:] // Formatters change the bullet.
	}
	if rest, ours := strings.CutPrefix(text, opening); ours || strings.Contains(text, commentOpen[1:]) || len(text) > 2 && strings.HasPrefix(opening, text) {
		if record, ok = decodeOurs(rest); !ok || !ours {
			return record, false, lang.T("a memory's line is cut short, or its closing comment is damaged", "这行记忆不完整，或行尾的注释已损坏")
		}
		return record, true, flaw
	}
	if text = unbullet(text); text == "" {
		return record, false, flaw
	}
	return typedRecord("h_", text, OriginHand, file, zone), true, flaw
}

func decodeOurs(rest string) (record Record, ok bool) {
	id, rest, _ := strings.Cut(rest, "]")
	at := strings.LastIndex(rest, commentOpen[1:])
	if at < 0 {
		return record, false
	}
	comment, after, closed := strings.Cut(rest[at+len(commentOpen)-2:], commentClose[1:])
	if !closed || json.Unmarshal([]byte(comment), &record) != nil || record.Home == "" {
		return record, false
	}
	record.Privacy = api.Privacy(strings.ToUpper(string(record.Privacy)))
	if record.Sealed != nil {
		record.Privacy = api.P0
	} else {
		// A person who adds to a line may well type after the comment.
		record.Text = textUnescaper.Replace(strings.TrimSpace(strings.TrimSpace(rest[:at]) + after))
	}
	var err error
	record.ID, err = url.PathUnescape(id)
	return record, err == nil && id != "" && IsLevel(record.Privacy)
}

// unbullet gives the words of a line that a person typed, or "" if it is only Markdown structure.
func unbullet(line string) string {
	if strings.HasPrefix(line, "<!--") || strings.HasPrefix(line, "```") || strings.Trim(line, "-*_=|:> ") == "" || strings.HasPrefix(strings.TrimLeft(line, "#")+" ", " ") {
		return ""
	}
	if text := strings.TrimSpace(line[1:]); strings.ContainsAny(line[:1], "-*+>") && text != line[1:] {
		return text
	}
	return line
}

// typedRecord is the owner's record for text that carries no data of ours. Its
// time is the date in the file's name, or else when the file last changed.
func typedRecord(idPrefix, text, origin string, file search.File, zone *time.Location) Record {
	when := dates.InName(file.Name, zone, time.Unix(file.Modified/int64(time.Second), 0))
	record := Record{ID: fmt.Sprintf("%s%010x", idPrefix, xxhash.Sum64String(text)>>24), Text: text, Time: when, Type: api.Semantic, Privacy: api.P1, Origin: origin, Home: sdk.OwnerKey}
	switch file.Name {
	case hotFile(api.Preferences):
		record.Tags = []string{api.TagPreference}
	case hotFile(api.Identity):
		record.Type = api.Self
	case hotFile(api.Skills):
		record.Type = api.Procedural
	case hotFile(api.Important):
		record.Important = true
	}
	return record
}

// decodeFile reads every line. Of each entry's Ref it sets only File, Offset and Size.
func decodeFile(file search.File, content []byte, zone *time.Location) (entries []Entry, flaws []Flaw) {
	if version := versionOf(content); version != versionLine {
		return nil, []Flaw{{file.Name, 0, lang.T("written by a newer Ganglion (%s); upgrade to read it", "由更新版本的 Ganglion 写入（%s），请升级后再读取", version)}}
	}
	offset, number := 0, 0
	for raw := range bytes.Lines(content) {
		line := bytes.TrimSpace(bytes.TrimPrefix(raw, []byte(byteOrderMark)))
		start := offset + bytes.Index(raw, line)
		offset, number = offset+len(raw), number+1
		if record, ok, flaw := decodeLine(line, file, zone); ok {
			entries = append(entries, Entry{Record: record, Tier: tierOf(file.Name), Ref: search.Ref{File: file, Offset: start, Size: len(line)}})
		} else if flaw.English != "" {
			flaws = append(flaws, Flaw{file.Name, number, flaw})
		}
	}
	return entries, flaws
}

// versionOf is the file's version line. A file that a person made has none, and reads as the current version.
func versionOf(content []byte) string {
	for line := range bytes.Lines(content[:min(len(content), 1024)]) {
		if line = bytes.TrimSpace(line); bytes.HasPrefix(line, []byte(versionPrefix)) && bytes.HasSuffix(line, []byte(commentClose)) {
			return string(line)
		}
	}
	return versionLine
}

// The folders of the tiers.
const (
	hotDir  = "longterm"
	warmDir = "daily"
	coldDir = "archive"
)

func hotFile(category api.Category) string {
	return hotDir + "/" + string(cmp.Or(category, api.Facts)) + ".md"
}

func tierOf(name string) api.Tier {
	switch dir, _, _ := strings.Cut(name, "/"); dir {
	case hotDir:
		return api.Hot
	case coldDir:
		return api.Cold
	}
	return api.Warm
}
