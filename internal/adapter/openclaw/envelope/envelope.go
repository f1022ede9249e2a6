// Package envelope recovers a person's own words from a message that a channel,
// OpenClaw or a memory plugin has wrapped, and sets apart what came with them.
package envelope

import (
	"strings"

	"ganglion/kit/text/words"
)

// The parts that several wrappers share.
const (
	speaker = `(?:[^\n\[]{1,60}?: )?`
	date    = `\d{4}-\d\d-\d\d`
	clock   = `\d\d:\d\d`
)

// The wrappers that stand before a message.
const (
	ownContext       = `(?s:<ganglion-[a-z]+>.*?</ganglion-[a-z]+>)`
	recalledMemories = `(?s:<relevant[-_]memories>.*?</relevant[-_]memories>)`
	internalContext  = `(?s:<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT.*?END_OPENCLAW_INTERNAL_CONTEXT>>>)`
	metadataTitle    = `(?:[^\n]*(?:⟦openclaw:ctx⟧|\(untrusted[^)\n]*\)|[Mm]etadata)|Sender|Conversation info)`
	metadataBlock    = metadataTitle + `:?[ \t]*\r?\n` + "```json(?s:.*?)```"
	systemEvent      = `System(?: \(untrusted\))?: \[[^\n]*\n`
	messageID        = `\[message_id: [^\]\n]*\]\s*` + speaker
	timestamp        = `\[[A-Z][a-z]{2} ` + date + ` ` + clock + `[^\]\n]*\]`
	channelHeader    = `\[[A-Z][A-Za-z]+ [^\]\n]*` + date + `[ T]` + clock + `[^\]\n]*\] ` + speaker
	feishuSender     = `ou_[0-9a-z]+: `
	mediaNote        = `\[media attached[^\n]*\]|<media:\w+>`
)

// The wrappers that stand after one.
const (
	closingNote    = `\[(?:message_id|System): [^\n]*\]`
	closingContext = `<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT(?s:.*)`
)

// Only wrappers at the edges are removed: the same marks inside a message are the person's own words.
var (
	leading = words.NewPattern(`\A` + anyOf(
		ownContext, recalledMemories, internalContext, metadataBlock, systemEvent,
		messageID, timestamp, channelHeader, feishuSender, mediaNote,
	))
	trailing = words.NewPattern(`\n\s*` + anyOf(closingNote, closingContext) + `\z`)
)

func anyOf(patterns ...string) string { return `(?:` + strings.Join(patterns, "|") + `)` }

const maxWrappers = 32

// Message is what an envelope held.
type Message struct {
	Own    string // Typed or spoken by the sender.
	Quoted string // Replied to, forwarded, or made by a machine from a picture or a file.
}

func (m *Message) quote(text string) {
	text = strings.TrimSpace(text)
	if !strings.Contains(m.Quoted, text) {
		m.Quoted = strings.TrimSpace(m.Quoted + "\n" + text)
	}
}

// Open strips the wrappers. quoted is what the channel has already said the message replies to or forwards.
func Open(message, quoted string) Message {
	opened := Message{Own: strings.TrimSpace(message), Quoted: strings.TrimSpace(quoted)}
	for range maxWrappers {
		changed := opened.stripOne()
		if !changed {
			break
		}
		opened.Own = strings.TrimSpace(opened.Own)
	}
	opened.Own, opened.Quoted = withNames(opened.Own), withNames(opened.Quoted)
	return opened
}

// stripOne takes off the first wrapper, mention, quotation or attachment that it finds, and reports whether there was one.
func (m *Message) stripOne() bool {
	if !strings.ContainsAny(m.Own, "<[@:\n") {
		return false
	}
	return m.unwrap() || m.dropMention() || m.splitQuote() || m.splitMedia()
}

func (m *Message) unwrap() bool {
	if at := leading().FindStringIndex(m.Own); at != nil {
		m.Own = m.Own[at[1]:]
		return true
	}
	if at := trailing().FindStringIndex(m.Own); at != nil {
		m.Own = m.Own[:at[0]]
		return true
	}
	return false
}
