// Package facts reads statements with no model: what they give the value of, and whether they are worth keeping.
package facts

import (
	"strings"
	"unicode/utf8"

	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
)

// longestStatement bounds the texts that can replace one another. A longer one says several things.
const longestStatement = 200

// Slot names what a statement gives the value of, such as "the user's parking
// space", so that a later value can supersede it. It is "" unless the subject
// can have only one value: a wrong "" keeps two memories, a wrong slot hides one.
func Slot(text string, isPreference bool) string {
	if len(text) > longestStatement {
		return ""
	}
	statement := words.Canonical(text)
	if isPreference {
		return preferenceSlot(statement)
	}
	if strings.ContainsAny(statement, ",;。") || isOneOfSeveral(statement) {
		return ""
	}
	// The patterns are tried only on text with the right script and cue, since every indexed record passes here.
	if first, _ := utf8.DecodeRuneInString(statement); first >= utf8.RuneSelf || len(statement) != utf8.RuneCountInString(statement) {
		return chineseSlot(statement)
	}
	return englishSlot(statement)
}

// isOneOfSeveral reports whether a statement counts or introduces its subject, as "one of my numbers" and 养了只狗 do.
// Such a subject is not the only one of its kind.
func isOneOfSeveral(statement string) bool {
	for cue := range strings.SplitSeq("one of |another |other |second |also |其中|之一|另|也|还有|又|了个|了只|了条|了位|了辆|了台|了一|有个|有只|有条|有一", "|") {
		if at := strings.Index(statement, cue); at == 0 || at > 0 && (cue[0] >= utf8.RuneSelf || statement[at-1] == ' ') {
			return true
		}
	}
	return false
}

var (
	zhVerbs  = []string{"改成", "改为", "改到", "换成", "换到", "搬到", "变成", "调到", "是", "在", "叫", "姓", "用", "为"}
	zhFiller = strings.NewReplacer("现在", "", "目前", "", "已经", "", "最新", "", "新的", "", "的新", "", "我们", "我", "的", "")
	zhSingle = words.NewPattern(`(?:名字|姓名|昵称|称呼|生日|年龄|血型|身高|体重|尺码|鞋码|地址|住址|电话|手机|号码|号|邮箱|车位|车牌|工位` +
		`|座位|端口|版本|密码|时间|日期|时区|职位|公司|老板|经理|领导|房东|老婆|老公|妻子|丈夫|代号|域名|路径|目录|分支|预算|房租|航班|ip|id` +
		`|(?:最喜欢|最爱|默认).+)$`)
	zhVague   = words.NewPattern(`^(?:[这那它他她你我]|今天|明天|昨天|[这那].*)$`)
	zhHome    = words.NewPattern(`^我家?(?:住在|搬到|搬去|搬家到)`)
	zhAway    = words.NewPattern(`酒店|宾馆|医院|工位|办公室|时候|期间`)
	zhName    = words.NewPattern(`^[^了的]{1,4}$|^[a-z ]+$`)
	zhAllergy = words.NewPattern(`^我对(.+?)(?:已经)?(?:不再?)?过敏了?$`)
	zhWork    = words.NewPattern(`^我在.+(?:工作|上班)$`)
	zhTaste   = words.NewPattern(`^我(?:很|也|不再|不太|不|特别)?(?:喜欢|爱|讨厌)(.+?)了?$`)
)

func chineseSlot(whole string) string {
	statement := zhFiller.Replace(whole)
	if isRemarkOn(whole, zhVerbs) {
		return ""
	}
	if strings.HasPrefix(statement, "我") {
		taste := zhTaste().FindStringSubmatch(statement)
		allergy := zhAllergy().FindStringSubmatch(statement)
		switch {
		case allergy != nil:
			return "allergy " + allergy[1]
		case zhHome.In(statement) && !zhAway.In(statement):
			return homeIf(!partOfHome.In(whole))
		case zhWork.In(statement):
			return "my employer"
		case strings.HasPrefix(statement, "我叫") && zhName.In(statement[len("我叫"):]):
			return "名字 word"
		case taste != nil && !strings.Contains(statement, "是"):
			return "taste " + taste[1]
		}
	}
	subject, verb, value := cutAtFirst(statement, zhVerbs)
	if subject == "" || value == "" || utf8.RuneCountInString(subject) > 16 || zhVague.In(subject) {
		return ""
	}
	subject = strings.TrimSuffix(strings.TrimPrefix(subject, "我"), "放")
	kind := kindOfValue(value)
	changed := utf8.RuneCountInString(verb) == 2 // As 改成 and 搬到 are.
	switch {
	case (subject == "住址" || subject == "地址") && (changed || verb == "是"):
		return "my home"
	case strings.HasSuffix(subject, "密码") && (changed || verb == "是"):
		return subject
	case verb == "姓":
		return subject + verb
	case verb == "叫" && !zhSeveral.In(subject) && zhName.In(value):
		return subject + "名字 word"
	case changed, verb == "是" && zhSingle.In(subject) && !zhDescribed.In(subject):
		return subject + " " + kind
	case (verb == "在" || verb == "是") && (kind == "time" || kind == "place" || kind == "code" && zhSingle.In(subject)):
		return subject + " " + kind
	}
	return ""
}

var (
	// isAmount is a subject whose value is a measure. For any other, "5 minutes from the station" and "11 digits" are remarks.
	isAmount = words.NewPattern(`(?:年龄|身高|体重|预算|房租|生日|时间|日期|期限|截止` +
		`|\b(?:age|height|weight|size|budget|rent|time|date|deadline|birthday|timeout|limit))$`)
	isChoice  = words.NewPattern(`最喜欢|最爱|默认|\b(?:favou?rite|default|preferred)\b`)
	enAddress = words.NewPattern(`\d|\b(?:street|st|road|rd|lane|avenue|ave|drive|close|way|court|place|square|house|cottage|farm|row|park)\b`)
	// partOfHome says something of where one lives, and not where that is.
	partOfHome = words.NewPattern(`(?:住在|搬到|搬去)(?:[0-9一二三四五六七八九十顶底]+[楼层]$|一[个间套栋]|[很挺]|.*的(?:地方|小区|房子)$)` +
		`|\b(?:floor|hope|peace|comfort)$`)
	ownOpening = words.NewPattern(`^(?:now |the |at |on |in )+`)
)

func homeIf(isPlace bool) string {
	if isPlace {
		return "my home"
	}
	return ""
}

// isRemarkOn reports whether "X is Y" says something about X, as "my address is hard to find" does. Then Y is not its value.
func isRemarkOn(statement string, verbs []string) bool {
	subject, verb, value := cutAtFirst(statement, verbs)
	verb = strings.TrimSpace(verb)
	if verb != "是" && verb != "is" && verb != "are" && verb != "is now" {
		return false
	}
	switch kind := kindOfValue(value); {
	case describes.In(value):
		return true
	case speech.IsMeasure(value):
		return kind != "time" && kind != "place" && !isAmount.In(subject) && !strings.HasSuffix(subject, "号")
	case kind == "time" || kind == "place":
		// A meeting is at a time or in a room. An address or a password that is "in the drawer" is only kept there.
		return keptSomewhere.In(subject) && speech.IsRemark(value)
	case isChoice.In(subject), kind == "code":
		return speech.IsRemark(ownOpening().ReplaceAllString(value, ""))
	}
	return speech.IsRemark(value)
}

// describes is a Chinese phrase with a modifier and no number, as 租的房子 is.
var describes = words.NewPattern(`^\p{Han}+的\p{Han}+$`)

var keptSomewhere = words.NewPattern(`(?:密码|地址|住址|password|address)$`)

// valueKinds keep a meeting's time from replacing its room, and "delayed" from replacing a flight's number.
var valueKinds = []struct {
	name    string
	pattern words.Pattern
}{
	{"time", words.NewPattern(`[0-9一二三四五六七八九十两][点月日]|(?:周|星期)[一二三四五六日天]|\d:\d\d|^(?:at )?\d\d? ?(?:[ap]m)?$` +
		`|\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|noon|jan|feb|march|april|may|june|july|aug|sept?|oct|nov|dec|january|february` +
		`|august|september|october|november|december)\b`)},
	{"place", words.NewPattern(`[0-9一二三四五六七八九十][楼层室]|抽屉|柜|\b(?:room|floor|drawer|building)\b`)},
	{"code", words.NewPattern(`\d|[@/]`)},
}

func kindOfValue(value string) string {
	for _, kind := range valueKinds {
		if kind.pattern.In(value) {
			return kind.name
		}
	}
	return "word"
}

var (
	zhSeveral = words.NewPattern(`朋友|同事|同学|孩子|客户|学生|邻居|队友|一[个只位]|另|有`)
	// zhDescribed are subjects after which 是 may describe as well as identify: 我老婆是医生, 我老婆是北京人.
	zhDescribed = words.NewPattern(`(?:公司|老板|经理|领导|房东|老婆|老公|妻子|丈夫)$`)
)

func cutAtFirst(statement string, verbs []string) (subject, verb, value string) {
	first := len(statement)
	for _, candidate := range verbs {
		if at := strings.Index(statement, candidate); at >= 0 && at < first {
			first = at
			verb = candidate
		}
	}
	if verb == "" {
		return "", "", ""
	}
	return statement[:first], verb, statement[first+len(verb):]
}

var (
	enVerbs = []string{" has moved to ", " has changed to ", " moved to ", " changed to ", " is now ", " is ", " are ", " runs on ",
		" listens on "}
	enFiller = strings.NewReplacer("the ", "", "our ", "", "my ", "", "new ", "", "current ", "")
	enSingle = words.NewPattern(`(?:\b(?:name|birthday|age|blood type|height|weight|size|address|phone|number|email|spot|space|plate|desk` +
		`|seat|port|version|password|pin|code|time|date|deadline|time ?zone|title|employer|domain|path|branch|budget|rent|flight|ip|id|url` +
		`|host|editor|shell)|\b(?:favou?rite|default|preferred) .+)$`)
	enPlace    = words.NewPattern(`^(?:at|on|in) (?:.*\d|(?:mon|tues|wednes|thurs|fri|satur|sun)days?\b|the \w+ (?:floor|drawer))|^\S*\d\S*$`)
	enVague    = words.NewPattern(`^(?:this|that|it|he|she|they|there|here|you|we|i|today|tomorrow|what|who)\b`)
	enHome     = words.NewPattern(`^i(?: now live| live|(?:'ve| have| just)? moved) (?:in|at|to|on) `)
	enWork     = words.NewPattern(`^i (?:now )?work (?:at|for) \D`)
	enNotAName = words.NewPattern(` (?:in|at|to|on|for) (?:an?|the|my|night|home|weekends?|coffee|fear|using) ?\b`)
	enTaste    = words.NewPattern(`^i (?:really |no longer |don't |do not )?(?:like|love|hate|dislike) (.+?)(?: any ?more| now)?$`)
)

func englishSlot(statement string) string {
	if strings.HasPrefix(statement, "i ") || strings.HasPrefix(statement, "i'") {
		switch taste := enTaste().FindStringSubmatch(statement); {
		case enHome.In(statement) && !enNotAName.In(statement):
			return homeIf(!partOfHome.In(statement))
		case enWork.In(statement) && !enNotAName.In(statement):
			return "my employer"
		case taste != nil:
			return "taste " + taste[1]
		case strings.Contains(statement, " allergic to "):
			return "allergy " + strings.TrimSuffix(statement[strings.Index(statement, " allergic to "):], " anymore")
		case strings.HasPrefix(statement, "i prefer "):
			return dimensionOf(statement)
		}
		return ""
	}
	subject, verb, value := cutAtFirst(statement, enVerbs)
	if subject == "" || strings.Count(subject, " ") > 5 || enVague.In(subject) {
		return ""
	}
	subject = enFiller.Replace(subject)
	switch {
	case isRemarkOn(statement, enVerbs):
		return ""
	case subject == "address":
		return homeIf(enAddress.In(value) || strings.Count(value, " ") < 2)
	case strings.HasSuffix(subject, "password"):
		return subject
	case strings.HasSuffix(verb, " to ") || enSingle.In(subject) || enPlace.In(value) || enPlace.In("on "+value) && strings.HasSuffix(verb, " on "):
		return subject + " " + kindOfValue(value)
	}
	return ""
}

var (
	wordForName = words.NewPattern(`name is ([a-z]+)$`)
	// adjective goes by English endings, and has the names of languages that lack one.
	adjective = words.NewPattern(`(?:ish|ese|[ie]an|ic|ical|ous|ful|less|ive)$` +
		`|^(?:french|greek|welsh|dutch|german|hebrew|latin|czech|thai|hindi|urdu|swiss|sanskrit)$`)
)

// MayDescribe reports whether a statement with a slot can be read as a remark too: "my name is Irish" beside "my name is Manish".
// It can be replaced, and replaces nothing.
func MayDescribe(text string) bool {
	statement := words.Canonical(text)
	if !strings.Contains(statement, "name is ") {
		return false
	}
	word := wordForName().FindStringSubmatch(statement)
	return word != nil && adjective.In(word[1])
}
