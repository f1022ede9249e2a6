package setup

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"ganglion/kit/text/words"
	"ganglion/plugins/persona/api"
	"ganglion/plugins/persona/internal/intent"
	"ganglion/plugins/persona/internal/profile"
	"ganglion/plugins/persona/internal/style"
	"ganglion/sdk/lang"
)

var (
	saidOutright = words.NewPattern(`^(?:你?(?:就|可以)?(?:称呼我|叫我|喊我)|你?就?叫你?|我叫|我是|你是|你的名字是` +
		`|(?:you can )?call (?:me|you|yourself) |(?:your|my) name is |i'?m |you(?: are|'re) |be my )\s*`)
	answerEnd = words.NewPattern(`(?:吧|就行了?|就好|好了|,? please)?[\s.!。~]*$`)
	emoji     = words.NewPattern(`^[\p{So}\p{Sk}\x{200d}\x{fe0f}]{1,8}$`)
	plainName = words.NewPattern(`^[\pL\d][\pL\d .'&-]*$`)
	roleName  = words.NewPattern(`(?:助[手理]|搭档|顾问|师|员|家|伙伴|秘书|教练` +
		`|assistant|partner|coach|tutor|analyst|engineer|editor|reviewer|buddy)$`)
	// errand is a request that is too short to look like one.
	errand = words.NewPattern(`天气|新闻|股价|汇率|日程|邮件|状态|帮助|我(?:想|要|今|明|昨|的|有|在)|^(?:外卖|翻译|日报|周报)$` +
		`|\b(?:weather|news|status|help|calendar|inbox|e-?mail|my|i|is|it)\b`)
)

// readAnswer takes a message as a field's value only if it could hardly be anything else.
func readAnswer(field *profile.Field, message string, now time.Time) (value string, ok bool) {
	said := answerEnd.Strip(words.NewSpan(strings.TrimSpace(message)))
	switch {
	case field.Options != nil:
		return readChoice(field, message, said)
	case field == profile.Emoji:
		return said.Typed, emoji.In(said.Typed)
	}
	return readName(field, message, said, now)
}

func asks(message string) bool {
	return intent.Of(message) == api.Question && !intent.AsksNothing(message)
}

// readChoice takes an option by its number, by its letter, or by a sign in a message that says little else.
func readChoice(field *profile.Field, message string, said words.Span) (string, bool) {
	isTerse := utf8.RuneCountInString(said.Folded) <= 6 || lang.Of(message) == lang.English && len(strings.Fields(said.Folded)) <= 2
	isSaid := func(sign string) bool { return strings.Contains(said.Folded, sign) }
	for i, option := range field.Options {
		isIndex := said.Folded == strconv.Itoa(i+1) || said.Folded == string(rune('a'+i))
		isLabel := said.Folded == words.Fold(option.Label.English) || said.Folded == option.Label.Chinese
		if isIndex || (isTerse || isLabel) && slices.ContainsFunc(strings.Fields(option.Signs), isSaid) && !asks(message) {
			return option.Value, true
		}
	}
	return "", false
}

// readName takes a few plain words that ask for nothing, or that come after "call me" or the like.
func readName(field *profile.Field, message string, said words.Span, now time.Time) (string, bool) {
	name := saidOutright.Strip(said)
	isFewWords := lang.Of(message) == lang.English && len(strings.Fields(message)) <= 5 && len(message) <= 40
	isShort := isFewWords || utf8.RuneCountInString(said.Folded) <= 10
	_, isFeedback := style.TaughtBy(message)
	if !isShort || isFeedback || !plainName.In(name.Typed) || errand.In(name.Folded) {
		return "", false
	}
	isBare := intent.AsksNothing(message) && len(intent.Analyze(message, now).Entities) == 0 && words.HasSubstance(message)
	isRole := field == profile.Role && roleName.In(name.Folded)
	return name.Typed, isBare || isRole || saidOutright.In(said.Folded) && !asks(message)
}
