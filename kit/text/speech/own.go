package speech

import (
	"strings"

	"ganglion/kit/text/words"
)

// framed is how much of each end of a message is searched for the words that present a paste.
const framed = 2000

const (
	aText = `(?:message|msg|e-?mail|mail|text|note|letter|post|comment|review|ticket|reply|response|sentence|paragraph|quote` +
		`|transcript|draft|form|dm|tweet|line|chat|complaint|request|enquiry|inquiry)s?`
	anotherOne = `(?:customer|client|guest|user|colleague|boss|patient|student|tenant|buyer|person|guy|lady|woman|man|he|she|they)`
)

// The ways to present a text.
const (
	pointsAtText     = `\b(?:this|these|that|following|below|above|attached|his|her|their) (?:\w+ )?` + aText + `\b`
	asksWhatTheyWant = `\bwhat (?:does|do|did|is|are) (?:(?:this|the|my|our|that) )?` + anotherOne +
		` (?:\w+ )?(?:want|mean|need|say|ask)\w*`
	asksWhatItMeans = `\bwhat does (?:this|that|it) (?:mean|say)|\bmake of this`
	asksForReply    = `\b(?:reply|respond) to (?:this|that|him|her|them|the)\b` +
		`|\b(?:draft|write|suggest) (?:me )?an? (?:\w+ )?(?:reply|response|answer)|\bhow (?:\w+ ){1,2}(?:reply|respond|answer)\b`
	asksToLook = `\b(?:answer|read|check|edit|fix|polish|explain|handle|look at|got|received)` +
		` (?:this|these|the following)\s*(?:[:?.!]|for me|from|$)`
	asksToRework  = `\b(?:translate|summari[sz]e|rewrite|rephrase|proofread|paraphrase|forward(?:ed|ing)|pasted?)\b`
	reportsSpeech = `\b(?:said|says|wrote|writes|sent me|texted|asked me|asks)\b`
	mailOpening   = `^(?:fwd?|from|subject):|^dear \w`

	zhPointsAtText = `(?:这|那|下面|以下|上面|以上|如下)[一的这]?[条段封句则篇]` +
		`|(?:这|下面|以下|上面|以上)个?的?(?:消息|邮件|短信|留言|评论|内容|通知|聊天记录)`
	zhReportsSpeech = `(?:客户|顾客|客人|对方|买家|家长|同事|老板|领导|朋友|群里|别人|有人|他|她)` +
		`(?:\p{Han}{0,3})(?:说|问|写|发来|发的|发了|留言|的消息|的意思|想要|要什么)`
	zhAsksAboutText = `翻译|润色|改写|转发|什么意思|啥意思|怎么回[复他她]?[\s?比吧啊呢]*$|怎么回复|[帮替]我回|回复?一下|回复[他她这]` +
		`|总结一下|看[看下]这`
)

// The ways to name a text's source.
const (
	sentenceStart = `(?:\A|[.!\n(—-] ?)`
	thisCame      = `(?:(?:this|that|it)(?: one)?(?: is|'s| came| was) |(?:sent|copied|fwd) )?`
	fromSomeone   = `(?:from|via) (?:(?:my|our|the|an?) )?[\w']+(?: [\w']+){0,2} ?(?:[.:)\n]|\z)`
	zhCredits     = `[这那](?:个|些|条|段)?是[^我,。]{0,10}(?:我[^,。发写说转传]{1,6})?[发写说转传](?:过?来|给我)?的|转自|摘自|引自` +
		`|转载|[(—]来自|原话|原文`
)

// The words with which people mark a remark of their own.
const (
	zhOwnMark = `很?重要|注意|提醒|补充|对了|另外|顺便说一下`
	enOwnMark = `important|note|fyi|btw|p\.?s\.?|update|reminder|correction|one more thing`
)

var (
	// presents is a sentence about a text or its author, which shows that the message holds one.
	presents = words.NewPattern(pointsAtText + `|` + asksWhatTheyWant + `|` + asksWhatItMeans + `|` + asksForReply + `|` + asksToLook +
		`|` + asksToRework + `|` + reportsSpeech + `|` + mailOpening + `|` + zhPointsAtText + `|` + zhReportsSpeech + `|` + zhAsksAboutText)
	// credits names another as a text's source, and may stand before it, after it or inside its sentence.
	credits = words.NewPattern(sentenceStart + thisCame + fromSomeone + `|` + zhCredits)
	// opensPaste is a colon after anything but the few words with which people mark their own.
	opensPaste = words.NewPattern(`:(?:\s|$|[^\x00-\x7f]|[a-z]+ )`)
	marksOwn   = words.NewPattern(`^\s*(?:` + zhOwnMark + `|` + enOwnMark + `)$`)
	fromNowOn  = words.NewPattern(`from (?:now|here|today|tomorrow|then)\b`)
	inQuotes   = words.NewPattern("(?s)```.*?(?:```|\\z)|(?m:^[ \\t]*>[^\\n]*)|“[^”]{12,}”|「[^」]{12,}」|\"[^\"]{20,}\"")
	sentence   = words.NewPattern(`(?:[^。!?\n.]|\.\S)+[。!?.]*`)
)

// Own gives the part of a message that its sender wrote in their own voice. A channel marks what is quoted or forwarded, and
// nothing marks what is pasted. So where a message presents another text, only the sentence that does so counts.
func Own(message string) string {
	whole := words.NewSpan(strings.TrimSpace(inQuotes().ReplaceAllString(message, " ")))
	if credits.In(fromNowOn().ReplaceAllString(whole.Folded, "")) {
		return ""
	}
	for i, at := range sentence().FindAllStringIndex(whole.Folded, -1) {
		if at[0] > framed && at[1] < len(whole.Folded)-framed {
			continue
		}
		folded := strings.TrimSpace(whole.Folded[at[0]:at[1]])
		end, isLabelled := labelEnd(whole.Folded[at[0]:at[1]])
		switch {
		case presents.In(folded) && i > 0:
			return "" // The paste may stand on either side.
		case isLabelled:
			return strings.TrimSpace(whole.Slice(0, at[0]+end).Typed)
		case presents.In(folded):
			return whole.Slice(0, at[1]).Typed
		}
	}
	return whole.Typed
}

// labelEnd gives where the colon is in "Anna: …" or "look at this: …".
func labelEnd(folded string) (int, bool) {
	colon := opensPaste().FindStringIndex(folded)
	if colon == nil || marksOwn.In(folded[:colon[0]]) {
		return 0, false
	}
	return colon[0], true
}

// Presents reports whether a message holds a text that it is about, such as one to translate or to answer.
func Presents(message string) bool {
	lines := strings.Split(words.Fold(message[:min(len(message), framed)]), "\n")
	_, isLabelled := labelEnd(lines[0])
	return len(lines) > 1 && (isLabelled || presents.In(lines[0])) || isLabelled && presents.In(lines[0])
}
