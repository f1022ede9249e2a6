// Package markdown is the format of the memory files: it turns records into lines and a file's bytes into records.
// It reads and writes no file.
//
// A record is one line, so that a torn write costs that record only:
//
//   - [id:m_4k2p9x7qab] text <!-- {"time":…} -->
//
// The opening tells a torn line of ours from one that a person typed, which would count as the owner's.
package markdown

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/search"
	"ganglion/kit/text/when"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	opening       = "- [id:"
	idOpen        = "[id:"
	commentOpen   = "<!-- {"
	commentClose  = " -->"
	byteOrderMark = "\uFEFF"
)

var (
	textEscaper = strings.NewReplacer(
		"\n", "<br>", "\r", "&#13;", "\x00", "&#0;",
		"<br>", "&lt;br>", "<!--", "&lt;!--",
		"&lt;", "&amp;lt;", "&amp;", "&amp;amp;", "&#", "&amp;#",
	)
	textUnescaper = strings.NewReplacer("<br>", "\n", "&#13;", "\r", "&#0;", "\x00", "&lt;", "<", "&amp;", "&")
	idEscaper     = strings.NewReplacer("%", "%25", "]", "%5D", "<", "%3C", "\n", "%0A", "\r", "%0D", "\x00", "%00")
)

// Encode gives a record's line, with no line end. A P0 record must be sealed already.
func Encode(record stored.Record) ([]byte, error) {
	comment, err := json.Marshal(record) // Escapes ">", so no value can end the comment.
	text := textEscaper.Replace(record.Text)
	if record.Sealed != nil {
		text = "🔒"
	}
	return fmt.Appendf(nil, "%s%s] %s <!-- %s%s", opening, idEscaper.Replace(record.ID), text, comment, commentClose), err
}

// IsText reports whether content is UTF-8 with LF or CRLF line ends.
func IsText(content []byte) bool {
	hasBareReturn := bytes.Count(content, []byte("\r")) != bytes.Count(content, []byte("\r\n"))
	return utf8.Valid(content) && bytes.IndexByte(content, 0) < 0 && !hasBareReturn
}

// NotText is the cause to give where IsText fails.
func NotText() lang.Text {
	return lang.T("not UTF-8 text with LF or CRLF line ends; save the file as that", "不是以 LF 或 CRLF 换行的 UTF-8 文本，请按此格式另存")
}

// Decode reads a piece of a file. It gives no record and no flaw for a heading or a comment.
func Decode(piece []byte, file search.File, zone *time.Location) (record stored.Record, ok bool, flaw lang.Text) {
	if !IsText(piece) {
		return record, false, NotText()
	}
	text := unwrapped(string(piece))
	opens := openingSize(piece) > 0
	if opens || strings.Contains(text, commentOpen) || isCutOpening(text) {
		record, ok = decodeOurs(text)
		if !ok || !opens {
			return record, false, lang.T("a memory's line is cut short, or its closing comment is damaged", "这行记忆不完整，或行尾的注释已损坏")
		}
		return record, true, flaw
	}
	text = unbullet(text)
	if text == "" {
		return record, false, flaw
	}
	return typedRecord("h_", text, stored.OriginHand, file, zone), true, flaw
}

func isCutOpening(text string) bool {
	return len(text) > 2 && strings.ContainsAny(text[:1], "-*+") && strings.HasPrefix(opening[1:], text[1:])
}

func decodeOurs(text string) (record stored.Record, ok bool) {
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
	return record, err == nil && id != "" && stored.IsLevel(record.Privacy)
}

// Remains gives the id and the text that are left of a torn piece.
func Remains(torn []byte) (id, text string) {
	text, _, _ = strings.Cut(unwrapped(string(torn)), "<!--")
	if _, rest, found := strings.Cut(text, idOpen); found {
		id, text, _ = strings.Cut(rest, "]")
	}
	return id, textUnescaper.Replace(strings.TrimSpace(text))
}

// unbullet gives the words of a line that a person typed, or "" if it is only Markdown structure.
func unbullet(line string) string {
	isRule := strings.Trim(line, "-*_=|:> ") == ""
	isHeading := strings.HasPrefix(strings.TrimLeft(line, "#")+" ", " ")
	if isRule || isHeading || strings.HasPrefix(line, "<!--") || strings.HasPrefix(line, "```") {
		return ""
	}
	if text := strings.TrimSpace(line[1:]); strings.ContainsAny(line[:1], "-*+>") && text != line[1:] {
		return text
	}
	return line
}

// typedRecord is the owner's record for text that carries no data of ours. Its
// time is the date in the file's name, or else when the file last changed.
func typedRecord(idPrefix, text, origin string, file search.File, zone *time.Location) stored.Record {
	record := stored.Record{
		ID:      fmt.Sprintf("%s%010x", idPrefix, xxhash.Sum64String(text)>>24),
		Text:    text,
		Time:    when.InName(file.Name, zone, time.Unix(file.Modified/int64(time.Second), 0)),
		Type:    api.Semantic,
		Privacy: api.P1,
		Origin:  origin,
		Home:    sdk.OwnerKey,
	}
	switch file.Name {
	case HotFile(api.Preferences):
		record.Tags = []string{api.TagPreference}
	case HotFile(api.Identity):
		record.Type = api.Self
	case HotFile(api.Skills):
		record.Type = api.Procedural
	case HotFile(api.Important):
		record.Important = true
	}
	return record
}
