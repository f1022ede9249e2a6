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
	Timeout time.Duration
}

// Receipt is the evidence that a command ran.
type Receipt struct {
	Command    string `json:"command"`
	ExitCode   int    `json:"exit_code"` // -1 if it was killed.
	DurationMS int64  `json:"duration_ms"`
	Output     string `json:"output"` // The end of both streams.
	TimedOut   bool   `json:"timed_out,omitempty"`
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
	receipt.DurationMS, receipt.Output = time.Since(started).Milliseconds(), output.String()
	if cmd.ProcessState == nil {
		return receipt, errors.Join(err, ctx.Err())
	}
	if !receipt.TimedOut {
		receipt.ExitCode = cmd.ProcessState.ExitCode()
	}
	return receipt, ctx.Err()
}

// Tail keeps the last bytes written to it.
type Tail struct {
	mu    sync.Mutex
	limit int
	bytes []byte
}

// NewTail keeps limit bytes.
func NewTail(limit int) *Tail { return &Tail{limit: limit} }

func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.bytes = append(t.bytes, p...)
	if len(t.bytes) > 2*t.limit {
		t.bytes = t.bytes[:copy(t.bytes, t.bytes[len(t.bytes)-t.limit:])]
	}
	return len(p), nil
}

// String is always valid UTF-8.
func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.ToValidUTF8(string(t.bytes[max(0, len(t.bytes)-t.limit):]), "\uFFFD")
}
