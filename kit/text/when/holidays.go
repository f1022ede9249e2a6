package when

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ganglion/kit/text/words"
)

type holiday struct {
	names string // Folded, between bars. Chinese ones are without their 节.
	on    Anniversary
}

// holidays has a longer name before one that it starts with. 小年 is left out, since north and south keep it on different days.
var holidays = []holiday{
	{"除夕夜|除夕|大年夜|年三十|chinese new year's eve|lunar new year's eve", Anniversary{Calendar: Lunar, Month: 12, Day: 30}},
	{"春节|chinese new year's day|lunar new year's day|chinese new year|lunar new year|spring festival", Anniversary{Calendar: Lunar, Month: 1, Day: 1}},
	{"元宵节|lantern festival", Anniversary{Calendar: Lunar, Month: 1, Day: 15}},
	{"端午|dragon boat festival", Anniversary{Calendar: Lunar, Month: 5, Day: 5}},
	{"七夕|qixi", Anniversary{Calendar: Lunar, Month: 7, Day: 7}},
	{"中秋|mid-autumn festival|mid autumn festival", Anniversary{Calendar: Lunar, Month: 8, Day: 15}},
	{"重阳", Anniversary{Calendar: Lunar, Month: 9, Day: 9}},
	{"腊八", Anniversary{Calendar: Lunar, Month: 12, Day: 8}},
	{"立春", Anniversary{Calendar: SolarTerm, Day: 4}},
	{"清明|qingming", Anniversary{Calendar: SolarTerm, Day: 8}},
	{"冬至", Anniversary{Calendar: SolarTerm, Day: 25}},
	{"母亲节|mother's day|mothers day", Anniversary{Calendar: ByWeekday, Month: 5, Day: 8, Weekday: time.Sunday}},
	{"父亲节|father's day|fathers day", Anniversary{Calendar: ByWeekday, Month: 6, Day: 15, Weekday: time.Sunday}},
	{"感恩节|thanksgiving", Anniversary{Calendar: ByWeekday, Month: 11, Day: 22, Weekday: time.Thursday}},
	{"元旦|new year's day|new years day", Anniversary{Month: 1, Day: 1}},
	{"情人节|valentine's day|valentines day|valentine's", Anniversary{Month: 2, Day: 14}},
	{"三八妇女节|妇女节|三八节", Anniversary{Month: 3, Day: 8}},
	{"愚人节", Anniversary{Month: 4, Day: 1}},
	{"五一劳动节|劳动节|五一", Anniversary{Month: 5, Day: 1}},
	{"六一儿童节|儿童节", Anniversary{Month: 6, Day: 1}},
	{"教师节", Anniversary{Month: 9, Day: 10}},
	{"国庆", Anniversary{Month: 10, Day: 1}},
	{"万圣夜|halloween", Anniversary{Month: 10, Day: 31}},
	{"双十一|双11", Anniversary{Month: 11, Day: 11}},
	{"平安夜|christmas eve", Anniversary{Month: 12, Day: 24}},
	{"圣诞|christmas day|christmas", Anniversary{Month: 12, Day: 25}},
	{"跨年夜|new year's eve|new years eve", Anniversary{Month: 12, Day: 31}},
}

func holidayNames() (names []string) {
	for _, h := range holidays {
		names = append(names, strings.Split(h.names, "|")...)
	}
	return names
}

const (
	lunarDay     = `(?P<day>初[一二三四五六七八九十]|[二廿]?十[一二三四五六七八九]?|廿[一二三四五六七八九]|三十|\d\d?)[日号]?`
	earlyDay     = `(?P<day>初[一二三四五六七八九十])`
	relativeYear = `(?:(?P<years>今年|明年|去年)的?)?`
)

var (
	holidayPattern = words.NewPattern(relativeYear + `(?P<name>` + strings.Join(holidayNames(), "|") + `)节?`)
	lunarPattern   = words.NewPattern(relativeYear + `(?:(?:[农阴旧]历的?)?(?P<month>[正冬腊])月` + lunarDay +
		`|[农阴旧]历(?:生日)?[是的]? ?` + zhMonth + lunarDay + `|` + zhMonth + earlyDay + `|(?P<month>大年)` + earlyDay + `)`)

	// A holiday's name is also in those of people, places and things: 王国庆, 五一路, 圣诞树, 周五一起.
	beforeHoliday = words.NewPattern(`(?:^|[^\p{Han}]|[我们你他她在到于是的年从等趁和住得下了请]|打算|计划|准备)$`)
	afterHoliday  = words.NewPattern(`^(?:[路街树叔姨哥姐粥蒜说]|广场|大道|上河|小区|老人|大厦|医院|学校| (?:tree|card|gift|present|light|party|costume))`)
)

func (r reader) holiday(m match) (Mention, bool) {
	name := m.part("name")
	isPlain := strings.HasSuffix(m.text[:m.end], "节") || beforeHoliday.In(tail(m.text[:m.start]))
	if !isPlain || afterHoliday.In(m.text[m.end:]) {
		return Mention{}, false
	}
	at := slices.IndexFunc(holidays, func(h holiday) bool { return slices.Contains(strings.Split(h.names, "|"), name) })
	return r.anniversary(holidays[at].on, m.part("years"), Festive)
}

var lunarMonths = map[string]int{"正": 1, "大年": 1, "冬": 11, "腊": 12}

func (r reader) lunarDate(m match) (Mention, bool) {
	if strings.HasSuffix(m.text[:m.start], "闰") {
		return Mention{}, false
	}
	day := strings.NewReplacer("初", "", "廿", "二十").Replace(m.part("day"))
	on := Anniversary{Calendar: Lunar, Month: cmp.Or(lunarMonths[m.part("month")], m.number("month")), Day: whole(day)}
	return r.anniversary(on, m.part("years"), Yearly)
}

// anniversary gives the one that falls in the year that is named, or else the coming one.
func (r reader) anniversary(on Anniversary, year string, cycle Cycle) (Mention, bool) {
	from := r.earliest()
	// Until the Spring Festival, 今年 is as often the lunar year. Either way it is the coming one that is meant.
	isAroundNewYear := on.Calendar == Lunar && on.Month >= 11
	if year != "" && (year != "今年" || !isAroundNewYear) {
		from = time.Date(r.now.Year()+steps[year], 1, 1, 12, 0, 0, 0, r.now.Location())
		cycle = Once
	}
	day, exists := on.From(from)
	mention, _ := r.stretch(Day, day.Year(), int(day.Month()), day.Day())
	mention.Cycle = cycle
	mention.Anniversary = on
	return mention, exists
}
