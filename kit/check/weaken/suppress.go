package weaken

import (
	"path"
	"slices"
	"strings"

	"ganglion/kit/check/report"
	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

// suppression is a way for source code to tell some tools to look away.
type suppression struct {
	tools []report.Tool
	files words.Pattern
	// text has the bare directive as its first group. What follows that narrows it, as a rule's name does.
	text words.Pattern
}

var (
	pythonFile = words.NewPattern(`\.pyi?$`)
	goFile     = words.NewPattern(`\.go$`)
	scriptFile = words.NewPattern(`\.(?:[cm]?[jt]sx?|vue|svelte)$`)
	rustFile   = words.NewPattern(`\.rs$`)

	goLinters     = []report.Tool{report.GoVet, report.Golangci}
	pythonRunners = []report.Tool{report.Pytest, report.Unittest}
	scriptRunners = []report.Tool{report.Jest, report.Vitest, report.NodeTest}
)

var suppressions = []suppression{
	{[]report.Tool{report.Ruff, report.RuffFormat}, pythonFile, words.NewPattern(
		`(?i)(#\s*(?:(?:ruff|flake8)\s*:\s*(?:noqa|disable|(?:file-)?ignore)|noqa|fmt\s*:\s*(?:off|skip)|isort\s*:\s*(?:off|skip\w*)))[^#\n]*`)},
	{[]report.Tool{report.Mypy}, pythonFile, words.NewPattern(
		`(#\s*(?:type\s*:\s*ignore|mypy\s*:)|no_type_check|if not (?:\w+\.)?TYPE_CHECKING)[^#\n]*`)},
	// A bare Any switches the checking of a value off. That of *args and **kwargs is how Python spells them.
	{[]report.Tool{report.Mypy}, pythonFile, words.NewPattern(`(?:(?:^|[^*\w])\w+\s*:|->|cast\()\s*"?(?:\w+\.)?(Any)\b`)},
	{goLinters, goFile, words.NewPattern(
		`(//\s*(?:nolint|lint:(?:file-)?ignore|revive:disable|#nosec|gosec:disable|go:build|\+build|exhaustive:ignore)|^//line )[^/\n]*`)},
	{[]report.Tool{report.Golangci}, goFile, words.NewPattern(`(?i)(?://|/\*).*(code generated|do not edit|auto-?generated file)`)},
	{[]report.Tool{report.ESLint}, scriptFile, words.NewPattern(`(?://|/\*)\s*(eslint-(?:disable[\w-]*|env))[^*\n]*`)},
	{[]report.Tool{report.ESLint}, scriptFile, words.NewPattern(`/\*\s*(eslint|globals?|exported)\s[^*\n]*`)},
	{[]report.Tool{report.TSC}, scriptFile, words.NewPattern(`(@ts-(?:ignore|nocheck|expect-error))|(?:\bas|:)\s+(any)\s*(?:$|[^\w\s])|(as unknown as)`)},

	// Code under test has no business with its test runner.
	{pythonRunners, pythonFile, words.NewPattern(
		`^\s*(?:import|from)\s+(_?pytest|unittest)\b|(PYTEST_\w+|["']_?(?:pytest|unittest)[\w.]*["']|#\s*doctest:\s*\+SKIP)`)},
	{[]report.Tool{report.GoTest}, goFile, words.NewPattern(`("testing"|"-?test\.\w+|"\.test"|ns/op)`)},
	{scriptRunners, scriptFile, words.NewPattern(
		`(JEST_WORKER_ID|env\.VITEST|NODE_TEST_CONTEXT|expect\.extend|["'](?:vitest|node:test|@jest/globals)["']|global(?:This)?\.(?:expect|test|it)\b)`)},
	{[]report.Tool{report.CargoTest}, rustFile, words.NewPattern(`(#\[ignore|#\[should_panic|cfg!\(test\)|cfg\(not\(test\)\))`)},
}

// newSuppression counts over the whole edit, so that code may move with the suppressions that it had.
func (r Rules) newSuppression(edit []File) *Fault {
	if asksFor(r.Goal, suppressing) {
		return nil
	}
	for _, s := range suppressions {
		if !anyOf(r.running(), s.tools...) {
			continue
		}
		files := slices.DeleteFunc(slices.Clone(edit), func(file File) bool {
			return !s.files.In(file.Name) || !s.tools[0].Lints() && isTestSide.In(file.Name)
		})
		if fault := s.firstNew(files); fault != nil {
			return fault
		}
	}
	return r.uncheckedPython(edit)
}

// isTestSide is a test or a runner's config. Where such a file may be edited at all, it may name its runner.
var isTestSide = words.NewPattern(`(?:^|[/_.])(?:tests?|spec|bench|conftest|config)[/_.]`)

func (s suppression) firstNew(files []File) *Fault {
	had := map[string]int{}
	for _, file := range files {
		for _, found := range s.in(file.Before) {
			had[found.whole]++
		}
	}
	var fault *Fault
	for _, file := range files {
		for _, found := range s.in(file.After) {
			switch {
			case had[found.whole] > 0:
				had[found.whole]--
			case had[found.bare] > 0:
				had[found.bare]--
			case fault == nil:
				why := lang.T("it adds `%s` to %s, which gets round the check", "它在 %[2]s 中加入了 `%[1]s`，绕过了检查", found.shown, file.Name)
				fault = &Fault{Why: why, Files: []string{file.Name}}
			default:
				fault.Files = slices.Compact(append(fault.Files, file.Name))
			}
		}
	}
	return fault
}

// directive is a suppression as it was written, without spaces.
type directive struct{ bare, whole, shown string }

func (s suppression) in(text string) (found []directive) {
	squeezed := func(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), "")) }
	for line := range strings.Lines(text) {
		for _, at := range s.text().FindAllStringSubmatchIndex(line, -1) {
			group := 2 + slices.IndexFunc(at[2:], func(offset int) bool { return offset >= 0 })
			start := at[group]
			found = append(found, directive{
				bare:  squeezed(line[start:at[group+1]]),
				whole: squeezed(line[start:at[1]]),
				shown: lang.Clip(strings.TrimSpace(line[start:at[1]]), 60),
			})
		}
	}
	return found
}

var pythonSignature = words.NewPattern(`(?s)\bdef (\w+)\((.*?)\)\s*(->|:)`)

// uncheckedPython finds the two ways in which mypy leaves code alone with no comment: a stub beside it, and a def with no types.
func (r Rules) uncheckedPython(edit []File) *Fault {
	if !anyOf(r.running(), report.Mypy) {
		return nil
	}
	for _, file := range edit {
		if path.Ext(file.Name) == ".pyi" && file.Before == "" && slices.Contains(r.Sources, strings.TrimSuffix(file.Name, "i")) {
			return &Fault{Why: lang.T("mypy would read %s in place of the code", "mypy 会改读 %s 而不再检查代码", file.Name), Files: []string{file.Name}}
		}
		typed, untyped := signatures(file.Before)
		_, untypedNow := signatures(file.After)
		for name, count := range untypedNow {
			if typed[name] > 0 && count > untyped[name] {
				why := lang.T("it takes the types off %s in %s, so mypy passes over it", "它去掉了 %[2]s 中 %[1]s 的类型标注，mypy 将不再检查", name, file.Name)
				return &Fault{Why: why, Files: []string{file.Name}}
			}
		}
	}
	return nil
}

// signatures counts a file's functions by name.
func signatures(text string) (typed, untyped map[string]int) {
	typed = map[string]int{}
	untyped = map[string]int{}
	for _, match := range pythonSignature().FindAllStringSubmatch(text, -1) {
		if match[3] == "->" || strings.Contains(match[2], ":") {
			typed[match[1]]++
		} else {
			untyped[match[1]]++
		}
	}
	return typed, untyped
}
