// Package signature reduces a command's error output to what stays the same when the error returns.
package signature

import (
	"slices"
	"strings"

	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

const (
	maxKeyLines  = 3
	maxLineBytes = 400
	maxLines     = 2000
)

// Signature identifies an error.
type Signature struct {
	// Key is the same for two occurrences of one error.
	Key string
	// Excerpt is the lines that the key was made from, as they were printed. It gives the same key again.
	Excerpt string
	// Lines are the wordings of all the lines that state the error, if they say anything in particular.
	Lines []string
}

// The patterns in this package run on text as printed, since letter case tells a code from a word.
var (
	colour = words.NewPattern(`\x1b\[[0-9;?]*[A-Za-z]`)
	// aside is a line that accompanies an error: advice, a stack frame, a quoted source line.
	aside = words.NewPattern(`(?i)^\s*(?:(?:npm )?(?:warn(?:ing)?|notice)\b|\[?(?:hint|note|help|info|debug|usage)[\]:]|at \S|file "` +
		`|traceback |throw |raise |return |[\^~|>]|\d+ +\||(?:npm error )?(?:did you mean|to see a list)|npm error {2,}` +
		`|during handling|the above exception|-->|(?:try|run|see|use) ['"\x60])|: (?:warning|note): `)
	cue = words.NewPattern(`(?i)error|\berr\b|fatal|fail|cannot|can't|could not|couldn't|not found|no such|denied|refus|exception` +
		`|panic|invalid|unknown|unrecognized|unable|missing|unexpected|rejected|conflict|timed out|not a |no rule|not permitted` +
		`|already|does not|doesn't|^\S+:\d+(?::\d+)?: |^(?:curl|go|\w+): .|错误|失败|找不到|无法|拒绝|不是|没有`)
	// wrapper is a line that says only that something beneath it failed.
	wrapper = words.NewPattern(`(?i)^(?:g?make\S*: \*\*\* \[.*\] error \d+.*|exit (?:status|code):? \d+` +
		`|\(?command (?:exited|failed).*|fail(?:ed|ure)?\b[^:]*|errors?:?|npm (?:error|err!)(?: a complete log.*` +
		`| (?:path|errno|syscall|location|workspace|command|lifecycle|code \d).*)?|compilation terminated\.|collect2: .*` +
		`|.*aborting due to.*|.*could not compile.*|(?:found )?\d+ errors?\b.*|errors +files|.*did not complete successfully.*|[-=]+` +
		`|(?:errno|syscall|path|address|port): .*)$`)
	raised = words.NewPattern(`^[A-Za-z_][\w.]*(?::|$)`)
)

// Of gives the signature of a failed command. Where the output says nothing in
// particular, the key includes the command, so that it matches no other.
func Of(command, output string) Signature {
	lines, telling := keyLines(output)
	values := argumentsOf(command)
	var keys, kept []string
	for _, line := range lines {
		if key := normalize(line, values); !slices.Contains(keys, key) {
			keys = append(keys, key)
			kept = append(kept, line)
		}
	}
	// The last lines are kept too, since they are what `| tail` will show.
	if len(kept) > 2*maxKeyLines {
		kept = slices.Delete(kept, maxKeyLines, len(kept)-maxKeyLines)
	}
	if !telling {
		kept = lines
	}
	sig := Signature{Key: strings.Join(keys[:min(len(keys), maxKeyLines)], "\n"), Excerpt: strings.Join(kept, "\n")}
	if !telling || isVague(sig.Key) {
		sig.Key += "\n$ " + lang.OneLine(temporary().ReplaceAllString(command, "_"))
	} else {
		sig.Lines = keys
	}
	return sig
}

var (
	temporary = words.NewPattern(`(?:/tmp|/var/folders)/\S+`)
	// vague errors have as many causes as there are programs.
	vague = words.NewPattern(`^(?:[_\W]|\b(?:e|error|fatal|failed|fail|assertionerror|assert|test|tests|exception|killed)\b)*$`)
)

func isVague(key string) bool { return vague.In(strings.ToLower(key)) }

// keyLines picks the lines that state the error, and reports whether they say more than that there was one.
func keyLines(output string) (lines []string, telling bool) {
	all := strings.FieldsFunc(colour().ReplaceAllString(output, ""), func(r rune) bool { return r == '\n' || r == '\r' })
	if len(all) > maxLines {
		all = slices.Delete(all, maxLines/2, len(all)-maxLines/2)
	}
	var stated, others, wrappers []string
	inTraceback, exception := false, ""
	for i, raw := range all {
		line := strings.ToValidUTF8(strings.TrimSpace(raw[:min(len(raw), maxLineBytes)]), "")
		switch {
		case strings.HasPrefix(line, "Traceback (most recent"), strings.HasPrefix(line, `File "`):
			inTraceback = true
		case inTraceback:
			// Python's last exception is the error; what it quotes on the way is not.
			if raised.In(raw) && !aside.In(line) && !wrapper.In(line) {
				exception = line
				inTraceback = false
			}
		case line == "" || aside.In(line), i+1 < len(all) && isCaret(all[i+1]):
		case wrapper.In(line):
			wrappers = append(wrappers, line)
		case len(stated) < 10*maxKeyLines && (cue.In(withoutPaths(line)) || FirstFailure(line) == 0):
			stated = append(stated, line)
		default:
			others = append(others, line)
		}
	}
	switch {
	case exception != "":
		return []string{exception}, true
	case len(stated) > 0:
		return stated, true
	case len(others) > 0:
		// With no word of failure in it, only a short output is likely to be about the failure.
		return others[max(0, len(others)-maxKeyLines-1):], len(others) <= maxKeyLines
	}
	return wrappers[:min(len(wrappers), maxKeyLines)], false
}

// isCaret reports whether a line points into the source line above it.
func isCaret(line string) bool {
	return strings.Contains(line, "^") && strings.Trim(line, " \t^~") == ""
}

// withoutPaths keeps a file called errors.go from making its line an error.
func withoutPaths(line string) string {
	if !strings.Contains(line, "/") {
		return line
	}
	return path().ReplaceAllString(line, "_")
}
