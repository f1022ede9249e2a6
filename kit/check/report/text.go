package report

import (
	"strings"

	"ganglion/kit/text/words"
)

// maxMessageLines of a failure are kept.
const maxMessageLines = 40

var (
	wordCount = words.NewPattern(`(\d+) ([a-z]+)`)
	// foreignFrame is a line of a stack trace that is not in the project's own code.
	foreignFrame = words.NewPattern(`^\s*(?:at .*(?:node:|node_modules|<anonymous>\)$|/rustc/)|\d+: \S+::|[\^~]+$)`)
)

// tally adds the counts in a summary such as "3 failed, 9 passed" to those so far.
func tally(counts map[string]int, summary string) {
	for _, match := range wordCount().FindAllStringSubmatch(summary, -1) {
		counts[match[2]] += whole(match[1])
	}
}

// message gives the lines up to the first that ends a failure's text, without blank ones and foreign frames.
func message(lines []string, end words.Pattern) string {
	var kept []string
	for _, line := range lines[:min(len(lines), 4*maxMessageLines)] {
		if end.In(line) || len(kept) == maxMessageLines {
			break
		}
		if strings.TrimSpace(line) != "" && !foreignFrame.In(line) {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n")
}
