//go:build unix

package worktree

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"ganglion/kit/run/git"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

// project is a real repository with one commit.
type project struct {
	t    *testing.T
	repo Repo
	base string
}

func newProject(t *testing.T) project {
	t.Helper()
	t.Parallel()
	dir := filepath.Join(realTempDir(t), "我的 project")
	sdktest.NoError(t, os.Mkdir(dir, 0o700))
	sh(t, dir, `git init -q -b main; git config user.name user; git config user.email user@example.com
		mkdir src; echo one > src/a; echo two > '说明 b'; echo data > .gitignore; git add .; git commit -qm first`)
	repo, err := Find(t.Context(), dir)
	sdktest.NoError(t, err)
	base, err := repo.Head(t.Context())
	sdktest.NoError(t, err)
	return project{t: t, repo: repo, base: base}
}

func realTempDir(t *testing.T) string {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	sdktest.NoError(t, err)
	return dir
}

func sh(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	cmd.Env = git.Environ()
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return strings.TrimSpace(string(output))
}

func (p project) sh(script string) string {
	p.t.Helper()
	return sh(p.t, p.repo.Top, script)
}

// tree names a worktree that does not exist yet.
func (p project) tree(name, branch string) Tree {
	return Tree{Repo: p.repo, Dir: filepath.Join(realTempDir(p.t), name), Branch: branch}
}

// sealedTree is a worktree on the branch run, ready for edits.
func (p project) sealedTree() Tree {
	p.t.Helper()
	tree := p.tree("edits", "run")
	sdktest.NoError(p.t, tree.Create(p.t.Context(), p.base))
	sdktest.NoError(p.t, tree.Seal(p.t.Context()))
	return tree
}

// edit runs a script in a tree, and gives the snapshot of the result.
func (p project) edit(tree Tree, script string) string {
	p.t.Helper()
	sh(p.t, tree.Dir, script)
	snapshot, err := tree.Snapshot(p.t.Context())
	sdktest.NoError(p.t, err)
	return snapshot
}

// result puts one commit on the branch run, and removes its worktree.
func (p project) result(script string) string {
	p.t.Helper()
	tree := p.sealedTree()
	commit, err := p.repo.Commit(p.t.Context(), p.edit(tree, script), p.base, "an\x00 edit")
	sdktest.NoError(p.t, err)
	sdktest.NoError(p.t, p.repo.SetBranch(p.t.Context(), "run", commit))
	sdktest.NoError(p.t, tree.Remove())
	return commit
}

func (p project) merge(commit string) error {
	return p.repo.Merge(p.t.Context(), p.tree("merge", ""), commit, "the merge")
}

func (p project) worktrees() int { return len(strings.Split(p.sh("git worktree list"), "\n")) }

func wantFailure(t *testing.T, err error, code sdk.Code, part string) {
	t.Helper()
	sdktest.Equal(t, sdk.HasCode(err, code), true)
	sdktest.Holds(t, err, part)
}

func TestFindFromASubfolderOrAWorktree(t *testing.T) {
	p := newProject(t)
	found, err := Find(t.Context(), filepath.Join(p.repo.Top, "src"))
	sdktest.NoError(t, err)
	sdktest.Equal(t, found, Repo{Top: p.repo.Top, Common: filepath.Join(p.repo.Top, ".git"), Subdir: "src"})
	sdktest.Equal(t, Tree{Repo: found, Dir: "/edits"}.WorkDir(), "/edits/src")

	tree := p.sealedTree()
	found, err = Find(t.Context(), tree.Dir)
	sdktest.NoError(t, err)
	sdktest.Equal(t, found, Repo{Top: tree.Dir, Common: p.repo.Common})
}

func TestWhatIsNoRepositoryIsNamed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	_, err := Find(t.Context(), filepath.Join(dir, "absent"))
	wantFailure(t, err, sdk.NotFound, "there is no folder")
	_, err = Find(t.Context(), dir)
	wantFailure(t, err, sdk.NotFound, "is not in a git repository")

	sh(t, dir, "git init -q")
	repo, err := Find(t.Context(), dir)
	sdktest.NoError(t, err)
	_, err = repo.Head(t.Context())
	wantFailure(t, err, sdk.InvalidInput, "has no commit yet")
}

func TestWhichRepositoryACallerNames(t *testing.T) {
	p := newProject(t)
	top := p.repo.Top
	for name, test := range map[string]struct {
		caller sdk.Caller
		dir    string
		named  bool
	}{
		"a chat":                      {},
		"a relative folder":           {caller: sdk.Caller{Dir: top}, dir: "src", named: true},
		"a terminal outside any":      {caller: sdk.Caller{Via: sdk.ViaCLI, Dir: t.TempDir()}},
		"a terminal in the workspace": {caller: sdk.Caller{Via: sdk.ViaCLI, Dir: top, Workspace: top}, named: true},
		"exec in the workspace":       {caller: sdk.Caller{Via: sdk.ViaExec, Dir: top, Workspace: top}},
		"exec elsewhere":              {caller: sdk.Caller{Via: sdk.ViaExec, Dir: top, Workspace: t.TempDir()}, named: true},
	} {
		repo, named, err := NamedBy(t.Context(), test.caller, test.dir)
		if err != nil || named != test.named || named && repo.Top != top {
			t.Errorf("%s gives %+v, %t, %v", name, repo, named, err)
		}
	}
}

func TestCommittedAndUncommittedAreToldApart(t *testing.T) {
	p := newProject(t)
	p.sh("echo changed > src/a; echo new > '新 c'; echo ignored > data")
	files, err := p.repo.Files(t.Context(), p.base)
	sdktest.NoError(t, err)
	sdktest.Equal(t, files, []string{".gitignore", "src/a", "说明 b"})
	content, err := p.repo.Read(t.Context(), p.base, "src/a")
	sdktest.NoError(t, err)
	sdktest.Equal(t, content, "one")
	dirty, err := p.repo.Uncommitted(t.Context())
	sdktest.NoError(t, err)
	sdktest.Equal(t, dirty, []string{"src/a", "新 c"})
}

func TestWhatIsThereBeforeTheSealIsNoEdit(t *testing.T) {
	p := newProject(t)
	p.sh("mkdir deps; echo mine > deps/lib")
	tree := p.tree("edits", "run")
	sdktest.NoError(t, tree.Create(t.Context(), p.base))
	sdktest.NoError(t, tree.Link("deps"))
	sh(t, tree.Dir, "echo built > 'out [1]*'")
	sdktest.Equal(t, tree.Ready(), false)
	sdktest.NoError(t, tree.Seal(t.Context()))
	sdktest.Equal(t, tree.Ready(), true)

	baseTree, err := p.repo.TreeOf(t.Context(), p.base)
	sdktest.NoError(t, err)
	sdktest.Equal(t, p.edit(tree, "true"), baseTree)
	// The sealed name is no glob.
	sdktest.Holds(t, p.sh("git ls-tree --name-only "+p.edit(tree, "touch 'out 1x'")), "out 1x")
	sdktest.NoError(t, tree.Reset(t.Context(), p.base, p.base))
	sdktest.Equal(t, sh(t, tree.Dir, "cat deps/lib 'out [1]*'"), "mine\nbuilt")
}

func TestADiffCountsLinesAndItsPatchApplies(t *testing.T) {
	p := newProject(t)
	edited := p.edit(p.sealedTree(), `printf 'x\ny\n' > src/a; rm '说明 b'; printf '\000\001' > blob; echo ignored > data`)
	patch := filepath.Join(t.TempDir(), "1.patch")
	change, err := p.repo.Diff(t.Context(), p.base, edited)
	sdktest.NoError(t, err)
	content, err := p.repo.Patch(t.Context(), p.base, edited)
	sdktest.NoError(t, err)
	sdktest.NoError(t, os.WriteFile(patch, content, 0o600))
	sdktest.Equal(t, change, Change{Files: []string{"blob", "src/a", "说明 b"}, Added: 2, Removed: 2})
	sdktest.Equal(t, p.sh("git apply --index '"+patch+"'; git write-tree"), edited)
}

func TestResetUndoesAnAgentAndMovesNoOtherBranch(t *testing.T) {
	p := newProject(t)
	tree := p.sealedTree()
	own := sh(t, tree.Dir, "git checkout -qb own; echo x > src/a; git commit -qam own; touch litter; git init -q nested; git rev-parse HEAD")
	sdktest.NoError(t, tree.Reset(t.Context(), p.base, p.base))
	sdktest.Equal(t, sh(t, tree.Dir, "git branch --show-current; cat src/a; git status --porcelain"), "run\none")
	sdktest.Equal(t, p.sh("git rev-parse own run main"), own+"\n"+p.base+"\n"+p.base)

	// A failed edit can be carried on in the files while the branch stays behind.
	sdktest.NoError(t, tree.Reset(t.Context(), p.base, own))
	sdktest.Equal(t, sh(t, tree.Dir, "cat src/a; git rev-parse HEAD"), "x\n"+p.base)
}

func TestATreeRecoversFromACrash(t *testing.T) {
	p := newProject(t)
	tree := p.sealedTree()
	p.sh("touch .git/worktrees/edits/index.lock .git/worktrees/edits/HEAD.lock .git/refs/heads/run.lock")
	if err := tree.Reset(t.Context(), p.base, p.base); err == nil {
		t.Error("git went past its own locks")
	}
	tree.Unlock()
	sdktest.NoError(t, tree.Reset(t.Context(), p.base, p.base))

	sdktest.NoError(t, os.RemoveAll(tree.Dir))
	sdktest.Equal(t, tree.Ready(), false)
	sdktest.NoError(t, tree.Create(t.Context(), p.base))
	sdktest.Equal(t, sh(t, tree.Dir, "cat src/a"), "one")
}

func TestRemoveTakesOnlyTheTree(t *testing.T) {
	p := newProject(t)
	p.sh("mkdir deps; echo mine > deps/lib; git worktree add -q --detach ../theirs")
	tree := p.sealedTree()
	sdktest.NoError(t, tree.Link("deps"))
	sh(t, tree.Dir, "mkdir -p cache/mod; touch cache/mod/file; chmod 500 cache/mod cache")
	sdktest.NoError(t, tree.Remove())
	_, err := os.Stat(tree.Dir)
	sdktest.Equal(t, err, fs.ErrNotExist)
	sdktest.Equal(t, p.sh("cat deps/lib"), "mine")
	sdktest.Equal(t, p.worktrees(), 2)
	sdktest.NoError(t, tree.Remove())
}

func TestABranchGoesOnlyOnceItIsMerged(t *testing.T) {
	p := newProject(t)
	commit := p.result("echo better > src/a")
	contains := func() bool {
		has, err := p.repo.Contains(t.Context(), commit)
		sdktest.NoError(t, err)
		return has
	}
	sdktest.Equal(t, contains(), false)
	sdktest.Equal(t, p.repo.DeleteMergedBranch(t.Context(), "run"), false)

	sdktest.NoError(t, p.merge(commit))
	sdktest.Equal(t, p.sh("git rev-parse HEAD; git log -1 --format=%s"), commit+"\nan edit")
	sdktest.Equal(t, p.repo.Branch(t.Context()), "main")
	sdktest.Equal(t, contains(), true)
	sdktest.Equal(t, p.repo.DeleteMergedBranch(t.Context(), "run"), true)
}

func TestAMergeKeepsLaterCommitsAndUncommittedWork(t *testing.T) {
	p := newProject(t)
	commit := p.result("echo better > src/a")
	p.sh("echo later > c; git add c; git commit -qm later; echo unsaved > '说明 b'")
	sdktest.NoError(t, p.merge(commit))
	sdktest.Equal(t, p.sh("cat src/a c '说明 b'; git log -1 --format=%s"), "better\nlater\nunsaved\nthe merge")
	sdktest.Equal(t, p.worktrees(), 1)
}

func TestAMergeThatWouldLoseWorkChangesNothing(t *testing.T) {
	for name, test := range map[string]struct{ meanwhile, refusal string }{
		"a conflict":      {"echo mine > src/a; git commit -qam mine", "conflicts with your later commits in src/a"},
		"an unsaved edit": {"echo mine > src/a", "src/a"},
		"an ignored file": {"echo mine > data", "data"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t)
			commit := p.result("echo better > src/a; echo ours > data; git add -f data")
			p.sh(test.meanwhile)
			const state = "git rev-parse HEAD; git status --porcelain --ignored; cat src/a; ! test -f data || cat data"
			before := p.sh(state)
			wantFailure(t, p.merge(commit), sdk.Failed, test.refusal)
			sdktest.Equal(t, p.sh(state), before)
			sdktest.Equal(t, p.worktrees(), 1)
		})
	}
}
