package envelope

import (
	"encoding/json"
	"strings"

	"ganglion/kit/text/words"
)

// quotations are the channels' ways to put another's words in a message, as their first group. Each takes as much as it can,
// since the quoted text may hold the closing mark, and must not pass for the sender's after it.
var quotations = []words.Pattern{
	words.NewPattern(`(?s)\A\[Replying to: "(.*)"\](?:\n|\z)`),                                                       // Feishu.
	words.NewPattern(`(?s)\[(?:Replying to|Quoting|Reply chain)[^\n]*\]\n(.*)\[/(?:Replying|Quoting|Reply chain)\]`), // Telegram, WhatsApp.
	words.NewPattern(`(?s)\A\[引用[:：](.*)\](?:\n|\z)`),                                                                // WeChat.
	words.NewPattern(`(?s)\A「(.*)」\s*\n(?:- ){4,}-?`),                                                                // WeChat's and WeCom's own apps.
	words.NewPattern(`(?s)\A\[Chat messages since[^\n]*\n(.*)\[Current message[^\n]*\n` + speaker),
	words.NewPattern(`(?s)(?:\A|\n)\[(?:Forwarded (?:from|message)|Merged and Forwarded Message)[^\n]*\](.*)`),
	words.NewPattern(`(?s)(?:\A|\n)(<file name=.*|<<<EXTERNAL_UNTRUSTED_CONTENT.*)`),
}

func (l *Letter) splitQuote() bool {
	for _, quotation := range quotations {
		if at := quotation().FindStringSubmatchIndex(l.Own); at != nil {
			l.quote(l.Own[at[2]:at[3]])
			l.Own = l.Own[:at[0]] + "\n" + l.Own[at[1]:]
			return true
		}
	}
	return false
}

var (
	transcript = words.NewPattern(`\[Audio transcript \(machine-generated, untrusted\)\]: ("(?:[^"\\]|\\.)*")`)
	// section opens what OpenClaw made of one attachment. A caption may stand first in it.
	section = words.NewPattern(`(?:\A|\n)\[(Audio|Image|Video)(?: \d+/\d+)?\]\n(?:User text:\n((?s:.*?))\n)?(?:Transcript|Description):\n`)
)

// splitMedia takes a voice message for its speaker's words, and a description for nobody's.
func (l *Letter) splitMedia() bool {
	message := l.Own
	sections := section().FindAllStringSubmatchIndex(message, -1)
	if sections == nil {
		return l.readTranscript()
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
			l.quote(message[at[1]:end])
		} else {
			own = append(own, message[at[1]:end])
		}
	}
	l.Own = strings.Join(own, "\n")
	return true
}

func (l *Letter) readTranscript() bool {
	at := transcript().FindStringSubmatchIndex(l.Own)
	var spoken string
	if at == nil || json.Unmarshal([]byte(l.Own[at[2]:at[3]]), &spoken) != nil {
		return false
	}
	l.Own = l.Own[:at[0]] + spoken + l.Own[at[1]:]
	return true
}
