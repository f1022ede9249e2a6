package tasks

import (
	"fmt"
	"slices"
	"strings"

	"ganglion/kit/redact"
	"ganglion/plugins/task-tree/reply"
)

// A secret in a goal reaches its scripts through the environment, so the model never sees it.
const secretVariable = "GANGLION_HIDDEN_%d"

const secretRules = `
$GANGLION_HIDDEN_1 and the like are environment variables with values that you are not shown. Read them in the script, and never print them.`

// secrets start with the goal's, so a part that the model wrote has them under the same numbers.
func (j job) secrets() []string {
	return redact.Values(strings.Join(append(slices.Clip(j.lineage), j.Title), "\n"))
}

func (j job) withVariables(text string) string {
	return redact.Named(text, j.secrets(), "$"+secretVariable)
}

func (j job) environment() (variables []string) {
	for i, secret := range j.secrets() {
		variables = append(variables, fmt.Sprintf(secretVariable+"=%s", i+1, secret))
	}
	return variables
}

// hidesCode reports whether the owner would be asked to approve code that the mask partly covers.
func hidesCode(answer reply.Reply) bool {
	return redact.HidesCode(codeOf(answer)) || slices.ContainsFunc(answer.Subtasks, func(part reply.Subtask) bool { return redact.HidesCode(part.Check) })
}

// copiesMask reports whether a mended script has the mask that covered a part of the last one.
func copiesMask(j job, log taskLog, answer reply.Reply) bool {
	return strings.Contains(codeOf(answer), redact.Marker) && strings.Contains(lastScript(log), redact.Marker) && len(j.secrets()) > 0
}
