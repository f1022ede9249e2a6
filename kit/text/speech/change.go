package speech

import (
	"slices"

	"ganglion/kit/text/words"
)

const (
	zhChange = `[换改搬变调涨降转迁挪].{0,10}了|[换改变调涨降搬转挪][成为到去]|推迟|提前到|延期|不再|不[^,。]{1,4}了|取消|还[清完]|结清|辞[职了]|离[职婚]` +
		`|分手|戒[了掉]|卖[了掉]|丢了|作废|新的?(?:是|号|地址|手机|电话|家|工作|公司)|现在(?:是|住|在|用|叫)|其实|[说记]错`
	enChange = `\b(?:moved|moving|changed|changing|switched|swapped|replaced|renamed|new|now|no longer|any ?more|quit|left|cancell?ed|sold` +
		`|lost|stopped|paid|repaid|actually|instead|rescheduled|postponed|pushed|br(?:oke|oken) up|divorced|(?:gone|went) (?:up|down))\b`
)

var (
	// Whatever the verb, what the speaker has done may have changed something.
	change = words.NewPattern(zhChange + `|` + enChange + `|\b(?:i|we)(?:'ve| have)? (?:just |finally )?[a-z]{3,}ed\b`)
	// forTheAgent opens a clause in which a change is asked for, and not told of.
	forTheAgent = words.NewPattern(`^(?:请|帮|麻烦|给我|你|把这|怎么|如何|(?:please|can you|could you|how|what|write|now (?:can|please))\b)`)
)

// TellsOfChange reports whether a message may say that something is no longer as it was. It errs toward yes,
// so use it to hold back an answer, and never to act.
func TellsOfChange(text string) bool {
	span := words.NewSpan(text)
	return change.In(span.Folded) && slices.ContainsFunc(words.Clauses(span), func(clause words.Span) bool {
		return change.In(clause.Folded) && (!forTheAgent.In(clause.Folded) || aboutSpeaker.In(forTheAgent.Strip(clause).Folded))
	})
}

var aboutSpeaker = words.NewPattern(`.我|\b(?:i|my|we|our)\b`)
