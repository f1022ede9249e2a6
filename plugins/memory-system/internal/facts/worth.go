package facts

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
)

// Kind is why a sentence is worth keeping though nobody said "remember".
type Kind int

// The kinds. Their numbers are stored, in the conversations.
const (
	Ordinary  Kind = iota // Not worth keeping.
	Standing              // How the agent should behave from now on.
	Taste                 // A like or a dislike.
	Milestone             // A large event in the speaker's life.
	Vital                 // Marked as important, or a matter of health.
)

const (
	// longestNoticed is the length past which a message is likely pasted, and not the speaker's own.
	longestNoticed  = 300
	longestSentence = 120
)

var (
	sentences = words.NewPattern(`(?:[^。!?;\n.]|\.\S)+[。!?;.]*`)
	quotes    = words.NewPattern("```|[“「『]|^>|\n>|翻译|润色|改写|造句|假如|假设|如果|扮演|[他她]说|朋友(?:说|发)" +
		"|\\b(?:said|wrote|says|translate|rewrite|proofread|suppose|imagine|pretend|if)\\b")
	passing = words.NewPattern(`这|那|它|你的|你了|你$|上面|刚才|第[一二三]` +
		`|\b(?:this|that|it|these|those|them|you|your|here|first|second|latter|former|one)\b`)
	kinds = []struct {
		kind    Kind
		pattern words.Pattern
	}{
		{Vital, words.NewPattern(`^(?:重要|很重要|important)[:,!]\s*\S{2}|^我(?:的?\p{Han}{1,2})?对.{1,12}过敏|^i(?:'m| am) (?:\w+ )?allergic to `)},
		{Standing, words.NewPattern(`^(?:以后|今后|从现在[起开]始?),?(?:你|请|都|一律|记得)*` +
			`(?:回答|回复|用|叫我|称呼|不要|别|说话|写代码|给我).{2,}[^了。!]|^(?:from now on|going forward),? \w+ \w` +
			`|^(?:please )?(?:always|never) (?:answer|reply|respond|call me|use)\b`)},
		{Taste, words.NewPattern(`^我(?:很|最|更|比较|特别|非常|一直|平时|不太?)*(?:喜欢|讨厌|偏爱|爱吃|爱喝|习惯用).` +
			`|^我(?:从来)?不[吃喝].[^了]*$|^i (?:really |usually |generally |don't |do not )?(?:prefer|like|love|hate|dislike) \w` +
			`|^my favou?rite \w+ is `)},
		{Milestone, words.NewPattern(`^(?:今天|昨天|明天|上周|下周|下个?月)?我们?` +
			`(?:今天|昨天|明天|上周|下周.?|下个?月|上个?月|今年|明年|刚刚?|终于|已经|就?要|准备|决定|被|[0-9]+[月日号])*` +
			`(?:结婚|订婚|离婚|怀孕|当爸爸|当妈妈|生了个|入职|离职|辞职|升职|跳槽|退休|毕业|搬家|买房|确诊|住院|做手术|考上|裁员)` +
			`(?:[了啦].*|[。!]*)$` +
			`|^(?:i|we)(?:'m|'re|'ve| am| are| have| was)? (?:just |finally )?` +
			`(?:g[eo]t(?:ting)? (?:married|engaged|divorced|promoted|laid off)|pregnant|had a baby|graduated|retired|quit my job` +
			`|started a new job|bought a house|(?:been )?diagnosed with)\b`)},
	}
	request = words.NewPattern(`,\s*(?:帮|请|给我|你|能|推荐|(?:so |and |but )?(?:please|can you|could you|help|suggest|recommend|what|how)\b).*$`)
)

// Noticed is a sentence worth keeping.
type Noticed struct {
	Kind Kind
	Text string
}

// Notice finds such sentences in a message that is surely in its sender's own voice. Nothing marks a paste, and there is no end to
// the ways of presenting one. So every other sentence must be accounted for: a greeting, a short cry, or more in the same voice.
func Notice(message string) (found []Noticed) {
	if utf8.RuneCountInString(message) > longestNoticed || quotes.In(words.Fold(message)) || speech.Own(message) != strings.TrimSpace(message) {
		return nil
	}
	whole := words.NewSpan(message)
	for _, at := range sentences().FindAllStringIndex(whole.Folded, -1) {
		sentence := words.NewSpan(strings.TrimSpace(whole.Slice(at[0], at[1]).Typed))
		noticed, isNoticed := noticeIn(sentence)
		switch {
		case isNoticed:
			found = append(found, noticed)
		case !words.HasSubstance(sentence.Typed), len(found) == 0 && cry.In(sentence.Folded):
		case len(found) == 0 || !goesOnInOwnVoice(sentence.Folded):
			return nil
		}
	}
	return found
}

// Claims reports whether a text has a sentence that Notice would take, were it sure whose that is.
func Claims(text string) bool {
	return slices.ContainsFunc(sentences().FindAllString(words.Fold(text), -1), func(sentence string) bool {
		_, isNoticed := noticeIn(words.NewSpan(strings.TrimSpace(sentence)))
		return isNoticed
	})
}

func noticeIn(sentence words.Span) (Noticed, bool) {
	sentence = request.Strip(sentence)
	if utf8.RuneCountInString(sentence.Folded) > longestSentence || speech.IsQuestion(sentence.Folded) {
		return Noticed{}, false
	}
	kind := kindOf(sentence.Folded)
	isAboutTheTalk := (kind == Taste || aboutAllergy.In(sentence.Folded)) && passing.In(strings.TrimRight(sentence.Folded, "。!."))
	return Noticed{Kind: kind, Text: strings.TrimRight(sentence.Typed, "。！!；;.")}, kind != Ordinary && !isAboutTheTalk
}

var (
	// cry is a sentence such as "Big news!". One with no full stop is a title or a name.
	cry      = words.NewPattern(`^(?:[a-z']+(?: [a-z']+)?|\p{Han}{1,4})[.。!]+$`)
	opensOwn = words.NewPattern(`^(?:[我帮请]|给我|推荐|(?:i|we|please|help|suggest|recommend|any)\b)`)
	another  = words.NewPattern(`[他她]|\b(?:he|she|they|him|her|them|his|their)\b`)
)

// goesOnInOwnVoice holds for a question, an order or a first-person sentence that brings in nobody who could have said what came before.
func goesOnInOwnVoice(sentence string) bool {
	return (speech.IsQuestion(sentence) || opensOwn.In(sentence)) && !another.In(sentence)
}

var (
	// addressed is the "me" or "I" that frames a request, which says nothing about the speaker.
	addressed = words.NewPattern(`[帮给教替陪让]我|告诉我|\b(?:how|what) (?:do|can|should|would) i\b` +
		`|\b(?:tell|give|show|help|write|teach|find|make) me\b|\bi(?: need| want| think| wonder|'d like)\b|我(?:想问|想知道|觉得|需要)`)
	speaker = words.NewPattern(`[我咱俺]|\b(?:i|my|mine|me|our|we)\b`)
)

// IsPersonal reports whether a message speaks of its sender, as one that a memory bears on mostly does.
func IsPersonal(message string) bool {
	return speaker.In(addressed().ReplaceAllString(words.Fold(message), " "))
}

var aboutAllergy = words.NewPattern(`过敏|allerg`)

// KindOf classifies a fact that someone asked us to keep.
func KindOf(text string) Kind {
	folded := words.Fold(text)
	if aboutAllergy.In(folded) {
		return Vital
	}
	return kindOf(folded)
}

func kindOf(folded string) Kind {
	for _, candidate := range kinds {
		if candidate.pattern.In(folded) {
			return candidate.kind
		}
	}
	return Ordinary
}

var past = words.NewPattern(`曾经|之前|以前|上次|那天|那次|记得|过的|[说提聊]过|[0-9]+[月日号]` +
	`|\b(?:did (?:i|we|you)|(?:i|we|you) (?:told|said|mentioned|talked|discussed|decided)|last time|remember|earlier|before)\b`)

// LooksBack reports whether a message refers to something said or done earlier.
func LooksBack(message string) bool { return past.In(words.Fold(message)) }

var relatives = words.NewPattern(`[爸妈哥姐弟妹爷奶]|父亲|母亲|老婆|老公|妻子|丈夫|儿子|女儿|孩子|老板|同事|朋友|房东` +
	`|\b(?:wife|husband|partner|son|daughter|mother|mom|mum|father|dad|sister|brother|boss|friend|landlord|manager)\b`)

// SamePeople reports whether two texts name the same relatives and associates, so that one can answer the other.
func SamePeople(a, b string) bool {
	people := func(text string) []string {
		return slices.Compact(slices.Sorted(slices.Values(relatives().FindAllString(words.Fold(text), -1))))
	}
	return slices.Equal(people(a), people(b))
}

var secretName = words.NewPattern(`密码|口令|密钥|令牌|卡号|\b(?:pass(?:word|code|phrase)|pin|key|token|secret|code|card|cvv)\b`)

// NamesASecret reports whether a text speaks of a password or the like.
func NamesASecret(text string) bool { return secretName.In(words.Fold(text)) }
