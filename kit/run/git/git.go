// Package git runs git with no prompt, hook or signing, whatever the user's config and environment say.
//
// Git must be installed. Arguments are passed as they are, so put "--" before a path that someone else gave.
package git

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"time"

	"ganglion/kit/redact"
	"ganglion/kit/run"
	"ganglion/kit/run/local"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	defaultTimeout = 10 * time.Minute
	maxOutputBytes = 64 << 20
)

// fixedSettings override the user's config.
var fixedSettings = []string{
	"user.name=Ganglion", "user.email=ganglion@localhost", "commit.gpgsign=false", "core.hooksPath=" + os.DevNull,
	"core.fsmonitor=false", "core.quotePath=false", "gc.auto=0", "maintenance.auto=false",
}

// locators are set when we are run from a git hook, and would aim any git command at that repository.
var locators = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX", "GIT_NAMESPACE"}

// Environ is our environment, for a command that must find its repository from its folder.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(locators, name)
	})
}

// Tree is a working tree.
type Tree struct {
	Dir string
	// GitDir, if set, keeps git from looking in the folders above Dir.
	GitDir   string
	Settings []string // As key=value.
	Timeout  time.Duration
	Mend     lang.Text // The hint when git fails.
}

type failure struct {
	cause    *sdk.Error
	exitCode int
}

func (f failure) Error() string { return f.cause.Error() }
func (f failure) Unwrap() error { return f.cause }

// ExitCode is what git exited with, or 0 if err does not come from that.
func ExitCode(err error) int {
	failed, _ := errors.AsType[failure](err)
	return failed.exitCode
}

// Run returns git's standard output, without its last line break.
func (t Tree) Run(ctx context.Context, args ...string) (string, error) {
	output, err := t.Bytes(ctx, args...)
	return strings.TrimSuffix(string(output), "\n"), err
}

// Bytes returns git's standard output as it is.
func (t Tree) Bytes(ctx context.Context, args ...string) ([]byte, error) {
	line := []string{"git", "--no-optional-locks"}
	for _, setting := range slices.Concat(fixedSettings, t.Settings) {
		line = append(line, "-c", setting)
	}
	env := append(Environ(), "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	if t.GitDir != "" {
		env = append(env, "GIT_DIR="+t.GitDir, "GIT_WORK_TREE="+t.Dir)
	}
	stdout := run.NewTail(maxOutputBytes)
	receipt, err := local.Run(ctx, run.Command{
		Args:    append(line, args...),
		Dir:     t.Dir,
		Env:     env,
		Stdout:  stdout,
		Timeout: cmp.Or(t.Timeout, defaultTimeout),
	})
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err != nil:
		return nil, sdk.Fail(sdk.Unavailable, lang.T("git cannot be run: %v", "无法运行 git：%v", err), lang.T("Install git.", "请安装 git。"))
	case !receipt.Passed():
		message := lang.T("git %s failed: %s", "git %s 失败：%s", args[0], redact.Secrets(strings.TrimSpace(receipt.Output)))
		mend := cmp.Or(t.Mend, lang.T("Check the repository with `git status`.", "请用 `git status` 检查该仓库。"))
		err = failure{cause: sdk.Fail(sdk.Failed, message, mend), exitCode: receipt.ExitCode}
	}
	output := stdout.Bytes()
	if len(output) == maxOutputBytes {
		message := lang.T("git %s printed more than %d MB", "git %s 的输出超过 %d MB", args[0], maxOutputBytes>>20)
		mend := lang.T("Keep large files out of git.", "请不要把大文件放进 git。")
		err = failure{cause: sdk.Fail(sdk.Failed, message, mend), exitCode: -1}
	}
	return output, err
}

// Paths runs a command whose output is paths, each ended by a NUL.
func (t Tree) Paths(ctx context.Context, args ...string) ([]string, error) {
	output, err := t.Run(ctx, args...)
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 }), err
}
