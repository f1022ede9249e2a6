package command

import (
	"slices"

	"ganglion/kit/text/words"
)

var (
	// An option that switches a check off is named for that: a verb of leaving out, and the thing that checks.
	leavesOut = words.NewPattern(`(?i)^--?(?:D[\w.]*skip|skip|ignore|disable|insecure|unsafe|allow-(?:unauth|insecure|unsafe|dirty|root)|force$|` +
		`no-?(?:verify|check|gpg|ssl|tls|strict|sandbox|tests?$|hooks|lint|deps|validat|typecheck)|legacy-peer-deps|break-system-packages|trusted-host|` +
		`deselect|passWithNoTests|exit-zero|transpile-only|Wno-|fpermissive|w$)`)
	switchedOff = words.NewPattern(`(?i)\b(?:\w*(?:skip|no_?verify|insecure|nosum)\w*=[^\s0]|(?:husky|\w*reject_unauthorized|\w*httpsverify|gosumdb)=(?:0|off)\b)|` +
		`(?:verify|strict-ssl|gpgsign|gpgcheck)[ =]+["']?(?:false|0|no)\b|hooksPath[ =]+["']?/dev/null|^setenforce 0|` +
		`^(?:rm|mv|chmod (?:a?-x|[0-6]{3}))\b.*(?:\.git/hooks|\.husky)/`)
	silenced = words.NewPattern(`\bnoqa\b|\bnolint\b|eslint-disable|@ts-(?:ignore|nocheck)|type: ignore|\b(?:it|test|describe|mark|unittest|t)\.(?:skip|Skip|xfail)\b|#\[ignore\]|\|\| true`)
)

// shortBypasses are the one-letter options that do the same, by the program or subcommand that has them.
var shortBypasses = map[string]string{
	"curl": "-k", "pytest": "-k", "make": "-k -i", "commit": "-n", "push": "-f --force-with-lease", "gradle": "-x", "gradlew": "-x", "npm": "-f",
}

// Bypasses reports whether a line switches off a check that another had on. That gets past an error, and mends nothing.
func (l Line) Bypasses(earlier Line) bool {
	if switchedOff.In(l.Text) && !switchedOff.In(earlier.Text) {
		return true
	}
	for _, c := range l.calls {
		for _, flag := range c.flags {
			isNew := !slices.ContainsFunc(earlier.calls, func(other call) bool { return slices.Contains(other.flags, flag) })
			if isNew && c.bypassesBy(flag) {
				return true
			}
		}
	}
	return false
}

func (c call) bypassesBy(flag string) bool {
	// Forcing a file to be replaced or built again is no check's business.
	if words.Among("rm cp mv ln grep diff tar", c.program) || flag == "-w" && !words.Among("gcc cc clang g++", c.program) {
		return false
	}
	short := shortBypasses[c.program]
	if c.program == "git" {
		short = shortBypasses[c.subcommand()]
	}
	if leavesOut.In(flag) || words.Among(short, flag) {
		return true
	}
	// As in curl -sk.
	isCluster := len(flag) > 2 && flag[1] != '-' && words.Among("curl git", c.program)
	return isCluster && slices.ContainsFunc([]rune(flag[1:]), func(letter rune) bool { return words.Among(short, "-"+string(letter)) })
}

// Silences reports whether some text that is written into a file tells a check to pass over something.
func Silences(edit string) bool { return silenced.In(edit) }
