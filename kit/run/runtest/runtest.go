// Package runtest holds the tests that every run.Runner must pass.
package runtest

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"ganglion/kit/run"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

// Conform tests a runner whose commands have a POSIX shell, and can write to the test's temporary folders.
// For a runner on other machines, point TMPDIR at a folder that they share.
func Conform(t *testing.T, runner run.Runner) {
	for name, test := range map[string]func(suite){
		"the receipt tells how it went":     suite.receipt,
		"the streams are kept apart":        suite.streams,
		"arguments reach no shell":          suite.arguments,
		"it has its folder and environment": suite.surroundings,
		"output is bounded and decoded":     suite.output,
		"the duration is precise":           suite.duration,
		"a missing program does not pass":   suite.missingProgram,
		"a timeout ends the whole tree":     suite.timeout,
		"cancelling ends the whole tree":    suite.cancellation,
		"nothing outlives the command":      suite.leftovers,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(suite{t, runner, t.TempDir()})
		})
	}
}

type suite struct {
	t      *testing.T
	runner run.Runner
	dir    string
}

func (s suite) run(command run.Command) sdk.Receipt {
	s.t.Helper()
	command.Dir = s.dir
	receipt, err := s.runner.Run(s.t.Context(), command)
	sdktest.NoError(s.t, err)
	return receipt
}

func (s suite) receipt() {
	const line = "echo out; echo oops >&2; exit 3"
	receipt := s.run(run.Command{Shell: line})
	sdktest.Equal(s.t, receipt.Command, line)
	sdktest.Equal(s.t, receipt.ExitCode, 3)
	sdktest.Equal(s.t, receipt.TimedOut, false)
	sdktest.Holds(s.t, receipt.Output, "out", "oops")
}

func (s suite) streams() {
	var stdout, stderr strings.Builder
	s.run(run.Command{Shell: "cat; echo oops >&2", Stdin: "你好\n", Stdout: &stdout, Stderr: &stderr})
	sdktest.Equal(s.t, stdout.String(), "你好\n")
	sdktest.Equal(s.t, stderr.String(), "oops\n")
}

func (s suite) arguments() {
	receipt := s.run(run.Command{Args: []string{"printf", "%s|", "a b", "$HOME", "{dir}"}})
	sdktest.Equal(s.t, receipt.Output, "a b|$HOME|{dir}|")
	sdktest.Equal(s.t, receipt.Command, "printf %s| a b $HOME {dir}")
}

func (s suite) surroundings() {
	s.run(run.Command{Shell: `echo "$GIVEN,$HOME" > seen`, Env: []string{"PATH=" + os.Getenv("PATH"), "GIVEN=yes"}})
	sdktest.Equal(s.t, s.file("seen"), "yes,\n")
}

func (s suite) output() {
	output := s.run(run.Command{Shell: `yes 汉字 | head -c 300001; printf '\377end'`}).Output
	if len(output) > 5000 || !utf8.ValidString(output) || !strings.HasSuffix(output, "end") {
		s.t.Errorf("got %d bytes that end in %q", len(output), run.Last(output, 10))
	}
	sdktest.Equal(s.t, s.run(run.Command{Shell: `printf '\272\272'`, Encoding: "gbk"}).Output, "汉")
}

func (s suite) duration() {
	for range 5 { // One reading can fall on a whole millisecond by chance.
		started := time.Now()
		receipt := s.run(run.Command{Shell: "sleep 0.05"})
		if receipt.Duration < 50*time.Millisecond || receipt.Duration > time.Since(started) {
			s.t.Errorf("a sleep of 50 ms took %v", receipt.Duration)
		}
		sdktest.Equal(s.t, receipt.DurationMS, receipt.Duration.Milliseconds())
		if receipt.Duration%time.Millisecond != 0 {
			return
		}
	}
	s.t.Error("durations are in whole milliseconds")
}

func (s suite) missingProgram() {
	receipt, _ := s.runner.Run(s.t.Context(), run.Command{Args: []string{"./missing"}, Dir: s.dir}) // A wrapper itself starts well.
	sdktest.Equal(s.t, receipt.Passed(), false)
}

// ticker starts a child that ignores a polite signal and writes for a minute. Its process id would mean nothing outside a sandbox.
const ticker = `(trap "" TERM; i=0; while [ $i -lt 1200 ]; do echo >> ticks; sleep 0.05; i=$((i+1)); done) &
until [ -s ticks ]; do sleep 0.01; done`

func (s suite) timeout() {
	receipt := s.run(run.Command{Shell: ticker + "; wait", Timeout: time.Second})
	sdktest.Equal(s.t, receipt.TimedOut, true)
	sdktest.Equal(s.t, receipt.ExitCode, -1)
	s.awaitQuiet()
}

func (s suite) cancellation() {
	ctx, cancel := context.WithCancel(s.t.Context())
	defer cancel()
	go func() {
		for ctx.Err() == nil && s.file("ticks") == "" {
			time.Sleep(10 * time.Millisecond)
		}
		cancel()
	}()
	receipt, err := s.runner.Run(ctx, run.Command{Shell: ticker + "; wait", Dir: s.dir})
	sdktest.Equal(s.t, err, context.Canceled)
	sdktest.Equal(s.t, receipt.TimedOut, false)
	sdktest.Equal(s.t, receipt.Passed(), false)
	s.awaitQuiet()
}

func (s suite) leftovers() {
	sdktest.Equal(s.t, s.run(run.Command{Shell: ticker}).Passed(), true)
	s.awaitQuiet()
}

func (s suite) awaitQuiet() {
	s.t.Helper()
	sdktest.Eventually(s.t, "the command's child to end", func() bool {
		before := s.file("ticks")
		time.Sleep(500 * time.Millisecond)
		return s.file("ticks") == before
	})
}

func (s suite) file(name string) string {
	content, _ := os.ReadFile(filepath.Join(s.dir, name)) // A missing file is empty.
	return string(content)
}
