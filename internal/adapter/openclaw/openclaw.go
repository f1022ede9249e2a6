// Package openclaw drives OpenClaw's own command. Every change to its config and its plugins goes through
// that, since it validates, keeps backups, follows $include and tells a running Gateway.
package openclaw

import (
	"context"
	"encoding/json"
	"maps"
	"os/exec"
	"slices"
	"strings"
	"time"

	"ganglion/kit/config"
	"ganglion/kit/run"
	"ganglion/kit/run/local"
	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const timeout = 10 * time.Minute

// Find fails with the mend if there is no OpenClaw to drive.
func Find() (string, error) {
	program, err := exec.LookPath("openclaw")
	if err != nil {
		return "", sdk.Fail(sdk.Unavailable,
			lang.T("openclaw is not on the PATH", "PATH 中没有 openclaw"),
			lang.T("Install OpenClaw, or run this where its command works.", "请安装 OpenClaw，或在能运行 openclaw 命令的终端里执行。"))
	}
	return program, nil
}

// Run returns the command's standard output.
func Run(ctx context.Context, stdin string, args ...string) (string, error) {
	program, err := Find()
	if err != nil {
		return "", err
	}
	var output strings.Builder
	receipt, err := local.Run(ctx, run.Command{Args: append([]string{program}, args...), Stdin: stdin, Stdout: &output, Timeout: timeout})
	if err == nil && !receipt.Passed() {
		said := strings.TrimSpace(run.ForStorage(receipt, 1000).Output)
		err = sdk.Fail(sdk.Failed,
			lang.T("`openclaw %s` exited with %d: %s", "`openclaw %s` 的退出码为 %d：%s", strings.Join(args, " "), receipt.ExitCode, said),
			lang.T("Mend what it names, and run this again.", "请按提示修复后重新运行。"))
	}
	return output.String(), err
}

var versionWord = words.NewPattern(`\d{4}\.\d+\.\d+[\w.-]*`)

// Version is that of the installed OpenClaw, or "" if it does not say.
func Version(ctx context.Context) (string, error) {
	output, err := Run(ctx, "", "--version")
	return versionWord().FindString(output), err
}

// Configure writes one top-level key at a time, since OpenClaw refuses a patch that spans an included file and another.
func Configure(ctx context.Context, changes []config.Change) error {
	byKey := map[string][]config.Change{}
	for _, change := range changes {
		key, _, _ := strings.Cut(change.Path, ".")
		byKey[key] = append(byKey[key], change)
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		patch, err := config.Patch(byKey[key])
		if err == nil {
			_, err = Run(ctx, string(patch), "config", "patch", "--stdin")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Set is the change that gives a path a value.
func Set[T bool | string | []string](path string, value T) config.Change {
	encoded, _ := json.Marshal(value) // These types always encode.
	return config.Change{Path: path, Value: encoded}
}
