package gitsync

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ganglion/kit/run/git"
	"ganglion/sdk/lang"
)

// Branch is ours alone, so any repository will do as a remote.
const Branch = "refs/heads/ganglion-sync"

// checkout is a scratch copy of the branch. It is made anew from the remote for every try.
type checkout struct {
	dir, remote string
}

func (c checkout) git(ctx context.Context, args ...string) (string, error) {
	return git.Tree{
		Dir:      c.dir,
		GitDir:   filepath.Join(c.dir, ".git"),
		Timeout:  3 * time.Minute,
		Settings: []string{"core.autocrlf=false", "core.symlinks=false", "protocol.ext.allow=never"},
		Mend: lang.T(
			"Check the remote, and that git can reach it without asking for a password. Nothing here is lost.",
			"请检查远端地址，并确认 git 无需输入密码即可访问。本地内容没有丢失。"),
	}.Run(ctx, args...)
}

func (c checkout) each(ctx context.Context, commands ...[]string) error {
	for _, args := range commands {
		if _, err := c.git(ctx, args...); err != nil {
			return err
		}
	}
	return nil
}

func (c checkout) fetch(ctx context.Context) error {
	if err := os.RemoveAll(c.dir); err != nil {
		return err
	}
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return err
	}
	if _, err := c.git(ctx, "init", "--quiet"); err != nil {
		return err
	}
	const noSuchBranch = 2
	_, err := c.git(ctx, "ls-remote", "--exit-code", "--", c.remote, Branch)
	if git.ExitCode(err) == noSuchBranch {
		return nil
	}
	if err != nil {
		return err
	}
	return c.each(ctx,
		[]string{"fetch", "--quiet", "--", c.remote, Branch},
		[]string{"reset", "--quiet", "--hard", "FETCH_HEAD"})
}

// push fails, and changes nothing, if another writer got there first.
func (c checkout) push(ctx context.Context) error {
	if _, err := c.git(ctx, "add", "--all", "--force"); err != nil {
		return err
	}
	if status, err := c.git(ctx, "status", "--porcelain"); err != nil || status == "" {
		return err
	}
	return c.each(ctx,
		[]string{"commit", "--quiet", "--message", "Sync"},
		[]string{"push", "--quiet", "--", c.remote, "HEAD:" + Branch})
}

// clearStaleLock mends a remote on this machine, where a kill of ours also kills the git that was updating our branch.
func (c checkout) clearStaleLock() {
	const longestUpdate = 2 * time.Second
	for _, gitDir := range []string{c.remote, c.remote + "/.git"} {
		lock := filepath.Join(strings.TrimPrefix(gitDir, "file://"), Branch+".lock")
		if info, err := os.Stat(lock); err == nil && time.Since(info.ModTime()) > longestUpdate {
			_ = os.Remove(lock) // The next push names it if it stays.
		}
	}
}

func (c checkout) path(name string) string { return filepath.Join(c.dir, name) }
