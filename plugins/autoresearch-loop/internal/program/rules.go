// Package program knows the layout of a research project: a script that is edited, an evaluator that is not,
// and a program.md in which a person says which is which.
package program

import (
	"path"
	"slices"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/plugins/autoresearch-loop/internal/scope"
)

// File holds a project's rules.
const File = "program.md"

// Rules are what a text says of a project's files, as names, folders and globs.
type Rules struct {
	Editable, ReadOnly []string
	// RestEditable means that all may be edited that is not read-only.
	RestEditable bool
	// Disputed are said to be both, or are in doubt.
	Disputed []string
}

// AreClear reports whether the text settles what may be edited.
func (r Rules) AreClear() bool {
	return len(r.Disputed) == 0 && (len(r.Editable) > 0 || r.RestEditable)
}

var (
	mention   = words.NewPattern("`?[\\w*{][\\w./*{},-]*[\\w/*}]`?")
	clauseEnd = words.NewPattern(`[。；;|!！，]|[.,](?:\s|$)| [-—–]+ |——`)
	listItem  = words.NewPattern(`^\s*(?:[-*+•]\s|\d+[.)、]|\|)`)
	leadIn    = words.NewPattern(`^\s*#|^[一二三四五六七八九十]、|[:：][\s*_]*$|^\s*\*\*[^*]+\*\*\s*$`)
	// goesOn is a line that stops in mid-sentence, and standsAlone one that cannot be the rest of it.
	goesOn      = words.NewPattern(`(?:^|\s)\pL+,?$|[\p{Han}，、]$`)
	standsAlone = words.NewPattern("^\\s*(?:#|\\*\\*|```|[一二三四五六七八九十]、|[\\pL -]{1,20}[:：])")
	// onlyNames is a clause that goes on with a list, and opensWithName an item that is about its first name.
	onlyNames     = words.NewPattern(`^(?:\PL|and|or|和|与|以及|或)*$`)
	opensWithName = words.NewPattern(`^\PL*\x00`)
	exception     = words.NewPattern(`\b(?:except|other than|apart from|besides|outside|but)\b|除了?|以外|之外`)
	blanket       = words.NewPattern(`\b(?:anything|everything|nothing|rest|others?|(?:any|all|every) files?)\b|所有|任何|其他|其余|其它|别的`)
	// partOf comes before or after a name when the words are about something in that file.
	partOf = words.NewPattern(`\b(?:in|inside|of|from|within) (?:the )?\x00|\x00 ?(?:里|中|内|的|'s)`)
	record = words.NewPattern(`(?i)\.(?:tsv|log)$|(?:^|/)(?:program|readme|notes?|results?|log)\.md$`)
)

// clause is some words, with a NUL where each of its names stood.
type clause struct {
	text  string
	names []string
}

type reader struct {
	files   []string
	section stance
	rules   Rules
	// partly are forbidden only in some part, which leaves them editable if they are said to be.
	partly []string
	// doubted are settled only by what is said of them elsewhere.
	doubted []string
}

// Read finds what a text says of the files, whose names are from the folder that it is about.
func Read(text string, files []string) Rules {
	r := reader{files: files}
	inCode := false
	for _, line := range unwrap(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			inCode = !inCode
			continue
		}
		if line != "" && (!inCode || r.section != silent) {
			r.readLine(line)
		}
	}
	rules := r.rules
	for _, name := range r.partly {
		if !slices.Contains(rules.Editable, name) {
			rules.ReadOnly = appendNew(rules.ReadOnly, name)
		}
	}
	// Ganglion keeps the record of results itself.
	rules.Editable = slices.DeleteFunc(rules.Editable, record.In)
	for _, name := range rules.Editable {
		if slices.Contains(rules.ReadOnly, name) || IsEvaluator(name) {
			rules.Disputed = appendNew(rules.Disputed, name)
		}
	}
	for _, name := range r.doubted {
		if !slices.Contains(rules.Editable, name) && !slices.Contains(rules.ReadOnly, name) && !record.In(name) {
			rules.Disputed = appendNew(rules.Disputed, name)
		}
	}
	return rules
}

// unwrap joins the lines of a sentence, or "Do not" could be parted from "edit prepare.py".
func unwrap(text string) (lines []string) {
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \t\r\n")
		last := len(lines) - 1
		if last >= 0 && goesOn.In(lines[last]) && !leadIn.In(lines[last]) && line != "" && !standsAlone.In(line) && !listItem.In(line) {
			lines[last] += " " + strings.TrimSpace(line)
		} else {
			lines = append(lines, line)
		}
	}
	return lines
}

func (r *reader) readLine(line string) {
	clauses := r.clauses(line)
	hasNames := slices.ContainsFunc(clauses, func(c clause) bool { return len(c.names) > 0 })
	isItem := listItem.In(line)
	if !hasNames && leadIn.In(line) && !isItem {
		r.section = stanceOfHeading(words.Fold(line))
		return
	}
	if leadIn.In(line) && !isItem {
		r.section = silent
	}
	for i, c := range clauses {
		if len(c.names) > 0 {
			r.note(c, r.stanceAt(clauses, i, isItem))
		}
	}
}

// stanceAt goes by a clause's own words, else by those after it that name no other file, else by the heading.
func (r *reader) stanceAt(clauses []clause, i int, isItem bool) stance {
	text := clauses[i].text
	own := stanceOf(text)
	continues := onlyNames.In(text) || exception.In(text)
	switch {
	case r.section == forbids && isItem && own != aside && !exception.In(text):
		return forbids // "Modify prepare.py" stands under "What you cannot do".
	case own == allows || own == forbids:
		return own
	case i > 0 && continues && stanceOf(clauses[i-1].text) != silent, i > 0 && continues && len(clauses[i-1].names) > 0:
		if before := r.stanceAt(clauses, i-1, isItem); before != silent {
			return before
		}
	}
	for _, next := range clauses[i+1:] {
		if len(next.names) > 0 && !onlyNames.In(text) {
			break
		}
		isAboutOthers := blanket.In(next.text) && !exception.In(text)
		if said := stanceOf(next.text); !isAboutOthers && (said == forbids || said == allows && own != doubts) {
			return said
		}
	}
	switch {
	case own == aside:
		return silent
	case onlyNames.In(text), isItem && opensWithName.In(text):
		return r.section
	case isItem && r.section == allows:
		return doubts
	}
	return own
}

func (r *reader) note(c clause, said stance) {
	// In "change nothing except train.py" the stance is about the rest, and the names have the other one.
	excepted := len(c.names)
	if at := exception().FindStringIndex(c.text); at != nil {
		excepted = strings.Count(c.text[:at[0]], "\x00")
		if strings.HasSuffix(c.text[:at[1]], "外") {
			excepted = 0
		}
		r.rules.RestEditable = r.rules.RestEditable || said == allows && excepted == 0 && blanket.In(c.text)
	}
	for i, name := range c.names {
		switch isExcepted := i >= excepted; {
		case said == doubts:
			r.doubted = append(r.doubted, name)
		case said == allows && !isExcepted, said == forbids && isExcepted:
			r.rules.Editable = appendNew(r.rules.Editable, name)
		case said == forbids && partOf.In(c.text):
			r.partly = append(r.partly, name)
		case said == forbids, said == allows:
			r.rules.ReadOnly = appendNew(r.rules.ReadOnly, name)
		}
	}
}

func (r *reader) clauses(line string) (clauses []clause) {
	var names []string
	masked := mention().ReplaceAllStringFunc(strings.NewReplacer("\x00", "", "**`", "`", "`**", "`").Replace(line), func(word string) string {
		name := r.resolve(word)
		if name == "" {
			return word
		}
		names = append(names, name)
		return "\x00"
	})
	for _, text := range clauseEnd().Split(masked, -1) {
		count := strings.Count(text, "\x00")
		clauses = append(clauses, clause{text: words.Fold(strings.Trim(text, " \t*")), names: names[:count]})
		names = names[count:]
	}
	return clauses
}

// resolve gives the file, folder or glob that a word names, or "". A bare word such as "data" is a folder only in backticks.
func (r *reader) resolve(word string) string {
	bare := strings.Trim(word, "`")
	if strings.HasPrefix(bare, "**") && strings.HasSuffix(bare, "**") && !strings.Contains(bare, "/*") {
		bare = strings.Trim(bare, "*") // It is in bold.
	}
	name := strings.TrimSuffix(strings.TrimPrefix(bare, "./"), "/")
	isMarked := strings.ContainsAny(word, "`./")
	if strings.Trim(name, "*") == "" || !isMarked && !slices.Contains(r.files, name) {
		return ""
	}
	if slices.ContainsFunc(r.files, func(file string) bool { return scope.Matches(name, file) }) {
		return name
	}
	alike := slices.DeleteFunc(slices.Clone(r.files), func(file string) bool { return path.Base(file) != name })
	if len(alike) == 1 {
		return alike[0]
	}
	return ""
}

func appendNew(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}
