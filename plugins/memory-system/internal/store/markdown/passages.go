package markdown

import (
	"bytes"
	"strings"
	"time"
	"unicode/utf8"

	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/internal/stored"
)

// passageBytes is where a long paragraph is cut.
const passageBytes = 1500

// Passages cuts Markdown that is not ours into list items and paragraphs, and yields each with the heading above it.
func Passages(content []byte, yield func(offset, size int, heading string)) {
	const noPassage = -1
	start := noPassage
	offset := 0
	heading := ""
	flush := func() {
		for start != noPassage && start < offset {
			end := min(start+passageBytes, offset)
			for end < offset && !utf8.RuneStart(content[end]) {
				end++
			}
			yield(start, end-start, heading)
			start = end
		}
		start = noPassage
	}
	for raw := range bytes.Lines(content) {
		line := strings.TrimSpace(strings.TrimPrefix(string(raw), byteOrderMark))
		text := unbullet(line)
		isNumbered := strings.HasPrefix(strings.TrimLeft(line, "0123456789"), ". ")
		if text != line || text == "" || isNumbered || offset-start+len(raw) > passageBytes {
			flush()
		}
		if text == "" && strings.HasPrefix(line, "#") {
			heading = strings.TrimLeft(line, "# ")
		} else if text != "" && start == noPassage {
			start = offset
		}
		offset += len(raw)
	}
	flush()
}

// PassageText is a passage without its bullet.
func PassageText(passage []byte) string {
	text := strings.ToValidUTF8(strings.TrimPrefix(string(passage), byteOrderMark), "\uFFFD")
	return unbullet(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")))
}

// PassageRecord is the owner's record for a passage of one of OpenClaw's files.
func PassageRecord(passage []byte, file search.File, zone *time.Location) stored.Record {
	return typedRecord("w_", PassageText(passage), stored.OriginWorkspace, file, zone)
}

const (
	jsonList = `[\s\p{Zs}]*\[\s*(?:\{|\]\s*---)`
	yamlList = `[ \t\r]*\n\s*- (?:id|content|type|access_count):`
)

var (
	// oldRecordsKey goes by the list that follows, so that a damaged front matter is still known and prose is not.
	oldRecordsKey  = words.NewPattern(`(?im)^[^\n"]{0,16}memories[ \t]*:(` + jsonList + `|` + yamlList + `)`)
	frontMatterEnd = words.NewPattern(`(?m)^[ \t]*---[ \t\r]*$`)
)

// OldRecords finds the list of records in the front matter of an agent-bootstrap day file: from after its key to the closing rule.
func OldRecords(text string) (start, end int, ok bool) {
	const headBytes = 4 << 10
	key := oldRecordsKey().FindStringSubmatchIndex(text[:min(len(text), headBytes)])
	if key == nil {
		return 0, 0, false
	}
	start = key[2]
	if rule := frontMatterEnd().FindStringIndex(text[start:]); rule != nil {
		return start, start + rule[0], true
	}
	return start, len(text), true
}
