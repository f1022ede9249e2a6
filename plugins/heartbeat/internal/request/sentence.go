package request

import (
	"strings"
	"time"

	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/internal/timing"
)

const (
	zhCourtesy = `请你?|麻烦你?|拜托你?|劳驾|帮我|帮忙|给我|替我|记得|记着|记住|记一下|记下|别忘[了记]?|不要忘[了记]?|千万|务必|一定|能不能|可不可以|能否|可以|能` +
		`|我想让你|我要你|需要你|你|要|就|再|先|也|都|还有|然后|对了|另外|顺便|那个?|就是|每次|嗯|呃|啊|哎|诶|喂|嘿|哦|好的|以后|准时|发个?消息|在群里|一下`
	enCourtesy = `please|pls|plz|hey|hi|yo|ok|okay|oh|yeah|yes|right|well|alright|hello|um+|uh|so|also|and|then|just|btw|actually|quick one|kindly|(?:can|could|would|will) (?:you|u)(?: mind)?|mind` +
		`|i (?:need|want) you to|i'd like you to|i would like you to|do me a favou?r|(?:remember|make sure|be sure|don't forget) to|make sure you|remember`

	zhVerb = `提醒(?:一下|下)?(?:我们|我|大家|一下)|(?P<alarm>[叫喊催]醒?(?:一下)?我们?)` +
		`|(?:(?:设[置定]?|添加|创建)一?[个条]?|[定订加建来弄上]一?[个条])(?:提醒|(?P<alarm>闹钟))|(?P<alarm>[定订]闹钟|跟我说一声)` +
		`|(?:别|不要)让我忘[了记]?|提醒(?:下|[ ,。!:]|$)`
	enVerb = `\b(?:remind(?:ing)? (?:me|us|everyone)|(?:ping|nudge|buzz|poke|alert) (?:me|us)|(?P<alarm>wake (?:me|us)(?: up)?|tell me to)` +
		`|don'?t let me forget|(?:(?:give|giving|send|drop) me|i want|i need) an? (?:nudge|heads.up|ping|poke|shout)` +
		`|(?:set(?: up)?|add|create|make|put(?: in)?|schedule|send|give|i need|i want|i'd like|need|(?:can|could|may) i (?:get|have))(?: me)?(?: an?)?` +
		`(?: recurring| repeating| quick| new)? (?:reminder|(?P<alarm>alarm|timer))|reminder)\b`

	punctuation = ",。;!?:~\n"
)

var (
	verb = words.NewPattern(zhVerb + `|` + enVerb)
	// wrappedTime is a time that stands inside the verb: 设个明早七点的闹钟, "set a daily reminder".
	wrappedTime = words.NewPattern(`(?:设置?|定|订|加|添加|建|创建|来|弄)一?[个条] ?([^,。]{2,30}?)的?(?:提醒|闹钟|倒计时|计时器?)` +
		`|\b(?:set(?: up)?|add|create|start|give me|send me) an? ([^,]{2,30}?) (?:reminder|alarm|timer)\b`)
	courtesies = words.NewPattern(`(?:` + zhCourtesy + `|\b(?:` + enCourtesy + `)\b| )+$`)
	// afterVerb is what may stand between the verb and its time, and connector between that and what it is for.
	afterVerb = words.NewPattern(`^(?:一[下声]|下[ ,]|[哈啊哦呗吧]|[ ,:]|\b(?:please|pls|again|for|set for)\b|时间是)*`)
	connector = words.NewPattern(`^(?:[ ,:—-]|一[下声]|记得|别忘[了记]?|\b(?:please|pls)\b)*(?:(?P<word>to|that|about|of|for|re|saying)\b|内容是)?[ :]*`)
)

// A sentence is a message in its parts, around the verb.
type sentence struct {
	// context is what came before the request, and rest what it is for.
	context, rest words.Span
	// verb and tail, all that follows it, are folded.
	verb, tail, connector string
	// before and after are the times that stand next to the verb.
	before, after timing.Phrase
	// afterAsText is rest with the words of after, for when those turn out to be part of it.
	afterAsText words.Span
	isAlarm     bool
	// isOwnClause says that nothing but the time and courtesies leads up to the verb in its clause.
	isOwnClause bool
}

// parse reports false for a message with no verb of ours.
func parse(said words.Span, now time.Time) (s sentence, ok bool) {
	at := verb().FindStringSubmatchIndex(said.Folded)
	wrapped, wrappedAt := timeInVerb(said.Folded, now)
	switch {
	case wrappedAt != nil:
		at = wrappedAt
		s.isAlarm = !strings.HasSuffix(said.Folded[:at[1]], "提醒") && !strings.HasSuffix(said.Folded[:at[1]], "reminder")
	case at == nil:
		return s, false
	default:
		_, s.isAlarm = firstGroup(at)
	}
	s.verb, s.tail = said.Folded[at[0]:at[1]], said.Folded[at[1]:]
	s.readHead(said.Slice(0, at[0]), now)
	s.before = s.before.Over(wrapped)
	s.readTail(said.Slice(at[1], len(said.Folded)), now)
	return s, true
}

// firstGroup gives the offsets of the first group that took part in a match.
func firstGroup(groups []int) (at []int, found bool) {
	for i := 2; i < len(groups); i += 2 {
		if groups[i] >= 0 {
			return groups[i : i+2], true
		}
	}
	return nil, false
}

func timeInVerb(folded string, now time.Time) (timing.Phrase, []int) {
	at := wrappedTime().FindStringSubmatchIndex(folded)
	inside, found := firstGroup(at)
	if !found {
		return timing.Phrase{}, nil
	}
	if p, ok := timing.FromNow(folded[inside[0]:inside[1]], now); ok {
		return p, at
	}
	return timing.Phrase{}, nil
}

// readHead goes back from the verb, over courtesies and times.
func (s *sentence) readHead(head words.Span, now time.Time) {
	if lacksLater.In(head.Folded) { // 20分钟提醒我.
		head = words.Span{Typed: head.Typed + "后", Folded: head.Folded + "后"}
	}
	phrases := timing.Find(head.Folded, now)
	left := head.Folded
	for {
		for len(phrases) > 0 && phrases[len(phrases)-1].From >= len(left) {
			phrases = phrases[:len(phrases)-1]
		}
		floor := 0
		if len(phrases) > 0 {
			floor = min(phrases[len(phrases)-1].To, len(left))
		}
		left = left[:len(left)-len(courtesies().FindString(left[floor:]))]
		if conjunction.In(head.Folded[len(left):]) {
			break
		}
		// A time with a comma after it is the request's own only if that has none yet, and nothing else is in its clause.
		gap := left[floor:]
		isSetOff := gap == "," && len(phrases) > 0 && opensClause(left[:phrases[len(phrases)-1].From])
		if len(phrases) == 0 || gap != "" && !isSetOff {
			break
		}
		last := phrases[len(phrases)-1]
		joined, ok := last.With(s.before)
		if !ok {
			break
		}
		s.before, left = joined, left[:last.From]
	}
	s.isOwnClause = opensClause(left) || isHan(left) && strings.HasPrefix(head.Folded[len(left):], " ") || conjunction.In(head.Folded[len(left):])
	s.context = trim(head.Slice(0, len(left)))
}

var (
	conjunction = words.NewPattern(`^,? (?:so|and)\b`)
	lacksLater  = words.NewPattern(`(?:^|[ ,。])[\d一二两三四五六七八九十半个]+(?:分钟|小时)$`)
)

func opensClause(before string) bool {
	before = strings.TrimSuffix(before, courtesies().FindString(before))
	return before == "" || strings.TrimRight(before, punctuation+".—-") != before
}

var endsInHan = words.NewPattern(`\p{Han}$`)

func isHan(text string) bool { return endsInHan.In(text) }

// readTail takes a time that follows the verb. "提醒我明天的会议" has none: that day is the meeting's.
func (s *sentence) readTail(tail words.Span, now time.Time) {
	tail = afterVerb.Strip(tail)
	s.afterAsText, _ = connected(tail)
	end := 0
	for _, p := range timing.Find(tail.Folded, now) {
		joined, ok := s.after.With(p)
		if !ok || strings.Trim(tail.Folded[end:p.From], " ,") != "" || belongsToNoun.In(tail.Folded[p.To:]) && !p.Has(timing.Clock) {
			break
		}
		s.after, end = joined, p.To
	}
	s.rest, s.connector = connected(tail.Slice(end, len(tail.Folded)))
	if end == 0 && s.isAlarm { // "Set a timer for ten minutes."
		length, _, _ := strings.Cut(strings.TrimRight(tail.Folded, punctuation+"."), " for ")
		length, _, _ = strings.Cut(length, " to ")
		if p, ok := timing.FromNow(length, now); ok {
			s.after = p
			s.rest, s.connector = connected(tail.Slice(len(length), len(tail.Folded)))
		}
	}
}

var (
	belongsToNoun = words.NewPattern(`^(?:的|'s)`)
	// setOff is a mark that does a connector's work in English.
	setOff = words.NewPattern(`^ ?[,:—-] ?[a-z]`)
)

func connected(text words.Span) (rest words.Span, word string) {
	found, _ := connector.Group(text)
	if found.Folded == "" && setOff.In(text.Folded) {
		found.Folded = ":"
	}
	return trim(connector.Strip(text)), found.Folded
}

var (
	opening = words.NewPattern(`^[\s,。;!?:~.—-]+`)
	closing = words.NewPattern(`(?:[\s,。;!?:~.—-]|谢谢你?[啦了]?|多谢|谢了|好[吗么不]|行[吗么不]|可以吗|好不好|拜托了?|别忘了|[哈啊呀哦呗吧喔]` +
		`|\b(?:please|pls|plz|thanks|thank you|thx|ty|ta|cheers|ok|okay|will you|would you|for me)\b)+$`)
)

// trim takes off the marks and the thanks.
func trim(text words.Span) words.Span { return closing.Strip(opening.Strip(text)) }
