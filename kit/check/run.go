package check

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"ganglion/kit/check/report"
	"ganglion/kit/run"
	"ganglion/kit/text/words"
	"ganglion/sdk"
)

// receiptCharacters is as much output as a runner's own receipt holds.
const receiptCharacters = 4 << 10

var (
	// innerPipe is a pipe that Strict cannot reach: in a script, in a line that is given to another shell, or on Windows.
	innerPipe  = words.NewPattern(`[^|]\| *(tail|tee|head)\b`)
	innerShell = words.NewPattern(`sh -\w*c +('[^']*'|"[^"]*")`)
	goProgress = words.NewPattern(`(?m)^(?:=== (?:RUN|PAUSE|CONT|NAME)| *--- PASS:) .*\n`)
)

// Result is one run of a check. Its texts are as they were printed, secrets included; see run.ForStorage.
type Result struct {
	sdk.Receipt
	// Printed is the standard output and then the standard error, as plain text.
	Printed string
	// Log is that, after whatever a `| tail` or `| head` cut off.
	Log    string
	Report report.Report
}

// Run runs the check's line as Strict gives it, and reads its output. The command gives all but the line.
// Where a pipe inside a script has hidden failures, the exit code is 1.
func (c Check) Run(ctx context.Context, runner run.Runner, command run.Command) (Result, error) {
	scratch, err := os.MkdirTemp("", "ganglion-check")
	if err != nil {
		return Result{}, err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // The system clears what is left.
	return c.RunWith(ctx, runner, command, scratch)
}

// RunWith is Run with the tools' reports in a folder of the caller's, for a command that runs on another machine.
func (c Check) RunWith(ctx context.Context, runner run.Runner, command run.Command, scratch string) (_ Result, err error) {
	stdout := newCapture()
	stderr := newCapture()
	command.Shell = Strict(c.Line)
	command.Env, err = c.askingForReports(command, scratch)
	if err != nil {
		return Result{}, err
	}
	command.Stdout = stdout
	command.Stderr = stderr
	receipt, err := runner.Run(ctx, command)
	receipt.Command = c.Line

	uncut := captureFile(filepath.Join(scratch, wholeLogFile))
	junit, _ := os.ReadFile(filepath.Join(scratch, junitFile)) // Most checks write none.
	printed := stdout.text(command.Encoding) + stderr.text(command.Encoding)
	beforeCut := uncut.text(command.Encoding)
	hides, cuts := c.innerPipes()
	outcomes := report.Read(report.Source{
		Commands: c.Commands(),
		Logs:     []string{relativeTo(command.Dir, beforeCut), relativeTo(command.Dir, printed)},
		Cut:      cuts || stdout.overflowed() || stderr.overflowed() || uncut.overflowed(),
		JUnit:    junit,
	})
	result := Result{Receipt: receipt, Printed: printed, Log: beforeCut + printed}
	result.Report = report.Report{Passed: receipt.Passed(), Outcomes: outcomes}
	if hides && receipt.Passed() && result.Report.HasErrors() {
		result.ExitCode = 1
		result.Report.Passed = false
	}
	if slices.Contains(result.Report.Tools(), report.GoTest) {
		result.Log = goProgress().ReplaceAllString(result.Log, "")
		result.Output = run.Last(goProgress().ReplaceAllString(printed, ""), receiptCharacters)
	}
	return result, err
}

// Receipt runs the check for a caller who needs only to know how it ended. It asks tools for reports only where a script may hide a failure.
func (c Check) Receipt(ctx context.Context, runner run.Runner, command run.Command) (sdk.Receipt, error) {
	if hides, _ := c.innerPipes(); hides {
		result, err := c.Run(ctx, runner, command)
		return result.Receipt, err
	}
	command.Shell = Strict(c.Line)
	receipt, err := runner.Run(ctx, command)
	receipt.Command = c.Line
	return receipt, err
}

// innerPipes reports whether a script may lose a tool's exit code in a pipe, and whether it may lose output.
func (c Check) innerPipes() (hides, cuts bool) {
	isMadeStrict := func(step string) bool { return runtime.GOOS != "windows" && strings.Contains(c.Line, step) }
	inner := slices.DeleteFunc(slices.Clone(c.Steps), isMadeStrict)
	for _, step := range append(inner, innerShell().FindAllString(c.Line, -1)...) {
		if match := innerPipe().FindStringSubmatch(step); match != nil && len(toolsNamed(step))+len(LauncherFiles(step)) > 0 {
			hides = true
			cuts = cuts || match[1] != "tee"
		}
	}
	return hides, cuts
}

// relativeTo shortens the paths in a folder. They then hold in any copy of it.
func relativeTo(dir, text string) string {
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return text
	}
	return strings.ReplaceAll(text, resolved+string(filepath.Separator), "")
}
