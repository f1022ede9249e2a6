package worktree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"ganglion/kit/durable"
	"ganglion/kit/run/git"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// syncObjects puts a commit on disk before the run's state names it.
const syncObjects = "core.fsync=committed"

// Tree is one of a run's worktrees. Its folder's name is its name in git, and must be unique.
type Tree struct {
	Repo   Repo
	Dir    string
	Branch string // "" for a detached one.
}

// admin is the folder in which git keeps its record of the tree.
func (t Tree) admin() string { return filepath.Join(t.Repo.Common, "worktrees", filepath.Base(t.Dir)) }

// excludes lists what is in the tree and is no edit: links, what setup made, and the user's global ignores.
func (t Tree) excludes() string { return filepath.Join(t.admin(), "ganglion-excludes") }

func (t Tree) git() git.Tree {
	settings := []string{syncObjects, "core.excludesFile=" + t.excludes(), "core.sparseCheckout=false", "submodule.recurse=false"}
	// With autocrlf, safecrlf refuses a file for its line endings, which git is about to set right.
	settings = append(settings, "core.safecrlf=false")
	return git.Tree{Dir: t.Dir, GitDir: t.admin(), Settings: settings}
}

// WorkDir is where commands run.
func (t Tree) WorkDir() string { return filepath.Join(t.Dir, filepath.FromSlash(t.Repo.Subdir)) }

// Side is a folder for what belongs with the tree, and must not be in it. It goes when the tree does.
func (t Tree) Side() string { return t.Dir + "-side" }

// Ready reports whether the tree was created and sealed.
func (t Tree) Ready() bool {
	_, sealErr := os.Stat(t.excludes())
	_, dirErr := os.Stat(t.Dir)
	return sealErr == nil && dirErr == nil
}

// Create makes the tree anew, whatever a crash left of it.
func (t Tree) Create(ctx context.Context, commit string) error {
	if err := t.Remove(); err != nil {
		return err
	}
	if _, err := t.Repo.git().Run(ctx, "worktree", "add", "--quiet", "--no-checkout", "--detach", t.Dir, commit); err != nil {
		return err
	}
	return t.Reset(ctx, commit, commit)
}

// Link makes a file or folder of the user's checkout appear in the tree.
func (t Tree) Link(name string) error {
	link := filepath.Join(t.Dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(link), 0o700); err != nil {
		return err
	}
	if err := os.Symlink(filepath.Join(t.Repo.Top, filepath.FromSlash(name)), link); err != nil {
		return sdk.Fail(sdk.Failed,
			lang.T("%s cannot be linked: %v", "无法链接 %s：%v", name, err),
			lang.T("Use a setup command instead. On Windows, links need Developer Mode.",
				"请改用 setup 命令。在 Windows 上，链接需要开启开发者模式。"))
	}
	return nil
}

// Seal takes whatever is untracked now to be no part of any edit.
func (t Tree) Seal(ctx context.Context) error {
	made, err := t.Untracked(ctx)
	if err != nil {
		return err
	}
	global, _ := t.Repo.git().Run(ctx, "config", "--path", "core.excludesFile") // It is often unset.
	if home, err := os.UserHomeDir(); global == "" && err == nil {
		global = filepath.Join(home, ".config", "git", "ignore")
	}
	rules, _ := durable.Read(global) // Git too goes on without it.
	literal := strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, " ", `\ `)
	for _, name := range made {
		rules = append(rules, "\n/"+literal.Replace(name)...)
	}
	return durable.Write(t.excludes(), append(rules, '\n'))
}

// Unlock removes the lock files of a git that was killed. Hold the run's lock.
func (t Tree) Unlock() {
	locks := []string{filepath.Join(t.admin(), "index.lock"), filepath.Join(t.admin(), "HEAD.lock")}
	if t.Branch != "" {
		locks = append(locks, filepath.Join(t.Repo.Common, "refs", "heads", filepath.FromSlash(t.Branch)+".lock"))
	}
	for _, lock := range locks {
		_ = os.Remove(lock) // Git names one that stays.
	}
}

// Reset puts the tree's HEAD at a commit, and makes its files those of content, a commit or a tree.
// It uses plumbing, which takes no lock that the user's own git needs.
func (t Tree) Reset(ctx context.Context, commit, content string) error {
	steps := [][]string{{"update-ref", "--no-deref", "HEAD", commit}}
	if t.Branch != "" {
		// The agent may have checked out another branch, which must not move.
		steps = [][]string{{"symbolic-ref", "HEAD", "refs/heads/" + t.Branch}, {"update-ref", "refs/heads/" + t.Branch, commit}}
	}
	steps = append(steps, []string{"read-tree", "--reset", "-u", content}, []string{"clean", "-ffdq"})
	for _, args := range steps {
		if _, err := t.git().Run(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

// Revert undoes what a command did to the commit's own files.
func (t Tree) Revert(ctx context.Context, commit string) error {
	_, err := t.git().Run(ctx, "read-tree", "--reset", "-u", commit)
	return err
}

// Snapshot stores the tree's files, and gives the id of that git tree.
func (t Tree) Snapshot(ctx context.Context) (string, error) {
	if _, err := t.git().Run(ctx, "add", "--all"); err != nil {
		return "", err
	}
	return t.git().Run(ctx, "write-tree")
}

// ErrConflict means that a patch changes lines that have been changed since.
var ErrConflict = errors.New("the patch does not apply")

// Replay makes the tree's files those of a commit with a patch on top, and gives the id of that git tree.
// A merge refuses changes to neighbouring lines, as in a block of settings. They are taken here, so measure the result.
func (t Tree) Replay(ctx context.Context, commit string, patch []byte) (string, error) {
	patchFile := filepath.Join(t.admin(), "ganglion.patch")
	if err := durable.WriteCache(patchFile, patch); err != nil {
		return "", err
	}
	for _, way := range []string{"--3way", "-C0"} {
		if err := t.Reset(ctx, commit, commit); err != nil {
			return "", err
		}
		_, err := t.git().Run(ctx, "apply", "--index", "--whitespace=nowarn", way, patchFile)
		if err == nil {
			return t.git().Run(ctx, "write-tree")
		}
		if git.ExitCode(err) == 0 {
			return "", err
		}
	}
	return "", ErrConflict
}

// CommitWithout commits the last snapshot on a parent, with some files left as the parent has them. The tree's files stay as they are.
func (t Tree) CommitWithout(ctx context.Context, parent string, names []string) (string, error) {
	if _, err := t.git().Run(ctx, append([]string{"--literal-pathspecs", "reset", "--quiet", parent, "--"}, names...)...); err != nil {
		return "", err
	}
	tree, err := t.git().Run(ctx, "write-tree")
	if err != nil {
		return "", err
	}
	return t.Repo.Commit(ctx, tree, parent, "A part of an edit, to be measured")
}

// Untracked lists every file and folder that the tree's commit lacks, ignored or not.
func (t Tree) Untracked(ctx context.Context) ([]string, error) { return others(ctx, t.git()) }

// Remove deletes the tree and git's record of it. It follows no link, and touches no other worktree's record.
func (t Tree) Remove() error {
	return errors.Join(os.RemoveAll(t.admin()), RemoveAll(t.Dir), RemoveAll(t.Side()))
}

// RemoveAll also deletes what is read-only, as Go's module cache is.
func RemoveAll(dir string) error {
	err := os.RemoveAll(dir)
	if !errors.Is(err, fs.ErrPermission) {
		return err
	}
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(dir)
}
