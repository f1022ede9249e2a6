// Package plan turns a request into a run that has not begun, or says what is unclear. It writes nothing.
package plan

import (
	"cmp"
	"context"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"ganglion/kit/redact"
	"ganglion/kit/run/slurm"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/invalid"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/plugins/autoresearch-loop/internal/seeds"
	"ganglion/plugins/autoresearch-loop/internal/worktree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// The limits of a run that has no budget of verify runs.
const (
	usualAttempts = 50
	usualPlateau  = 15
)

// Defaults are the config's answers to what a request leaves out.
type Defaults struct {
	Repo   string
	Verify string
	// Settings.Protect is added to a request's own, and Settings.Links are linked wherever the repository has them.
	Settings api.Settings
}

// Planner plans runs.
type Planner struct {
	Store    record.Store
	Defaults Defaults
}

// Plan gives the record of a new run. An InvalidInput error names the field to ask the user for.
func (p Planner) Plan(ctx context.Context, caller sdk.Caller, in api.StartInput) (*record.Record, error) {
	r := p.newRun(caller, in)
	if r.Verify == "" {
		return nil, invalid.Field("verify",
			lang.T("no verify command is given", "没有给出验证命令"),
			lang.T("Give the command that judges an edit, or set autoresearch-loop.verify_command in the config.",
				"请给出用于评判改动的命令，或在配置中设置 autoresearch-loop.verify_command。"))
	}
	if _, err := regexp.Compile(in.Pattern); err != nil {
		return nil, invalid.Field("pattern", lang.Plain(err.Error()), lang.T(`Write it like '(\d+) failed'.`, `请写成 '(\d+) failed' 的形式。`))
	}
	if err := checkLanes(r.Settings); err != nil {
		return nil, err
	}
	repo, err := p.chooseRepo(ctx, caller, in.Repo)
	if err != nil {
		return nil, err
	}
	if err := startFromHead(ctx, r, repo); err != nil {
		return nil, err
	}
	d, err := newDraft(ctx, r)
	if err != nil {
		return nil, err
	}
	if err := d.addLinks(in.Link, p.Defaults.Settings.Links); err != nil {
		return nil, err
	}
	if err := d.addCopies(ctx); err != nil {
		return nil, err
	}
	if err := d.checkInstalls(); err != nil {
		return nil, err
	}
	if err := d.confine(ctx); err != nil {
		return nil, err
	}
	if err := d.checkScripts(); err != nil {
		return nil, err
	}
	return r, d.addWarnings(ctx)
}

func (p Planner) newRun(caller sdk.Caller, in api.StartInput) *record.Record {
	r := p.Store.New(caller)
	r.HoldoutCmd = in.Holdout
	r.GivenBounds = in.Bound
	r.Seed = rand.IntN(seeds.Limit)
	r.Run = api.Run{
		ID:         r.ID,
		Status:     api.Running,
		Goal:       redact.Secrets(strings.TrimSpace(in.Goal)),
		Verify:     strings.TrimSpace(cmp.Or(in.Verify, p.Defaults.Verify)),
		Branch:     record.BranchPrefix + r.ID,
		Metric:     cmp.Or(in.Metric, in.Pattern),
		Direction:  in.Direction,
		Settings:   settingsFor(in, p.Defaults.Settings),
		HasHoldout: in.Holdout != "",
		StartedAt:  time.Now(),
		History:    []api.Attempt{},
	}
	s := &r.Settings
	r.Unset = record.Unset{MaxIterations: s.MaxIterations == 0, Plateau: s.Plateau == 0, Timeout: s.Timeout == 0}
	s.MaxIterations = cmp.Or(s.MaxIterations, usualAttempts)
	s.Plateau = cmp.Or(s.Plateau, usualPlateau)
	if s.MaxRuns > 0 {
		r.LiftLimits(s.MaxRuns)
	}
	return r
}

func checkLanes(s api.Settings) error {
	if s.Parallel > 1 && !s.RevertOnFail {
		return invalid.Field("parallel",
			lang.T("attempts in parallel cannot each go on from the last failed edit", "并行的尝试无法各自接着上一次失败的改动继续"),
			lang.T("Leave out --parallel, or set revert_on_fail.", "请去掉 --parallel，或开启 revert_on_fail。"))
	}
	if s.Runner == api.Slurm {
		return slurm.Find()
	}
	return nil
}

// settingsFor leaves the links out, since they depend on the repository.
func settingsFor(in api.StartInput, usual api.Settings) api.Settings {
	editable := in.Scope
	if len(editable) == 0 {
		editable = usual.Scope
	}
	return api.Settings{
		Pattern:              in.Pattern,
		Scope:                editable,
		Protect:              slices.Concat(usual.Protect, in.Protect),
		Setup:                cmp.Or(in.Setup, usual.Setup),
		Guard:                in.Guard,
		MaxIterations:        cmp.Or(in.MaxIterations, usual.MaxIterations),
		ConvergenceThreshold: cmp.Or(in.ConvergenceThreshold, usual.ConvergenceThreshold),
		Plateau:              cmp.Or(in.Plateau, usual.Plateau),
		MaxMinutes:           cmp.Or(in.MaxMinutes, usual.MaxMinutes),
		MaxTokens:            cmp.Or(in.MaxTokens, usual.MaxTokens),
		MaxRuns:              cmp.Or(in.MaxRuns, usual.MaxRuns),
		MaxCost:              cmp.Or(in.MaxCost, usual.MaxCost),
		Parallel:             cmp.Or(in.Parallel, usual.Parallel),
		Runner:               cmp.Or(in.Runner, usual.Runner),
		Timeout:              cmp.Or(in.Timeout, usual.Timeout),
		MaxRepeats:           cmp.Or(in.MaxRepeats, usual.MaxRepeats),
		KeepSimpler:          *cmp.Or(in.KeepSimpler, &usual.KeepSimpler),
		CommitEachSuccess:    *cmp.Or(in.CommitEachSuccess, &usual.CommitEachSuccess),
		RevertOnFail:         *cmp.Or(in.RevertOnFail, &usual.RevertOnFail),
	}
}

// chooseRepo gives the repository that the caller names or stands in, else the config's, else that of the latest run.
func (p Planner) chooseRepo(ctx context.Context, caller sdk.Caller, dir string) (worktree.Repo, error) {
	repo, named, err := worktree.NamedBy(ctx, caller, dir)
	if named || err != nil {
		return repo, err
	}
	usual := p.Defaults.Repo
	if usual == "" {
		runs := p.Store.Readable(ctx, caller.Agent)
		latest := slices.IndexFunc(runs, func(r *record.Record) bool { return r.Imported == nil })
		if latest < 0 {
			return repo, invalid.Field("repo",
				lang.T("no repository is named", "没有指定仓库"),
				lang.T("Name its folder, or set autoresearch-loop.repo in the config.", "请指定仓库目录，或在配置中设置 autoresearch-loop.repo。"))
		}
		usual = filepath.Join(runs[latest].Repo, runs[latest].Subdir)
	}
	repo, _, err = worktree.NamedBy(ctx, caller, usual)
	return repo, err
}

// startFromHead bases the run on the commit that the user has checked out.
func startFromHead(ctx context.Context, r *record.Record, repo worktree.Repo) error {
	head, err := repo.Head(ctx)
	if err != nil {
		return err
	}
	tree, err := repo.TreeOf(ctx, head)
	if err != nil {
		return err
	}
	r.Checkout = repo
	r.Repo = repo.Top
	r.Subdir = repo.Subdir
	r.Base = head
	r.Head = head
	r.HeadTree = tree
	return nil
}
