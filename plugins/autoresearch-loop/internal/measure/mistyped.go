package measure

import (
	"os"
	"path/filepath"
	"strings"

	"ganglion/kit/check"
	"ganglion/kit/run"
	"ganglion/kit/run/shell"
	"ganglion/kit/text/words"
	"ganglion/sdk"
)

const (
	noMakeTarget = `(?m)^make: \*\*\* No (?:rule to make target '[^']*'\.|targets specified)`
	noNpmScript  = `npm (?:error|ERR!) (?:Missing script|enoent Could not read package\.json)`
)

// checker is a program that no edit would write.
const checker = `(?:pytest|tox|ruff|mypy|uv|python3?|jest|vitest|eslint|tsc|node|npm|npx|go|golangci-lint|cargo)`

var (
	noSuchTarget  = words.NewPattern(noMakeTarget + `|` + noNpmScript)
	noSuchChecker = words.NewPattern(`(?m): ` + checker + `: (?:(?:command )?not found|No such file or directory)$|: No module named ` + checker + `$`)
)

// isMistyped tells a mistyped command from a check that fails because something that it calls is yet to be written.
func isMistyped(line, dir string, receipt sdk.Receipt) bool {
	if !receipt.Passed() && noSuchChecker.In(receipt.Output) {
		return true
	}
	calls := shell.Calls(line)
	if len(calls) != 1 {
		return false
	}
	if noSuchTarget.In(receipt.Output) {
		return true
	}
	if !run.DidNotStart(receipt) || len(calls[0]) == 0 {
		return false
	}
	program := calls[0][0]
	for _, script := range check.Scripts(line) {
		if _, err := os.Stat(filepath.Join(dir, script)); err == nil {
			return receipt.ExitCode == run.NotExecutable && strings.Contains(program, "/")
		}
	}
	return program != "exit"
}
