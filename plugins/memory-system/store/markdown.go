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

	"ganglion/kit/search"
	"ganglion/kit/text/when"
	"ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// A record is one line, so that a torn write costs that record only:
//
//   - [id:m_4k2p9x7qab] text <!-- {"time":…} -->
//
// The opening tells a torn line of ours from one that a person typed, which
// would count as the owner's. See pieces for a line that a formatter has wrapped.
const (
	opening       = "- [id:"
	idOpen        = "[id:"
	commentOpen   = "<!-- {"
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
	// Torn is the piece of the file, if it is text that could be looked through.
	Torn *search.Ref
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

// decodePiece reads a piece of a file. It gives no record and no flaw for a heading or a comment.
func decodePiece(piece []byte, file search.File, zone *time.Location) (record Record, ok bool, flaw lang.Text) {
	if !isText(piece) {
		return record, false, notText()
	}
	text := unwrapped(string(piece))
	size := openingSize(piece)
	if size > 0 || strings.Contains(text, commentOpen) || isCutOpening(text) {
		if record, ok = decodeOurs(text); !ok || size == 0 {
			return record, false, lang.T("a memory's line is cut short, or its closing comment is damaged", "这行记忆不完整，或行尾的注释已损坏")
		}
		return record, true, flaw
	}
	if text = unbullet(text); text == "" {
		return record, false, flaw
	}
	return typedRecord("h_", text, OriginHand, file, zone), true, flaw
}

func isCutOpening(text string) bool {
	return len(text) > 2 && strings.ContainsAny(text[:1], "-*+") && strings.HasPrefix(opening[1:], text[1:])
}

func decodeOurs(text string) (record Record, ok bool) {
	bullet, rest, _ := strings.Cut(text, idOpen)
	id, rest, _ := strings.Cut(rest, "]")
	if strings.HasSuffix(bullet, `\`) {
		id = strings.ReplaceAll(id, `\`, "") // A formatter has escaped the brackets.
	}
	at := strings.Index(rest, commentOpen)
	if at < 0 {
		return record, false
	}
	comment, after, closed := strings.Cut(rest[at+len(commentOpen)-1:], commentClose[1:])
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
	when := when.InName(file.Name, zone, time.Unix(file.Modified/int64(time.Second), 0))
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

// decodeFile reads every piece. Of each Ref it sets only File, Offset and Size.
func decodeFile(file search.File, content []byte, zone *time.Location) (entries []Entry, flaws []Flaw) {
	if version := versionOf(content); version != versionLine {
		cause := lang.T("written by a newer Ganglion (%s); upgrade to read it", "由更新版本的 Ganglion 写入（%s），请升级后再读取", version)
		return nil, []Flaw{{File: file.Name, Cause: cause}}
	}
	for _, p := range pieces(content) {
		ref := search.Ref{File: file, Offset: p.start, Size: p.end - p.start}
		record, ok, cause := decodePiece(content[p.start:p.end], file, zone)
		switch {
		case ok:
			entries = append(entries, Entry{Record: record, Tier: tierOf(file.Name), Ref: ref})
		case !isText(content[p.start:p.end]):
			flaws = append(flaws, Flaw{File: file.Name, Line: p.line, Cause: cause})
		case cause.English != "":
			flaws = append(flaws, Flaw{File: file.Name, Line: p.line, Cause: cause, Torn: &ref})
		}
	}
	return entries, flaws
}

// versionOf is the file's version line. A file that a person made has none, and reads as the current version.
func versionOf(content []byte) string {
	for line := range bytes.Lines(content[:min(len(content), 1024)]) {
		if line = bytes.TrimSpace(line); bytes.HasPrefix(line, []byte(versionPrefix)) && bytes.Contains(line, []byte(commentClose)) {
			return string(line[:bytes.Index(line, []byte(commentClose))]) + commentClose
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
