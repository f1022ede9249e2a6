package when

import (
	"cmp"
	"strings"

	"ganglion/kit/text/words"
)

var clockTime = words.NewPattern(`(?:(凌晨|早上|早晨|上午|中午|下午|傍晚|晚上|[早晚])\s*)?(?:\b(\d{1,2}):(\d\d)(?:\s*([ap])\.?m\b)?|\b(\d{1,2})\s*([ap])\.?m\b|([\d一二两三四五六七八九十]{1,3})\s*[点时](?:\s*(半|\d{1,2})分?)?)|\b(noon|midnight)\b`)

// Clock is a time of day in a text. Its hour and minute may be out of range.
type Clock struct {
	Hour, Minute int
	From, To     int  // Byte offsets.
	Bare         bool // No word says which half of the day.
	NextDay      bool // It is in the night after the day that is named, as 晚上1点 is.
}

// Clocks finds the times of day in folded text.
func Clocks(text string) (clocks []Clock) {
	for _, at := range clockTime().FindAllStringIndex(text, -1) {
		m := clockTime().FindStringSubmatch(text[at[0]:at[1]])
		period := cmp.Or(m[4], m[6], m[1], m[9])
		c := Clock{int(words.Number(cmp.Or(m[2], m[5], m[7]))), int(words.Number(cmp.Or(m[3], m[8]))), at[0], at[1], period == "", false}
		switch evening := strings.Contains(period, "晚"); {
		case period == "noon":
			c.Hour = 12
		case evening && period != "傍晚" && (c.Hour == 12 || c.Hour <= 4), c.Hour == 24:
			c.Hour, c.NextDay = c.Hour%12, true
		case c.Hour == 12 && (period == "a" || period == "凌晨"):
			c.Hour = 0
		case c.Hour < 12 && (period == "p" || period == "下午" || evening || period == "中午" && c.Hour < 3):
			c.Hour += 12
		}
		if m[8] == "半" {
			c.Minute = 30
		}
		clocks = append(clocks, c)
	}
	return clocks
}

// WithoutClocks blanks them out.
func WithoutClocks(text string) string { return clockTime().ReplaceAllString(text, " ") }
