package signature

import (
	"slices"
	"strings"

	"ganglion/kit/text/words"
)

// verdictLines at each end of some output are searched for a failure.
const verdictLines = 150

// cueParts let most lines pass without a pattern, since every command that succeeds pays for this.
var cueParts = []string{
	"rror", "RROR", "ERR!", "atal", "ATAL", "FAIL", "fail", "***", "panic", "Traceback", "not found", "No such", "denied", "annot", "not ok",
	"E: ", ".go:", "go: ", "rejected", "curl: ", "bad interpreter", "undefined reference", "Segmentation", "CONFLICT", "Exception", "错误", "失败", "未找到",
}

// failing is how programs say that they have failed, as against a warning, a count of no errors, or a line of source.
var failing = words.NewPattern(`^(?:` +
	`(?:[\w./+-]+(?::\d+)*: )*(?:(?i:fatal error|error|fatal)(?:\[\w+\]| [A-Z]+\d+)?|panic|E|错误|致命错误)[:：] ?\S` +
	`|\S+\(\d+,\d+\): error |Traceback \(most recent|(?:Uncaught )?[\w.]*(?:Error|Exception)(?: \[\w+\])?(?::|$)` +
	`|npm (?:error|ERR!) | ?ERR_PNPM|g?make\S*: \*\*\* |\[ERROR\]|BUILD FAIL|CMake Error|CONFLICT \(| ! \[rejected\]|curl: \(\d+\)|Segmentation fault` +
	`|(?:--- )?FAIL(?:ED)?\b|not ok \d|(?:#|ℹ) fail [1-9]|=* ?[1-9]\d* failed\b|Tests: +[1-9]\d* failed|test result: FAILED` +
	`|\S+\.go:\d+:\d+: |go: (?:.*(?:cannot|missing|inconsistent|not found|requires|error|needed))|\S+: No module named ` +
	`|\S+: .*(?:not found|No such file or directory|Permission denied|bad interpreter|undefined reference|can't open|未找到命令|Error \d+$)` +
	`)`)

// looking is the complaint of a program that only looks, which a line often has beside its real work.
var looking = words.NewPattern(`^(?:ls|cat|head|tail|grep|find|stat|which|file|wc|diff): `)

// FirstFailure gives the offset of the first line in which a program says that it failed, or -1. It is for output with no exit code.
func FirstFailure(output string) int {
	offset := 0
	last := strings.Count(output, "\n")
	number := 0
	for line := range strings.Lines(output) {
		isNearAnEnd := number < verdictLines || number > last-verdictLines
		if isNearAnEnd && slices.ContainsFunc(cueParts, func(part string) bool { return strings.Contains(line, part) }) {
			plain := colour().ReplaceAllString(strings.TrimRight(line[:min(len(line), maxLineBytes)], "\r\n"), "")
			if failing.In(plain) && !looking.In(plain) && !strings.Contains(strings.ToLower(plain), "warning") {
				return offset
			}
		}
		offset += len(line)
		number++
	}
	return -1
}

// Complaints keeps only such lines.
func Complaints(output string) string {
	var kept strings.Builder
	for line := range strings.Lines(output) {
		if FirstFailure(line) == 0 {
			kept.WriteString(line)
		}
	}
	return kept.String()
}

// FragmentFails is FirstFailure for output whose line breaks are lost, so that a line may start at any word.
func FragmentFails(fragment string) bool {
	for rest, more := fragment, true; more; _, rest, more = strings.Cut(rest, " ") {
		if FirstFailure(rest) == 0 {
			return true
		}
	}
	return false
}

// MayHoldAnError is a quick test for output that is worth looking up: it is short, or has a word of failure near its end.
func MayHoldAnError(output string) bool {
	const endBytes = 2000
	end := strings.ToLower(output[max(0, len(output)-endBytes):])
	return strings.Count(strings.TrimSpace(output), "\n") < maxKeyLines && strings.TrimSpace(output) != "" ||
		slices.ContainsFunc([]string{"error", "fail", "fatal", "not ", "n't", "missing", "invalid", "unable", "refus", "错", "失败", "无法"},
			func(part string) bool { return strings.Contains(end, part) })
}
