package request

import (
	"cmp"
	"strings"
	"time"

	"ganglion/kit/redact"
	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/internal/timing"
	"ganglion/sdk/lang"
)

var (
	remembers = words.NewPattern(`^(?:请|麻烦你?|你)?(?:帮我|给我)?(?:记住|记一下|记下来?|记着|记个事儿?)(?:哈|啊|哦)?[ ,:]*` +
		`|^(?:please )?(?:remember(?: that| this)?|note to self|note)(?:[,:] ?| )`)

	// notOwn marks words that are about a request, or are someone else's.
	notOwn = words.NewPattern("[\"“”「」`]|(?:说|写|问|叫|让|比如|例如)[ ,:]*$" +
		`|\b(?:said|says|say|told \w+|asked|wrote|typed?|like|such as|e\.g)[ ,:.]*$|翻译|\btranslate\b`)
	// conditional is a reminder that waits for something other than a time.
	conditional    = words.NewPattern(`如果|要是|假如|万一|若是|除了|除外|除非|节假日|\b(?:if|unless|except|whenever|as soon as)\b|\b(?:when|once) (?:i|we|it|the|he|she|they)\b`)
	correctsItself = words.NewPattern(`不对|哦不|不是|还是|改[成到]|\b(?:no,? wait|wait,? no|i mean|make (?:it|that)|sorry|or rather|scratch that|or maybe)\b`)
	// secondRequest is a clause that asks for something more.
	secondRequest = words.NewPattern(`(?:^|[,。;!? ])(?:另外|顺便|然后|还有|再|先|并且?|同时)?(?:帮我|请你?|麻烦你?|给我|告诉我|查一?下|查查)|^(?:写|起草|编|发)[一个条份段]|^(?:write|draft)\b` +
		`|(?:另外|顺便|然后|并且?)(?:帮我|给我|告诉我|查)|[,。;!? ](?:另外|顺便|还有|对了)` +
		`|\b(?:can|could|would|will) you\b|\b(?:tell|show|send|give|find|get) me\b|(?:[,.;!?]|\band) (?:also|btw|and also|what|how)\b`)
	// asksToRecall is the other sense of the verb: tell me again.
	asksToRecall = words.NewPattern(`^(?:what|why|how|who|where|when|which|whether)(?:'s)?\b|^[的了过]`)
	// mayAsk is a task that has a question in it: 问他几点到.
	mayAsk = words.NewPattern(`问|看|查|确认|想想|决定`)
	// comments is talk about being reminded.
	comments = words.NewPattern(`^(?:也?太|真|好烦|但|可是|结果)|烦死|的是|的人|了吧$|[了过][吗么没]$|没有?$|功能|软件|\bapp\b|[这那]句|意思`)
	asksYou  = words.NewPattern(`能|可以|\b(?:can|could|would|will) (?:you|u|i)\b`)
)

func readSet(said words.Span, now time.Time) Request {
	whole := said
	said = remembers.Strip(said)
	wasToRemember := len(said.Folded) < len(whole.Folded)
	if wasToRemember && strings.HasPrefix(said.Folded, "to ") { // "Remember to remind me."
		said, wasToRemember = whole, false
	}
	s, ok := parse(said, now)
	if !ok || notOwn.In(s.context.Folded) || speech.Presents(whole.Typed) && s.context.Folded != "" {
		return Request{}
	}
	hasTime := len(timing.Find(said.Folded, now)) > 0
	if !s.isOwnClause && !s.followsItsEvent(now) {
		if s.opensWithTime(now) {
			return Request{Kind: ForModel}
		}
		return Request{}
	}
	if s.isForAnother() {
		return Request{}
	}
	if s.isQuestion(said.Folded) {
		return unsure(!s.before.IsEmpty() || !s.after.IsEmpty())
	}
	if s.asksMore() || correctsItself.In(said.Folded) || conditional.In(said.Folded) && !s.isConditionInText() || timing.NamesZone(said.Typed) {
		return unsure(hasTime)
	}
	r := s.withTime(now)
	if r.Kind == Set && r.When.IsEmpty() && (hasTime || !s.isErrand()) {
		return unsure(hasTime)
	}
	if r.Kind == Set && s.isAlarm && !r.When.Has(exact) && !wakes.In(said.Folded) {
		return Request{} // 明天起叫我老板.
	}
	if wasToRemember && words.HasSubstance(s.context.Typed) {
		r.Fact = s.context.Typed
	}
	return r
}

var wakes = words.NewPattern(`起床|叫醒|闹钟|分钟|小时|wake|alarm`)

func unsure(isLikely bool) Request {
	if isLikely {
		return Request{Kind: ForModel}
	}
	return Request{}
}

var subject = words.NewPattern(`^(?:我们?|咱们?)?$`)

// opensWithTime reports whether the verb's clause starts with a time, as one that tells of someone else does not.
func (s sentence) opensWithTime(now time.Time) bool {
	clause := s.context.Folded[strings.LastIndexAny(s.context.Folded, ",;!?")+1:]
	phrases := timing.Find(clause, now)
	return len(phrases) > 0 && subject.In(strings.TrimSpace(clause[:phrases[0].From]))
}

// followsItsEvent reports a request that runs on from its event with no comma, as dictation does: 明天三点开会提前十分钟提醒我.
func (s sentence) followsItsEvent(now time.Time) bool {
	phrases := timing.Find(s.context.Folded, now)
	if len(phrases) == 0 || s.before.IsEmpty() {
		return false
	}
	// With no event between them, the two times are one that was not read: 周二到周四.
	event := []rune(s.context.Folded[phrases[len(phrases)-1].To:])
	return len(event) >= 2 && (s.opensWithTime(now) || s.before.Has(timing.Lead) && subject.In(s.context.Folded[:phrases[0].From]))
}

var kin = words.NewPattern(`^(?:[妈爸哥姐弟妹爷奶娃]|老[婆公爸妈板]|儿子|女儿|媳妇|孩子|同事|室友|朋友)`)

// isForAnother reports 叫我妈起床, and the 提醒一下 with which people tell us something.
func (s sentence) isForAnother() bool {
	return s.after.IsEmpty() && kin.In(s.tail) || s.verb == "提醒一下" && s.before.IsEmpty() && s.context.Folded == "" && strings.HasPrefix(s.tail, ",")
}

func (s sentence) isQuestion(folded string) bool {
	task := s.rest.Folded
	if asksYou.In(folded) { // 能提醒我关火吗.
		task = strings.Replace(strings.Replace(task, "吗", "", 1), "?", ".", 1)
	}
	if at := mayAsk().FindStringIndex(task); at != nil {
		task = task[:at[0]]
	}
	if asksToRecall.In(task) && s.connector != "that" || comments.In(task) {
		return true
	}
	// What follows "to" is a task, though it may start as a question does: "to do the dishes".
	if s.connector != "" {
		task = "- " + task
	}
	return speech.IsQuestion(task)
}

func (s sentence) asksMore() bool {
	context := strings.TrimSuffix(s.context.Folded, courtesies().FindString(s.context.Folded))
	return verb.In(s.rest.Folded) && !s.isAlarm || secondRequest.In(context) || secondRequest.In("-"+s.rest.Folded) || speech.IsQuestion(context)
}

var conditionOfTask = words.NewPattern(`\b(?:check|see|ask \w+|ask|find out) if\b`)

func (s sentence) isConditionInText() bool { return conditionOfTask.In(s.rest.Folded) }

var noErrand = words.NewPattern(`^(?:never|not)\b|[你您]|\byou\b|刚才|上次|之前|是`)

// isErrand reports whether a request with no time is worth asking the time of. "Remind me about our plan" wants to be told now.
func (s sentence) isErrand() bool {
	isTask := s.connector == "to" || lang.Of(s.rest.Typed) == lang.Chinese
	mayWantFact := strings.HasPrefix(s.tail, "一下") || strings.HasPrefix(s.verb, "提醒一下") // 提醒我一下车牌号.
	return isTask && !mayWantFact && s.rest.Folded != "" && !s.isAlarm && !noErrand.In(s.rest.Folded)
}

var pronoun = words.NewPattern(`^(?:(?:about |of )?(?:it|that|this|then|them)|[这那][件个]?事[儿情]?|一[下声]|去|[吗么嘛])?$`)

// text is what the reminder will say.
func (s sentence) text() string {
	task := strings.TrimSuffix(s.rest.Typed, "吗")
	context := s.context.Typed
	const shortestContext = 5 // Less is a name or a greeting.
	if len([]rune(context)) < shortestContext || !strings.Contains(context, " ") && lang.Of(context) != lang.Chinese {
		context = ""
	}
	switch {
	case redact.HasSecret(s.context.Typed): // What stands beside a secret is P0 too.
		return task
	case pronoun.In(s.rest.Folded):
		return cmp.Or(context, s.context.Typed)
	case context == "":
		return task
	}
	return lang.T("%s (%s)", "%s（%s）", task, context).In(lang.Of(task + context))
}
