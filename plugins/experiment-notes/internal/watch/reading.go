package watch

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"ganglion/kit/redact"
	"ganglion/kit/run/command"
	"ganglion/kit/text/words"
	"ganglion/plugins/experiment-notes/internal/advice"
	"ganglion/plugins/experiment-notes/internal/fix"
	"ganglion/plugins/experiment-notes/internal/signature"
	"ganglion/plugins/experiment-notes/internal/store"
	"ganglion/sdk"
)

// reading is what a line's exit code and output show of each of its steps.
type reading struct {
	result sdk.ToolResult
	steps  []command.Step
	// task is the step that the line is for, or the one that failed. It is -1 for an empty line.
	task   int
	failed bool
	// complaint is the offset in the output at which a program says that it failed, or -1.
	complaint int
}

func read(line string, result sdk.ToolResult) *reading {
	r := &reading{result: result, steps: command.Steps(line), complaint: -1}
	r.task = fix.MainStep(r.steps)
	if r.task < 0 || result.Running {
		return r
	}
	exited := !result.NoExitCode && result.ExitCode != 0
	if exited || r.isHidden() {
		r.complaint = signature.FirstFailure(result.Output)
	}
	task := r.steps[r.task]
	last := r.steps[len(r.steps)-1]
	switch code, echoed := r.echoedCode(r.task); {
	case echoed:
		r.failed = task.Failed(code, result.Output)
	case exited && (task.Decides || len(r.steps) == 1 && task.Sight != command.Some):
		r.failed = command.Parse(line).Failed(result.ExitCode, result.Output) && (task.Changes() || len(r.steps) == 1 || task.Text == last.Text)
	case exited && slices.Contains([]int{130, 143}, result.ExitCode):
	case result.Fragment:
		r.failed = r.isHidden() && signature.FragmentFails(result.Output)
	default:
		r.failed = r.isHidden() && r.complaint >= 0 && !r.readsOldLog()
	}
	if r.failed {
		r.blameByName()
	}
	return r
}

// isHidden reports whether the line does work whose exit code it does not give.
func (r *reading) isHidden() bool {
	task := r.steps[r.task]
	return task.Changes() && task.Edited == nil && (r.result.NoExitCode || !task.Decides)
}

func (r *reading) readsOldLog() bool {
	return slices.ContainsFunc(r.steps, func(step command.Step) bool { return step.ReadsOldLog })
}

// echoedCode finds what `; echo "exit=$?"` printed for a step.
func (r *reading) echoedCode(i int) (code int, found bool) {
	before, after, echoes := strings.Cut(r.steps[i].Echo, "\x00")
	if !echoes {
		return 0, false
	}
	pattern, err := regexp.Compile(`(?m)` + regexp.QuoteMeta(before) + `(\d{1,3})` + regexp.QuoteMeta(after) + `\r?$`)
	if err != nil {
		return 0, false
	}
	var codes []string
	for _, at := range pattern.FindAllStringSubmatchIndex(r.result.Output, -1) {
		if before != "" || at[0] == 0 || r.result.Output[at[0]-1] == '\n' {
			codes = append(codes, r.result.Output[at[2]:at[3]])
		}
	}
	later := 0 // Steps after it that print theirs in the same words.
	for _, step := range r.steps[i+1:] {
		if step.Echo == r.steps[i].Echo {
			later++
		}
	}
	if len(codes) <= later {
		return 0, false
	}
	code, err = strconv.Atoi(codes[len(codes)-1-later])
	return code, err == nil
}

// blameByName moves a failure to an earlier step whose program the error names, as in `mkdir x && make` and `make | tail; ./app`.
func (r *reading) blameByName() {
	if r.complaint < 0 {
		return
	}
	names := func(step command.Step) bool {
		said := "\n" + r.result.Output[r.complaint:]
		program := step.Program()
		return program != "" && step.Changes() && (strings.Contains(said, "\n"+program+": ") || strings.Contains(said, "\n"+program+" error "))
	}
	if at := slices.IndexFunc(r.steps[:r.task], names); at >= 0 && r.steps[at].Program() != r.steps[r.task].Program() {
		r.task = at
	}
}

// mayHideKnownError is for output in which no program plainly says that it failed.
func (r *reading) mayHideKnownError() bool {
	if r.task < 0 || r.failed || r.result.Running || !r.isHidden() || r.readsOldLog() {
		return false
	}
	_, echoed := r.echoedCode(r.task)
	return !echoed && signature.MayHoldAnError(r.result.Output)
}

// lookUp takes the line for a failure if its output is an error that the same program is known to fail with.
func (r *reading) lookUp(tx *store.Tx, agent string) error {
	if !tx.HasSubject(r.steps[r.task].Text) {
		return nil
	}
	f := r.failure()
	if len(f.Signature.Lines) == 0 {
		return nil
	}
	notes, err := advice.Known(tx, agent, f)
	r.failed = len(advice.Fixes(notes, f.Dir)) > 0
	return err
}

func (r *reading) dirOf(i int) string {
	return command.Within(filepath.ToSlash(r.result.Dir), r.steps[i].Dir)
}

// failure is the task as one, with its secrets removed.
func (r *reading) failure() advice.Failure {
	output := r.withoutEchoes(r.result.Output)
	// What the line's looks print may well have the word "error" in it.
	if r.complaint >= 0 && slices.ContainsFunc(r.steps, r.showsFiles) {
		output = signature.Complaints(output)
	}
	output = redact.Echoes(output, redact.Values(r.result.Command))
	text := redact.Secrets(r.steps[r.task].Text)
	f := advice.Failure{Command: text, Dir: r.dirOf(r.task), Output: output, Signature: signature.Of(text, output)}
	if r.result.Fragment {
		f.Signature = signature.Of(text, signature.FragmentMark+output)
	}
	return f
}

func (r *reading) showsFiles(step command.Step) bool {
	return !step.Changes() && step.Text != r.steps[r.task].Text && !step.ShowsOwnLog && !strings.HasPrefix(step.Text, "echo")
}

// withoutEchoes drops the lines that the line prints itself, such as "exit=1" and "--- build".
func (r *reading) withoutEchoes(output string) string {
	var patterns []string
	for _, step := range r.steps {
		if step.Says != "" {
			patterns = append(patterns, anyValue().ReplaceAllString(regexp.QuoteMeta(step.Says), `\d*`))
		}
	}
	said, err := regexp.Compile(`(?m)^(?:` + strings.Join(patterns, "|") + `)\r?$\n?`)
	if err != nil || patterns == nil {
		return output
	}
	return said.ReplaceAllString(output, "")
}

var anyValue = words.NewPattern(`\\\$(?:\\\?|\\\{PIPESTATUS\\\[0\\\]\\\})`)

// passed reports whether a step is shown to have succeeded, where it had failed with an error before.
func (r *reading) passed(i int, earlier *failure) bool {
	step := r.steps[i]
	if code, echoed := r.echoedCode(i); echoed {
		return code == 0
	}
	switch {
	case r.result.Running || r.failed:
		return false
	case step.Decides && !r.result.NoExitCode:
		return r.result.ExitCode == 0
	case !step.WouldShow(earlier.Error) || step.Sight == command.Start && strings.Count(r.result.Output, "\n") >= 9 || r.result.Fragment && r.result.Output == "":
		return false
	}
	// All that can be seen is that the error is gone.
	if earlier.Error == "" || signature.FirstFailure(r.result.Output) >= 0 {
		return false
	}
	now := signature.Of(earlier.Command, r.withoutEchoes(r.result.Output))
	wasPlain := signature.FirstFailure(earlier.Error) >= 0
	return wasPlain || now.Key != earlier.Key && !now.Overlaps(signature.Of(earlier.Command, earlier.Error))
}
