package transfer

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// maxListLines bounds the memory that a list takes.
	maxListLines = 200_000
	// mostNested is how far above an item its parent is looked for.
	mostNested = 200
)

var (
	bullet = words.NewPattern(`^(?:[-*+–—] +|[•·●▪◦] *|\d{1,4}[.)] +|[(（]?\d{1,4}） *|\(\d{1,4}\) *)(?:\[[ xX]\] +)?`)
	// numbered is how a Chinese list is typed, with no space: 1.喜欢喝茶.
	numbered = words.NewPattern(`^(\d{1,3}[.．)]|\d{1,4}、 *)[^\d\s]`)
	heading  = words.NewPattern(`^#{1,6} |^\*\*[^*]+\*\*[:：]?$|[:：]$|^【[^】]+】$`)
	rule     = words.NewPattern("^(?:```.*|[-=*_ ]*)$")
	// dated is how ChatGPT and Claude write a memory out: "[2025-03-10] - text", or "[unknown] - text".
	dated = words.NewPattern(`^[\[【]([^\]】]*\d{4}[^\]】]*|(?i:(?:date )?unknown(?: date)?|no date|undated|n/a|(?:日期)?未知(?:日期)?))[\]】]` +
		`(?:\. | *[-–—]+ | *[:：]|) *(.*)`)
	// tableStart is the first two lines of a spreadsheet, and tableRule the second of a Markdown table.
	tableStart = words.NewPattern(`\A\s*((?:"?[\pL\w]+"?[,;\t])+"?[\pL\w]+"?)\n[^\n]*[,;\t]`)
	tableRule  = words.NewPattern(`(?m)^(.*\|.*)\n *\|? *:?-+:? *\|[-|: ]*$`)
)

// A listLine is a line that has words.
type listLine struct {
	number   int
	text     string
	isMarked bool // By a bullet, a number or a date.
	isFenced bool
	indent   int
}

// readList takes a memory from each line. Where the list is marked or fenced, the talk around it is left out.
func readList(text []byte, take func(entry) error) error {
	lines, err := listLines(text)
	if err != nil {
		return err
	}
	marked := 0
	for _, line := range lines {
		if line.isMarked {
			marked++
		}
	}
	hasFence := slices.ContainsFunc(lines, func(line listLine) bool { return line.isFenced })
	for i, line := range lines {
		next := entry{line: line.number}
		switch {
		case heading.In(line.text) || i == 0 && hasTitle(lines):
			next.leftOut = lang.T("it is a heading", "它是标题")
		case !line.isMarked && (2*marked >= len(lines) || hasFence && !line.isFenced):
			next.leftOut = lang.T("it is not an item of the list", "它不是列表中的条目")
		default:
			next.item = itemOf(line.text)
			next.item.Text = scalar(subjectOf(lines, i)) + next.item.Text
		}
		if err := take(next); err != nil {
			return err
		}
	}
	return nil
}

// hasTitle reports a first line that is set off from lines which are not set off from each other.
func hasTitle(lines []listLine) bool {
	return len(lines) > 2 && !lines[0].isMarked && lines[1].number > lines[0].number+1 && lines[2].number == lines[1].number+1
}

// asTyped undoes what copying from a web page or an old editor does to spaces and line ends.
var asTyped = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ")

func listLines(text []byte) (lines []listLine, _ error) {
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, notUTF8()
	}
	whole := asTyped.Replace(string(text))
	if err := refuseTable(whole); err != nil {
		return nil, err
	}
	number, isFenced, last := 0, false, 0
	for typed := range strings.Lines(whole) {
		number++
		line := lineOf(typed)
		if strings.HasPrefix(line.text, "```") {
			isFenced = !isFenced
		}
		line.number, line.isFenced = number, isFenced
		switch {
		case rule.In(line.text):
			continue
		case !line.isMarked && line.indent > 0 && last == number-1 && len(lines) > 0 && lines[len(lines)-1].isMarked:
			lines[len(lines)-1].text += " " + line.text
		default:
			lines = append(lines, line)
		}
		last = number
		if number > maxListLines {
			return nil, sdk.Fail(sdk.InvalidInput, lang.T("a list may have %d lines", "列表不能超过 %d 行", maxListLines), splitIt)
		}
	}
	return lines, nil
}

func refuseTable(text string) error {
	for _, pattern := range []words.Pattern{tableStart, tableRule} {
		if header := pattern().FindStringSubmatch(text); header != nil {
			return sdk.Fail(sdk.InvalidInput, lang.T("this is a table, with the columns %s", "这是一张表格，各列为 %s", lang.Clip(header[1], 200)),
				lang.T("Copy the column of texts into a file of its own, or export JSON.", "请把内容那一列单独存成文件，或导出为 JSON。"))
		}
	}
	return nil
}

// subjectOf gives the items that a line is nested under, which say whom or what it is about.
func subjectOf(lines []listLine, at int) (subject string) {
	indent := lines[at].indent
	for i := at - 1; i >= max(0, at-mostNested) && indent > 0 && lines[i].isMarked; i-- {
		if lines[i].indent < indent-1 { // One space is a slip.
			subject = strings.Trim(string(itemOf(lines[i].text).Text), "*:：.。 ") + ": " + subject
			indent = lines[i].indent
		}
	}
	return subject
}

func lineOf(typed string) listLine {
	text := strings.TrimSpace(typed)
	mark := bullet().FindString(text)
	if found := numbered().FindStringSubmatch(text); found != nil {
		mark = found[1]
	}
	indent := strings.Index(strings.ReplaceAll(typed, "\t", "    "), text[:min(1, len(text))])
	return listLine{text: text[len(mark):], isMarked: mark != "" || dated.In(text), indent: indent}
}

func itemOf(text string) *importLine {
	found := dated().FindStringSubmatch(text)
	switch {
	case found == nil:
		return &importLine{Text: scalar(text)}
	case strings.ContainsAny(found[1], "0123456789"):
		return &importLine{Text: scalar(found[2]), Time: scalar(found[1])}
	}
	return &importLine{Text: scalar(found[2])}
}
