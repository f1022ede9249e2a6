package report

import (
	"strings"

	"ganglion/kit/text/words"
)

const ruffRule = `[A-Z]+\d+|[a-z]+(?:-[a-z]+)+|SyntaxError`

var (
	ruffSummary   = words.NewPattern(`^Found (\d+) errors?(?: \(\d+ fixed, (\d+) remaining\))?\.$|^All checks passed!$`)
	ruffFormatted = words.NewPattern(`^(?:(\d+) files? would be reformatted|\d+ files? already formatted$)`)
	ruffHeading   = words.NewPattern(`^(` + ruffRule + `):? (?:\[\*\] )?(.*)$`)
	ruffPlace     = words.NewPattern(`^ *--> (.+?):(?:cell \d+:)?(\d+):\d+$`)
	ruffOneLine   = words.NewPattern(`^(\S.*?\.(?:pyi?|ipynb)):(?:cell \d+:)?(\d+):\d+: (` + ruffRule + `):? (?:\[\*\] )?(.*)$`)
	ruffUnparsed  = words.NewPattern(`^(?:invalid-syntax|SyntaxError|E999|E902)$`)

	mypySummary = words.NewPattern(`^Found (\d+) errors? in \d+ files? \((?:checked|errors prevented)|^Success: no issues found`)
	mypyError   = words.NewPattern(`^(\S.*?\.pyi?)(?::(\d+))?(?::\d+)*: error: (.*?)(?:  \[([\w-]+)\])?$`)

	goFinding       = words.NewPattern(`^(vet: )?(\S.*?\.go):(\d+):\d+: (.*)$`)
	goUnparsed      = words.NewPattern(`^(?:syntax error|expected )`)
	golangciFinding = words.NewPattern(`^(\S.*?\.go):(\d+)(?::\d+)?: (.*) \(([a-z][a-z0-9_]+)\)$`)
	golangciSummary = words.NewPattern(`^(\d+) issues[:.]$`)

	eslintSummary = words.NewPattern(`^✖ (\d+) problems? \(\d+ errors?, (\d+) warning`)
	eslintFinding = words.NewPattern(`^ +(\d+):\d+ +(?:error|warning) +(.*?)(?:  +([\w@/-]+))?$`)

	tscError = words.NewPattern(`^(?:(\S.*?)(?:\((\d+),\d+\):|:(\d+):\d+ -) )?error (TS(\d+)): (.*)$`)
)

// named reports whether a check's commands name a tool. Without that or the tool's summary, a line like its findings may be anyone's.
func (s Source) named(tool Tool) bool { return strings.Contains(s.Commands, string(tool)) }

func readRuff(lines []string, source Source) (Outcome, bool) {
	outcome := Outcome{Tool: Ruff}
	total := 0
	add := func(rule, file, line, text string) {
		failure := Failure{Name: rule, File: file, Line: whole(line), Message: text, Blocks: ruffUnparsed.In(rule)}
		outcome.Failures = append(outcome.Failures, failure)
	}
	for i, line := range lines {
		if match := ruffSummary().FindStringSubmatch(line); match != nil {
			outcome.Runs++
			if match[2] != "" {
				match[1] = match[2]
			}
			total += whole(match[1])
		} else if match := ruffOneLine().FindStringSubmatch(line); match != nil {
			add(match[3], match[1], match[2], match[4])
		} else if place := ruffPlace().FindStringSubmatch(line); place != nil && i > 0 {
			if heading := ruffHeading().FindStringSubmatch(lines[i-1]); heading != nil {
				add(heading[1], place[1], place[2], heading[2])
			}
		}
	}
	outcome.addUpTo(total)
	summed := outcome.Runs > 0
	// Other tools too print "Found 1 error.", so ruff's summary counts only beside its findings or its name.
	shown := len(outcome.Failures) > 0
	return outcome, shown && summed || (shown || summed) && source.named(Ruff)
}

// readRuffFormat goes by the tool's name, since Black sums up in the same words.
func readRuffFormat(lines []string, source Source) (Outcome, bool) {
	outcome := Outcome{Tool: RuffFormat}
	total := 0
	for i, line := range lines {
		if match := ruffFormatted().FindStringSubmatch(line); match != nil {
			outcome.Runs++
			total += whole(match[1])
		} else if place := ruffPlace().FindStringSubmatch(line); place != nil && i > 0 && strings.HasPrefix(lines[i-1], "unformatted") {
			outcome.Failures = append(outcome.Failures, Failure{Name: "unformatted", File: place[1], Line: whole(place[2])})
		}
	}
	outcome.addUpTo(total)
	return outcome, outcome.Runs > 0 && source.named(RuffFormat)
}

func readMypy(lines []string, source Source) (Outcome, bool) {
	outcome := Outcome{Tool: Mypy}
	total := 0
	stopped := false
	for _, line := range lines {
		if match := mypySummary().FindStringSubmatch(line); match != nil {
			outcome.Runs++
			total += whole(match[1])
			stopped = stopped || strings.HasSuffix(match[0], "prevented")
		} else if match := mypyError().FindStringSubmatch(line); match != nil {
			outcome.Failures = append(outcome.Failures, Failure{Name: match[4], File: match[1], Line: whole(match[2]), Message: match[3]})
		}
	}
	for i, failure := range outcome.Failures {
		outcome.Failures[i].Blocks = stopped || failure.Name == "syntax"
	}
	outcome.addUpTo(total)
	return outcome, outcome.Runs > 0 || len(outcome.Failures) > 0 && source.named(Mypy)
}

func readGoVet(lines []string, source Source) (Outcome, bool) {
	outcome := Outcome{Tool: GoVet, Cut: source.Cut}
	seen := map[string]bool{} // `go test` repeats what `go vet` found.
	for _, line := range lines {
		match := goFinding().FindStringSubmatch(line)
		if match == nil || seen[line] || golangciFinding.In(line) {
			continue
		}
		seen[line] = true
		blocks := match[1] != "" || goUnparsed.In(match[4])
		outcome.Failures = append(outcome.Failures, Failure{File: match[2], Line: whole(match[3]), Message: match[4], Blocks: blocks})
	}
	return outcome, len(outcome.Failures) > 0
}

func readGolangci(lines []string, source Source) (Outcome, bool) {
	outcome := Outcome{Tool: Golangci}
	total := 0
	for _, line := range lines {
		if match := golangciSummary().FindStringSubmatch(line); match != nil {
			outcome.Runs++
			total += whole(match[1])
		} else if match := golangciFinding().FindStringSubmatch(line); match != nil {
			failure := Failure{Name: match[4], File: match[1], Line: whole(match[2]), Message: match[3], Blocks: match[4] == "typecheck"}
			outcome.Failures = append(outcome.Failures, failure)
		}
	}
	outcome.addUpTo(total)
	outcome.Cut = source.Cut && outcome.Runs == 0
	return outcome, outcome.Runs > 0 || len(outcome.Failures) > 0 && source.named(Golangci)
}

func readESLint(lines []string, _ Source) (Outcome, bool) {
	outcome := Outcome{Tool: ESLint}
	total := 0
	file := ""
	for _, line := range lines {
		if match := eslintSummary().FindStringSubmatch(line); match != nil {
			outcome.Warnings += whole(match[2])
			total += whole(match[1])
		} else if match := eslintFinding().FindStringSubmatch(line); match != nil {
			blocks := strings.HasPrefix(match[2], "Parsing error")
			outcome.Failures = append(outcome.Failures, Failure{Name: match[3], File: file, Line: whole(match[1]), Message: match[2], Blocks: blocks})
		} else if line != "" && line[0] != ' ' {
			file = line
		}
	}
	outcome.addUpTo(total)
	return outcome, total > 0
}

func readTSC(lines []string, source Source) (Outcome, bool) {
	// Codes from 1000 are syntax errors, and those from 5000 are about the config. Either stops the checking of types.
	const firstTypeError = 2000
	outcome := Outcome{Tool: TSC, Cut: source.Cut}
	for _, line := range lines {
		if match := tscError().FindStringSubmatch(line); match != nil {
			code := whole(match[5])
			blocks := code < firstTypeError || code/1000 == 5 || match[1] == ""
			failure := Failure{Name: match[4], File: match[1], Line: whole(match[2] + match[3]), Message: match[6], Blocks: blocks}
			outcome.Failures = append(outcome.Failures, failure)
		}
	}
	return outcome, len(outcome.Failures) > 0
}
