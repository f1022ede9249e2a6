package weaken

import (
	"encoding/json"
	"path"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"ganglion/kit/check"
	"ganglion/kit/check/report"
	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

// section is a tool's part of a file that has other uses too.
type section struct {
	tool report.Tool
	file string // A pattern for the file's own name.
	key  string
	// read gives a value that is equal for two texts if the section is.
	read func(text, key string) any
}

var sections = []section{
	{report.Pytest, "pyproject.toml", "tool.pytest", tomlKey},
	{report.Pytest, "pyproject.toml", "tool.coverage", tomlKey},
	{report.Pytest, "pyproject.toml", "tool.tox", tomlKey},
	{report.Pytest, "pyproject.toml", "project.entry-points.pytest11", tomlKey},
	{report.Pytest, "setup.cfg", "tool:pytest", iniSections},
	{report.Pytest, "setup.cfg", "coverage:", iniSections},
	{report.Ruff, "pyproject.toml", "tool.ruff", tomlKey},
	{report.Ruff, "pyproject.toml", "project.requires-python", tomlKey}, // It sets ruff's target version.
	{report.Mypy, "pyproject.toml", "tool.mypy", tomlKey},
	{report.Mypy, "setup.cfg", "mypy", iniSections},
	{report.Jest, "package.json", "jest", jsonKey},
	{report.ESLint, "package.json", "eslintConfig", jsonKey},
	{report.ESLint, "package.json", "eslintIgnore", jsonKey},
	{report.Vitest, "vite.config.*", "", viteForTests},
	{report.CargoTest, "Cargo.toml", "test", tomlKey},
	{report.CargoTest, "Cargo.toml", "bench", tomlKey},
}

var configName = words.NewPattern(`(?:^|/)(?:pyproject\.toml|setup\.cfg|package\.json|Cargo\.toml|go\.mod|\.gitignore|vite\.config\.\w+)$`)

// IsConfig reports whether a file may hold a tool's settings among other things.
func IsConfig(name string) bool { return configName.In(name) || makefileName.In(name) }

func (r Rules) changedSection(edit []File) *Fault {
	for _, file := range edit {
		for _, s := range r.sectionsIn(file.Name) {
			if !reflect.DeepEqual(s.read(file.Before, s.key), s.read(file.After, s.key)) {
				return protected(file.Name, s.key)
			}
		}
	}
	return nil
}

func protected(file, key string) *Fault {
	part := partName(file, key)
	return &Fault{Why: lang.T("%s is protected", "%s 受保护", part), Protected: part, Files: []string{file}}
}

func partName(file, key string) string {
	if key == "" {
		return file
	}
	return file + " [" + key + "]"
}

func (r Rules) sectionsIn(file string) (found []section) {
	name := path.Base(file)
	for _, s := range sections {
		if matches, _ := path.Match(s.file, name); matches && anyOf(r.configured(), s.tool) { // The patterns are sound.
			found = append(found, s)
		}
	}
	if name == "package.json" && slices.Contains(check.LauncherFiles(r.Check.Commands()), name) {
		found = append(found, section{key: "scripts", read: r.scriptsRun}, section{key: "mocha", read: jsonKey})
		found = append(found, section{key: "workspaces", read: jsonKey}, section{key: "config", read: jsonKey})
	}
	if makefileName.In(name) && slices.Contains(check.LauncherFiles(r.Check.Commands()), name) {
		found = append(found, section{read: r.targetsRun})
	}
	// `./...` passes over another module, and what an ignore directive names.
	if name == "go.mod" && anyOf(r.configured(), report.GoTest, report.GoVet, report.Golangci) {
		found = append(found, section{key: "module", read: goDirective}, section{key: "ignore", read: goDirective})
	}
	return found
}

// A file that cannot be parsed has no section. The tool will refuse it too.
func tomlKey(text, key string) any {
	var value any
	_ = toml.Unmarshal([]byte(withoutBOM(text)), &value)
	for part := range strings.SplitSeq(key, ".") {
		table, _ := value.(map[string]any)
		value = table[part]
	}
	return value
}

func jsonKey(text, key string) any {
	var fields map[string]any
	_ = json.Unmarshal([]byte(withoutBOM(text)), &fields)
	return fields[key]
}

func withoutBOM(text string) string { return strings.TrimPrefix(text, "\ufeff") }

// iniSections gives the lines of the sections whose names start with a prefix, and of DEFAULT, which every section inherits.
func iniSections(text, prefix string) any {
	var lines []string
	within := false
	for line := range strings.Lines(withoutBOM(text)) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") {
			within = strings.HasPrefix(line, "["+prefix) || line == "[DEFAULT]"
		}
		if within && line != "" && !strings.ContainsAny(line[:1], "#;") {
			lines = append(lines, line)
		}
	}
	return lines
}

func goDirective(text, name string) any {
	var lines []string
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), name) {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

// forProduction is the start of a Vite setting that has no bearing on tests.
var forProduction = words.NewPattern(`\b(?:build|server|preview):\s*\{`)

// viteForTests gives a Vite config without those. Its plugins and aliases can rewrite any test.
func viteForTests(text, _ string) any {
	for at := forProduction().FindStringIndex(text); at != nil; at = forProduction().FindStringIndex(text) {
		text = text[:at[0]] + text[at[0]+len(braced(text[at[0]:])):]
	}
	return strings.FieldsFunc(text, func(letter rune) bool { return letter == ',' || unicode.IsSpace(letter) })
}

// braced gives a text up to the brace that closes its first, or up to a semicolon before any.
func braced(text string) string {
	depth := 0
	for i, letter := range text {
		switch letter {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth <= 0 && (letter == '}' || letter == ';') {
			return text[:i+1]
		}
	}
	return text
}
