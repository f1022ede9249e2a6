package shell_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ganglion/kit/run/shell"
	"ganglion/sdk/sdktest"
)

func TestCalls(t *testing.T) {
	for line, want := range map[string][][]string{
		"":                           nil,
		"A=1 # nothing runs":         nil,
		"A=1 make test > log":        {{"make", "test"}},
		"cd a && make | tee log; ls": {{"cd", "a"}, {"make"}, {"tee", "log"}, {"ls"}},
		`cat 'a b' "c d" e\ f 我的`:    {{"cat", "a b", "c d", "e f", "我的"}},
		`echo "$HOME/x" $(date +%s)`: {{"echo", "$HOME/x", "$(date +%s)"}, {"date", "+%s"}},
		"if true; then make; fi":     {{"true"}, {"make"}},
		`echo "never closed`:         {{"echo", `"never`, "closed"}},
	} {
		t.Run(line, func(t *testing.T) { sdktest.Equal(t, shell.Calls(line), want) })
	}
}

func TestLaunchers(t *testing.T) {
	for _, c := range []struct{ line, unwrapped, launched string }{
		{"make test", "make test", "make test"},
		{"sudo", "sudo", "sudo"},
		{"sudo -u ci nice -n 5 make", "make", "make"},
		{"/usr/bin/env -u X A=1 timeout -k 1 60s make", "make", "make"},
		{"taskset -c 0,1 bash run.sh x", "bash run.sh x", "run.sh x"},
		{"uv run --with x python3 -m pytest -q", "python3 -m pytest -q", "pytest -q"},
		{"uv sync", "uv sync", "uv sync"},
		{"command -v git", "command -v git", "command -v git"},
		{"sh -c true", "sh -c true", "sh -c true"},
	} {
		sdktest.Equal(t, strings.Join(shell.Unwrapped(strings.Fields(c.line)), " "), c.unwrapped)
		sdktest.Equal(t, strings.Join(shell.Launched(strings.Fields(c.line)), " "), c.launched)
	}
}

func TestQuotedWordsComeBackAsTheyWere(t *testing.T) {
	word := rapid.StringOfN(rapid.RuneFrom([]rune("ab 汉'\"$`\\;&|<>()#*=\n")), 0, 8, -1)
	sdktest.Property(t, func(t *rapid.T) {
		calls := rapid.SliceOfN(rapid.SliceOfN(word, 1, 4), 1, 4).Draw(t, "calls")
		var line strings.Builder
		for i, call := range calls {
			if i > 0 {
				line.WriteString(rapid.SampledFrom([]string{";", "&&", "||", "|", "\n"}).Draw(t, "joint"))
			}
			for _, word := range call {
				line.WriteString(" '" + strings.ReplaceAll(word, "'", `'"'"'`) + "'")
			}
		}
		if got := shell.Calls(line.String()); !slices.EqualFunc(got, calls, slices.Equal) {
			t.Fatalf("%q gives %q", line.String(), got)
		}
	})
}

func TestAnyLineLaunchesTheEndOfItsCall(t *testing.T) {
	pieces := strings.Fields("sudo env uv run sh python -m -u -n 5 A=1 x ; && | ( ) $( ${ } ' \" ` << \\ \xff")
	sdktest.Property(t, func(t *rapid.T) {
		line := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), " ")
		for _, call := range shell.Calls(line) {
			launched := shell.Launched(call)
			if len(call) > 0 && len(launched) == 0 || !slices.Equal(launched, call[len(call)-len(launched):]) {
				t.Fatalf("%q launches %q", call, launched)
			}
		}
	})
}
