package guard

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"ganglion/kit/config"
	"ganglion/kit/run/git"
	"ganglion/sdk"
)

// statusTimeout is within the hook's. A repository that takes longer counts as having work to lose.
const statusTimeout = 1500 * time.Millisecond

// Place is where a command would run. Its paths have forward slashes.
type Place struct {
	Dir       string
	Work      []string // The folders in which the agent may delete.
	Home      string
	IsWindows bool
	// Dirty reports whether a folder's repository has changes to tracked files or, if asked, untracked files.
	Dirty func(dir string, untracked bool) bool
}

// PlaceOf is where the caller's command would run on this machine. dir counts from the caller's own folder, and may be "".
func PlaceOf(ctx context.Context, caller sdk.Caller, dir string) (Place, error) {
	dir, err := config.Resolve(cmp.Or(caller.Dir, caller.Workspace), cmp.Or(dir, "."))
	home, _ := os.UserHomeDir() // With none, ~ is outside the work folder all the same.
	place := Place{
		Dir:       filepath.ToSlash(dir),
		Home:      filepath.ToSlash(home),
		IsWindows: runtime.GOOS == "windows",
		Dirty:     func(dir string, untracked bool) bool { return isDirty(ctx, dir, untracked) },
	}
	for _, folder := range []string{dir, caller.Workspace} {
		// Standing in the home folder does not make all of it the agent's.
		if below, _ := filepath.Rel(folder, home); folder != "" && !filepath.IsLocal(below) {
			place.Work = append(place.Work, filepath.ToSlash(folder))
		}
	}
	return place, err
}

func isDirty(ctx context.Context, dir string, untracked bool) bool {
	mode := "--untracked-files=no"
	if untracked {
		mode = "--untracked-files=normal"
	}
	changes, err := git.Tree{Dir: filepath.FromSlash(dir), Timeout: statusTimeout}.Run(ctx, "status", "--porcelain", mode)
	return changes != "" || err != nil
}
