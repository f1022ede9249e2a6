// Package lessons exchanges what runs find with the experiment-notes plugin.
// A run works without that plugin, so no error from it fails anything.
package lessons

import (
	"cmp"
	"context"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/record"
	notes "ganglion/plugins/experiment-notes/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// similarNotes is more than a brief shows, since some notes hold no advice, or are another repository's.
	similarNotes = 50
	maxListed    = 8

	success = "success"
	failure = "failure"
)

// Notebook is one run's way to the notes.
type Notebook struct {
	host sdk.Host
	runs record.Store
	run  *record.Record

	searched bool
	earlier  []string // What earlier work on such a goal found.
}

// NewNotebook calls nothing yet.
func NewNotebook(host sdk.Host, runs record.Store, r *record.Record) *Notebook {
	return &Notebook{host: host, runs: runs, run: r}
}

// Recall gives, a line each, the fixes known for the run's last failure, and then what earlier work on such a goal found.
func (n *Notebook) Recall(ctx context.Context) []string {
	if !n.searched {
		n.earlier = n.similarWork(ctx)
		n.searched = true
	}
	return append(n.knownFixes(ctx), n.earlier...)
}

func (n *Notebook) similarWork(ctx context.Context) (lines []string) {
	similar, err := notes.Similar.Call(ctx, n.host, n.run.Origin, notes.SimilarInput{Task: n.run.Goal, Limit: similarNotes})
	n.logFailure(notes.Similar.Name, err)
	here := n.earlierRunsHere(ctx)
	for _, note := range similar.Results {
		if note.IsOfLoop() && !slices.ContainsFunc(note.Tags, func(tag string) bool { return here[tag] }) {
			continue
		}
		_, _, fix := note.Parts()
		advice := cmp.Or(note.Lesson, fix)
		if advice != "" && !note.Retired {
			lines = append(lines, "- "+lang.Clip(lang.OneLine(note.Task), 60)+": "+lang.Clip(lang.OneLine(advice), 300))
		}
	}
	return lines
}

// earlierRunsHere gives the ids of the repository's other runs. What a run measured holds for its own code only.
func (n *Notebook) earlierRunsHere(ctx context.Context) map[string]bool {
	ids := map[string]bool{}
	for _, other := range n.runs.Readable(ctx, n.run.Origin.Agent) {
		ids[other.ID] = other.ID != n.run.ID && other.Checkout.Common == n.run.Checkout.Common
	}
	return ids
}

func (n *Notebook) knownFixes(ctx context.Context) (lines []string) {
	last, _ := n.run.LastReceipt()
	if last == nil || last.Passed() || last.Output == "" {
		return nil
	}
	known, err := notes.Match.Call(ctx, n.host, n.run.Origin, notes.MatchInput{Cmd: last.Command, Error: last.Output, Dir: n.run.Repo})
	n.logFailure(notes.Match.Name, err)
	for _, match := range known.Matches {
		lines = append(lines, "- This error was mended before by: "+lang.Clip(lang.OneLine(match.Fix), 300))
	}
	return lines
}

func listLast(edits []string) string { return strings.Join(edits[max(0, len(edits)-maxListed):], "; ") }

// NoteDeadEnds writes one note for all the edits that did not help, since fifty would bury the user's own.
func (n *Notebook) NoteDeadEnds(ctx context.Context) {
	var ideas []string
	for _, attempt := range n.run.SinceReopened() {
		idea := record.DescribeEdit(attempt)
		lost := attempt.Result == api.Discard && attempt.Reason != api.OutOfRuns || attempt.Result == api.Crash
		if lost && !slices.Contains(ideas, idea) {
			ideas = append(ideas, idea)
		}
	}
	if len(ideas) == 0 {
		return
	}
	n.write(ctx, failure, lang.T("Measured not to help: %s", "实测无效：%s", listLast(ideas)))
}

func (n *Notebook) write(ctx context.Context, outcome string, lesson lang.Text, tags ...string) {
	r := n.run
	_, err := notes.Log.Call(ctx, n.host, r.Origin, notes.LogInput{
		Task:        r.Goal,
		Outcome:     outcome,
		Tags:        strings.Join(append([]string{notes.LoopTag, r.ID}, tags...), ","),
		Description: notes.LoopTag + ": " + r.Verify,
		Lesson:      r.Localize(lesson.Then(lang.T(". In %s, by `%s`", "。仓库 %s，命令 `%s`", filepath.Base(r.Repo), lang.Clip(r.Verify, 80)))),
	})
	n.logFailure(notes.Log.Name, err)
}

func (n *Notebook) logFailure(op string, err error) {
	if err != nil {
		slog.Debug("a run goes on without the notes", "run", sdk.Label(n.run.ID), "op", sdk.Label(op), "error", err)
	}
}
