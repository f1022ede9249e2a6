// Package phrase recognises the chat messages that memory-system answers without the model.
// Where a message could be something else, it is nothing: the model has the same operations.
package phrase

import (
	"slices"
	"strings"

	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/gist"
)

// Intent is what a message asks for.
type Intent string

// The intents. The zero value is none.
const (
	Remember Intent = "remember"
	Prefer   Intent = "prefer"
	Recall   Intent = "recall"
	Recent   Intent = "recent"
	Forget   Intent = "forget"
	Source   Intent = "source"  // How a memory is known.
	Lately   Intent = "learned" // What was saved unasked.
	Profile  Intent = "profile"
	Pin      Intent = "profile_add"
	Unpin    Intent = "profile_remove"
	Undo     Intent = "undo"
	Share    Intent = "share" // The memory just saved, with the person or group in Text.
)

// PicksFromList reports whether the intent can name a memory by its number in a list.
func (i Intent) PicksFromList() bool { return i == Forget || i == Undo || i == Pin || i == Unpin }

// Phrase is a recognised message.
type Phrase struct {
	Intent Intent
	Text   string // The fact, the question's subject or the words to forget, as typed.
	// AsksMore means that the message goes on to ask for something else.
	AsksMore bool
	// Tentative marks a Forget that may be a figure of speech, unless a memory matches it.
	Tentative bool
	// Mixed means that the other request may still be in Text.
	Mixed bool
	// Source is set for a Text that is not the sender's own.
	Source api.Source
}

// A form is one way to word an intent. Its pattern's first group is the phrase's text.
type form struct {
	intent Intent
	// cues are strings, parted by "|", of which every match of the pattern holds one; a test proves that.
	// They spare a command that has just started the compiling of every pattern before the one that it needs.
	cues    string
	pattern words.Pattern
	// accept, if set, has the last word on that text.
	accept    func(text string) bool
	tentative bool
}

func newForm(intent Intent, cues, expression string, accept func(string) bool) form {
	return form{intent: intent, cues: cues, pattern: words.NewPattern(`(?s)^(?:` + expression + `)$`), accept: accept}
}

// perhaps marks a form that may be a figure of speech.
func (f form) perhaps() form {
	f.tentative = true
	return f
}

// language is the forms of one language, tried in order, with the words of which a message must hold one.
type language struct {
	cues  string
	forms []form
}

var (
	opener = words.NewPattern(`^(?:\s*(?:(?:好的?|你好|您好|算了|嗯+|呃+|额|那个|就是|um+|uh+|er|哦|噢|喂|嘿|嗨|哎|诶|对了|另外|还有|那么?` +
		`|说一下|跟你说一下|顺便说一下|提醒一下|问一下|ok|okay|hey|hi|hello|wait|oh|so|also|and|btw|fyi|by the way|alright|actually` +
		`|just so you know|for the record|for future reference|quick question)[,!:。、 ]+|对了|另外|顺便(?:[说问提]一?下,?)?|请问|那))*\s*`)
	closer = words.NewPattern(`(?:[,。.! ]*(?:谢谢你?|谢啦|谢了|多谢|麻烦了|拜托了?)|,? (?:please|pls)` +
		`|[,.!]\s*(?:thanks|thank you|thx|ok(?:ay)?\?|got it\?|好吗\??|可以吗\??|行吗\??|知道了?吗\??|记住了吗\??))[。.!~\s]*$|[。!~\s]+$`)
	// padding is what surrounds a phrase's text without being part of it.
	leadingPadding  = words.NewPattern(`^[\s:,、。;~…—]+|^[-—]+\s+`)
	trailingPadding = words.NewPattern(`[喔哦哟唷]?(?:[\s,、。;!]|\.$)*$`)
	saidBefore      = words.NewPattern(`^我(?:之前|以前|刚才|上次)?(?:跟你|和你)?(?:说|讲|提|告诉你)过?的`)
	quoted          = words.NewPattern(`^[“「『"]([^“”「」『』"]+)[”」』"]$`)
)

var (
	// aside is a short clause before a phrase: a name, a greeting, "by the way".
	aside = words.NewPattern(`^(?:[^\x00-\x7f,。!?“「]{1,8}[,。!]|(?:[a-z']+ ){0,3}[a-z']+[,!.:] |[a-z' ]{1,24} [-—–] )\s*`)
	// reporting in an aside makes what follows someone else's words, or an example.
	reporting = words.NewPattern(`[^你]说[,。]|[他她们师妈爸]|[译写唱问句词例假如别不没]` +
		`|\b(?:said|says?|told|wrote|asked|translate|example|lyrics?|quote|title|song|if|not|never|he|she|they|fix|rewrite|proofread|grammar` +
		`|error|remember)\b`)
	ownWords = words.NewPattern(`^(?:我|咱|(?:i|my|we|our)\b)`)
)

// reminds opens what may hold only for the request beside it: "Remember, it is for children. Rewrite it."
var reminds = words.NewPattern(`\bremember, *$`)

// forgetsID takes an id as it is copied from a reply, in its brackets or quotes.
var forgetsID = words.NewPattern(`^(?:忘记|忘掉|forget)[\s\pP\pS]*([mh]_[0-9a-z]{6,})[\s\pP\pS]*$`)

// Parse gives the zero Phrase for a message that is none.
func Parse(message string) Phrase {
	whole := words.NewSpan(message)
	if strings.Contains(whole.Folded, "_") {
		if id, ok := forgetsID.Group(closer.Strip(opener.Strip(whole))); ok {
			return Phrase{Intent: Forget, Text: id.Typed}
		}
	}
	for _, language := range []language{chinese, english} {
		if !hasCue(whole.Folded, language.cues) {
			continue
		}
		bare := closer.Strip(opener.Strip(whole))
		if phrase := language.match(bare); phrase.Intent != "" {
			// An order at the end of a pasted text is its author's.
			if strings.HasPrefix(bare.Typed, phrase.Text) && phrase.Text != "" && speech.Presents(phrase.Text) {
				return Phrase{}
			}
			return phrase
		}
		if phrase := language.matchAfterAside(bare); phrase.Intent != "" {
			return phrase
		}
	}
	return Phrase{}
}

// matchAfterAside passes over an aside that we do not know. After one, only what is plainly about the speaker counts, and nothing is deleted.
func (l language) matchAfterAside(message words.Span) Phrase {
	rest := aside.Strip(message)
	skipped := strings.TrimSuffix(message.Folded, rest.Folded)
	if skipped == "" || reporting.In(skipped) || speech.Presents(message.Typed) {
		return Phrase{}
	}
	phrase := l.match(rest)
	// "告诉你一下" only announces the phrase.
	if phrase.Intent != "" && !strings.Contains(skipped, "你") && gist.SurelyAsks(skipped) {
		phrase.AsksMore = true
	}
	if phrase.Intent == Recent || phrase.Intent == Prefer || phrase.Intent != Forget && ownWords.In(words.Fold(phrase.Text)) {
		return phrase
	}
	return Phrase{}
}

func (l language) match(message words.Span) Phrase {
	for _, form := range l.forms {
		if phrase, ok := form.match(message); ok {
			return phrase
		}
	}
	return Phrase{}
}

func (f form) match(message words.Span) (Phrase, bool) {
	if !hasCue(message.Folded, f.cues) {
		return Phrase{}, false
	}
	text, ok := f.pattern.Group(message)
	phrase := Phrase{Intent: f.intent, Tentative: f.tentative}
	if !ok || f.intent == Recent || f.pattern().NumSubexp() == 0 {
		return phrase, ok
	}
	text = leadingPadding.Strip(text)
	opening, _, _ := strings.Cut(message.Folded, text.Folded)
	if f.intent == Forget {
		text = saidBefore.Strip(text)
	}
	text, rest := f.withoutRequest(text, setsOff.In(opening))
	if rest != nothing && reminds.In(opening) && !ownWords.In(text.Folded) {
		return Phrase{}, false
	}
	phrase.AsksMore = rest != nothing
	phrase.Mixed = rest == perhapsARequest
	text = trailingPadding.Strip(text)
	if inner, ok := quoted.Group(text); ok {
		text = inner
	}
	phrase.Text = text.Typed
	return phrase, hasSubject(text.Folded) && (f.accept == nil || f.accept(text.Folded))
}

func hasCue(folded, cues string) bool {
	for cue := range strings.SplitSeq(cues, "|") {
		if strings.Contains(folded, cue) {
			return true
		}
	}
	return false
}

// pointer is a text that only points at something said elsewhere, which the model can resolve and we cannot.
var pointer = words.NewPattern(`^(?:(?:这|那|上面|前面|以上|刚才|刚刚|之前|它|他|她|我|你|说|讲|过|的|所有|全部|一切|都|些|个|件|条|点|一|下` +
	`|事|情|儿|句|段|话|内容|信息|东西|了|啦|吧|吗|啊|哦|哈|呀|没|有|好|不|记忆|对话)*` +
	`|(?:\b(?:about|it|this|that|these|those|them|me|you|all|of|the|above|everything|anything|what|i|we|just|said|say|told|earlier|before` +
	`|last|previous|one|thing|message|for|later|now|then|ever|anyway)\b\s*)*)[?.\s]*$`)

func hasSubject(text string) bool { return !pointer.In(text) }

// sign is something that folded text may show. A words.Pattern is one.
type sign interface{ In(folded string) bool }

// signFunc makes a sign of a function.
type signFunc func(folded string) bool

// In reports whether the text shows the sign.
func (f signFunc) In(folded string) bool { return f(folded) }

var (
	question = signFunc(speech.IsQuestion)
	// endsAsQuestion is enough to rule out a form whose wording leaves no doubt.
	endsAsQuestion = signFunc(speech.EndsAsQuestion)
	loneQuestion   = signFunc(func(text string) bool { return !strings.Contains(text, "\n") && speech.EndsAsQuestion(text) })
)

func not(signs ...sign) func(string) bool {
	return func(text string) bool {
		return !slices.ContainsFunc(signs, func(s sign) bool { return s.In(text) })
	}
}

func like(wanted sign, unwanted ...sign) func(string) bool {
	allowed := not(unwanted...)
	return func(text string) bool { return wanted.In(text) && allowed(text) }
}
