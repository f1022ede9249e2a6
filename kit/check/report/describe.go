package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/sdk/lang"
)

// shortestEntry is the least that a failure is given of the budget, in characters.
const shortestEntry = 110

// Describe lists the failures within a budget of characters, those that hide others first. Few get more room each than many.
func (r Report) Describe(budget int) string {
	var blocking, others []string
	for _, outcome := range r.Outcomes {
		for _, failure := range outcome.Failures {
			if failure.Blocks {
				blocking = append(blocking, failure.describe())
			} else {
				others = append(others, failure.describe())
			}
		}
	}
	entries := append(blocking, others...)
	var lines []string
	for i, entry := range entries {
		if budget < shortestEntry {
			break
		}
		line := lang.Clip(entry, max(shortestEntry, budget/(len(entries)-i)-1))
		budget -= utf8.RuneCountInString(line) + 1
		lines = append(lines, line)
	}
	if more := r.Failed() - len(lines); more > 0 && len(lines) > 0 {
		lines = append(lines, fmt.Sprintf("… and %d more", more))
	}
	return strings.Join(lines, "\n")
}

// DescribeSlowest says where the tests spend their time, or gives "".
func (r Report) DescribeSlowest() string {
	var lines []string
	for _, outcome := range r.Outcomes {
		for _, test := range outcome.Slowest {
			lines = append(lines, fmt.Sprintf("- %.2f s of %.2f: %s", test.Seconds, outcome.Seconds, lang.Clip(test.Name, shortestEntry)))
		}
	}
	return strings.Join(lines, "\n")
}

func (f Failure) describe() string {
	if f.File != "" {
		return fmt.Sprintf("- %s:%d: %s", f.File, f.Line, strings.TrimSpace(f.Name+" "+f.Message))
	}
	lines := []string{"- " + f.Name}
	for line := range strings.Lines(f.Message) {
		lines = append(lines, "  "+strings.TrimSpace(line))
	}
	return strings.Join(lines, "\n")
}

// WithMessages gives the report for storage: only each tool's first few failures keep their messages, passed through mask.
func (r Report) WithMessages(few int, mask func(string) string) Report {
	r.Outcomes = slices.Clone(r.Outcomes)
	for i := range r.Outcomes {
		failures := slices.Clone(r.Outcomes[i].Failures)
		for j, failure := range failures {
			failures[j].Message = ""
			if j < few {
				failures[j].Message = mask(failure.Message)
			}
		}
		r.Outcomes[i].Failures = failures
	}
	return r
}
