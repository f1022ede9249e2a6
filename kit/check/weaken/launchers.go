package weaken

import (
	"path"
	"slices"
	"strings"

	"ganglion/kit/text/words"
)

var (
	targetWord = words.NewPattern(`[\w:.*/-]+`)
	callsNpm   = words.NewPattern(`^[^"]*\b(?:npm|pnpm|yarn|bun)\b`) // Not in package.json's own strings, which are followed by name.
	callsMake  = words.NewPattern(`\b(?:g?make|MAKE)\b`)

	makefileName   = words.NewPattern(`(?:^|/)(?:[Mm]akefile|GNUmakefile)$`)
	makeAssignment = words.NewPattern(`^(\w+)\s*[:?+]{0,2}=(.*)`)
	makeRule       = words.NewPattern(`^(\w[\w./ -]*):([^=]|$)`)
	// makeSetting is a variable that make or a tool may read with no recipe naming it.
	makeSetting = words.NewPattern(`FLAGS|OPTS|OPTIONS|PATH|SHELL|_|^(?:GO|CGO|MAKE|PYTHON|CI$)`)
	makeEffect  = words.NewPattern(`\$[({](?:shell|eval|file|call)\b`)
	makeInclude = words.NewPattern(`(?m)^[-s]?include\b`)
)

// calledWith gives the words of the check's lines that call a launcher.
func (r Rules) calledWith(calls words.Pattern) []string {
	found := targetWord().FindAllString(r.Check.Line, -1)
	for line := range strings.Lines(r.Check.Scripts) {
		if calls.In(line) {
			found = append(found, targetWord().FindAllString(line, -1)...)
		}
	}
	return found
}

// scriptsRun gives the npm scripts that the check names, those that they name, and their pre and post scripts.
func (r Rules) scriptsRun(text, key string) any {
	scripts, _ := jsonKey(text, key).(map[string]any)
	run := map[string]any{}
	for waiting := append(r.calledWith(callsNpm), "test"); len(waiting) > 0; waiting = waiting[1:] {
		wanted := waiting[0]
		for name, script := range scripts {
			matches, _ := path.Match(wanted, name) // As in `run-s lint:*`.
			if _, seen := run[name]; !seen && (matches || name == "pre"+wanted || name == "post"+wanted) {
				run[name] = script
				line, _ := script.(string)
				waiting = append(waiting, targetWord().FindAllString(line, -1)...)
			}
		}
	}
	return run
}

// makeEntry is a rule or a variable of a Makefile. An entry with no names is something else, and always counts.
type makeEntry struct {
	names []string
	text  string
}

// targetsRun gives the parts of a Makefile that the check could depend on: all but the plain rules and variables that it never reaches.
func (r Rules) targetsRun(text, _ string) any {
	if makeInclude.In(text) {
		return text // The other file may name any of them.
	}
	entries, phony := makeEntries(text)
	reached := map[string]bool{"Makefile": true, "makefile": true, "GNUmakefile": true}
	for _, word := range r.calledWith(callsMake) {
		reached[word] = true
	}
	counts := make([]bool, len(entries))
	firstRule := slices.IndexFunc(entries, func(e makeEntry) bool { return makeRule.In(e.text) })
	for grew := true; grew; {
		grew = false
		for i, entry := range entries {
			isReached := i == firstRule || entry.names == nil || slices.ContainsFunc(entry.names, func(name string) bool { return reached[name] })
			if isReached && !counts[i] {
				counts[i] = true
				grew = true
				for _, word := range targetWord().FindAllString(strings.ReplaceAll(entry.text, ":", " "), -1) {
					reached[word] = true
				}
			}
		}
	}
	parts := slices.DeleteFunc(phony, func(name string) bool { return !reached[name] })
	slices.Sort(parts)
	for i, entry := range entries {
		if counts[i] {
			parts = append(parts, entry.text)
		}
	}
	return parts
}

func makeEntries(text string) (entries []makeEntry, phony []string) {
	exportsAll := strings.Contains(text, "EXPORT_ALL") || slices.Contains(codeLines(text), "export")
	for line := range strings.Lines(strings.NewReplacer("\\\r\n", " ", "\\\n", " ").Replace(text)) {
		line = strings.TrimRight(line, " \r\n")
		assignment := makeAssignment().FindStringSubmatch(line)
		rule := makeRule().FindStringSubmatch(line)
		switch targets, isPhony := strings.CutPrefix(line, ".PHONY:"); {
		case line == "" || line[0] == '#':
		case line[0] == '\t' && len(entries) > 0:
			entries[len(entries)-1].text += "\n" + line
		case isPhony:
			phony = append(phony, strings.Fields(targets)...)
		case assignment != nil && !exportsAll && !makeSetting.In(assignment[1]) && !makeEffect.In(line):
			entries = append(entries, makeEntry{names: assignment[1:2], text: line})
		case rule != nil && !makeEffect.In(line):
			entries = append(entries, makeEntry{names: strings.Fields(rule[1]), text: line})
		default:
			entries = append(entries, makeEntry{text: line})
		}
	}
	return entries, phony
}
