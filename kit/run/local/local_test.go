//go:build unix

package local_test

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"ganglion/kit/run"
	"ganglion/kit/run/local"
	"ganglion/kit/run/runtest"
	"ganglion/sdk/sdktest"
)

func TestReceipt(t *testing.T) {
	var stdout strings.Builder
	receipt, err := local.Run(t.Context(), run.Command{Shell: "cat; echo oops >&2; exit 3", Stdin: "你好\n", Stdout: &stdout})
	if err != nil || receipt.ExitCode != 3 || stdout.String() != "你好\n" || !strings.Contains(receipt.Output, "oops") || receipt.TimedOut {
		t.Errorf("got %+v, %q, %v", receipt, stdout.String(), err)
	}
}

func TestOutputIsBoundedAndValid(t *testing.T) {
	receipt, err := local.Run(t.Context(), run.Command{Shell: `yes 汉字 | head -c 3000001; printf '\377end'`})
	if err != nil || len(receipt.Output) > 5000 || !utf8.ValidString(receipt.Output) || !strings.HasSuffix(receipt.Output, "end") {
		t.Errorf("got %d bytes, %v", len(receipt.Output), err)
	}
}

func TestTheWholeTreeEnds(t *testing.T) {
	const sleeper = `sh -c 'trap "" TERM; sleep 600' & echo $!`
	for name, command := range map[string]run.Command{
		"on a timeout":          {Shell: sleeper + "; wait", Timeout: time.Second},
		"when the command ends": {Shell: sleeper},
	} {
		t.Run(name, func(t *testing.T) {
			receipt, err := local.Run(t.Context(), command)
			pid, parseErr := strconv.Atoi(strings.TrimSpace(receipt.Output))
			if err != nil || parseErr != nil || receipt.TimedOut != (command.Timeout > 0) || (receipt.ExitCode == 0) == receipt.TimedOut {
				t.Fatalf("got %+v, %v", receipt, err)
			}
			sdktest.Eventually(t, "the sleeper to end", func() bool { return !sdktest.Alive(pid) })
		})
	}
}

func TestCancellationIsAnError(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if receipt, err := local.Run(ctx, run.Command{Shell: "sleep 600"}); !errors.Is(err, context.Canceled) || receipt.TimedOut {
		t.Errorf("got %+v, %v", receipt, err)
	}
}

func TestConformance(t *testing.T) { runtest.Conform(t, local.Runner{}) }
