package notes

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ganglion/internal/durable"
	"ganglion/internal/proc"
	"ganglion/internal/redact"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// syncBranch is ours alone, so any repository will do as a remote.
const syncBranch = "refs/heads/ganglion-sync"

// checkout is a scratch copy of the branch. It is made anew from the remote for every try.
type checkout struct {
	ctx         context.Context
	dir, remote string
}

func (c checkout) git(args ...string) (proc.Receipt, error) {
	settings := []string{"git", "-c", "user.name=Ganglion", "-c", "user.email=ganglion@localhost", "-c", "commit.gpgsign=false", "-c", "core.autocrlf=false", "-c", "core.symlinks=false", "-c", "core.hooksPath=" + os.DevNull, "-c", "protocol.ext.allow=never"}
	env := append(os.Environ(), "GIT_TERMINAL_PROMPT=0", "LC_ALL=C", "GIT_DIR="+filepath.Join(c.dir, ".git"), "GIT_WORK_TREE="+c.dir, "GIT_INDEX_FILE="+filepath.Join(c.dir, ".git", "index"))
	receipt, err := proc.Run(c.ctx, proc.Command{Args: append(settings, args...), Dir: c.dir, Env: env, Timeout: 3 * time.Minute})
	if err != nil && c.ctx.Err() == nil {
		return receipt, sdk.Fail(sdk.Unavailable, lang.T("git cannot be run: %v", "无法运行 git：%v", err), lang.T("Install git.", "请安装 git。"))
	}
	if err == nil && receipt.ExitCode != 0 {
		err = sdk.Fail(sdk.Failed, lang.T("git %s failed: %s", "git %s 失败：%s", args[0], redact.Secrets(strings.TrimSpace(receipt.Output))),
			lang.T("Check the remote, and that git can reach it without asking for a password. Nothing here is lost.", "请检查远端地址，并确认 git 无需输入密码即可访问。本地内容没有丢失。"))
	}
	return receipt, err
}

func (c checkout) each(commands ...[]string) error {
	for _, args := range commands {
		if _, err := c.git(args...); err != nil {
			return err
		}
	}
	return nil
}

func (c checkout) fetch() error {
	if err := os.RemoveAll(c.dir); err != nil {
		return err
	}
	if err := os.MkdirAll(c.dir, 0o700); err != nil {
		return err
	}
	if _, err := c.git("init", "--quiet"); err != nil {
		return err
	}
	const noSuchBranch = 2
	if receipt, err := c.git("ls-remote", "--exit-code", "--", c.remote, syncBranch); receipt.ExitCode == noSuchBranch {
		return nil
	} else if err != nil {
		return err
	}
	return c.each([]string{"fetch", "--quiet", "--", c.remote, syncBranch}, []string{"reset", "--quiet", "--hard", "FETCH_HEAD"})
}

// push fails, and changes nothing, if another writer got there first.
func (c checkout) push() error {
	if _, err := c.git("add", "--all", "--force"); err != nil {
		return err
	}
	if status, err := c.git("status", "--porcelain"); err != nil || status.Output == "" {
		return err
	}
	return c.each([]string{"commit", "--quiet", "--message", "Sync"}, []string{"push", "--quiet", "--", c.remote, "HEAD:" + syncBranch})
}

func (c checkout) path(name string) string { return filepath.Join(c.dir, name) }

func (c checkout) read(name string) ([]byte, error) { return durable.Read(c.path(name)) }
