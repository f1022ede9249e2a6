package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"ganglion": main}) }

func TestScripts(t *testing.T) {
	example := filepath.Join(t.TempDir(), "word-count.exe")
	if output, err := exec.Command("go", "build", "-o", example, "../../examples/word-count").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	binary, err := os.ReadFile(example)
	if err != nil {
		t.Fatal(err)
	}
	skill, _ := filepath.Abs("../../examples/word-count/SKILL.md")
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			env.Vars = append(
				env.Vars,
				"OPENCLAW_STATE_DIR="+env.WorkDir,
				"GBK=\xd5\xd2\xb2\xbb\xb5\xbd\xce\xc4\xbc\xfe",
				"EXAMPLE="+example,
				"EXAMPLE_SKILL="+skill,
				fmt.Sprintf("EXAMPLE_SHA=%x", sha256.Sum256(binary)),
			)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

// exits runs ganglion, and checks its exit code: exits 2 memory save.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if failure, ok := ts.Exec("ganglion", args[1:]...).(*exec.ExitError); ok { //nolint:errorlint // Never wrapped.
		code = failure.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d", code)
	}
}
