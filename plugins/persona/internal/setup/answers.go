package setup

import (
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
	saidOutright = words.NewPattern(`^(?:(?:嗯|那|我想|我|你|以后|就|可以|直接|[ ,])*(?:称呼我|叫我|喊我|叫做?你?)|我是|你是|你就?[当做]我的|你的名字[是叫]` +
		`|(?:you can |just |i'll |i will |let's )?call (?:me|you|yourself) |let's go with |(?:your|my) name is |i'?m |you(?: are|'re) |be my )\s*`)
	answerEnd = words.NewPattern(`(?:吧|就行了?|就好|好了|,? please)?[\s.!。~]*$`)
	emoji     = words.NewPattern(`^[\p{So}\p{Sk}\x{200d}\x{fe0f}]{1,8}$`)
	plainName = words.NewPattern(`^[\pL\d][\pL\d .'&-]*$`)
	roleName  = words.NewPattern(`(?:助[手理]|搭档|顾问|师|员|家|伙伴|秘书|教练` +
		`|assistant|partner|coach|tutor|analyst|engineer|editor|reviewer|buddy)$`)
	describedRole = words.NewPattern(`^[^查找请].*的\p{Han}{0,4}(?:助[手理]|搭档|顾问|管家|伙伴|秘书|教练|朋友|老师)$` +
		`|^(?:an?|my) (?:\w+ ){0,3}(?:assistant|partner|coach|tutor|buddy|friend|helper)\b`)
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

// readFreely takes a remark in the person's own words for the answer to a choice. It gives the option that they come to, if one.
func readFreely(field *profile.Field, message string, now time.Time) (option string, ok bool) {
	const longest = 120 // Characters.
	folded := words.Fold(strings.TrimSpace(message))
	if field.Options == nil || utf8.RuneCountInString(folded) > longest || asks(message) || len(intent.Analyze(message, now).Entities) > 0 {
		return "", false
	}
	option = optionIn(field, message)
	if taught, _ := style.TaughtBy(message); field.Of(taught) != "" {
		return field.Of(taught), true
	}
	return option, !aboutWork.In(folded) && (option != "" || describes.In(folded))
}

var (
	// describes is how people say what they want someone to be like, and aboutWork a request for something else.
	describes = words.NewPattern(`^[^我]{1,6}(?:一点|点儿?|一些)吧?$|^[^我]{0,8}像.{1,8}(?:一样|那样)|^(?:别|不要|不用)太|看情况|幽默|活泼|可爱|毒舌|高冷` +
		`|^(?:(?:just|talk|be|act|to me|more) )*(?:like an?|a (?:bit|little)|not too|keep it)\b|\b(?:depends|funny|witty|playful|gentle|blunt|sarcastic)\b`)
	aboutWork = words.NewPattern(`帮我|给我[写查找]|把|这[段个篇]|天气|新闻|\b(?:write|fix|find|this|weather|news)\b`)
)

// readChoice takes an option by its number, by its letter, or by a sign in a message that says little else.
func readChoice(field *profile.Field, message string, said words.Span) (string, bool) {
	isTerse := utf8.RuneCountInString(said.Folded) <= 6 || lang.Of(message) == lang.English && len(strings.Fields(said.Folded)) <= 2
	for i, option := range field.Options {
		isIndex := said.Folded == strconv.Itoa(i+1) || said.Folded == string(rune('a'+i))
		isLabel := said.Folded == words.Fold(option.Label.English) || said.Folded == option.Label.Chinese
		if isIndex || isLabel || isTerse && optionIn(field, message) == option.Value && !asks(message) {
			return option.Value, true
		}
	}
	return "", false
}

// readName takes a few plain words that ask for nothing, or that come after "call me" or the like.
func readName(field *profile.Field, message string, said words.Span, now time.Time) (string, bool) {
	name := saidOutright.Strip(said)
	const longestRole = 40
	if field == profile.Role && describedRole.In(name.Folded) && utf8.RuneCountInString(name.Folded) <= longestRole && !asks(message) {
		return name.Typed, true
	}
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
