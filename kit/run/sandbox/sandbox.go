// Package sandbox runs commands inside a wrapper, such as bubblewrap or a container, by way of another Runner.
//
// It only builds the command line. The wrapper must be installed, and it alone decides what a command can reach.
package sandbox

import (
	"context"
	"crypto/rand"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"ganglion/kit/run"
	"ganglion/sdk"
)

// Bubblewrap is the one-word wrapper that lets a command write to its own folder only, with no network.
const Bubblewrap = "bubblewrap"

// A Wrapper is the words that go before a command, with {dir} for the command's folder. An empty one changes nothing.
type Wrapper []string

// IsContainer reports whether commands find a container's programs, and not this machine's.
func (w Wrapper) IsContainer() bool {
	return slices.ContainsFunc(w, isEngine)
}

func isEngine(word string) bool {
	return slices.Contains([]string{"docker", "podman", "nerdctl"}, strings.TrimSuffix(filepath.Base(word), ".exe"))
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
	words, remove := bounded(r.words(command.Dir), command.Timeout)
	wrapped.Args = slices.Concat(words, wrapped.Args)
	receipt, err := r.Inner.Run(ctx, wrapped)
	if remove != nil && (receipt.TimedOut || ctx.Err() != nil) {
		removal := run.Command{Args: remove, Dir: command.Dir, Env: command.Env, Timeout: time.Minute}
		_, _ = r.Inner.Run(context.WithoutCancel(ctx), removal) // It may never have started.
	}
	receipt.Command = command.Line()
	return receipt, err
}

// bounded is for a container, which is the engine's child and so outlives a client that is killed.
// A new one gets a name, and remove ends it by that. A command in one that is there already gets a timeout of its own.
func bounded(words []string, timeout time.Duration) (_, remove []string) {
	engine := slices.IndexFunc(words, isEngine)
	verb := slices.IndexFunc(words, func(word string) bool { return word == "run" || word == "exec" })
	if engine < 0 || verb < engine {
		return words, nil
	}
	if words[verb] == "exec" {
		if timeout > 0 {
			words = append(words, "timeout", "-s", "KILL", strconv.Itoa(int(timeout.Seconds())+1))
		}
		return words, nil
	}
	name := "ganglion-" + strings.ToLower(rand.Text()[:10])
	at := slices.IndexFunc(words, func(word string) bool { return word == "--name" || strings.HasPrefix(word, "--name=") })
	switch {
	case at < 0:
		words = slices.Insert(words, verb+1, "--name", name)
	case words[at] != "--name":
		name = strings.TrimPrefix(words[at], "--name=")
	case at+1 < len(words):
		name = words[at+1]
	}
	// What comes before the verb may say which daemon it is, but for the words that only group commands.
	client := slices.Clone(words[:verb])
	if group := slices.IndexFunc(client, func(word string) bool { return word == "compose" || word == "container" }); group >= 0 {
		client = client[:group]
	}
	return words, append(client, "rm", "--force", name)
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
