package runner

import "ganglion/kit/text/words"

var (
	// speaks is a prompt that asks for words, and works one that asks for something to be found out or done first.
	speaks = words.NewPattern(`提醒|叫我|喊我|催我|问候|问我|问问我|道?[早晚午]安|鼓励|夸|祝|跟我说|对我说|告诉我(?:该|要|去|记得|别)|[讲说出写发来给教]我?一?[个句道首条段则]` +
		`|\b(?:remind|greet|wish|encourage|motivate|cheer|nudge|quiz|ask me|say|tell me (?:to|an?|something)|(?:send|give|write|teach) me (?:an?|one|some))\b`)
	works = words.NewPattern(`检查|[查看读搜抓拉]一?[下取看询索]|运行|执行|整理|汇总|总结|统计|生成|保存|写[入到进]|如果|有没有|是否|若|天气|新闻|邮件|股|汇率|价格|日程|日历|文件|报告|[日周]报|\w\.\w|/` +
		`|\b(?:check|fetch|read|search|run|look|scan|find|save|summar\w+|report|digest|list|update|status|if|whether|any|weather|forecast|news|e?mails?|inbox` +
		`|prices?|calendar|files?|latest|today's)\b`)
	// errand is what the person is to do, which asks nothing of the agent: 提醒我检查邮件.
	errand    = words.NewPattern(`(?:(提醒我|叫我|催我)|\b(remind me|tell me|nudge me) to\b)[^,。;.\n]*`)
	condition = words.NewPattern(`如果|若|要是|\b(?:if|when|unless)\b`)

	namesOthers = words.NewPattern(`群|频道|大家|同事|团队|客户|(?:发送?给|转发给|通知|告诉|回复|提醒)[^我用主]|发[到至布]|推送到|[#@]\w` +
		`|\b(?:group|channel|team|everyone|post|tweet|announce|broadcast|forward|reply to)\b|\b(?:send|message|tell|notify|text|dm)\b[^.\n]* to [^m\s]` +
		`|\b(?:message|tell|notify|text|dm|ping|remind) (?:[^mtu\s]|my |mo|ma|mu)`)
)

// isMessage reports whether a job's whole work is to say something. For any other, a reply with no tool used is a claim and no work.
func isMessage(prompt string) bool {
	folded := words.Fold(prompt)
	return speaks.In(folded) && !condition.In(folded) && !works.In(errand().ReplaceAllString(folded, "$1$2"))
}

// isForOwnerAlone reports whether a prompt names nobody else to write to. The agent is held to that, so a wrong yes leaks nothing.
func isForOwnerAlone(prompt string) bool { return !namesOthers.In(words.Fold(prompt)) }
