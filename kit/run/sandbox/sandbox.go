// Package sandbox runs commands inside a wrapper, such as bubblewrap or a container, by way of another Runner.
//
// It only builds the command line. The wrapper must be installed, and it alone decides what a command can reach.
package sandbox

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/run"
	"ganglion/sdk"
)

// Bubblewrap is the one-word wrapper that lets a command write to its own folder only, with no network.
const Bubblewrap = "bubblewrap"

// A Wrapper is the words that go before a command, with {dir} for the command's folder. An empty one changes nothing.
type Wrapper []string

// IsContainer reports whether commands find a container's programs, and not this machine's.
func (w Wrapper) IsContainer() bool {
	return len(w) > 0 && slices.Contains([]string{"docker", "podman"}, filepath.Base(w[0]))
}

// Runner is a run.Runner that puts each command inside a wrapper. If the wrapper cannot start, the command does not run.
type Runner struct {
	Inner   run.Runner
	Wrapper Wrapper
	// Hidden is a folder that Bubblewrap shows as empty, but for the command's own folder.
	Hidden string
	// Readable gives the folders that a command in dir needs, and that Bubblewrap would cover, as it does /tmp. It may be nil.
	Readable func(dir string) []string
}

// Run implements run.Runner. The receipt names the command without the wrapper. Bubblewrap needs an absolute Dir.
func (r Runner) Run(ctx context.Context, command run.Command) (sdk.Receipt, error) {
	if len(r.Wrapper) == 0 {
		return r.Inner.Run(ctx, command)
	}
	wrapped := command
	if len(command.Args) == 0 {
		wrapped.Args = []string{"sh", "-c", command.Shell}
	}
	wrapped.Args = slices.Concat(r.words(command.Dir), wrapped.Args)
	receipt, err := r.Inner.Run(ctx, wrapped)
	receipt.Command = command.Line()
	return receipt, err
}

func (r Runner) words(dir string) []string {
	if slices.Equal(r.Wrapper, Wrapper{Bubblewrap}) {
		return r.bubblewrap(dir)
	}
	words := slices.Clone(r.Wrapper)
	for i, word := range words {
		words[i] = strings.ReplaceAll(word, "{dir}", dir)
	}
	return words
}

func (r Runner) bubblewrap(dir string) []string {
	words := []string{"bwrap", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--tmpfs", "/tmp", "--tmpfs", "/run"}
	if r.Readable != nil {
		for _, folder := range r.Readable(dir) {
			words = append(words, "--ro-bind", folder, folder)
		}
	}
	// The later mount is the one on top, and either folder may be inside the other.
	own := []string{"--bind", dir, dir}
	hidden := []string{"--tmpfs", r.Hidden}
	switch {
	case r.Hidden == "":
		words = slices.Concat(words, own)
	case len(dir) < len(r.Hidden):
		words = slices.Concat(words, own, hidden)
	default:
		words = slices.Concat(words, hidden, own)
	}
	return append(words, "--unshare-all", "--die-with-parent", "--new-session", "--chdir", dir, "--")
}
