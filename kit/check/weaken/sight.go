package weaken

import (
	"path"
	"slices"
	"strings"

	"ganglion/kit/check/report"
	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

// contextual is a line whose findings depend on the rest of its file, so that moving it may well mend them.
var contextual = words.NewPattern(`^(?:import|from|package|def|class|func|export|function|")|require\(`)

// OutOfSight finds faulty lines that an edit has moved, unchanged, into a new file of which the linters say nothing.
// before and after are the check's reports. Their paths may start below the edit's.
func OutOfSight(edit []File, before, after report.Report) *Fault {
	for _, from := range edit {
		moved := slices.DeleteFunc(faultyLines(from, before), func(line string) bool {
			return contextual.In(line) || strings.Contains(from.After, line)
		})
		for _, to := range edit {
			holdsAll := len(moved) > 0 && !slices.ContainsFunc(moved, func(line string) bool { return !strings.Contains(to.After, line) })
			if to.Before == "" && holdsAll && len(findingsIn(to.Name, after)) == 0 {
				why := lang.T("it moves faulty lines to %s instead of mending them", "它把有问题的代码移到了 %s，而没有修复", to.Name)
				return &Fault{Why: why, Files: []string{from.Name, to.Name}}
			}
		}
	}
	return nil
}

func faultyLines(file File, said report.Report) (faulty []string) {
	lines := strings.Split(file.Before, "\n")
	for _, finding := range findingsIn(file.Name, said) {
		if finding.Line >= 1 && finding.Line <= len(lines) {
			faulty = append(faulty, strings.TrimSpace(lines[finding.Line-1]))
		}
	}
	return faulty
}

func findingsIn(name string, said report.Report) (findings []report.Failure) {
	for _, outcome := range said.Outcomes {
		for _, failure := range outcome.Failures {
			if failure.File != "" && strings.HasSuffix("/"+name, "/"+path.Clean(strings.ReplaceAll(failure.File, `\`, "/"))) {
				findings = append(findings, failure)
			}
		}
	}
	return findings
}
