package record

import (
	"context"
	"path/filepath"
	"strings"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/worktree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const idCharacters = "abcdefghijklmnopqrstuvwxyz0123456789_"

// Find gives the run that is named, else the latest in the caller's repository, else the latest of all.
func (s Store) Find(ctx context.Context, caller sdk.Caller, which api.Which) (*Record, error) {
	id := strings.ToLower(strings.TrimPrefix(which.ID, BranchPrefix))
	switch {
	case id == "":
		return s.latest(ctx, caller, which.Repo)
	case strings.Trim(id, idCharacters) != "":
		return nil, noSuchRun(lang.T("%q is not a run's id", "%q 不是迭代的 id", id))
	}
	return s.Observe(ctx, caller.Agent, id)
}

func (s Store) latest(ctx context.Context, caller sdk.Caller, dir string) (*Record, error) {
	repo, named, err := worktree.NamedBy(ctx, caller, dir)
	if err != nil {
		return nil, err
	}
	runs, damage := s.All(ctx, caller.Agent)
	for _, r := range runs {
		inItsWorktree := strings.HasPrefix(filepath.Base(repo.Top), r.ID)
		if r.Imported == nil && (!named || r.Checkout.Top == repo.Top || inItsWorktree) {
			return r, nil
		}
	}
	if damage != nil {
		return nil, damage // The run that is meant may be the damaged one.
	}
	// An imported run never stands before one of ours, and one from no repository comes last.
	for _, top := range []string{repo.Top, ""} {
		for _, r := range runs {
			if r.Imported != nil && (!named || r.Repo == top) {
				return r, nil
			}
		}
	}
	message := lang.T("there has been no run", "还没有任何迭代")
	if named {
		message = message.Then(lang.T(" in %s", "（%s）", repo.Top))
	}
	return nil, sdk.Fail(sdk.NotFound, message,
		lang.T("Start one with “autoresearch GOAL COMMAND”, or `ganglion loop start`.",
			"请说“自动迭代 目标 验证命令”，或运行 `ganglion loop start`。"))
}
