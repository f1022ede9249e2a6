//go:build unix

package check

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"ganglion/kit/run"
	"ganglion/kit/run/local"
	"ganglion/sdk/sdktest"
)

func TestPipes(t *testing.T) {
	dir := t.TempDir()
	sdktest.NoError(t, os.WriteFile(filepath.Join(dir, "run-tests.sh"), []byte("seq 50000; exit 3"), 0o600))
	type ending struct {
		Code   int
		Output string
	}
	for line, want := range map[string]ending{
		"sh run-tests.sh 2>&1 | tail -1":                {3, "50000\n"},
		"sh run-tests.sh | tee log > /dev/null":         {3, ""},
		"sh run-tests.sh | grep -v 0 | tail -n1":        {3, "49999\n"},
		"sh run-tests.sh | head -1":                     {3, "1\n"},
		"sh run-tests.sh | tail -1 && echo next":        {3, "50000\n"},
		"sh run-tests.sh | tail -1 || echo mended":      {0, "50000\nmended\n"},
		"! sh run-tests.sh | tail -1":                   {0, "50000\n"},
		"cd . &&\n(echo a; exit 2)|tail # why":          {2, "a\n"},
		"set -e; { false | cat; } | tee log; echo on":   {1, ""},
		"if false | tail; then echo a; else echo b; fi": {0, "b\n"},
		"echo '中 | tail' | tail":                        {0, "中 | tail\n"},
		"echo a | tee /nowhere/log 2>/dev/null":         {1, "a\n"},

		"yes | head -1":                           {0, "y\n"},
		"yes | head -2 | tail -1":                 {0, "y\n"},
		"sh run-tests.sh | grep -q 7":             {0, ""},
		"grep none run-tests.sh | tail":           {0, ""},
		"echo $(false | tail)ok":                  {0, "ok\n"},
		"cat <<END | tail -1\na\nb\nEND":          {0, "b\n"},
		"< run-tests.sh wc -w | tr -d ' ' | tail": {0, "4\n"},
	} {
		for _, shell := range []string{"sh", "bash"} {
			cmd := exec.Command(shell, "-c", Strict(line))
			cmd.Dir = dir
			output, _ := cmd.Output()
			if got := (ending{cmd.ProcessState.ExitCode(), string(output)}); got != want {
				t.Errorf("%s: %s gives %+v", shell, line, got)
			}
		}
	}
}

func TestOutputBecomesPlainLines(t *testing.T) {
	line := `printf '\357\273\277a\r\n\033[1;32mb\033[0m\r\033]8;;x\007c'; printf d >&2 | tail`
	result, err := Check{Line: line}.Run(t.Context(), local.Runner{}, run.Command{Dir: t.TempDir()})
	sdktest.NoError(t, err)
	sdktest.Equal(t, result.Printed, "a\nb\nc\nd\n")
	sdktest.Equal(t, result.Command, line)
}

func TestOnlyTheMiddleOfALongOutputIsLost(t *testing.T) {
	long := newCapture()
	_, _ = long.Write([]byte("first\n"))
	for range 3 * keptBytes / 1000 {
		_, _ = long.Write(append(make([]byte, 998), '1', '\n'))
	}
	_, _ = long.Write([]byte("last"))
	text := long.text("")
	sdktest.Equal(t, []string{text[:6], text[len(text)-5:]}, []string{"first\n", "last\n"})
	sdktest.Equal(t, len(text) <= 2*keptBytes+10 && long.overflowed(), true)
}
