package markdown

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"ganglion/kit/text/words"
)

// piece is the bytes of a file that make one memory, or one line of anything else, trimmed of space.
type piece struct{ start, end, line int }

var (
	// A formatter may change the bullet, number the list, or escape the bracket.
	anyOpening   = words.NewPattern(`\A(?:[-*+]|\d+[.)])\s+\\?\[id:`)
	innerOpening = words.NewPattern(`(?:\A|\s)([-*+]\s+\\?\[id:)`)
	anyComment   = words.NewPattern(`<!--\s+\{`)
)

func openingSize(text []byte) int {
	if bytes.HasPrefix(text, []byte(opening)) {
		return len(opening)
	}
	return len(anyOpening().Find(text[:min(len(text), 32)]))
}

// pieces cuts a file up. We write a memory as one line, and a formatter may wrap or join lines. A part of one that passed for a
// typed line would become the owner's, so a memory runs from its opening to its comment, wherever the line ends fall.
func pieces(content []byte) (all []piece) {
	lines := linesOf(content)
	for i := 0; i < len(lines); {
		run := lines[i : i+1+continuations(content, lines[i:])]
		whole := piece{start: run[0].start, end: run[len(run)-1].end, line: run[0].line}
		all = append(all, splitJoined(content, whole)...)
		i += len(run)
	}
	return withOrphans(content, all)
}

func linesOf(content []byte) (lines []piece) {
	var offset, number int
	for raw := range bytes.Lines(content) {
		number++
		if line := bytes.TrimSpace(bytes.TrimPrefix(raw, []byte(byteOrderMark))); len(line) > 0 {
			start := offset + bytes.Index(raw, line)
			lines = append(lines, piece{start: start, end: start + len(line), line: number})
		}
		offset += len(raw)
	}
	return lines
}

// continuations counts the lines that belong to the first, because that leaves a memory open.
func continuations(content []byte, lines []piece) int {
	first := content[lines[0].start:lines[0].end]
	if openingSize(content[lines[0].start:]) == 0 && !opensInside(first) || !leavesOpen(first) {
		return 0
	}
	adjoining := 0
	inComment := false
	for i, line := range lines {
		text := content[line.start:line.end]
		opensComment := bytes.Contains(text, []byte("<!--"))
		if i > 0 && (openingSize(content[line.start:]) > 0 || inComment && opensComment && !opensInside(text)) {
			break
		}
		const nextLine = 16 // A line may end between the comment's mark and its brace.
		inComment = inComment || opensComment && anyComment().Match(content[line.start:min(len(content), line.end+nextLine)])
		if i > 0 && inComment && bytes.Contains(text, []byte("-->")) && !leavesOpen(text) {
			return i
		}
		if i == adjoining+1 && line.line == lines[0].line+i && !startsBlock(content, line) {
			adjoining = i
		}
	}
	return adjoining // It has lost its comment.
}

// opensInside reports whether a memory opens after a comment on a line, as when lines were joined.
func opensInside(line []byte) bool {
	_, rest, found := bytes.Cut(line, []byte("-->"))
	return found && innerOpening().Match(rest)
}

// leavesOpen reports whether the last memory that opens on a line has no closed comment on it.
func leavesOpen(line []byte) bool {
	closed := bytes.LastIndex(line, []byte("-->"))
	if closed < 0 {
		return true
	}
	after := line[closed+len("-->"):]
	return len(after) > 0 && (innerOpening().Match(after) || bytes.HasSuffix(line, []byte("--> -")))
}

// startsBlock reports whether a line is a heading or a list item of its own, at the margin.
func startsBlock(content []byte, line piece) bool {
	text := string(content[line.start:line.end])
	return (line.start == 0 || content[line.start-1] == '\n') && unbullet(text) != text
}

// splitJoined cuts at each opening that follows a comment. A text's own "<!--" is escaped, so no text can imitate that.
func splitJoined(content []byte, whole piece) (parts []piece) {
	for {
		text := content[whole.start:whole.end]
		opened := bytes.Index(text, []byte("<!--"))
		closed := bytes.Index(text[max(opened, 0):], []byte("-->"))
		if opened < 0 || closed < 0 || opened+closed+len("-->") == len(text) {
			return append(parts, whole)
		}
		from := opened + closed + len("-->")
		next := innerOpening().FindSubmatchIndex(text[from:])
		if next == nil {
			return append(parts, whole)
		}
		end := from + next[2]
		parts = append(parts, piece{start: whole.start, end: whole.start + len(bytes.TrimSpace(text[:end])), line: whole.line})
		whole.start += end
		whole.line += bytes.Count(text[:end], []byte("\n"))
	}
}

// withOrphans joins a comment that has lost its opening to the wrapped lines above it, which may be a stranger's words.
func withOrphans(content []byte, all []piece) (joined []piece) {
	isLoose := func(p piece) bool {
		return openingSize(content[p.start:]) == 0 && !startsBlock(content, p) && !bytes.Contains(content[p.start:p.end], []byte("-->"))
	}
	for _, p := range all {
		if openingSize(content[p.start:]) == 0 && anyComment().Match(content[p.start:p.end]) {
			for last := len(joined) - 1; last >= 0 && joined[last].line == p.line-1 && isLoose(joined[last]); last-- {
				p.start = joined[last].start
				p.line = joined[last].line
				joined = joined[:last]
			}
		}
		joined = append(joined, p)
	}
	return joined
}

// unwrapped puts a piece back on one line. Chinese is wrapped between any two characters, where there was no space.
func unwrapped(text string) string {
	if !strings.Contains(text, "\n") {
		return text
	}
	var line strings.Builder
	for part := range strings.Lines(text) {
		part = strings.TrimSpace(part)
		last, _ := utf8.DecodeLastRuneInString(line.String())
		first, _ := utf8.DecodeRuneInString(part)
		if line.Len() > 0 && part != "" && (last < cjkStart || first < cjkStart) {
			line.WriteByte(' ')
		}
		line.WriteString(part)
	}
	return line.String()
}

const cjkStart = 0x2E80
