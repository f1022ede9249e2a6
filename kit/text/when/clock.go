package when

import (
	"cmp"
	"strings"

	"ganglion/kit/text/words"
)

// The ways to write a time of day. Clocks reads their groups by number.
const (
	dayPeriod     = `凌晨|早上|早晨|上午|中午|下午|傍晚|晚上|[早晚]`
	colonClock    = `\b(\d{1,2}):(\d\d)(?:\s*([ap])\.?m\b)?`
	meridiemClock = `\b(\d{1,2})\s*([ap])\.?m\b`
	zhClock       = `([\d一二两三四五六七八九十]{1,3})\s*[点时]钟?(?:\s*(半|[一三]刻|\d{1,2}|[二三四五]?十[一二三四五六七八九]?|零[一二三四五六七八九]|[一二三四五六七八九]分)分?)?`
)

var clockTime = words.NewPattern(`(?:(` + dayPeriod + `)\s*)?(?:` + colonClock + `|` + meridiemClock + `|` + zhClock + `)|\b(noon|midnight)\b`)

var spokenMinutes = map[string]int{"一刻": 15, "半": 30, "三刻": 45}

// mayHoldClock is a cheap test that every match of clockTime passes.
func mayHoldClock(text string) bool {
	return has("点", "时", "noon", "midnight")(text) || strings.ContainsAny(text, "0123456789") && has(":", "am", "pm", ".m")(text)
}

// Clock is a time of day in a text. Its hour and minute may be out of range.
type Clock struct {
	Hour, Minute int
	From, To     int  // Byte offsets.
	Bare         bool // No word says which half of the day.
	NextDay      bool // It is in the night after the day that is named, as 晚上1点 is.
}

// Clocks finds the times of day in folded text.
func Clocks(text string) (clocks []Clock) {
	if !mayHoldClock(text) {
		return nil
	}
	for _, at := range clockTime().FindAllStringIndex(text, -1) {
		m := clockTime().FindStringSubmatch(text[at[0]:at[1]])
		period := cmp.Or(m[4], m[6], m[1], m[9])
		minutes := strings.Trim(cmp.Or(m[3], m[8]), "零分")
		c := Clock{Minute: cmp.Or(spokenMinutes[minutes], whole(minutes)), From: at[0], To: at[1], Bare: period == ""}
		c.Hour, c.NextDay = hourOfDay(whole(cmp.Or(m[2], m[5], m[7])), period)
		clocks = append(clocks, c)
	}
	return clocks
}

// hourOfDay puts an hour on the 24-hour clock. Its period is a word such as 下午, or the "a" or "p" of am and pm.
func hourOfDay(hour int, period string) (_ int, nextDay bool) {
	switch evening := strings.Contains(period, "晚"); {
	case period == "noon":
		return 12, false
	case evening && period != "傍晚" && (hour == 12 || hour <= 4), hour == 24:
		return hour % 12, true
	case hour == 12 && (period == "a" || period == "凌晨"):
		return 0, false
	case hour < 12 && (period == "p" || period == "下午" || evening || period == "中午" && hour < 3):
		return hour + 12, false
	}
	return hour, false
}

// WithoutClocks blanks them out.
func WithoutClocks(text string) string { return clockTime().ReplaceAllString(text, " ") }
