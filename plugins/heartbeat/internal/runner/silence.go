package runner

import (
	"strings"
	"unicode/utf8"

	"ganglion/kit/text/words"
)

// longestAllClear is how many characters may go with HEARTBEAT_OK, as in OpenClaw.
const longestAllClear = 300

var (
	thinking = words.NewPattern(`(?is)^\s*<(?:think(?:ing)?|thought)>.*?</(?:think(?:ing)?|thought)>`)
	silence  = words.NewPattern(`(?i)^[\s\pP\pS]*(?:(?:action\W+)?(?:heartbeat_ok|no_reply)[\s\pP\pS]*)*$`)
	// forTheLog is the form that the prompt asks for, and endsSilent an all-clear as OpenClaw's own jobs may give it.
	forTheLog  = words.NewPattern("(?i)^[\\s*`]*no_reply[*`]* ?[:：]")
	endsSilent = words.NewPattern("(?i)(?:\\s|\\*+|`)no_reply[\\s*`]*$")
	// strayToken is one that a model has put before its real reply.
	strayToken = words.NewPattern(`^\s*NO_REPLY(?:[ \t]*\r?\n\s*|([\pL\d]))`)
	allClear   = words.NewPattern("^[\\s*`]*HEARTBEAT_OK\\b[*`.:]*|[*`]*\\bHEARTBEAT_OK[\\s*`.!。]*$")
)

func withoutThinking(reply string) string { return thinking().ReplaceAllString(reply, "") }

// isSilent reports a reply that says nothing at all.
func isSilent(reply string) bool { return silence.In(withoutThinking(reply)) }

// forUser gives what a reply has for the user. The token counts only as a word of its own: no_reply@bank is an address.
func forUser(reply string) string {
	reply = withoutThinking(reply)
	if silence.In(reply) || forTheLog.In(reply) || endsSilent.In(reply) {
		return ""
	}
	rest := strings.TrimSpace(allClear().ReplaceAllString(reply, ""))
	if allClear.In(reply) && utf8.RuneCountInString(rest) <= longestAllClear {
		return ""
	}
	return strayToken().ReplaceAllString(rest, "$1")
}
