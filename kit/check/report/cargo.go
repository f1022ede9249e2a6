package report

import "ganglion/kit/text/words"

var (
	cargoSummary = words.NewPattern(`^test result: \w+\. (\d+ passed; .*?)(?:; finished in ([\d.]+)s)?$`)
	cargoResult  = words.NewPattern(`^test (.+) \.\.\. (ok|FAILED)$|^(.+) --- (FAILED)$`)
	cargoOutput  = words.NewPattern(`^---- (.+) stdout ----$`)
	cargoEnd     = words.NewPattern(`^(?:---- |failures:|stack backtrace:|note: run with)`)
	cargoUnbuilt = words.NewPattern(`^error: could not compile `)
	// docTestLine moves with every edit above a doc test.
	docTestLine = words.NewPattern(` \(line \d+\)`)
)

func readCargo(lines []string, _ Source) (Outcome, bool) {
	outcome := Outcome{Tool: CargoTest}
	counts := map[string]int{}
	messages := map[string]string{}
	unbuilt := ""
	for i, line := range lines {
		line = docTestLine().ReplaceAllString(line, "")
		if match := cargoSummary().FindStringSubmatch(line); match != nil {
			tally(counts, match[1])
			outcome.Seconds += decimal(match[2])
		} else if match := cargoOutput().FindStringSubmatch(line); match != nil {
			messages[match[1]] = message(lines[i+1:], cargoEnd)
		} else if match := cargoResult().FindStringSubmatch(line); match != nil && match[2] == "ok" {
			outcome.Passing = append(outcome.Passing, match[1])
		} else if match != nil {
			outcome.Failures = append(outcome.Failures, Failure{Name: match[1] + match[3]})
		} else if cargoUnbuilt.In(line) {
			unbuilt = line
		}
	}
	for i, failure := range outcome.Failures {
		outcome.Failures[i].Message = messages[failure.Name]
	}
	outcome.Passed = counts["passed"]
	outcome.Skipped = counts["ignored"] + counts["filtered"]
	outcome.addUpTo(counts["failed"])
	if unbuilt != "" {
		outcome.Failures = append(outcome.Failures, Failure{Name: "the build", Message: unbuilt, Blocks: true})
	}
	return outcome, len(counts) > 0 || unbuilt != ""
}
