// Package record is a run as it is stored, and the store that keeps and finds the runs.
package record

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ganglion/kit/check/metric"
	"ganglion/kit/redact"
	"ganglion/kit/run/slurm"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/environment"
	"ganglion/plugins/autoresearch-loop/internal/judge"
	"ganglion/plugins/autoresearch-loop/internal/worktree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const formatVersion = 1

// BranchPrefix and a run's id name its branch.
const BranchPrefix = "ganglion/"

// Editor is who makes a run's edits.
type Editor string

// The editors.
const (
	ByGateway  Editor = "gateway"   // OpenClaw's own agent.
	ByAgentCmd Editor = "agent_cmd" // The user's agent command.
	ByCaller   Editor = "caller"    // Whoever calls `loop step`.
)

// Record is a run as it is stored. One write adds an attempt with all that follows from it, so a crash counts nothing twice.
type Record struct {
	Version int `json:"version"`
	api.Run

	Checkout   worktree.Repo `json:"checkout"`
	Editor     Editor        `json:"editor"`
	AgentCmd   string        `json:"agent_cmd,omitempty"`
	Origin     sdk.Caller    `json:"origin"`
	HoldoutCmd string        `json:"holdout_command,omitempty"`

	Environment environment.Plan `json:"environment,omitzero"`
	// CountsFailures means that the metric is the failing tests and findings in the verify's report.
	CountsFailures bool `json:"counts_failures,omitempty"`
	// FlakyTests failed in only some runs of the baseline, and so count neither way.
	FlakyTests []string `json:"flaky_tests,omitempty"`
	// Built are patterns for what a timed verify builds, which stays between its runs on one commit.
	Built []string `json:"built,omitempty"`

	// Seed is that of the baseline's first run, in which seeds in the code are as they were written.
	Seed int `json:"seed,omitempty"`
	// Draws means that code which may be edited seems to draw random numbers.
	Draws bool `json:"draws,omitempty"`
	// Varied says in which files those seeds are changed for other runs.
	Varied Varied `json:"varied,omitempty"`
	// Evaluators are protected files that an editable script takes its score from.
	Evaluators []string `json:"evaluators,omitempty"`
	// ProgramText is the start of the project's own rules.
	ProgramText string `json:"program_text,omitempty"`
	// GivenBounds are as they were typed. Units are those of the other numbers that are followed, by name.
	GivenBounds []string          `json:"given_bounds,omitempty"`
	Units       map[string]string `json:"units,omitempty"`
	Unset       Unset             `json:"unset,omitzero"`
	// RunsPerMinute is how fast the verify went at the baseline, in all lanes together.
	RunsPerMinute float64 `json:"runs_per_minute,omitempty"`
	// Flights are the attempts under way.
	Flights []Flight `json:"flights,omitempty"`

	HeadTree    string      `json:"head_tree"`
	Carried     string      `json:"carried,omitempty"`      // The failed edit's tree, when revert_on_fail is off.
	AppliedHead string      `json:"applied_head,omitempty"` // A later squash goes on from it.
	Unit        string      `json:"unit,omitempty"`
	Readings    judge.Noise `json:"readings"`
	Spent       Spent       `json:"spent"`
	// Log is what an imported run was made from. Only the importer reads it, to tell what is new in its file.
	Log json.RawMessage `json:"log,omitempty"`

	dir  string
	lane int
}

// Varied is the files in which fixed seeds are changed. It is "" for none.
type Varied string

// The choices.
const (
	InEditable Varied = "editable"
	InAll      Varied = "all"
)

// Unset marks the limits that nobody gave, and that so may follow the budget and the baseline.
type Unset struct {
	MaxIterations bool `json:"max_iterations,omitempty"`
	Plateau       bool `json:"plateau,omitempty"`
	Timeout       bool `json:"timeout,omitempty"`
}

// Spent is what a run had used when it was last reopened. Its limits count from there.
type Spent struct {
	Attempts int     `json:"attempts"`
	Tokens   int     `json:"tokens"`
	Seconds  float64 `json:"seconds"`
	Runs     int     `json:"runs,omitempty"`
	CostUSD  float64 `json:"cost_usd,omitempty"`
}

// EditTree is where the agent works.
func (r *Record) EditTree() worktree.Tree {
	if r.lane > 0 {
		return worktree.Tree{Repo: r.Checkout, Dir: r.laneDir()}
	}
	return worktree.Tree{Repo: r.Checkout, Dir: r.laneDir(), Branch: r.Branch}
}

// VerifyTree is where commands run. It gets only commits, so nothing that an edit hides from git is measured.
func (r *Record) VerifyTree() worktree.Tree {
	return worktree.Tree{Repo: r.Checkout, Dir: r.laneDir() + "-verify"}
}

// MergeTree is where the result is merged before it reaches the user's checkout.
func (r *Record) MergeTree() worktree.Tree {
	return worktree.Tree{Repo: r.Checkout, Dir: filepath.Join(r.dir, r.ID+"-merge")}
}

// EnvironmentOf gives the run's environment in one of its trees.
func (r *Record) EnvironmentOf(tree worktree.Tree) environment.Environment {
	copies := slices.DeleteFunc(slices.Clone(r.Settings.Copies), func(name string) bool {
		return tree == r.EditTree() && slices.Contains(r.Environment.Unseen, name)
	})
	return environment.Environment{Plan: r.Environment, Tree: tree, Copies: copies, Links: r.Settings.Links}
}

// AttemptPatch is the file that holds an attempt's diff.
func (r *Record) AttemptPatch(iteration int) string { return r.patchFile(strconv.Itoa(iteration)) }

// UnjudgedPatch is the file for edits that no attempt has judged, by the id of their git tree.
func (r *Record) UnjudgedPatch(tree string) string { return r.patchFile("unjudged-" + tree[:12]) }

func (r *Record) patchFile(name string) string {
	return filepath.Join(r.dir, "attempts", name+".patch")
}

// StartingTree is the git tree that the next attempt begins with.
func (r *Record) StartingTree() string { return cmp.Or(r.Carried, r.HeadTree) }

// Title is the goal for a commit's subject. It has no secrets, since commits reach the user's history.
func (r *Record) Title() string { return lang.Clip(lang.OneLine(redact.Secrets(r.Goal)), 60) }

// Localize gives a text in the language of whoever started the run.
func (r *Record) Localize(text lang.Text) string { return text.In(r.Origin.Lang) }

// Explain words an error in that language.
func (r *Record) Explain(err error) *sdk.Error { return sdk.Explain(err, r.Origin.Lang) }

// Warn adds a warning to the run's plan.
func (r *Record) Warn(text lang.Text) { r.Warnings = append(r.Warnings, r.Localize(text)) }

// SinceReopened gives the attempts that count toward the run's limits.
func (r *Record) SinceReopened() []api.Attempt { return r.History[r.Spent.Attempts:] }

// LastReceipt gives the latest receipt and the number of its attempt, which is 0 for the baseline. The receipt may be nil.
func (r *Record) LastReceipt() (receipt *sdk.Receipt, iteration int) {
	for _, attempt := range slices.Backward(r.History) {
		if attempt.Receipt != nil {
			return attempt.Receipt, attempt.Iteration
		}
	}
	return r.BaselineReceipt, 0
}

// Add records a judged attempt, with all that follows from it.
func (r *Record) Add(attempt api.Attempt) {
	r.Iteration = attempt.Iteration
	r.History = append(r.History, attempt)
	if attempt.Result == api.Keep {
		r.keep(attempt)
		return
	}
	r.Failures++
	if !r.Settings.RevertOnFail && (attempt.Result == api.Discard || attempt.Result == api.Crash) {
		r.Carried = attempt.Tree
	}
}

func (r *Record) keep(attempt api.Attempt) {
	r.Successes++
	r.Head = attempt.Commit
	r.HeadTree = attempt.Tree
	r.Best = attempt.Metric
	r.Metrics = attempt.Metrics
	r.Carried = ""
}

// RunsLeft is what remains of the budget of verify runs.
func (r *Record) RunsLeft() int {
	if r.Settings.MaxRuns == 0 {
		return math.MaxInt32
	}
	return r.Settings.MaxRuns - r.VerifyRuns + r.Spent.Runs
}

// OnSlurm reports whether commands run as jobs, which outlive this process.
func (r *Record) OnSlurm() bool { return r.Settings.Runner == api.Slurm }

// JobsDir holds the files of its Slurm jobs.
func (r *Record) JobsDir() string { return filepath.Join(r.dir, "jobs") }

func (r *Record) queuedJobs() (count int) {
	jobs, _ := fs.Glob(os.DirFS(r.JobsDir()), "*/*") // The pattern is sound.
	for _, name := range jobs {
		if (slurm.Job{Dir: filepath.Join(r.JobsDir(), name)}).Queued() {
			count++
		}
	}
	return count
}

// IsTimed reports whether the metric is a time or a rate, which other work on the machine would move.
func (r *Record) IsTimed() bool {
	return !r.Readings.Exact && metric.IsTiming(r.Metric, r.Unit)
}

// Reopen forgets how the run ended, and renews its limits.
func (r *Record) Reopen() {
	r.Spent = Spent{Attempts: r.Iteration, Tokens: r.Tokens, Seconds: r.Seconds, Runs: r.VerifyRuns, CostUSD: r.Cost()}
	r.StopReason = ""
	r.Problem = ""
	r.ProblemIn = lang.Both{}
	r.EndedAt = nil
	r.Holdout = nil
	r.Applied = false
}

// View is the run for a caller. A model pays for every word, so it gets only the last receipt, and old attempts in outline.
func (r *Record) View(caller sdk.Caller) api.Run {
	const detailedAttempts = 10
	view := r.Run
	view.Runs = r.VerifyRuns
	if !caller.FromModel() && caller.Via != sdk.ViaMCP {
		return view
	}
	if view.Iteration > 0 {
		view.BaselineReceipt = nil
	}
	view.History = slices.Clone(view.History)
	for i := range max(0, len(view.History)-1) {
		attempt := &view.History[i]
		attempt.Receipt = nil
		attempt.Tree = ""
		attempt.Patch = ""
		attempt.Metrics = nil
		if i < len(view.History)-detailedAttempts {
			*attempt = outline(*attempt)
		}
	}
	return view
}

func outline(attempt api.Attempt) api.Attempt {
	return api.Attempt{
		Iteration:   attempt.Iteration,
		Result:      attempt.Result,
		Reason:      attempt.Reason,
		Metric:      attempt.Metric,
		Unconfirmed: attempt.Unconfirmed,
		VerifyRuns:  attempt.VerifyRuns,
		Time:        attempt.Time,
	}
}

// Detailed gives an attempt with what its reason is about.
func (r *Record) Detailed(attempt api.Attempt, detail lang.Text) api.Attempt {
	detail = detail.Map(redact.Secrets)
	attempt.Detail = r.Localize(detail)
	attempt.Details = detail.Keep()
	return attempt
}

// DescribeEdit says in a few words what an attempt changed.
func DescribeEdit(attempt api.Attempt) string {
	return lang.Clip(cmp.Or(attempt.Summary, strings.Join(attempt.Files, ", ")), 100)
}
