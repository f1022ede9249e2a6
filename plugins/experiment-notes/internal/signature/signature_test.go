package signature

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ganglion/sdk/sdktest"
)

// These are tools that the corpus cannot run. § stands for each of the two values in turn.
func TestWhatTellsErrorsApart(t *testing.T) {
	for _, c := range []struct {
		output, a, b string
		same         bool
	}{
		{"Error response from daemon: pull access denied for §, repository does not exist", "shop", "blog", true},
		{"network § declared as external, but could not be found", "proxy", "backend", true},
		{"a.ts:3:1 - error TS2532: Object is possibly 'undefined'.\n\nFound §", "1 error in a.ts:3", "2 errors in 2 files.", true},
		{"Error: listen EADDRINUSE: address already in use :::§", "3000", "8080", true},
		{"\x1b[31m§: foo: command not found\x1b[0m\r\n", "bash: line 1", "/bin/sh: 4", true},

		{"FAILED tests/t.py::test_a - assert § == 200", "401", "500", false},
		{"error[E0432]: unresolved import `§`", "serde", "tokio", false},
		{`psql:a.sql:1: ERROR:  extension "§" is not available`, "vector", "postgis", false},
		{"E       fixture '§' not found", "mocker", "httpx_mock", false},
		{"#8 1.2 §\n#8 ERROR: process \"sh\" did not complete successfully: exit code: 1",
			"Your lockfile needs to be updated", "useradd: UID 1000 is not unique", false},
		{"ssh: connect to host db port 22: §", "Connection refused", "Connection timed out", false},
	} {
		a, b := Of("run", strings.Replace(c.output, "§", c.a, 1)), Of("run", strings.Replace(c.output, "§", c.b, 1))
		if (a.Key == b.Key) != c.same {
			t.Errorf("%q and %q", a.Key, b.Key)
		}
	}
	if Of("make a", "make: *** [a] Error 1").Key == Of("make b", "make: *** [b] Error 1").Key || Of("a", "").Key == Of("b", "").Key {
		t.Error("an output that says nothing matched another command's")
	}
}

// A note keeps only the excerpt, and must be found by the whole output.
func TestAnExcerptGivesTheSameKey(t *testing.T) {
	line := rapid.SampledFrom([]string{
		"", "building", "linking", "done with a", "step 4", "error: no space", "fatal: bad 'x'", "cannot open /a/b",
		"Error 7: odd", "hint: retry", "    ^",
		"Traceback (most recent call last):", "KeyboardInterrupt", "ValueError: bad",
		"make: *** [a] Error 1", "exit status 1", "找不到文件",
	})
	sdktest.Property(t, func(t *rapid.T) {
		whole := Of("run a", strings.Join(rapid.SliceOfN(line, 0, 9).Draw(t, "lines"), "\n"))
		if again := Of("run a", whole.Excerpt); again.Key != whole.Key {
			t.Fatalf("%+v became %+v", whole, again)
		}
	})
}

var parsers = sdktest.Parsers{{
	Name:   "errors",
	Sample: "Traceback:\n  File \"/tmp/a.py\", line 3\nKeyError: 'x' (pid 12)\n",
	Parse:  func(_ testing.TB, text string) { Of("python a.py", text) },
}}

func FuzzParsers(f *testing.F)     { parsers.Fuzz(f) }
func BenchmarkGrowth(b *testing.B) { parsers.Growth(b) }
