package check

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"ganglion/kit/check/report"
	"ganglion/kit/run"
	"ganglion/kit/text/words"
)

// The files in a run's scratch folder.
const (
	junitFile    = "pytest.xml"
	wholeLogFile = "whole.log"
)

// goTestIsRead is a script that reads what `go test` prints, and may not expect more of it.
var goTestIsRead = words.NewPattern(`go test[^\n;|]*\| *(?:grep|awk|sed|wc|cut)\b|\$\( *go test`)

// askingForReports gives a command's variables, with those that make a tool say more and decide the same.
func (c Check) askingForReports(command run.Command, scratch string) ([]string, error) {
	env := run.Environ(slices.Clone(command.Env))
	if env == nil {
		env = os.Environ()
	}
	env.Set(wholeLogVariable, filepath.Join(scratch, wholeLogFile))
	if !goTestIsRead.In(strings.Join(append([]string{c.Line}, c.Steps...), "\n")) {
		env.Append("GOFLAGS", " ", "-test.v=true")
	}
	if !c.asksForJUnit(command.Dir, env) {
		env.Append("PYTEST_ADDOPTS", " ", `"--junitxml=`+filepath.ToSlash(filepath.Join(scratch, junitFile))+`"`)
	}
	if !slices.Contains(c.Tools(), report.Golangci) || runtime.GOOS == "windows" {
		return env, nil
	}
	err := uncapGolangci(&env, scratch)
	return env, err
}

// asksForJUnit reports whether the project has its own use for pytest's one report.
func (c Check) asksForJUnit(dir string, env run.Environ) bool {
	settings := c.Commands() + env.Get("PYTEST_ADDOPTS")
	for _, name := range []string{"pyproject.toml", "setup.cfg", "tox.ini", "pytest.ini", "pytest.toml"} {
		settings += OnDisk(dir).Read(name)
	}
	return strings.Contains(settings, "junit")
}

// uncapGolangci has it show every finding. By default it shows three alike, so mending a fourth would change nothing.
// It also gives up beside another run of itself. No variable sets either, so a script goes before it on the PATH.
func uncapGolangci(env *run.Environ, scratch string) error {
	const (
		name  = string(report.Golangci)
		flags = "--max-same-issues=0 --max-issues-per-linter=0 --uniq-by-line=false --allow-parallel-runners"
	)
	for _, dir := range filepath.SplitList(env.Get("PATH")) {
		program, err := exec.LookPath(filepath.Join(dir, name))
		if err != nil {
			continue
		}
		quoted, err := syntax.Quote(program, syntax.LangPOSIX)
		if err != nil {
			return err
		}
		script := "#!/bin/sh\nif [ \"$1\" = run ]; then shift; set -- run " + flags + " \"$@\"; fi\nexec " + quoted + " \"$@\"\n"
		env.Prepend("PATH", scratch)
		return os.WriteFile(filepath.Join(scratch, name), []byte(script), 0o700)
	}
	return nil
}
