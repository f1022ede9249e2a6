// Command ganglion is the CLI, the MCP server, the host that OpenClaw's entry starts, and each built-in plugin.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
	"time"

	"ganglion/internal/adapter/cli"
	"ganglion/internal/host/load"
	"ganglion/plugins"
	"ganglion/sdk"
	"ganglion/skills"
)

// servePlugin is the hidden command by which the host starts this binary as one plugin.
const servePlugin = "serve-plugin"

// mostCores keeps seven processes from each holding memory for every core of a large machine. No work here uses more.
const mostCores = 2

func main() {
	runtime.GOMAXPROCS(min(runtime.GOMAXPROCS(0), mostCores))
	paceCollector()
	os.Exit(run())
}

// paceCollector spares a cold command the garbage collector. A process that lives on gives back what its start left,
// and then keeps less slack than Go's default, since there are seven of them.
func paceCollector() {
	const starting, settled, startLength = 400, 50, time.Second
	debug.SetGCPercent(starting)
	time.AfterFunc(startLength, func() {
		debug.SetGCPercent(settled)
		debug.FreeOSMemory()
	})
}

func run() int {
	self, err := os.Executable()
	if err != nil {
		fmt.Fprintln(os.Stderr, "ganglion:", err)
		return 1
	}
	var builtins []load.Builtin
	for _, plugin := range plugins.All() {
		if len(os.Args) == 3 && os.Args[1] == servePlugin && os.Args[2] == plugin.ID() {
			sdk.Serve(plugin)
			return 0
		}
		builtins = append(builtins, load.Builtin{
			Plugin:  plugin,
			Skill:   skills.Markdown(plugin.ID()),
			Command: []string{self, servePlugin, plugin.ID()},
		})
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // A second interrupt ends the process at once.
	return cli.Run(ctx, builtins, os.Args[1:], cli.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr})
}
