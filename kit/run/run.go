// Package run says what a command is and what comes of it. A Runner decides where it runs: see local, sandbox and slurm.
//
// A receipt holds the output as it was printed. Pass it through [ForStorage] before you keep or show it.
package run

import (
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"ganglion/kit/redact"
	"ganglion/sdk"
)

// A Runner runs one command and waits for it. It ends the command and all that it started on a timeout, when ctx ends,
// and when this process dies. The error is nil whenever the command ran and ctx did not end; the receipt says how it went.
// Package runtest checks a Runner against these rules.
type Runner interface {
	Run(ctx context.Context, command Command) (sdk.Receipt, error)
}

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

// Line is the command as a receipt names it.
func (c Command) Line() string {
	if len(c.Args) > 0 {
		return strings.Join(c.Args, " ")
	}
	return c.Shell
}

// ForStorage removes a receipt's secrets and colour codes, and all but the last characters of its output.
// given are the secrets that the command had from elsewhere.
func ForStorage(receipt sdk.Receipt, characters int, given ...string) sdk.Receipt {
	secrets := append(redact.Values(receipt.Command), given...)
	receipt.Output = Last(redact.Echoes(Uncoloured(receipt.Output), secrets), characters)
	receipt.Command = redact.Secrets(receipt.Command)
	return receipt
}

// The exit codes by which a shell says that it could not start a program.
const (
	NotExecutable     = 126
	notFound          = 127
	notFoundOnWindows = 9009
)

// DidNotStart reports whether a shell could not find or execute a program.
func DidNotStart(receipt sdk.Receipt) bool {
	return slices.Contains([]int{NotExecutable, notFound, notFoundOnWindows}, receipt.ExitCode)
}
