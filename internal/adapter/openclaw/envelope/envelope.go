// Package envelope recovers a person's own words from a message that a channel,
// OpenClaw or a memory plugin has wrapped, and sets apart what came with them.
package envelope

import (
	"strings"

	"ganglion/kit/text/words"
)

// Only wrappers at the edges are removed: the same marks inside a message are the person's own words.
var leading = words.NewPattern(`\A(?:` + strings.Join([]string{
	`(?s:<ganglion-[a-z]+>.*?</ganglion-[a-z]+>)`,
	`(?s:<relevant[-_]memories>.*?</relevant[-_]memories>)`,
	`(?s:<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT.*?END_OPENCLAW_INTERNAL_CONTEXT>>>)`,
	metadataBlock,
	`System(?: \(untrusted\))?: \[[^\n]*\n`,
	`\[message_id: [^\]\n]*\]\s*` + speaker,
	`\[[A-Z][a-z]{2} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]*\]`,
	`\[[A-Z][A-Za-z]+ [^\]\n]*\d{4}-\d\d-\d\d[ T]\d\d:\d\d[^\]\n]*\] ` + speaker,
	`ou_[0-9a-z]+: `,
	`\[media attached[^\n]*\]|<media:\w+>`,
}, "|") + `)`)

const (
	speaker       = `(?:[^\n\[]{1,60}?: )?`
	metadataBlock = `(?:[^\n]*(?:⟦openclaw:ctx⟧|\(untrusted[^)\n]*\)|[Mm]etadata)|Sender|Conversation info):?[ \t]*\r?\n` + "```json(?s:.*?)```"
)

var trailing = words.NewPattern(`\n\s*(?:\[(?:message_id|System): [^\n]*\]|<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT(?s:.*))\z`)

const maxWrappers = 32

// Letter is an opened message.
type Letter struct {
	Own    string // Typed or spoken by the sender.
	Quoted string // Replied to, forwarded, or made by a machine from a picture or a file.
}

func (l *Letter) quote(text string) {
	if text = strings.TrimSpace(text); !strings.Contains(l.Quoted, text) {
		l.Quoted = strings.TrimSpace(l.Quoted + "\n" + text)
	}
}

// Open strips the wrappers. quoted is what the channel has already said the message replies to or forwards.
func Open(message, quoted string) Letter {
	letter := Letter{strings.TrimSpace(message), strings.TrimSpace(quoted)}
	for range maxWrappers {
		if !strings.ContainsAny(letter.Own, "<[@:\n") || !letter.unwrap() && !letter.dropMention() && !letter.splitQuote() && !letter.splitMedia() {
			break
		}
		letter.Own = strings.TrimSpace(letter.Own)
	}
	return letter
}

func (l *Letter) unwrap() bool {
	if at := leading().FindStringIndex(l.Own); at != nil {
		l.Own = l.Own[at[1]:]
		return true
	}
	if at := trailing().FindStringIndex(l.Own); at != nil {
		l.Own = l.Own[:at[0]]
		return true
	}
	return false
}
