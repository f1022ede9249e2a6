// Package local runs commands on this machine, each as a tree of processes that ends together.
//
// It enforces the timeout, ends what a command leaves running, and keeps the last 4 KB of output in the receipt.
// It confines nothing and asks nobody: a command has the user's rights, and our environment unless you give another.
// Check that the caller may run commands first. Package sandbox confines one, and run.ForStorage masks its secrets.
package local

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"time"

	"ganglion/internal/proc"
	"ganglion/kit/run"
	"ganglion/sdk"
)

const (
	tailBytes = 4 << 10
	// pipeGrace bounds the wait for output that a command's leftover children hold open.
	pipeGrace = 200 * time.Millisecond
)

// Runner is Run as a run.Runner.
type Runner struct{}

// Run implements run.Runner.
func (Runner) Run(ctx context.Context, command run.Command) (sdk.Receipt, error) {
	return Run(ctx, command)
}

// Run is for a tool that can only run here, such as git. Give a user's command to a run.Runner.
func Run(ctx context.Context, command run.Command) (sdk.Receipt, error) {
	receipt := sdk.Receipt{Command: command.Line(), ExitCode: -1}
	output := run.NewTail(tailBytes)
	cmd := prepare(command, output)
	limited := ctx
	if command.Timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, command.Timeout)
		defer cancel()
	}
	started := time.Now()
	killTree, err := proc.StartTree(cmd)
	if err != nil {
		return receipt, err
	}
	killTree = sync.OnceFunc(killTree)
	defer killTree()
	cancelKill := context.AfterFunc(limited, killTree)
	err = cmd.Wait()
	wasKilled := !cancelKill()
	receipt.TimedOut = wasKilled && ctx.Err() == nil
	receipt.Duration = time.Since(started)
	receipt.DurationMS = receipt.Duration.Milliseconds()
	receipt.Output = run.Decode(string(output.Bytes()), command.Encoding)
	if cmd.ProcessState == nil {
		return receipt, errors.Join(err, ctx.Err())
	}
	if !receipt.TimedOut {
		receipt.ExitCode = cmd.ProcessState.ExitCode()
	}
	if runtime.GOOS == "windows" && receipt.ExitCode == 0 && answersNo(command.Shell, receipt.Output) {
		receipt.ExitCode = 1
	}
	return receipt, ctx.Err()
}

func prepare(command run.Command, output io.Writer) *exec.Cmd {
	var cmd *exec.Cmd
	if len(command.Args) > 0 {
		cmd = proc.Command(command.Args)
	} else {
		cmd = proc.ShellCommand(command.Shell, command.Encoding != "gbk")
	}
	cmd.Dir = command.Dir
	cmd.Env = command.Env
	cmd.WaitDelay = pipeGrace
	cmd.Stdout = alsoTo(output, command.Stdout)
	cmd.Stderr = alsoTo(output, command.Stderr)
	if command.Stdin != "" {
		cmd.Stdin = strings.NewReader(command.Stdin)
	}
	return cmd
}

func alsoTo(output, other io.Writer) io.Writer {
	if other == nil {
		return output
	}
	return io.MultiWriter(output, other)
}
