package check

import (
	"slices"
	"strings"

	"ganglion/kit/check/report"
)

// LintsAndTests reports whether a linter's failure could keep the check's tests from running.
func (c Check) LintsAndTests() bool {
	return slices.ContainsFunc(c.Steps, onlyLints) && slices.ContainsFunc(c.Steps, runsTests)
}

// WithoutLinters rewrites the text of one of the check's files, or with no name its line, so that its linters are only echoed.
func (c Check) WithoutLinters(name, text string) string {
	if isMakefile(name) {
		text = spelledOut(text)
	} else {
		text = strings.ReplaceAll(text, "\\\n", " ")
	}
	var pairs []string
	for _, step := range c.Steps {
		if onlyLints(step) {
			pairs = append(pairs, step, "echo "+step)
		}
	}
	return strings.NewReplacer(pairs...).Replace(text)
}

func runsTests(step string) bool {
	return slices.ContainsFunc(toolsNamed(step), func(tool report.Tool) bool { return !tool.Lints() })
}

// onlyLints is false for a tsc that builds what the tests run.
func onlyLints(step string) bool {
	named := toolsNamed(step)
	builds := slices.Contains(named, report.TSC) && !strings.Contains(step, "--noEmit")
	return len(named) > 0 && !runsTests(step) && !builds
}
