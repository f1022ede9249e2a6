package lessons

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/record"
	notes "ganglion/plugins/experiment-notes/api"
	"ganglion/sdk/lang"
)

const maxOwnNotes = 1000

// Neither quotes the holdout, which no brief may show.
var (
	failedHoldout = lang.T("Gained on the verify, but the result failed its holdout: ", "验证指标有提升，但结果未通过留出检验：")
	leftOut       = lang.T("Gained on the verify, but the user left it out: ", "验证指标有提升，但用户没有采用：")
)

// NoteKeep writes down an edit that helped, with its own gain over the best before it.
func (n *Notebook) NoteKeep(ctx context.Context, kept api.Attempt) {
	gain := kept.Why()
	if before := n.bestBefore(kept); before != nil && kept.Metric != nil {
		gain = lang.T("%s %s → %s", "%s %s → %s", n.run.Metric, api.Number(*before), api.Number(*kept.Metric))
	}
	files := lang.Clip(strings.Join(kept.Files, ", "), 60)
	lesson := lang.T("Measured to help: %s (%s; ", "实测有效：%s（%s；", record.DescribeEdit(kept), files).Then(gain).Then(lang.T(")", "）"))
	n.write(ctx, success, lesson, n.keepTag(kept.Iteration))
}

func (n *Notebook) bestBefore(kept api.Attempt) *float64 {
	best := n.run.Baseline
	for _, earlier := range n.run.History[:kept.Iteration-1] {
		if earlier.Result == api.Keep {
			best = earlier.Metric
		}
	}
	return cmp.Or(kept.Beside, best)
}

// ReviseKeeps makes the notes on the run's keeps follow its latest holdout, and what was left out of its result.
func (n *Notebook) ReviseKeeps(ctx context.Context) {
	r := n.run
	written := n.ownNotes(ctx)
	var skipped []int
	if r.Skipped != nil {
		skipped = r.Skipped.Iterations
	}
	remaining := slices.DeleteFunc(r.Keeps(), func(iteration int) bool { return slices.Contains(skipped, iteration) })
	_, hadFailed := written[n.holdoutTag()]
	switch {
	case r.FailedHoldout():
		n.forget(ctx, written, n.holdoutTag())
		n.takeBack(ctx, written, remaining, failedHoldout, n.holdoutTag())
	case hadFailed && r.Holdout != nil:
		n.forget(ctx, written, n.holdoutTag())
		n.restore(ctx, written, remaining)
	}
	n.takeBack(ctx, written, skipped, leftOut, n.skipTag())
}

// noteIDs holds a run's notes by their tags.
type noteIDs map[string]string

func (n *Notebook) ownNotes(ctx context.Context) noteIDs {
	found, err := notes.Lessons.Call(ctx, n.host, n.run.Origin, notes.LessonsInput{Tag: n.run.ID, Limit: maxOwnNotes})
	n.logFailure(notes.Lessons.Name, err)
	written := noteIDs{}
	for _, note := range found.Results {
		for _, tag := range note.Tags {
			written[tag] = note.ID
		}
	}
	return written
}

// takeBack replaces the notes of some keeps with one, under a tag of its own, that says why they are no gain.
func (n *Notebook) takeBack(ctx context.Context, written noteIDs, iterations []int, why lang.Text, tag string) {
	var edits []string
	for _, iteration := range iterations {
		n.forget(ctx, written, n.keepTag(iteration))
		edits = append(edits, record.DescribeEdit(n.run.History[iteration-1]))
	}
	if len(edits) > 0 && written[tag] == "" {
		n.write(ctx, failure, why.Then(lang.Plain(listLast(edits))), tag)
	}
}

func (n *Notebook) restore(ctx context.Context, written noteIDs, iterations []int) {
	for _, iteration := range iterations {
		if written[n.keepTag(iteration)] == "" {
			n.NoteKeep(ctx, n.run.History[iteration-1])
		}
	}
}

func (n *Notebook) forget(ctx context.Context, written noteIDs, tag string) {
	if written[tag] == "" {
		return
	}
	_, err := notes.Forget.Call(ctx, n.host, n.run.Origin, notes.IDInput{ID: written[tag]})
	n.logFailure(notes.Forget.Name, err)
	delete(written, tag)
}

func (n *Notebook) keepTag(iteration int) string { return n.run.ID + "#" + strconv.Itoa(iteration) }
func (n *Notebook) holdoutTag() string           { return n.run.ID + "#holdout" }
func (n *Notebook) skipTag() string              { return n.run.ID + "#skip" }
