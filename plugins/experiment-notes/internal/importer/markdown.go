package importer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/plugins/experiment-notes/api"
)

// oldNote is a record with the standing that it had in its old tool.
type oldNote struct {
	api.Record
	line    int
	seen    int // How often, if that was counted.
	retired bool
}

// fileClock says how to read a file's times.
type fileClock struct {
	zone    *time.Location
	undated time.Time // For an entry that has none.
}

// stableID is the same for the same parts, however they are cased and spaced, so that a note is known when it comes again.
func stableID(parts ...string) string {
	return fmt.Sprintf("exp_%012x", xxhash.Sum64String(words.Canonical(redact.Secrets(strings.Join(parts, " | "))))>>16)
}

// line is a line of Markdown.
type line struct {
	number int
	text   string
	fenced bool
	level  int // Of a heading, whose title is then the text.
}

var (
	rule        = words.NewPattern(`^\s*(?:[-*_=]\s*){3,}$`)
	bullet      = words.NewPattern(`^\s*(?:[-*+•]|\d+[.)])(?:\s+|$)(?:\[[ xX]\]\s+)?`)
	labelled    = words.NewPattern(`^[*_]*(\pL[\pL /-]{0,40}?)[*_]*\s*[:：](?:\*\*|__)?\s*(.*)$`)
	colour      = words.NewPattern(`\x1b\[[\d;]*m`) // From text pasted out of a terminal.
	firstNumber = words.NewPattern(`\d{1,6}`)
)

// scan leaves out comments, rules and the marks of fences. A fence or a comment that is never closed hides nothing.
func scan(text string) (lines []line) {
	all := strings.Split(strings.ReplaceAll(colour().ReplaceAllString(text, ""), "\u00a0", " "), "\n")
	lastComment := -1
	for i, raw := range all {
		if strings.Contains(raw, "-->") {
			lastComment = i
		}
	}
	unclosed := map[words.Fence]bool{}
	for i := 0; i < len(all); i++ {
		raw := strings.TrimRight(all[i], " \t\u3000")
		if fence := words.OpenedBy(raw); fence != "" {
			length := -1
			if !unclosed[fence] {
				length = slices.IndexFunc(all[i+1:], fence.ClosedBy)
			}
			for n := range max(length, 0) {
				lines = append(lines, line{number: i + n + 2, text: strings.TrimRight(all[i+n+1], " \t"), fenced: true})
			}
			i += length + 1
			unclosed[fence] = length < 0
			continue
		}
		next := line{number: i + 1, text: raw}
		if before, after, found := strings.Cut(raw, "<!--"); found && i <= lastComment {
			for !strings.Contains(after, "-->") && i < lastComment {
				i++
				after = all[i]
			}
			_, after, _ = strings.Cut(after, "-->")
			next.text = before + after
		}
		if match := words.Heading().FindStringSubmatch(next.text); match != nil {
			next.level = len(match[1])
			next.text = match[2]
		}
		if strings.TrimSpace(next.text) != "" && !rule.In(next.text) {
			lines = append(lines, next)
		}
	}
	return lines
}

func (l line) isItem() bool { return bullet.In(l.text) }

func (l line) bare() string { return strings.TrimSpace(bullet().ReplaceAllString(l.text, "")) }

// field reads `- **Label**: value`, with or without the marks. The label is in lower case.
func (l line) field() (label, value string) {
	if match := labelled().FindStringSubmatch(l.bare()); match != nil && !l.fenced && l.level == 0 {
		return strings.ToLower(strings.TrimSpace(match[1])), strings.TrimSpace(match[2])
	}
	return "", ""
}

func countIn(text string) int {
	count, _ := strconv.Atoi(firstNumber().FindString(text)) // With no number, it was not counted.
	return count
}

func joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

func tagsOf(lists ...string) []string {
	tags := []string{}
	for _, tag := range words.List(strings.ReplaceAll(strings.Join(lists, ","), "|", ",")) {
		tag = strings.ToLower(strings.Trim(tag, " `#"))
		if tag != "" && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}
