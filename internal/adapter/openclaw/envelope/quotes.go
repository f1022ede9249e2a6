package envelope

import (
	"encoding/json"
	"strings"

	"ganglion/kit/text/words"
)

// quotations are the channels' ways to put another's words in a message, as their first group. Each takes as much as it can,
// since the quoted text may hold the closing mark, and must not pass for the sender's after it.
var quotations = []words.Pattern{
	words.NewPattern(feishuReply),
	words.NewPattern(telegramOrWhatsAppReply),
	words.NewPattern(weChatReply),
	words.NewPattern(weChatAppReply),
	words.NewPattern(groupHistory),
	words.NewPattern(forwarded),
	words.NewPattern(attachedContent),
}

const (
	feishuReply             = `(?s)\A\[Replying to: "(.*)"\](?:\n|\z)`
	telegramOrWhatsAppReply = `(?s)\[(?:Replying to|Quoting|Reply chain)[^\n]*\]\n(.*)\[/(?:Replying|Quoting|Reply chain)\]`
	weChatReply             = `(?s)\A\[引用[:：](.*)\](?:\n|\z)`
	weChatAppReply          = `(?s)\A「(.*)」\s*\n(?:- ){4,}-?` // As WeChat's and WeCom's own apps write it.
	groupHistory            = `(?s)\A\[Chat messages since[^\n]*\n(.*)\[Current message[^\n]*\n` + speaker
	forwarded               = `(?s)(?:\A|\n)\[(?:Forwarded (?:from|message)|Merged and Forwarded Message)[^\n]*\](.*)`
	attachedContent         = `(?s)(?:\A|\n)(<file name=.*|<<<EXTERNAL_UNTRUSTED_CONTENT.*)`
)

func (m *Message) splitQuote() bool {
	for _, quotation := range quotations {
		if at := quotation().FindStringSubmatchIndex(m.Own); at != nil {
			m.quote(m.Own[at[2]:at[3]])
			m.Own = m.Own[:at[0]] + "\n" + m.Own[at[1]:]
			return true
		}
	}
	return false
}

const (
	mediaTitle   = `\[(Audio|Image|Video)(?: \d+/\d+)?\]\n`
	mediaCaption = `(?:User text:\n((?s:.*?))\n)?`
)

var (
	transcript = words.NewPattern(`\[Audio transcript \(machine-generated, untrusted\)\]: ("(?:[^"\\]|\\.)*")`)
	// section opens what OpenClaw made of one attachment. A caption may stand first in it.
	section = words.NewPattern(`(?:\A|\n)` + mediaTitle + mediaCaption + `(?:Transcript|Description):\n`)
)

// splitMedia takes a voice message for its speaker's words, and a description for nobody's.
func (m *Message) splitMedia() bool {
	message := m.Own
	sections := section().FindAllStringSubmatchIndex(message, -1)
	if sections == nil {
		return m.readTranscript()
	}
	own := []string{strings.TrimPrefix(message[:sections[0][0]], "User text:\n")}
	described := false
	for i, at := range sections {
		end := len(message)
		if i+1 < len(sections) {
			end = sections[i+1][0]
		}
		if at[4] >= 0 && i == 0 {
			own = append(own, message[at[4]:at[5]])
		}
		// Text in a picture can imitate a section, so nothing after a description is the sender's.
		described = described || message[at[2]:at[3]] != "Audio"
		if described {
			m.quote(message[at[1]:end])
		} else {
			own = append(own, message[at[1]:end])
		}
	}
	m.Own = strings.Join(own, "\n")
	return true
}

func (m *Message) readTranscript() bool {
	at := transcript().FindStringSubmatchIndex(m.Own)
	var spoken string
	if at == nil || json.Unmarshal([]byte(m.Own[at[2]:at[3]]), &spoken) != nil {
		return false
	}
	m.Own = m.Own[:at[0]] + spoken + m.Own[at[1]:]
	return true
}
