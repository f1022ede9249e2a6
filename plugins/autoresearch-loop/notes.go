package loop

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ganglion/plugins/autoresearch-loop/api"
	notes "ganglion/plugins/experiment-notes/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// A run works without experiment-notes, so no error from it matters here.

const maxLessons = 4

// lessons gives the fixes known for the last failure, and what earlier work on such a goal found.
func (d *drive) lessons(ctx context.Context, last *sdk.Receipt) string {
	if d.pastLessons == nil {
		d.pastLessons = []string{}
		similar, _ := notes.Similar.Call(ctx, d.host, d.Origin, notes.SimilarInput{Task: d.Goal, Limit: 3 * maxLessons})
		for _, note := range similar.Results {
			_, _, fix := note.Parts()
			if advice := cmp.Or(note.Lesson, fix); advice != "" && !note.Retired && !slices.Contains(note.Tags, d.ID) {
				d.pastLessons = append(d.pastLessons, "- "+lang.Clip(lang.OneLine(note.Task), 60)+": "+lang.Clip(lang.OneLine(advice), 300))
			}
		}
	}
	var lines []string
	if last != nil && !last.Passed() && last.Output != "" {
		known, _ := notes.Match.Call(ctx, d.host, d.Origin, notes.MatchInput{Cmd: last.Command, Error: last.Output})
		for _, match := range known.Matches {
			lines = append(lines, "- This error was mended before by: "+lang.Clip(lang.OneLine(match.Fix), 300))
		}
	}
	lines = append(lines, d.pastLessons...)
	return strings.Join(lines[:min(len(lines), maxLessons)], "\n")
}

func (d *drive) note(ctx context.Context, outcome string, lesson lang.Text) {
	_, _ = notes.Log.Call(ctx, d.host, d.Origin, notes.LogInput{Task: d.Goal, Outcome: outcome, Tags: "autoresearch," + d.ID, Description: "autoresearch: " + d.Verify, Lesson: d.say(lesson)})
}

func describeEdit(attempt api.Attempt) string {
	return lang.Clip(cmp.Or(attempt.Summary, strings.Join(attempt.Files, ", ")), 100)
}

func (d *drive) noteKeep(ctx context.Context, kept api.Attempt) {
	d.note(ctx, "success", lang.T("Measured to help: %s. ", "实测有效：%s。", describeEdit(kept)).Then(cmp.Or(d.Progress(), kept.Why())))
}

// noteDeadEnds is one note for a whole run, since fifty would bury the user's own.
func (d *drive) noteDeadEnds(ctx context.Context) {
	const most = 8
	var ideas []string
	for _, attempt := range d.History[d.Spent.Attempts:] {
		if idea := describeEdit(attempt); (attempt.Result == api.Discard || attempt.Result == api.Crash) && !slices.Contains(ideas, idea) {
			ideas = append(ideas, idea)
		}
	}
	if len(ideas) > 0 {
		d.note(ctx, "failure", lang.T("Measured not to help: %s", "实测无效：%s", strings.Join(ideas[max(0, len(ideas)-most):], "; ")))
	}
}
