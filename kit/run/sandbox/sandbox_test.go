//go:build unix

package sandbox_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/run"
	"ganglion/kit/run/local"
	"ganglion/kit/run/runtest"
	"ganglion/kit/run/sandbox"
	"ganglion/sdk/sdktest"
)

func inside(words ...string) sandbox.Runner {
	return sandbox.Runner{Inner: local.Runner{}, Wrapper: words}
}

func bubblewrap(t *testing.T) sandbox.Runner {
	output, err := exec.Command("bwrap", "--ro-bind", "/", "/", "--unshare-all", "--proc", "/proc", "true").CombinedOutput()
	if err != nil {
		t.Skip("this system has no bubblewrap, or does not allow it:", err, string(output))
	}
	return inside(sandbox.Bubblewrap)
}

func TestConformance(t *testing.T) {
	t.Run("no wrapper", func(t *testing.T) { runtest.Conform(t, inside()) })
	t.Run("the user's words", func(t *testing.T) { runtest.Conform(t, inside("env", "WORK={dir}")) })
	t.Run("bubblewrap", func(t *testing.T) { runtest.Conform(t, bubblewrap(t)) })
}

func TestTheWrapperGetsEachCommandsFolder(t *testing.T) {
	runner := inside("env", "WORK={dir}:/work")
	for _, dir := range []string{t.TempDir(), t.TempDir()} {
		receipt, err := runner.Run(t.Context(), run.Command{Shell: `printf %s "$WORK"`, Dir: dir})
		sdktest.NoError(t, err)
		sdktest.Equal(t, receipt.Output, dir+":/work")
	}
}

func TestNothingRunsWithoutTheWrapper(t *testing.T) {
	dir := t.TempDir()
	_, err := inside("nosuchwrapper").Run(t.Context(), run.Command{Shell: "touch ran", Dir: dir})
	sdktest.Equal(t, err, exec.ErrNotFound)
	left, _ := os.ReadDir(dir)
	sdktest.Equal(t, len(left), 0)
}

func TestBubblewrapHidesAFolderAboveOrBelowTheCommands(t *testing.T) {
	for name, c := range map[string]struct{ dir, hidden string }{
		"above": {"state/workspace", "state"},
		"below": {"home", "home/state"},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			tools := t.TempDir()
			dir := filepath.Join(root, c.dir)
			private := filepath.Join(root, c.hidden, "private")
			tool := filepath.Join(tools, "tool")
			for _, path := range []string{filepath.Join(dir, "input"), private, tool} {
				sdktest.NoError(t, durable.Write(path, nil))
			}
			runner := bubblewrap(t)
			runner.Hidden = filepath.Dir(private)
			runner.Readable = func(string) []string { return []string{tools} }
			const script = `test -f input && touch output && ! test -e "$0" && test -r "$1" && ! test -w "$1"`
			receipt, err := runner.Run(t.Context(), run.Command{Args: []string{"sh", "-c", script, private, tool}, Dir: dir})
			sdktest.NoError(t, err)
			sdktest.Equal(t, receipt.ExitCode, 0)
			_, err = os.Stat(filepath.Join(dir, "output"))
			sdktest.NoError(t, err)
		})
	}
}

func TestIsContainer(t *testing.T) {
	for program, want := range map[string]bool{"docker": true, "/usr/bin/podman": true, sandbox.Bubblewrap: false, "firejail": false} {
		sdktest.Equal(t, sandbox.Wrapper{program}.IsContainer(), want)
	}
	sdktest.Equal(t, sandbox.Wrapper{}.IsContainer(), false)
}

// The engine is a script whose "container" is a file, which stays when the client is killed.
func TestAContainerEndsWithItsTimeout(t *testing.T) {
	dir := t.TempDir()
	engine := filepath.Join(dir, "docker")
	const script = `#!/bin/sh
case $3 in
  run) [ "$4" = --name ] && echo "$5" > running && sleep 60 ;;
  rm) [ "$2 $4 $5" = "lab --force $(cat running)" ] && rm running ;;
esac`
	sdktest.NoError(t, os.WriteFile(engine, []byte(script), 0o700))
	receipt, err := inside(engine, "--context", "lab", "run", "--rm", "python:3").Run(t.Context(), run.Command{Shell: "sleep 60", Dir: dir, Timeout: time.Second})
	sdktest.NoError(t, err)
	sdktest.Equal(t, receipt.TimedOut, true)
	left, _ := os.ReadDir(dir)
	sdktest.Equal(t, len(left), 1)
}
