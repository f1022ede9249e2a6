// Package worktree does a loop's git work, all of it outside the user's checkout until they apply the result.
package worktree

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"ganglion/kit/run/git"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Repo is the user's checkout.
type Repo struct {
	Top    string `json:"top"`
	Common string `json:"common"` // The .git folder that all its worktrees share.
	Subdir string `json:"subdir"` // With forward slashes.
}

// Find gives the repository that holds a folder.
func Find(ctx context.Context, dir string) (Repo, error) {
	mend := lang.T("Name a folder in a git repository; `git init` and a first commit make one.",
		"请指定 git 仓库中的目录；可用 `git init` 并提交一次来创建仓库。")
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return Repo{}, sdk.Fail(sdk.NotFound, lang.T("there is no folder %s", "找不到目录 %s", dir), mend)
	}
	inDir := git.Tree{Dir: dir, Mend: mend}
	output, err := inDir.Run(ctx, "rev-parse", "--path-format=absolute", "--show-toplevel", "--git-common-dir", "--show-prefix")
	if err != nil && strings.Contains(err.Error(), "not a git repository") {
		err = sdk.Fail(sdk.NotFound, lang.T("%s is not in a git repository", "%s 不在 git 仓库中", dir), mend)
	}
	// An old git prints an option that it does not know, as if it were a path.
	if strings.HasPrefix(output, "--path-format") {
		return Repo{}, sdk.Fail(sdk.Unavailable, lang.T("this git is too old for loops", "git 版本过低，无法使用迭代"),
			lang.T("Install git %s or later.", "请安装 git %s 或更高版本。", git.OldestVersion))
	}
	lines := strings.Split(output+"\n\n", "\n")
	return Repo{Top: filepath.FromSlash(lines[0]), Common: filepath.FromSlash(lines[1]), Subdir: strings.TrimSuffix(lines[2], "/")}, err
}

func (r Repo) git() git.Tree { return git.Tree{Dir: r.Top} }

// Head is the commit that is checked out.
func (r Repo) Head(ctx context.Context) (string, error) {
	head, err := r.git().Run(ctx, "rev-parse", "--verify", "--quiet", "HEAD^{commit}")
	if git.ExitCode(err) == 1 {
		err = sdk.Fail(sdk.InvalidInput,
			lang.T("%s has no commit yet", "%s 还没有任何提交", r.Top),
			lang.T("Commit your files first.", "请先提交你的文件。"))
	}
	return head, err
}

// Branch names what is checked out.
func (r Repo) Branch(ctx context.Context) string {
	name, _ := r.git().Run(ctx, "branch", "--show-current") // It is only for a message.
	return cmp.Or(name, "HEAD")
}

// Files lists a commit's files.
func (r Repo) Files(ctx context.Context, commit string) ([]string, error) {
	return r.git().Paths(ctx, "ls-tree", "-r", "-z", "--name-only", commit)
}

// Read gives a file as a commit has it.
func (r Repo) Read(ctx context.Context, commit, name string) (string, error) {
	return r.git().Run(ctx, "cat-file", "blob", commit+":"+name)
}

// Uncommitted lists what the checkout has that its commit lacks, ignored files aside.
func (r Repo) Uncommitted(ctx context.Context) ([]string, error) {
	entries, err := r.git().Paths(ctx, "status", "--porcelain", "-z", "--no-renames")
	for i, entry := range entries {
		entries[i] = entry[len("XY "):]
	}
	return entries, err
}

// Submodules lists a commit's submodules.
func (r Repo) Submodules(ctx context.Context, commit string) (names []string, err error) {
	entries, err := r.git().Paths(ctx, "ls-tree", "-r", "-z", commit)
	for _, entry := range entries {
		if about, name, _ := strings.Cut(entry, "\t"); strings.HasPrefix(about, "160000 ") {
			names = append(names, name)
		}
	}
	return names, err
}

// Ignored lists the checkout's ignored files and folders.
func (r Repo) Ignored(ctx context.Context) ([]string, error) {
	return others(ctx, r.git(), "--ignored", "--exclude-standard")
}

// Untracked lists those that are neither tracked nor ignored.
func (r Repo) Untracked(ctx context.Context) ([]string, error) {
	return others(ctx, r.git(), "--exclude-standard")
}

// others names a folder with nothing tracked in it once, with no slash at its end.
func others(ctx context.Context, tree git.Tree, options ...string) ([]string, error) {
	names, err := tree.Paths(ctx, append([]string{"ls-files", "-z", "--others", "--directory"}, options...)...)
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, "/")
	}
	return names, err
}

// TreeOf gives the id of a commit's tree.
func (r Repo) TreeOf(ctx context.Context, commit string) (string, error) {
	return r.git().Run(ctx, "rev-parse", commit+"^{tree}")
}

// Change is the difference between two trees.
type Change struct {
	Files          []string
	Added, Removed int
}

// Diff compares two trees.
func (r Repo) Diff(ctx context.Context, from, to string) (change Change, err error) {
	entries, err := r.git().Paths(ctx, "diff-tree", "-r", "-z", "--no-renames", "--numstat", from, to)
	if err != nil {
		return change, err
	}
	for _, entry := range entries {
		fields := strings.SplitN(entry, "\t", 3)
		added, _ := strconv.Atoi(fields[0]) // A binary file has "-".
		removed, _ := strconv.Atoi(fields[1])
		change.Files = append(change.Files, fields[2])
		change.Added += added
		change.Removed += removed
	}
	return change, nil
}

// Patch gives the difference between two trees as `git apply` takes it.
func (r Repo) Patch(ctx context.Context, from, to string) ([]byte, error) {
	return r.git().Bytes(ctx, "diff-tree", "-r", "-p", "--binary", "--no-renames", from, to)
}

// Grep lists a commit's text files that match an extended regular expression, in any case. Globs, if any, limit the files.
func (r Repo) Grep(ctx context.Context, commit, expression string, globs ...string) ([]string, error) {
	names, err := r.git().Paths(ctx, append([]string{"grep", "--no-color", "-lzIiE", "-e", expression, commit, "--"}, globs...)...)
	if git.ExitCode(err) == 1 {
		return nil, nil
	}
	for i, name := range names {
		names[i] = strings.TrimPrefix(name, commit+":")
	}
	return names, err
}

// Commit makes a commit that no branch has yet.
func (r Repo) Commit(ctx context.Context, tree, parent, message string) (string, error) {
	committer := r.git()
	committer.Settings = []string{syncObjects}
	return committer.Run(ctx, "commit-tree", tree, "-p", parent, "-m", strings.ReplaceAll(message, "\x00", ""))
}

// SetBranch moves one of our branches.
func (r Repo) SetBranch(ctx context.Context, branch, commit string) error {
	_, err := r.git().Run(ctx, "update-ref", "refs/heads/"+branch, commit)
	return err
}

// DeleteMergedBranch leaves a branch that holds work which the checkout lacks, and reports whether it is gone.
func (r Repo) DeleteMergedBranch(ctx context.Context, branch string) bool {
	_, _ = r.git().Run(ctx, "branch", "--delete", branch) // What counts is whether it is still there.
	_, err := r.git().Run(ctx, "rev-parse", "--verify", "--quiet", "refs/heads/"+branch)
	return git.ExitCode(err) == 1
}

// Contains reports whether a commit is in the history of the checkout.
func (r Repo) Contains(ctx context.Context, commit string) (bool, error) {
	_, err := r.git().Run(ctx, "merge-base", "--is-ancestor", commit, "HEAD")
	if git.ExitCode(err) == 1 {
		return false, nil
	}
	return err == nil, err
}

// Merge brings a commit into the user's branch, or changes nothing. The merge is made in scratch,
// so a conflict never reaches their files, and git itself refuses to overwrite uncommitted work.
func (r Repo) Merge(ctx context.Context, scratch Tree, commit, message string) error {
	head, err := r.Head(ctx)
	if err != nil {
		return err
	}
	if err := scratch.Create(ctx, head); err != nil {
		return err
	}
	defer func() { _ = scratch.Remove() }() // The next Create clears what is left.
	_, err = scratch.git().Run(ctx, "merge", "--quiet", "--ff", "--no-edit", "--no-verify-signatures", "-m", message, commit)
	if err != nil {
		conflicts, _ := scratch.git().Paths(ctx, "diff", "--name-only", "-z", "--diff-filter=U")
		if len(conflicts) == 0 {
			return err
		}
		return sdk.Fail(sdk.Failed,
			lang.T("the result conflicts with your later commits in %s, so nothing was changed",
				"结果与你之后的提交在 %s 上冲突，因此未做任何改动", strings.Join(conflicts, ", ")),
			lang.T("Run `git merge %s`, and resolve it by hand.", "请运行 `git merge %s` 并手动解决冲突。", commit[:12]))
	}
	merged, err := scratch.git().Run(ctx, "rev-parse", "HEAD")
	if err != nil {
		return err
	}
	checkout := r.git()
	checkout.Mend = lang.T("Nothing was changed. Commit or stash your work on those files, and apply again.",
		"未做任何改动。请先提交或暂存这些文件上的修改，再重新应用。")
	// Once begun, this must not be killed half way.
	_, err = checkout.Run(context.WithoutCancel(ctx),
		"merge", "--quiet", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", merged)
	return err
}
