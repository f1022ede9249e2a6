package when

import (
	"strings"

	"ganglion/kit/text/words"
)

const (
	zhWeekday = `(?:周|星期|礼拜)[一二三四五六日天]`
	enWeekday = `(?:mon|tues|wednes|thurs|fri|satur|sun)day`

	// What makes a bare weekday one of every week: a word of habit, a state that places are in by the week, or more weekdays.
	habit = `每|都|一般|通常|平时|固定|总是|一律|从不|例会|周会|以后|今后|\b(?:every|each|always|never|usually|normally|regular\w*|weekly)\b`
	hours = `闭[馆店园]|休[息馆市]|店休|[开关]门|营业|开放|限[行号]|不(?:上班|发|接|排|营)|\b(?:closed|closes|open|opens|shut|day off)\b|\bis \w+ day\b`
	run   = zhWeekday + `(?:[到至和、,~-]*` + zhWeekday + `|[到至、][一二三四五六日]|[三四五六日][五六日]?(?:[^点个号楼十]|$))` +
		`|` + enWeekday + `(?:s\b|(?: to| through| and|,| ?-) ?` + enWeekday + `)`
)

var (
	everyWeek = words.NewPattern(habit + `|` + hours + `|` + run)
	habitual  = words.NewPattern(habit)
	birth     = words.NewPattern(`出生|生于|[日号]生|\bborn\b`)
)

// NamesAnniversary reports whether a text speaks of a day that comes every year. It compiles no pattern.
func NamesAnniversary(text string) bool {
	folded := words.Fold(text)
	for cue := range strings.SplitSeq("生日|生于|出生|纪念日|周年|忌日|每年|birthday|bday|b-day|born|anniversary|every year|each year|annually", "|") {
		if strings.Contains(folded, cue) {
			return true
		}
	}
	return false
}

// Recurs reports whether a mention stands for its day in every week or year, going by the text that it was found in:
// 周一闭馆, "her birthday is 3 May". A birthday that is "next Friday" is that one day.
func (m Mention) Recurs(text string) bool {
	folded := words.Fold(text)
	switch m.Cycle {
	case Weekly:
		return everyWeek.In(folded)
	case Monthly:
		return habitual.In(folded)
	case Yearly, Festive:
		return NamesAnniversary(text) || birth.In(folded)
	default: // A date of birth has its year.
		return NamesAnniversary(text) && hasYear(text[m.Start:m.End]) && !occasion.In(folded)
	}
}

// MayRecur reports whether its words are as often said of every week, month or year: 周五发版, 月底发工资, 中秋吃月饼.
func (m Mention) MayRecur() bool {
	return m.Cycle == Weekly || m.Cycle == Monthly || m.Cycle == Festive
}

var occasion = words.NewPattern(`聚|宴|派对|\b(?:party|dinner)\b`)

var (
	opensBefore = words.NewPattern(`(?:[从自]|\b(?:from|since|starts?|starting|as of|after)(?: on| the)?) ?$`)
	opensAfter  = words.NewPattern(`^ ?(?:起(?:[^飞床]|$)|开始|以后|之后|on(?:wards?)?\W*$|onwards?\b)`)
)

// Opens reports whether a mention is the first day of something that goes on, going by the text that it was found in: 从3月1日起.
func (m Mention) Opens(text string) bool {
	return m.Precision != Instant && (opensBefore.In(tail(words.Fold(text[:m.Start]))) || opensAfter.In(words.Fold(text[m.End:])))
}
