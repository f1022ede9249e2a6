package scheduler

import (
	"ganglion/kit/text/words"
	"ganglion/sdk"
)

// The parts of what OpenClaw sends when it has nothing to deliver.
const (
	pollOpening = `^Follow the heartbeat monitor scratch context when provided\. Recurring tasks are automations;[^.\n]*\. ` +
		`Do not infer or repeat old tasks from prior chats\. `
	pollClosing = `(?:If nothing needs attention, reply NO_REPLY\.|Use heartbeat_respond to report the wake outcome\.[^\n]*)\s*`
	pollClock   = `(?:Current time: [^\n]*\s*)?(?:Reference UTC: [^\n]*\s*)?$`
)

var stockPoll = words.NewPattern(pollOpening + pollClosing + pollClock)

// IsIdlePoll reports whether a wake of OpenClaw's own heartbeat carries nothing.
// Any other wording, such as a checklist or a custom prompt, is work for the model.
func IsIdlePoll(poll sdk.Poll) bool { return !poll.HasEvents && stockPoll.In(poll.Text) }
