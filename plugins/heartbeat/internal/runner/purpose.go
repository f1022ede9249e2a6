package runner

import "ganglion/kit/text/words"

var (
	// speaks is a prompt that opens by asking for words, and works one that also asks for something to be found out or done.
	speaks = words.NewPattern(`^(?:请|麻烦|记得|用\S{1,8}|\S{1,6}地|please |gently )*(?:提醒|[叫喊催问]我|问问我|问候|[道说]?[早晚午]安|鼓励|夸|祝|[跟对]我[说道]|告诉我(?:该|要|去|记得|别)` +
		`|(?:给我)?[讲说出写发来教给]我?一?[个句道首条段则].{0,10}(?:笑话|诗|话|问候|名言|鸡汤|单词|成语|题|故事|提醒|知识|祝福)` +
		`|(?:remind|greet|wish|encourage|motivate|cheer|nudge|quiz|ask me|say|tell me to)\b` +
		`|(?:tell|send|give|write|teach)(?: me| the user)? (?:an?|one|some) (?:\w+ ){0,3}(?:joke|quote|poem|haiku|reminder|greeting|message|tip|fact|word|story|riddle)s?\b)`)
	works = words.NewPattern(`检查|[查看读搜抓拉]一?[下取看询索]|运行|执行|整理|汇总|总结|统计|生成|保存|写[入到进]|如果|有没有|是否|若|天气|新闻|邮件|股|汇率|价格|日程|日历|文件|报告|[日周]报|\w\.\w|/` +
		`|\b(?:check|fetch|read|search|run|look|scan|find|save|summar\w+|report|digest|list|update|status|if|whether|any|weather|forecast|news|e?mails?|inbox` +
		`|prices?|calendar|files?|latest|today's)\b`)
	// errand is what the person is to do, which asks nothing of the agent: 提醒我检查邮件.
	errand = words.NewPattern(`(?:(提醒我|叫我|催我)|\b(remind me|tell me|nudge me) to\b)[^,。;.\n]*`)
	goesOn = words.NewPattern(`如果|若|要是|然后|并且|\b(?:if|when|unless|then)\b`)

	namesOthers = words.NewPattern(`群|频道|大家|同事|团队|客户|(?:发送?给|转发给|通知|告诉|回复|提醒)[^我用主]|发[到至布]|推送到|[#@]\w` +
		`|\b(?:group|channel|team|everyone|post|tweet|announce|broadcast|forward|reply to)\b|\b(?:send|message|tell|notify|text|dm)\b[^.\n]* to [^m\s]` +
		`|\b(?:message|tell|notify|text|dm|ping|remind) (?:[^mtu\s]|my |mo|ma|mu)`)
)

// isMessage reports whether a job's whole work is to say something. For any other, a reply with no tool used is a claim and no work.
func isMessage(prompt string) bool {
	folded := words.Fold(prompt)
	return speaks.In(folded) && !goesOn.In(folded) && !works.In(errand().ReplaceAllString(folded, "$1$2"))
}

// isForOwnerAlone reports whether a prompt names nobody else to write to. The agent is held to that, so a wrong yes leaks nothing.
func isForOwnerAlone(prompt string) bool { return !namesOthers.In(words.Fold(prompt)) }
