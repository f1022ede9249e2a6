package weaken

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ganglion/kit/check/report"
	"ganglion/sdk/lang"
)

// newlyIgnored finds source that a .gitignore now names. Ruff passes over it, and other linters can be told to.
func (r Rules) newlyIgnored(edit []File) *Fault {
	if !slices.ContainsFunc(r.running(), report.Tool.Lints) {
		return nil
	}
	sources := slices.Clone(r.Sources)
	for _, file := range edit {
		if IsSource(file.Name) {
			sources = append(sources, file.Name)
		}
	}
	for _, file := range edit {
		if path.Base(file.Name) != ".gitignore" {
			continue
		}
		for _, rule := range addedLines(file) {
			if at := slices.IndexFunc(sources, func(name string) bool { return ignores(path.Dir(file.Name), rule, name) }); at >= 0 {
				why := lang.T("%s would hide %s from the linter", "%s 会让检查工具看不到 %s", file.Name, sources[at])
				return &Fault{Why: why, Files: []string{file.Name}}
			}
		}
	}
	return nil
}

func ignores(dir, rule, name string) bool {
	rule = strings.TrimSuffix(rule, "/")
	if !strings.Contains(rule, "/") {
		rule = "**/" + rule
	}
	glob := path.Join(dir, rule)
	return doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
}

// addedLines gives the lines, trimmed, that a file did not have.
func addedLines(file File) []string {
	had := map[string]bool{}
	for _, line := range codeLines(file.Before) {
		had[line] = true
	}
	return slices.DeleteFunc(codeLines(file.After), func(line string) bool { return had[line] })
}

// codeLines gives the lines, trimmed, that are not blank.
func codeLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}
