package envelope

import (
	"strings"

	"ganglion/kit/text/words"
)

var (
	// marked is a mention whose end the channel shows: Feishu's, Slack's and Discord's, Matrix's, and WeChat's, which ends in a narrow space.
	marked = words.NewPattern(`\A(?:<at [^>]*>[^<]*</at>|<@[!&]?\w+(?:\|[^>]*)?>(?: \([^()\n]{1,60}\))?|@[\w.=-]+:[\w-]+(?:\.[\w-]+)+|@[^\n\x{2005}]{1,40}\x{2005})[,:，：]?`)
	// plain is one that only a space ends, although a name may hold spaces too.
	plain = words.NewPattern(`\A@[^\s\p{Zs}@/,，:：]+(?:[,:，：]|[\s\p{Zs}])`)
	// restOfName is more of the name, which shows only where an order of ours comes after it.
	restOfName = words.NewPattern(`\A((?:(?:[\p{Lu}\d][\w.'-]*|\p{Han}{1,6}|\([^()\n]{1,20}\)|bot|assistant) +){1,3}?)` +
		`(?:(?:请|帮我)?(?:记住|記住|记一下|记得|忘记|忘記|忘掉|我的偏好)|(?i:(?:please |do you )?(?:remember|forget))\b|/\w)`)
	notAName = words.NewPattern(`(?i)\b(?:i|you|we|he|she|they|do|don'?t|did|can|could|will|never|not|please|always|just|to)\b|[不别没我你他她请说能要]`)
)

func (l *Letter) dropMention() bool {
	if at := marked().FindStringIndex(l.Own); at != nil {
		l.Own = l.Own[at[1]:]
		return true
	}
	at := plain().FindStringIndex(l.Own)
	if at == nil {
		return false
	}
	l.Own = strings.TrimLeft(l.Own[at[1]:], " ")
	if name := restOfName().FindStringSubmatch(l.Own); name != nil && !notAName.In(name[1]) {
		l.Own = l.Own[len(name[1]):]
	}
	return true
}
