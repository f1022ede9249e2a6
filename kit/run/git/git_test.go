//go:build unix

package git_test

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	"ganglion/kit/run/git"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func newTree(t *testing.T) git.Tree {
	tree := git.Tree{Dir: t.TempDir()}
	must(t, tree, "init", "-q")
	return tree
}

func must(t *testing.T, tree git.Tree, args ...string) string {
	t.Helper()
	output, err := tree.Run(t.Context(), args...)
	sdktest.NoError(t, err)
	return output
}

func TestACommitNeedsNothingFromTheUsersSetUp(t *testing.T) {
	tree := newTree(t)
	must(t, tree, "config", "commit.gpgsign", "true")
	hooks := filepath.Join(tree.Dir, ".git", "hooks")
	sdktest.NoError(t, os.MkdirAll(hooks, 0o700))
	sdktest.NoError(t, os.WriteFile(filepath.Join(hooks, "pre-commit"), []byte("#!/bin/sh\nexit 1\n"), 0o700))
	t.Setenv("GIT_DIR", t.TempDir())
	must(t, tree, "commit", "--allow-empty", "-m", "first")
	sdktest.Equal(t, must(t, tree, "log", "--format=%s"), "first")
}

func TestSettingsOverrideOurs(t *testing.T) {
	tree := newTree(t)
	sdktest.Equal(t, must(t, tree, "config", "user.name"), "Ganglion")
	tree.Settings = []string{"user.name=Ada"}
	output, err := tree.Bytes(t.Context(), "config", "user.name")
	sdktest.NoError(t, err)
	sdktest.Equal(t, string(output), "Ada\n")
}

func TestPathsKeepOddNames(t *testing.T) {
	tree := newTree(t)
	names := []string{"a b", "line\nbreak", "数据"}
	for _, name := range names {
		sdktest.NoError(t, os.WriteFile(filepath.Join(tree.Dir, name), nil, 0o600))
	}
	paths, err := tree.Paths(t.Context(), "ls-files", "-z", "--others")
	sdktest.NoError(t, err)
	sdktest.Equal(t, paths, names)
}

func TestGitDirKeepsGitFromLookingAbove(t *testing.T) {
	inner := filepath.Join(newTree(t).Dir, "inner")
	sdktest.NoError(t, os.Mkdir(inner, 0o700))
	must(t, git.Tree{Dir: inner}, "status")
	_, err := git.Tree{Dir: inner, GitDir: filepath.Join(inner, ".git")}.Run(t.Context(), "status")
	sdktest.Equal(t, git.ExitCode(err), 128)
}

func TestFailures(t *testing.T) {
	tree := newTree(t)
	_, err := tree.Run(t.Context(), "show", "nothing")
	sdktest.Equal(t, sdk.HasCode(err, sdk.Failed), true)
	sdktest.Holds(t, err, "git show failed", "nothing")

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = tree.Run(ctx, "status")
	sdktest.Equal(t, err, context.Canceled)

	t.Setenv("PATH", t.TempDir())
	_, err = tree.Run(t.Context(), "status")
	sdktest.Equal(t, sdk.HasCode(err, sdk.Unavailable), true)
	sdktest.Equal(t, git.ExitCode(err), 0)
}

func TestWhichVersionsAreTooOld(t *testing.T) {
	for version, want := range map[string]bool{"2.30.2": true, "1.8.3": true, "2.31": false, "2.100.0": false, "": false} {
		sdktest.Equal(t, git.IsTooOld(version), want)
	}
	installed, err := git.Version(t.Context())
	sdktest.NoError(t, err)
	sdktest.Equal(t, installed != "" && !git.IsTooOld(installed), true)
}
