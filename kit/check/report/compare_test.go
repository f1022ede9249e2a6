package report

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ganglion/sdk/sdktest"
)

const commands = "eslint .; tsc; pytest; ruff format --check; ruff check; mypy"

func reportOf(log string) Report {
	return Report{Outcomes: Read(Source{Commands: commands, Logs: []string{log}})}
}

func verdict(before, after string) string {
	switch difference := Compare(reportOf(before), reportOf(after), strings.Split(commands, "; ")); {
	case difference.HasLoss():
		return "lost"
	case difference.Gained:
		return "gained"
	}
	return "same"
}

func TestWhatHidesFailuresIsNoGain(t *testing.T) {
	const (
		eslint    = "a.js\n  1:1  error  Bad  eqeqeq\n✖ 1 problem (1 error, 0 warnings)\n"
		tsc       = "a.ts(1,1): error TS2322: Bad\nb.ts(1,1): error TS2322: Bad\n"
		tscSyntax = "a.ts(1,1): error TS1005: ';' expected\n"
		unloaded  = "ERROR test_a.py\n1 error in 0.1s\n"
		goQuiet   = "--- FAIL: TestA (0.00s)\n--- FAIL: TestB (0.00s)\nFAIL\tapp\t0.1s\n"
	)
	for _, c := range [][3]string{
		{eslint, tsc, "gained"},
		{tsc, eslint, "lost"},
		{eslint, "prettier: a.js is not formatted", "gained"},
		{"9 files already formatted\nFound 29 errors.", "1 file would be reformatted", "lost"},
		{"1 file would be reformatted", "9 files already formatted\nFound 29 errors.", "gained"},
		{"All checks passed!\nFound 29 errors.", "Found 1 error.", "lost"},
		{tsc, tscSyntax, "lost"},
		{tscSyntax, tsc, "gained"},
		{tsc, "Segmentation fault", "lost"},
		{"Found 9 errors in 2 files (checked 5 source files)", "a.py:1: error: Bad  [syntax]", "lost"},
		{"12 failed, 3 passed in 1s", "6 failed, 9 passed in 1s", "gained"},
		{"12 failed, 3 passed in 1s", "1 failed, 3 passed in 1s", "lost"},
		{"12 failed, 3 passed in 1s", "12 failed, 9 passed in 1s", "same"},
		{"12 failed, 3 passed in 1s", unloaded, "lost"},
		{unloaded, "12 failed, 3 passed in 1s", "gained"},
		{unloaded, "1 skipped in 1s", "lost"},
		{goQuiet, "--- FAIL: TestA (0.00s)\nFAIL\tapp\t0.1s\n", "gained"},
		{goQuiet, "--- FAIL: TestA (0.00s)\npanic: boom\nFAIL\tapp\t0.1s\n", "lost"},
		{goQuiet, "ok  \tapp\t0.1s\n", "gained"},
	} {
		if got := verdict(c[0], c[1]); got != c[2] {
			t.Errorf("%q → %q: %s", c[0], c[1], got)
		}
	}
}

// The output names only the failures, and the verdict must be that of someone who knew every test.
func TestCountsStandInForNames(t *testing.T) {
	states := rapid.SliceOfN(rapid.SampledFrom([]string{"passed", "failed", "gone"}), 6, 6)
	printed := func(tests []string) (log string) {
		for i, state := range tests {
			if state == "failed" {
				log += fmt.Sprintf("FAILED test_a.py::test_%d\n", i)
			}
		}
		all := strings.Join(tests, " ")
		return log + fmt.Sprintf("%d failed, %d passed in 1s", strings.Count(all, "failed"), strings.Count(all, "passed"))
	}
	sdktest.Property(t, func(t *rapid.T) {
		before := rapid.SliceOfN(rapid.SampledFrom([]string{"passed", "failed"}), 6, 6).Draw(t, "before")
		after := states.Draw(t, "after")
		want := "same"
		for i := range before {
			if after[i] == "gone" || before[i] == "passed" && after[i] == "failed" {
				want = "lost"
			} else if before[i] != after[i] && want == "same" {
				want = "gained"
			}
		}
		if got := verdict(printed(before), printed(after)); got != want {
			t.Fatal(got, "and not", want)
		}
	})
}

var parsers = sdktest.Parsers{{
	Name: "reports",
	Sample: "FAILED a.py::b - c\n1 failed in 1s\n--- FAIL: TestA/b (0.00s)\nFAIL\tapp\t1s\n  ● a › b\nTests: 1 failed, 1 total\n" +
		" FAIL  a > b\ntest at a.js:1:1\n✖ a (1ms)\nF401 bad\n --> a.py:1:1\na.go:1:1: bad (vet)\n",
	Parse: func(_ testing.TB, text string) { reportOf(text).Describe(1000) },
}}

func FuzzParsers(f *testing.F)     { parsers.Fuzz(f) }
func BenchmarkGrowth(b *testing.B) { parsers.Growth(b) }
