package phrase

import "ganglion/kit/text/words"

// "记住这个" has no text of its own: it points at the message before it, or at the one that it replies to.

const (
	zhPointer = `(?:(?:你|我)?(?:刚才|刚刚|上面|前面)(?:说|讲|写|发)?的?(?:那?[个些句段条]|话|内容)?|上一?[句条]话?|以上(?:内容)?` +
		`|[这那](?:个|些|一?[句段条]话?|件事)|它)`
	zhAssent = `(?:(?:好的?|行|可以|不错|很好|要得|对|嗯+|就[它这]个?了|这个(?:可以|不错|好)|ok)[\s,。!]*)*`

	enPointer = `(?:this|that|it|these|those|the above|what (?:i|you) just said)`
	enAssent  = `(?:(?:ok|okay|good|great|nice|perfect|cool|yes|yep|thanks)[\s,.!]+)*`
	enKeepIt  = `(?:(?:remember|memori[sz]e|make a note of) ` + enPointer + `|(?:save|store|add) ` + enPointer + ` (?:to|in) ` + enMemory +
		`|(?:note|write|jot) ` + enPointer + ` down` +
		`|keep ` + enPointer + ` in mind)(?: one)?` + enLater

	// "Save it" and 存一下 may as well be of a file, so only the model can act on those.
	zhKeepSurely  = `(?:记住|记下来?|记录下来|记一下|记好|记着|[存记](?:到|进)(?:你的)?记忆[里中]?)`
	enKeepLoosely = `(?:` + enKeepIt + `|(?:save|store|keep) ` + enPointer + `(?: one)?` + enLater + `)`
	zhKeepLoosely = `(?:记住|记下|记一下|记录|记着|记到|存一下|存下|存到|存起|存着|保存|收藏)`
)

var (
	keepOrder = words.NewPattern(`^` + zhAssent + enAssent + `(?:` + zhPlease + `*(?:把?` + zhPointer + zhPlease + `*` + zhKeepSurely +
		`|` + zhKeepSurely + zhPointer +
		`|记下来)` + zhTone + `?|(?:` + enCould + enPlease + enKeepIt + `\??|` + enPlease + enKeepIt + `))\.?$`)
	pointsToKeep = words.NewPattern(zhPointer + `[^吗?]{0,10}` + zhKeepLoosely + `|` + zhKeepLoosely + zhPointer +
		`|\b` + enKeepLoosely + `(?:\s*$|[.,!;]| (?:and|so|please|pls|thanks|somewhere)\b)`)
	// keepsSomething has no object, and may mean what was just said.
	keepsSomething = words.NewPattern(`(?:记下来?|记一下|存一下|存下来?|存到?起来?)` + zhTone + `?(?:$|[,。! ][^\d]*$)`)
	// declines is a refusal, a question, or what the speaker does or has done themselves.
	declines = words.NewPattern(`(?:别|不要|不用|不必|没)[^,。 ]{0,4}[记存]|(?:^|[^帮给替])我(?:已经|都|先)?[记存]|[记存]下?了` +
		`|\b(?:don'?t|do not|never|no need to|didn'?t|do you|did you|i|we) (?:\w+ )?(?:remember|save|store|keep|note|write)`)
)

// OrdersKeep reports whether a message is nothing but such an order.
func OrdersKeep(message string) bool {
	whole := words.NewSpan(message)
	return hasCue(whole.Folded, "记|存|remember|memori|save|store|note|down|mind") && keepOrder.In(closer.Strip(opener.Strip(whole)).Folded)
}

// PointsToKeep reports whether a message may hold such an order among other words. Only a model can tell.
func PointsToKeep(message string) bool {
	folded := words.Fold(message)
	return pointsToKeep.In(folded) && !declines.In(folded)
}

// KeepsSomething reports whether a message has a bare 记一下, which an answer just before it may complete.
func KeepsSomething(message string) bool {
	folded := words.Fold(message)
	return keepsSomething.In(folded) && !declines.In(folded)
}
