package loop

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ganglion/kit/job"
	"ganglion/kit/redact"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/judge"
	"ganglion/plugins/autoresearch-loop/oldlogs"
	"ganglion/plugins/autoresearch-loop/worktree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const formatVersion = 1

// editor is who makes a run's edits.
type editor string

const (
	gateway  editor = "gateway"
	agentCmd editor = "agent_cmd"
	byCaller editor = "caller"
)

// record is a run as it is stored. One write adds an attempt with all that follows from it, so a crash counts nothing twice.
type record struct {
	Version int `json:"version"`
	api.Run

	Checkout   worktree.Repo `json:"checkout"`
	Editor     editor        `json:"editor"`
	AgentCmd   string        `json:"agent_cmd,omitempty"`
	Origin     sdk.Caller    `json:"origin"`
	HoldoutCmd string        `json:"holdout_command,omitempty"`

	HeadTree    string      `json:"head_tree"`
	Carried     string      `json:"carried,omitempty"`      // The failed edit's tree, when revert_on_fail is off.
	AppliedHead string      `json:"applied_head,omitempty"` // A later squash goes on from it.
	Unit        string      `json:"unit,omitempty"`
	Readings    judge.Noise `json:"readings"`
	// Spent is where the limits were renewed by reopening the run.
	Spent struct {
		Attempts int     `json:"attempts"`
		Tokens   int     `json:"tokens"`
		Seconds  float64 `json:"seconds"`
	} `json:"spent"`
	// Log is what an imported run was made from, kept to tell what is new in its file.
	Log *oldlogs.Log `json:"log,omitempty"`

	dir string
}

// storeIn is the runs in one folder.
func storeIn(dir string) job.Store[record] {
	return job.Store[record]{
		Dir:     dir,
		Version: formatVersion,
		New:     func(dir string) *record { return &record{dir: dir} },
		State:   (*record).state,
	}
}

func (r *record) store() job.Store[record] { return storeIn(filepath.Dir(r.dir)) }

// key is the run's id in its store. It differs from ID only in a folder that was renamed by hand.
func (r *record) key() string { return filepath.Base(r.dir) }

func (r *record) state() job.State {
	switch {
	case r.Status.Over():
		return job.Over
	case r.Status == api.Running:
		return job.Running
	}
	return job.Resting
}

// edits is where the agent works.
func (r *record) edits() worktree.Tree {
	return worktree.Tree{Repo: r.Checkout, Dir: filepath.Join(r.dir, r.ID), Branch: r.Branch}
}

// bench is where commands run. It gets only commits, so nothing that an edit hides from git is measured.
func (r *record) bench() worktree.Tree {
	return worktree.Tree{Repo: r.Checkout, Dir: filepath.Join(r.dir, r.ID+"-verify")}
}

func (r *record) patchFile(name string) string {
	return filepath.Join(r.dir, "attempts", name+".patch")
}

func (r *record) attemptPatch(iteration int) string { return r.patchFile(strconv.Itoa(iteration)) }

func (r *record) startingTree() string { return cmp.Or(r.Carried, r.HeadTree) }

// title goes into commits, which reach the user's history.
func (r *record) title() string { return lang.Clip(lang.OneLine(redact.Secrets(r.Goal)), 60) }

func (r *record) say(text lang.Text) string { return text.In(r.Origin.Lang) }

// view is the run for a caller. A model gets the last attempts only, since it pays for each.
func (r *record) view(caller sdk.Caller) api.Run {
	const forModels = 10
	run := r.Run
	if !caller.FromModel() && caller.Via != sdk.ViaMCP {
		return run
	}
	if run.History = slices.Clone(run.History); run.Iteration > 0 {
		run.BaselineReceipt = nil
	}
	for i := range max(0, len(run.History)-1) {
		a := &run.History[i]
		if a.Receipt, a.Tree, a.Patch = nil, "", ""; i < len(run.History)-forModels {
			*a = api.Attempt{Iteration: a.Iteration, Result: a.Result, Reason: a.Reason, Metric: a.Metric, Unconfirmed: a.Unconfirmed, VerifyRuns: a.VerifyRuns, Time: a.Time}
		}
	}
	return run
}

func (s *service) runsDir(agent string) string { return s.env.AgentDir(agent, "loops") }

func (s *service) runStore(agent string) job.Store[record] { return storeIn(s.runsDir(agent)) }

func (s *service) newRecord(caller sdk.Caller) *record {
	id := "l_" + strings.ToLower(rand.Text()[:6])
	return &record{Version: formatVersion, Run: api.Run{ID: id}, Origin: caller.Unattended(), dir: filepath.Join(s.runsDir(caller.Agent), id)}
}

// explainStore words the store's refusals of a run for a person.
func explainStore(id string, err error) error {
	switch {
	case errors.Is(err, job.ErrNotFound):
		return sdk.Fail(sdk.NotFound, lang.T("there is no run %s", "没有 %s 这次迭代", id),
			lang.T("`ganglion loop list` shows the runs.", "`ganglion loop list` 会列出所有迭代。"))
	case errors.Is(err, job.ErrHeld):
		return sdk.Fail(sdk.Unavailable,
			lang.T("%s is running, and a repository has one run at a time", "%s 正在运行，而一个仓库同时只能有一次迭代", id),
			lang.T("Wait for it, or stop it: say “stop autoresearch”, or run `ganglion loop stop %s`.",
				"请等它结束，或先停止：说“停止迭代”，或运行 `ganglion loop stop %s`。", id))
	}
	return err
}

// observed is a run's record, with the status that a person is shown.
func observed(entry job.Entry[record]) *record {
	if entry.State == job.Orphaned {
		entry.Record.Status = api.Interrupted
	}
	return entry.Record
}

// observe loads a run without driving it.
func (s *service) observe(ctx context.Context, agent, id string) (*record, error) {
	entry, err := s.runStore(agent).Observe(ctx, id)
	return observed(entry), explainStore(id, err)
}

// all gives an agent's runs, newest first, and what is wrong with those that cannot be read.
func (s *service) all(ctx context.Context, agent string) ([]*record, error) {
	entries, damage := s.runStore(agent).ObserveAll(ctx)
	var runs []*record
	for _, entry := range entries {
		runs = append(runs, observed(entry))
	}
	slices.SortFunc(runs, func(a, b *record) int { return b.StartedAt.Compare(a.StartedAt) })
	return runs, errors.Join(damage...)
}

// find gives the run that is named, else the latest in the caller's repository, else the latest of all.
func (s *service) find(ctx context.Context, caller sdk.Caller, which api.Which) (*record, error) {
	if id := strings.ToLower(strings.TrimPrefix(which.ID, branchPrefix)); id != "" {
		if strings.Trim(id, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" {
			return nil, sdk.Fail(sdk.NotFound, lang.T("%q is not a run's id", "%q 不是迭代的 id", id), lang.T("`ganglion loop list` shows the runs.", "`ganglion loop list` 会列出所有迭代。"))
		}
		return s.observe(ctx, caller.Agent, id)
	}
	repo, named, err := namedRepo(ctx, caller, which.Repo)
	if err != nil {
		return nil, err
	}
	runs, damage := s.all(ctx, caller.Agent)
	for _, r := range runs {
		if r.Imported == nil && (!named || r.Checkout.Top == repo.Top || strings.HasPrefix(filepath.Base(repo.Top), r.ID)) {
			return r, nil
		}
	}
	// An imported run never stands before one of ours, and one from no repository comes last.
	for _, top := range []string{repo.Top, ""} {
		if at := slices.IndexFunc(runs, func(r *record) bool { return r.Imported != nil && (!named || r.Repo == top) }); at >= 0 && damage == nil {
			return runs[at], nil
		}
	}
	where := lang.Text{}
	if named {
		where = lang.T(" in %s", "（%s）", repo.Top)
	}
	return nil, cmp.Or[error](damage, sdk.Fail(sdk.NotFound, lang.T("there has been no run", "还没有任何迭代").Then(where),
		lang.T("Start one with “autoresearch GOAL COMMAND”, or `ganglion loop start`.", "请说“自动迭代 目标 验证命令”，或运行 `ganglion loop start`。")))
}
