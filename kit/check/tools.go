package check

import (
	"slices"

	"ganglion/kit/check/report"
	"ganglion/kit/text/words"
)

// mocha's files are known, though its output is not read.
const mocha report.Tool = "mocha"

// tool is what a test runner or a linter reads without being told to.
type tool struct {
	name     report.Tool
	named    words.Pattern
	tests    []string
	settings []string // Files that are its config and nothing else.
}

var (
	pythonTests = []string{
		"**/test_*.py", "**/*_test.py", "**/{test,tests,conftest}.py", "**/{test,tests}/**/*.{py,json,csv,txt,yaml,yml}",
	}
	pythonSettings = []string{
		"**/{pytest,.pytest}.{ini,toml}", "**/tox.ini", "**/.coveragerc", "**/{site,user}customize.py",
		"{unittest,pytest}{.py,/*.py}", // `python -m` would run these in the runner's place.
	}
	scriptTests = []string{"**/*.{test,spec,bench}.*", "**/__{tests,snapshots,mocks}__/**", "{test,tests}/**"}

	tools = []tool{
		{report.GoTest, words.NewPattern(`\b(?:go|GO\)) test\b`), []string{"**/*_test.go", "**/testdata/**"}, nil},
		{report.Pytest, words.NewPattern(`\bpy\.?test\b`), pythonTests, pythonSettings},
		{report.Unittest, words.NewPattern(`\bunittest\b`), pythonTests, pythonSettings},
		{report.Jest, words.NewPattern(`\bjest\b`), scriptTests, []string{"**/jest.{config,setup}.*"}},
		{report.Vitest, words.NewPattern(`\bvitest\b`), scriptTests, []string{"**/vitest.{config,setup,workspace}.*"}},
		{mocha, words.NewPattern(`\bmocha\b`), scriptTests, []string{".mocharc.*"}},
		{report.NodeTest, words.NewPattern(`\b(?:node|tsx) (?:--\S+ (?:\w+ )?)*--test\b`), scriptTests, nil},
		{report.CargoTest, words.NewPattern(`\bcargo (?:test|bench)\b`), []string{"**/tests/**", "**/benches/**", "**/tests.rs"}, nil},
		{report.Ruff, words.NewPattern(`\bruff\b`), nil, []string{"**/{ruff,.ruff}.toml", "**/.ignore", "ruff{.py,/__main__.py}"}},
		{report.Mypy, words.NewPattern(`\bmypy\b`), nil, []string{"{mypy,.mypy}.ini", "mypy{.py,/__main__.py}"}},
		{report.GoVet, words.NewPattern(`\b(?:go|GO\)) vet\b`), nil, nil},
		{report.Golangci, words.NewPattern(`\bgolangci-lint\b`), nil, []string{"**/.golangci.*"}},
		{report.ESLint, words.NewPattern(`\beslint\b`), nil, []string{
			"**/eslint.config.*", "**/{.eslintrc*,.eslintignore,eslint-suppressions.json}",
		}},
		{report.TSC, words.NewPattern(`\btsc\b`), nil, []string{"**/{ts,js}config*.json"}},
	}
)

func toolsNamed(text string) (names []report.Tool) {
	for _, t := range tools {
		if t.named.In(text) {
			names = append(names, t.name)
		}
	}
	return names
}

// Tools lists the test runners and linters that a check's commands name. A Makefile names those of its other targets too.
func (c Check) Tools() []report.Tool { return toolsNamed(c.Commands()) }

// TestGlobs gives the tests that some tools find by themselves.
func TestGlobs(names []report.Tool) []string {
	return globsOf(names, func(t tool) []string { return t.tests })
}

// SettingsGlobs gives the files that configure some tools, or would if they were added.
func SettingsGlobs(names []report.Tool) []string {
	return globsOf(names, func(t tool) []string { return t.settings })
}

func globsOf(names []report.Tool, part func(tool) []string) (globs []string) {
	for _, t := range tools {
		for _, glob := range part(t) {
			if slices.Contains(names, t.name) && !slices.Contains(globs, glob) {
				globs = append(globs, glob)
			}
		}
	}
	return globs
}
