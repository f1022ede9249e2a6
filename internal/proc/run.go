// Package proc is the one way that Ganglion runs a command: as a tree of
// processes that ends together, and with a receipt.
package proc

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"strings"
	"sync"
	"time"

	"ganglion/internal/redact"
)

const (
	tailBytes = 4 << 10
	// pipeGrace bounds the wait for output that a command's leftover children hold open.
	pipeGrace = 200 * time.Millisecond
)

// Command is something to run: a line for the system's shell, or else Args.
type Command struct {
	Shell   string
	Args    []string
	Dir     string
	Env     []string // Nil inherits ours.
	Stdin   string
	Stdout  io.Writer // Also gets the standard output, if set.
	Stderr  io.Writer
	Timeout time.Duration
	// Encoding is that of the output, for the receipt. See Decode.
	Encoding string
}

// Receipt is the evidence that a command ran.
type Receipt struct {
	Command    string `json:"command"`
	ExitCode   int    `json:"exit_code"` // -1 if it was killed.
	DurationMS int64  `json:"duration_ms"`
	Output     string `json:"output"` // The end of both streams.
	TimedOut   bool   `json:"timed_out,omitempty"`
}

// Passed reports whether the command ended by itself with 0.
func (r Receipt) Passed() bool { return r.ExitCode == 0 }

// ForStorage removes secrets, and all but the last characters of the output. given are those that the command had from elsewhere.
func (r Receipt) ForStorage(characters int, given ...string) Receipt {
	r.Output = Last(redact.Echoes(r.Output, append(redact.Values(r.Command), given...)), characters)
	r.Command = redact.Secrets(r.Command)
	return r
}

// Run waits for a command and then kills whatever it left running, as it does
// on a timeout, when ctx ends and when this process dies. The error is nil
// whenever the command ran and ctx did not end; the receipt says how it went.
func Run(ctx context.Context, command Command) (Receipt, error) {
	receipt := Receipt{Command: command.Shell, ExitCode: -1}
	cmd := shellCommand(command.Shell)
	if len(command.Args) > 0 {
		cmd, receipt.Command = exec.Command(command.Args[0], command.Args[1:]...), strings.Join(command.Args, " ")
	}
	output := NewTail(tailBytes)
	cmd.Dir, cmd.Env, cmd.WaitDelay = command.Dir, command.Env, pipeGrace
	cmd.Stdout, cmd.Stderr = output, output
	if command.Stdout != nil {
		cmd.Stdout = io.MultiWriter(output, command.Stdout)
	}
	if command.Stderr != nil {
		cmd.Stderr = io.MultiWriter(output, command.Stderr)
	}
	if command.Stdin != "" {
		cmd.Stdin = strings.NewReader(command.Stdin)
	}
	limited := ctx
	if command.Timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, command.Timeout)
		defer cancel()
	}
	started := time.Now()
	killTree, err := startTree(cmd)
	if err != nil {
		return receipt, err
	}
	killTree = sync.OnceFunc(killTree)
	defer killTree()
	spare := context.AfterFunc(limited, killTree)
	err = cmd.Wait()
	receipt.TimedOut = !spare() && ctx.Err() == nil
	receipt.DurationMS, receipt.Output = time.Since(started).Milliseconds(), Decode(string(output.Bytes()), command.Encoding)
	if cmd.ProcessState == nil {
		return receipt, errors.Join(err, ctx.Err())
	}
	if !receipt.TimedOut {
		receipt.ExitCode = cmd.ProcessState.ExitCode()
	}
	return receipt, ctx.Err()
}
