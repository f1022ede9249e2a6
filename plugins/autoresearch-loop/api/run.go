package api

import (
	"time"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// State is where a run stands.
type State string

// The states. Interrupted is a run that should be working, and that no process is driving.
const (
	Running     State = "running"
	Waiting     State = "waiting" // For the caller's edits.
	Interrupted State = "interrupted"
	Completed   State = "completed"
	Stopped     State = "stopped"
	Failed      State = "failed"
)

// Over reports whether the run has ended.
func (s State) Over() bool { return s == Completed || s == Stopped || s == Failed }

// StopReason is why a run ended.
type StopReason string

// The reasons.
const (
	MaxIterations       StopReason = "max_iterations"
	Converged           StopReason = "converged"
	ConsecutiveFailures StopReason = "consecutive_failures"
	Plateau             StopReason = "plateau"
	TimeBudget          StopReason = "time_budget"
	TokenBudget         StopReason = "token_budget"
	RunBudget           StopReason = "run_budget"
	CostBudget          StopReason = "cost_budget"
	StoppedByUser       StopReason = "stopped_by_user"
	AgentFailed         StopReason = "agent_failed"
	// CannotJudge means that the baseline gave nothing to judge by. Run.Problem says why.
	CannotJudge StopReason = "cannot_judge"
	Fault       StopReason = "error"
	WasImported StopReason = "imported"
)

// Result is what became of an attempt.
type Result string

// The results. A crash broke a verify that passed; a rejected edit was not measured.
const (
	Keep       Result = "keep"
	Discard    Result = "discard"
	Crash      Result = "crash"
	Rejected   Result = "rejected"
	AgentError Result = "agent_error"
)

// Mode is what a run judges by. It is "" until the baseline has run.
type Mode string

// The modes.
const (
	MakeItPass Mode = "pass"
	ByMetric   Mode = "metric"
)

// Run is the object that every command gives.
type Run struct {
	ID         string     `json:"id"`
	Status     State      `json:"status"`
	StopReason StopReason `json:"stop_reason"`
	Problem    string     `json:"problem,omitempty"`
	ProblemIn  lang.Both  `json:"problem_in,omitzero"`
	Goal       string     `json:"goal"`
	Verify     string     `json:"verify"`
	Imported   *Imported  `json:"imported,omitempty"`

	Repo      string `json:"repo"`
	Subdir    string `json:"subdir,omitempty"` // Where in it the commands run.
	Branch    string `json:"branch"`
	Base      string `json:"base"`
	Head      string `json:"head"`               // The commit of the last keep, else Base.
	Worktree  string `json:"worktree,omitempty"` // Where edits are made, while it exists.
	Applied   bool   `json:"applied,omitempty"`
	AppliedTo string `json:"applied_to,omitempty"` // The user's branch.

	Mode      Mode     `json:"mode"`
	Metric    string   `json:"metric,omitempty"`
	Direction string   `json:"direction,omitempty"`
	Baseline  *float64 `json:"baseline"`
	Best      *float64 `json:"best"`
	Noise     *float64 `json:"noise,omitempty"` // The standard deviation of one reading, less what a shared seed cancels; 0 if it is exact.
	Seeds     Seeds    `json:"seeds,omitempty"`
	Outlook   *Outlook `json:"outlook,omitempty"`
	// Metrics are the other numbers that the verify prints, for the best so far.
	Metrics map[string]float64 `json:"metrics,omitempty"`

	Iteration       int      `json:"iteration"`
	Successes       int      `json:"successes"`
	Failures        int      `json:"failures"`
	VerifyRuns      int      `json:"verify_runs"`
	Runs            int      `json:"runs"` // The same, by the name that max_runs has.
	Tokens          int      `json:"tokens"`
	TokensEstimated bool     `json:"tokens_estimated,omitempty"`
	CostUSD         *float64 `json:"cost_usd,omitempty"` // Of the model's calls, where OpenClaw knows the price.
	Seconds         float64  `json:"seconds"`

	// Guidance is in every brief. Ideas wait, and each attempt is handed the first.
	Guidance []string `json:"guidance,omitempty"`
	Ideas    []string `json:"ideas,omitempty"`
	// Skipped are the keeps that were left out when the run was applied.
	Skipped *Skipped `json:"skipped,omitempty"`

	Settings Settings `json:"settings"`
	Warnings []string `json:"warnings,omitempty"`
	// Remarks are what the baseline showed that the user should know.
	Remarks   []string   `json:"remarks,omitempty"`
	StartedAt time.Time  `json:"started_at"`
	EndedAt   *time.Time `json:"ended_at,omitempty"`

	BaselineReceipt *sdk.Receipt `json:"baseline_receipt,omitempty"`
	HasHoldout      bool         `json:"has_holdout,omitempty"`
	Holdout         *Holdout     `json:"holdout,omitempty"`
	History         []Attempt    `json:"history"`

	// InFlight are the attempts that are under way now.
	InFlight []Candidate `json:"in_flight,omitempty"`
	// Queued counts the jobs that wait in Slurm's queue now.
	Queued int `json:"queued,omitempty"`
	// Brief is for a caller who makes the edits. Note says what this call did. Neither is stored.
	Brief string `json:"brief,omitempty"`
	Note  string `json:"note,omitempty"`
}

// A Candidate is an attempt that has no verdict yet.
type Candidate struct {
	Number  int    `json:"number"`
	Stage   Stage  `json:"stage"`
	Idea    string `json:"idea,omitempty"`    // That it was handed.
	Summary string `json:"summary,omitempty"` // The model's words, once the edit is made.
}

// Stage is how far a candidate has come.
type Stage string

// The stages.
const (
	BeingWritten  Stage = "writing"
	AwaitsTrial   Stage = "waiting"
	BeingMeasured Stage = "measuring"
)

// Keeps gives the numbers of the attempts that were kept.
func (r Run) Keeps() (iterations []int) {
	for _, attempt := range r.History {
		if attempt.Result == Keep {
			iterations = append(iterations, attempt.Iteration)
		}
	}
	return iterations
}

// FailedHoldout reports whether the check that the model never saw refused the result.
func (r Run) FailedHoldout() bool { return r.Holdout != nil && !r.Holdout.Passed }

// Cost is CostUSD, or 0 where that is not known.
func (r Run) Cost() float64 {
	if r.CostUSD == nil {
		return 0
	}
	return *r.CostUSD
}

// Seeds is what the baseline showed of a run's randomness. It is "" if there seems to be none.
type Seeds string

// The kinds.
const (
	SharedSeeds Seeds = "shared" // The code takes GANGLION_SEED.
	VariedSeeds Seeds = "varied" // It fixes seeds of its own, which are changed for each measurement.
	NoSeeds     Seeds = "none"   // It draws random numbers, from no seed that we can set.
)

// Outlook is what a run's budget was expected to buy, once the baseline had run.
type Outlook struct {
	Runs  int `json:"runs"`
	Ideas int `json:"ideas"`
	// SmallestGain is about the smallest that is usually kept. It is 0 for an exact metric.
	SmallestGain float64 `json:"smallest_gain"`
	// Screens means that each idea gets one run, and more only if that is promising.
	Screens bool `json:"screens,omitempty"`
}

// Skipped is a run's result without some of its keeps, as it was measured again.
type Skipped struct {
	Iterations []int    `json:"iterations"`
	Metric     *float64 `json:"metric"`
}

// A Bound is a limit on one of the other numbers that the verify prints.
type Bound struct {
	Name string `json:"name"`
	// Value is in Unit, which the baseline settles as the one that is printed.
	Value   float64 `json:"value"`
	Unit    string  `json:"unit,omitempty"`
	AtLeast bool    `json:"at_least,omitempty"`
}

// The runners.
const (
	Local = "local"
	Slurm = "slurm"
)

// Imported marks a run that another tool made. Ganglion measured none of its figures, and it has no branch.
type Imported struct {
	Format string `json:"format"`
	Path   string `json:"path"`
}

// Settings are a run's rules, with the config's defaults filled in.
type Settings struct {
	Pattern string   `json:"pattern,omitempty"`
	Scope   []string `json:"scope,omitempty"`
	Protect []string `json:"protect,omitempty"`
	Links   []string `json:"links,omitempty"`
	Setup   string   `json:"setup,omitempty"`
	Guard   string   `json:"guard,omitempty"`
	// GuardByDefault means that nobody gave the guard: it is the project's tests, of which those that passed must still pass.
	GuardByDefault bool `json:"guard_by_default,omitempty"`
	// Partly are those of Protect that only guard the check: tests may be added there, and what the check does not use may change.
	Partly []string `json:"partly,omitempty"`
	// Copies are what the worktrees get of the checkout beside its commit.
	Copies []string `json:"copies,omitempty"`
	// Program is the file that gives the project's own rules, if it has one.
	Program  string  `json:"program,omitempty"`
	Bounds   []Bound `json:"bounds,omitempty"`
	Runner   string  `json:"runner,omitempty"`   // "" is Local.
	Parallel int     `json:"parallel,omitempty"` // 0 is 1.

	MaxIterations        int     `json:"max_iterations"`
	ConvergenceThreshold int     `json:"convergence_threshold"`
	Plateau              int     `json:"plateau"`
	MaxMinutes           float64 `json:"max_minutes"`
	MaxTokens            int     `json:"max_tokens,omitempty"`
	MaxRuns              int     `json:"max_runs,omitempty"`
	MaxCost              float64 `json:"max_cost,omitempty"`
	Timeout              int     `json:"timeout"` // 0 until the baseline has run, if it is to follow that.
	MaxRepeats           int     `json:"max_repeats,omitempty"`
	KeepSimpler          bool    `json:"keep_simpler"`
	CommitEachSuccess    bool    `json:"commit_each_success"`
	RevertOnFail         bool    `json:"revert_on_fail"`
}

// Holdout is the result of the check that the model never saw.
type Holdout struct {
	Passed  bool        `json:"passed"`
	Receipt sdk.Receipt `json:"receipt"`
}

// Attempt is one edit and its verdict.
type Attempt struct {
	Iteration int       `json:"iteration"`
	Result    Result    `json:"result"`
	Reason    Reason    `json:"reason"`
	Detail    string    `json:"detail,omitempty"` // What the reason is about, such as a file.
	Details   lang.Both `json:"details,omitzero"`
	Metric    *float64  `json:"metric"`
	// Beside is what the best so far read in turns with it, for a noisy metric.
	Beside *float64 `json:"beside,omitempty"`
	// Pairs counts the runs beside the best so far, each pair on one seed, and Wins those that it won.
	Pairs   int                `json:"pairs,omitempty"`
	Wins    int                `json:"wins,omitempty"`
	Metrics map[string]float64 `json:"metrics,omitempty"` // The other numbers in its first run.
	// Unconfirmed marks a keep that max_repeats left with less than the usual evidence.
	Unconfirmed bool `json:"unconfirmed,omitempty"`
	VerifyRuns  int  `json:"verify_runs"`

	Summary   string    `json:"summary,omitempty"` // The model's own words, which decide nothing.
	Files     []string  `json:"files,omitempty"`   // The first ten.
	FileCount int       `json:"file_count,omitempty"`
	Added     int       `json:"added"`
	Removed   int       `json:"removed"`
	Tree      string    `json:"tree,omitempty"`
	Commit    string    `json:"commit,omitempty"`
	Patch     string    `json:"patch,omitempty"` // A file that `git apply` takes.
	Time      time.Time `json:"time"`

	Receipt *sdk.Receipt `json:"receipt,omitempty"`
}

// Reason says why an attempt got its result.
type Reason string

// The reasons.
const (
	Better       Reason = "better"
	Simpler      Reason = "simpler"
	Passes       Reason = "passes"
	NoGain       Reason = "no_gain"
	StillFailing Reason = "still_failing"
	Regressed    Reason = "regressed" // Something that ran or passed before does not now.
	Weakened     Reason = "weakened"
	OutOfBounds  Reason = "out_of_bounds"
	OutOfRuns    Reason = "out_of_runs"
	SeedOnly     Reason = "seed_only"
	Conflict     Reason = "conflict" // It does not fit on a keep that was made while it was in flight.
	Flaky        Reason = "flaky"
	GuardFailed  Reason = "guard_failed"
	VerifyFailed Reason = "verify_failed"
	TimedOut     Reason = "timeout"
	MetricError  Reason = "metric_error"
	NoChange     Reason = "no_change"
	Repeated     Reason = "repeated"
	OutOfScope   Reason = "out_of_scope"
	Protected    Reason = "protected"
	Unreadable   Reason = "unreadable"
	NoAnswer     Reason = "no_answer"
	AsLogged     Reason = "imported" // Detail is the other tool's word for the result.
)

// Ended is a run as the command that drove it leaves it.
type Ended struct{ Run }

// Succeeded implements sdk.Outcome: any stop condition is a success.
func (e Ended) Succeeded() bool { return e.Status != Failed }

// Report is a run, worded with every attempt.
type Report struct {
	Run
	Wording Wording `json:"wording"`
}

// Runs is the result of List. Its runs have no history.
type Runs struct {
	Runs []Run `json:"runs"`
	// Damage says which runs cannot be read, and why.
	Damage string `json:"damage,omitempty"`
}

// Shown is the result of Show.
type Shown struct {
	Attempt
	// Changes has every file. Diff has a part for each, in the same order, of which the long ones are cut.
	Changes []FileChange `json:"changes,omitempty"`
	Diff    string       `json:"diff"`
}

// FileChange is what an attempt did to one file.
type FileChange struct {
	Path    string `json:"path"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Binary  bool   `json:"binary,omitempty"`
	// Cut counts the lines of its diff that are not shown.
	Cut int `json:"cut,omitempty"`
}

// Table is the result of Export. Its text is its rendering.
type Table struct {
	Text string `json:"-"`
}
