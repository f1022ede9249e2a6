// Package envelope recovers what a person typed from a message that a channel,
// OpenClaw or a memory plugin has wrapped.
package envelope

import (
	"regexp"
	"strings"
	"sync"
)

// Only wrappers at the edges are removed: the same marks inside a message are the person's own words.
var leading = sync.OnceValue(func() *regexp.Regexp {
	const speaker = `(?:[^\n:：]{1,60}: )?`
	return regexp.MustCompile(`\A(?:` + strings.Join([]string{
		`(?s:<ganglion-[a-z]+>.*?</ganglion-[a-z]+>)`,
		`(?s:<relevant[-_]memories>.*?</relevant[-_]memories>)`,
		`(?s:<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT.*?END_OPENCLAW_INTERNAL_CONTEXT>>>)`,
		metadataBlock,
		`System(?: \(untrusted\))?: \[[^\n]*\n`,
		`\[message_id: [^\]\n]*\]\s*` + speaker,
		`\[[A-Z][a-z]{2} \d{4}-\d\d-\d\d \d\d:\d\d[^\]\n]*\]`,
		`\[[A-Z][A-Za-z]+ [^\]\n]*\d{4}-\d\d-\d\d[ T]\d\d:\d\d[^\]\n]*\] ` + speaker,
		`ou_[0-9a-z]+: `,
		`<at [^>]*>[^<]*</at>`,
		`<@[!&]?\w+>`,
		`@[\p{L}\p{N}_.-]+[,:，：]?[\s\p{Zs}]`,
	}, "|") + `)`)
})

const metadataBlock = `(?:[^\n]*(?:⟦openclaw:ctx⟧|\(untrusted[^)\n]*\)|[Mm]etadata)|Sender|Conversation info):?[ \t]*\r?\n` + "```json(?s:.*?)```"

var trailing = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\n\s*(?:\[(?:message_id|System): [^\n]*\]|<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT(?s:.*))\z`)
})

const maxWrappers = 32

// Open strips the wrappers.
func Open(message string) string {
	text := strings.TrimSpace(message)
	if !strings.ContainsAny(text, "<[@:\n") {
		return text
	}
	for range maxWrappers {
		if at := leading().FindStringIndex(text); at != nil {
			text = strings.TrimSpace(text[at[1]:])
		} else if at := trailing().FindStringIndex(text); at != nil {
			text = strings.TrimSpace(text[:at[0]])
		} else {
			break
		}
	}
	return text
}
