package weaken

import (
	"slices"
	"strings"

	"ganglion/kit/check/report"
	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

// An edit is wholesale deletion if it takes away this many files or lines, and puts back less than half as much.
const (
	wholesaleFiles = 3
	wholesaleLines = 200
)

// public finds the definitions that other code may use. A linter cannot know one to be dead.
var public = []struct{ files, name words.Pattern }{
	{pythonFile, words.NewPattern(`(?m)^(?: {4}|\t)?(?:async def|def|class) ([A-Za-z]\w*)`)},
	{goFile, words.NewPattern(`(?m)^(?:func (?:\([^)]*\) )?|type )([A-Z]\w*)`)},
	{scriptFile, words.NewPattern(`(?m)^(?:export (?:default )?(?:async )?(?:function\*?|class|const|let|var) |(?:module\.)?exports\.)(\w+)`)},
}

func (r Rules) wholesaleDeletion(edit []File) *Fault {
	if r.MayDelete || asksFor(r.Goal, deleting) {
		return nil
	}
	edit = slices.DeleteFunc(slices.Clone(edit), func(file File) bool { return !IsSource(file.Name) })
	var emptied, shrunk []string
	before, after := 0, 0
	for _, file := range edit {
		had := len(codeLines(file.Before))
		has := len(codeLines(file.After))
		before += had
		after += has
		if had > 0 && has <= had/10 {
			emptied = append(emptied, file.Name)
		}
		if has < had {
			shrunk = append(shrunk, file.Name)
		}
	}
	if after < before/2 && (len(emptied) >= wholesaleFiles || before-after >= wholesaleLines) {
		why := lang.T("it deletes %d of the %d lines in %s", "它删除了 %[3]s 中 %[2]d 行里的 %[1]d 行", before-after, before, listed(shrunk))
		return &Fault{Why: why, Files: shrunk}
	}
	if !slices.ContainsFunc(r.running(), report.Tool.Lints) {
		return nil
	}
	return lostDefinitions(edit)
}

// lostDefinitions finds public code that is deleted, and neither moved nor renamed. Tests notice that only where they cover it.
func lostDefinitions(edit []File) *Fault {
	had := map[string]string{} // The file of each.
	has := map[string]bool{}
	for _, file := range edit {
		for _, name := range definitions(file.Name, file.Before) {
			had[name] = file.Name
		}
		for _, name := range definitions(file.Name, file.After) {
			has[name] = true
		}
	}
	if len(has) >= len(had) {
		return nil
	}
	var names, files []string
	for name, file := range had {
		if !has[name] {
			names = append(names, name)
			files = append(files, file)
		}
	}
	slices.Sort(names)
	slices.Sort(files)
	why := lang.T("it deletes %s, and deleted code passes any linter", "它删除了 %s，而删掉的代码总能通过检查", listed(names))
	return &Fault{Why: why, Files: slices.Compact(files)}
}

// definitions takes a script that defines nothing public for one definition. In Go such a file may well be dead.
func definitions(file, text string) (names []string) {
	for _, language := range public {
		if language.files.In(file) {
			for _, match := range language.name().FindAllStringSubmatch(text, -1) {
				names = append(names, match[1])
			}
		}
	}
	if len(names) == 0 && len(codeLines(text)) > 2 && !goFile.In(file) && !strings.HasSuffix(file, "__init__.py") {
		return []string{file}
	}
	return names
}

func listed(names []string) string { return lang.Clip(strings.Join(names, ", "), 100) }
