package envelope

import (
	"strings"

	"ganglion/kit/text/words"
)

// The mentions whose end the channel shows.
const (
	feishuMention         = `<at [^>]*>[^<]*</at>`
	slackOrDiscordMention = `<@[!&]?\w+(?:\|[^>]*)?>(?: \([^()\n]{1,60}\))?`
	matrixMention         = `@[\w.=-]+:[\w-]+(?:\.[\w-]+)+`
	weChatMention         = `@[^\n\x{2005}]{1,40}\x{2005}` // It ends in a narrow space.
)

const (
	nameWord = `(?:[\p{Lu}\d][\w.'-]*|\p{Han}{1,6}|\([^()\n]{1,20}\)|bot|assistant)`

	chineseOrder = `(?:请|帮我)?(?:记住|記住|记一下|记得|忘记|忘記|忘掉|我的偏好)`
	englishOrder = `(?i:(?:please |do you )?(?:remember|forget))\b`
	slashCommand = `/\w`

	englishFunctionWord = `\b(?:i|you|we|he|she|they|do|don'?t|did|can|could|will|never|not|please|always|just|to)\b`
	chineseFunctionWord = `[不别没我你他她请说能要]`
)

var (
	marked = words.NewPattern(`\A` + anyOf(feishuMention, slackOrDiscordMention, matrixMention, weChatMention) + `[,:，：]?`)
	// plain is a mention that only a space ends, although a name may hold spaces too.
	plain = words.NewPattern(`\A@[^\s\p{Zs}@/,，:：]+(?:[,:，：]|[\s\p{Zs}])`)
	// restOfName is more of the name, which shows only where an order of ours comes after it.
	restOfName = words.NewPattern(`\A((?:` + nameWord + ` +){1,3}?)` + anyOf(chineseOrder, englishOrder, slashCommand))
	notAName   = words.NewPattern(`(?i)` + englishFunctionWord + `|` + chineseFunctionWord)
)

func (m *Message) dropMention() bool {
	if at := marked().FindStringIndex(m.Own); at != nil {
		m.Own = m.Own[at[1]:]
		return true
	}
	at := plain().FindStringIndex(m.Own)
	if at == nil {
		return false
	}
	m.Own = strings.TrimLeft(m.Own[at[1]:], " ")
	if name := restOfName().FindStringSubmatch(m.Own); name != nil && !notAName.In(name[1]) {
		m.Own = m.Own[len(name[1]):]
	}
	return true
}

// named are the mentions that hold a name beside an id, which is their group: Feishu's, and Slack's two.
var named = words.NewPattern(`<at [^>]*>@?([^<]+)</at>|<@\w+> \(([^()\n]{1,60})\)|<[@#]\w+\|([^>]+)>`)

// withNames leaves of each mention its name, which is what a later question will say.
func withNames(text string) string {
	if !strings.Contains(text, "<") {
		return text
	}
	return named().ReplaceAllString(text, "$1$2$3")
}
