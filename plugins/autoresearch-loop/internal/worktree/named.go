package worktree

import (
	"context"
	"path/filepath"

	"ganglion/kit/config"
	"ganglion/sdk"
)

// NamedBy gives the repository that holds dir or, with no dir, the one that the caller stands in.
// The agent's exec stands in the workspace by default, so that names nothing.
func NamedBy(ctx context.Context, caller sdk.Caller, dir string) (repo Repo, named bool, err error) {
	if dir != "" {
		dir, err = config.Resolve(caller.Dir, dir)
		if err != nil {
			return repo, true, err
		}
		repo, err = Find(ctx, dir)
		return repo, true, err
	}
	if caller.Dir == "" {
		return repo, false, nil
	}
	repo, err = Find(ctx, caller.Dir)
	if sdk.HasCode(err, sdk.NotFound) {
		return repo, false, nil
	}
	workspace, _ := filepath.EvalSymlinks(caller.Workspace) // There may be none.
	return repo, caller.Via == sdk.ViaCLI || repo.Top != workspace, err
}
