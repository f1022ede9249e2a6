package facts

import (
	"strings"

	"ganglion/kit/text/words"
)

// dimensions are the choices of which a person holds one at a time, in either language.
var dimensions = []struct {
	name    string
	pattern words.Pattern
}{
	{"theme", words.NewPattern(`(?:深色|浅色|暗色|亮色|暗黑|夜间|日间|黑色|白色)(?:主题|模式|背景|界面|$)` +
		`|\b(?:dark|light)(?: (?:theme|mode|background)|$)`)},
	{"comment language", words.NewPattern(`注释.*(?:中文|英文)|(?:中文|英文).*注释|comments in (?:english|chinese)`)},
	{"language", words.NewPattern(`^(?:以后|今后|都|请|用|说|使用)*(?:简体|繁体)?(?:中文|英文|英语|日语|日文)(?:回答|回复|交流|沟通|$)` +
		`|\b(?:answers?|repl(?:y|ies)|respond|responses?|speak|talk)\b.*\b(?:english|chinese|japanese|french|german|spanish)\b` +
		`|^(?:english|chinese)(?: (?:answers|replies))?$`)},
	{"length", words.NewPattern(`(?:简洁|简短|精简|详细|详尽).{0,3}(?:回答|回复|解释|答案|$)|(?:回答|回复).{0,4}(?:简洁|简短|精简|详细|详尽)` +
		`|\b(?:short|brief|concise|terse|detailed|verbose|long|thorough)(?:er)? (?:answers?|repl(?:y|ies)|responses?|explanations?)` +
		`|\b(?:answers?|repl(?:y|ies)|responses?) (?:short|brief|concise|detailed)`)},
	{"tone", words.NewPattern(`(?:正式|随意|轻松|幽默|严肃).{0,2}(?:语气|口吻|风格)|\b(?:formal|casual|friendly) (?:tone|style)`)},
	{"units", words.NewPattern(`公制|英制|\b(?:metric|imperial)\b`)},
	{"temperature", words.NewPattern(`摄氏|华氏|\b(?:celsius|fahrenheit)\b`)},
	{"clock", words.NewPattern(`(?:12|24)(?:小时制|[- ]hour)`)},
	{"indentation", words.NewPattern(`^(?:用|使用)?(?:\S{0,3}空格|tab)?缩进(?:用\S+)?$` +
		`|^(?:i prefer |\w+ )?(?:tabs|spaces)(?: (?:over|to) \w+| for indentation)?$`)},
	{"spelling", words.NewPattern(`\b(?:british|american) (?:spelling|english)`)},
	{"seat", words.NewPattern(`靠窗|靠过道|靠走道|\b(?:window|aisle) seats?`)},
	{"emoji", words.NewPattern(`表情符号|emoji`)},
	{"form of address", words.NewPattern(`^(?:以后|今后|请|就|都)*(?:叫我|称呼我)[^起]|\bcall me \S+$`)},
}

func dimensionOf(statement string) string {
	for _, dimension := range dimensions {
		if dimension.pattern.In(statement) {
			return "preference " + dimension.name
		}
	}
	return ""
}

var (
	// A choice is "<setting>用<value>", "<setting>: <value>", or a short "<value><setting>".
	settingFirst = words.NewPattern(`^(.{2,12}?)(?:都|一律)?(?:使用|用|是|:|=).`)
	settingLast  = words.NewPattern(`^[^,]{1,8}?(主题|字体|编辑器|浏览器|输入法|终端|格式|口味|时区|配色)$` +
		`|^\S+(?: \S+)? (theme|font|editor|browser|shell|format|time ?zone|colou?r scheme)s?$`)
	notASetting = words.NewPattern(`^(?:我|你|以后|今后|不要|尽量|总|请|喜欢|优先|默认|少|多|别)`)
)

func preferenceSlot(statement string) string {
	if !strings.ContainsAny(statement, ",;。") {
		if dimension := dimensionOf(statement); dimension != "" {
			return dimension
		}
	}
	for _, pattern := range []words.Pattern{settingLast, settingFirst} {
		if setting, ok := pattern.Group(words.Span{Typed: statement, Folded: statement}); ok && !notASetting.In(setting.Folded) {
			return "preference " + setting.Folded
		}
	}
	return ""
}
