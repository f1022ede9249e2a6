package timing

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ganglion/kit/text/words"
	"ganglion/sdk/sdktest"
)

var shanghai = time.FixedZone("CST", 8*3600)

func at(text string) time.Time {
	parsed, _ := time.ParseInLocation("2006-01-02 15:04", "2027-"+text, shanghai)
	return parsed
}

// read gives the first times that some words mean, or their doubt.
func read(text string, now time.Time) string {
	p, ok := Whole(words.Fold(text), now)
	due, doubt := p.Resolve(now, "")
	switch {
	case !ok:
		return "unread"
	case doubt != 0:
		return []string{"", "no time", "no event", "which day", "which half", "passed", "unread"}[doubt]
	case due.Repeat == nil:
		return due.At.Format("01-02 15:04")
	}
	second := due.Repeat.Next(due.At)
	return due.At.Format("01-02 15:04 ") + second.Format("01-02 15:04 ") + due.Repeat.Next(second).Format("01-02")
}

func TestTheHourOfAskingChangesTheReading(t *testing.T) {
	for _, c := range [][3]string{ // 13 January is a Wednesday.
		{"01-13 07:00", "八点", "01-13 08:00"},
		{"01-13 09:00", "八点", "01-13 20:00"},
		{"01-13 23:00", "at 7", "01-14 07:00"},
		{"01-13 14:20", "两点", "which half"},
		{"01-13 23:30", "一点半", "01-14 01:30"},
		{"01-13 22:00", "今晚一点半", "01-14 01:30"},
		{"01-13 00:30", "今晚一点半", "01-13 01:30"},
		{"01-13 01:00", "明早七点", "which day"},
		{"01-13 21:00", "tonight", "no time"},
		{"01-13 15:00", "今天上午十点", "passed"},
		{"01-13 15:00", "周三上午十点", "01-20 10:00"},
		{"01-13 08:00", "周三上午十点", "01-13 10:00"},
		{"01-11 12:00", "next Friday at 3pm", "which day"},
		{"01-14 12:00", "next Friday at 3pm", "01-22 15:00"},
		{"01-13 12:00", "Friday at midnight", "01-16 00:00"},
		{"01-13 12:00", "tomorrow at 6", "which half"},
		{"01-31 12:00", "in a month", "02-28 09:00"},
		{"01-13 12:00", "一个半小时后", "01-13 13:30"},
		{"01-13 12:00", "差一刻三点", "01-13 14:45"},
		{"01-13 12:00", "2/3 at 9am", "which day"},
		{"01-13 12:00", "2月30日", "unread"},
		{"01-13 12:00", "25点", "unread"},
		{"01-13 12:00", "每隔一周的周五下午三点", "01-15 15:00 01-29 15:00 02-12"},
		{"01-13 12:00", "每隔一天早上八点", "01-14 08:00 01-16 08:00 01-18"},
		{"01-13 12:00", "每月31号", "01-31 09:00 02-28 09:00 03-31"},
		{"01-13 12:00", "每周五晚上12点", "01-16 00:00 01-23 00:00 01-30"},
		{"01-13 12:00", "每周五八点", "01-15 08:00 01-22 08:00 01-29"},
		{"01-13 12:00", "the last Friday of every month at 4pm", "01-29 16:00 02-26 16:00 03-26"},
		{"01-13 12:00", "每年农历八月十五", "09-15 09:00 10-03 09:00 09-22"},
		{"01-15 16:00", "weekdays every 2 hours from 9am to 5pm", "01-15 17:00 01-18 09:00 01-18"},
		{"01-13 12:00", "every day at 8am until Friday", "01-14 08:00 01-15 08:00 01-01"},
	} {
		sdktest.Equal(t, c[1]+": "+read(c[1], at(c[0])), c[1]+": "+c[2])
	}
}

// pieces can be put together in any order, and most of the results are nonsense.
var pieces = []string{
	"明天", "下周三", "月底", "15号", "每天", "每周一三五", "每两周", "每月", "每年", "每2小时", "工作日", "八点", "下午3点", "晚上", "凌晨", "到", "和",
	"十分钟后", "三天后", "提前一天", "提前十分钟", "连续七天", "腊月二十八", "元旦", " at 7 ", " tonight ", " until friday ", " every other ", " monday ",
}

func TestATimeIsAlwaysAheadAndARepeatMovesOn(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	sdktest.NoError(t, err)
	sdktest.PropertyTimes(t, 3000, func(t *rapid.T) {
		now := time.Unix(rapid.Int64Range(1.8e9, 1.9e9).Draw(t, "now"), 0).In(zone)
		text := ""
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 4).Draw(t, "pieces") {
			text += piece
		}
		for _, p := range Find(text, now) {
			due, doubt := p.Resolve(now, "")
			moved, movedDoubt := p.Moves(Due{At: now.Add(time.Hour), Repeat: due.Repeat}, now)
			if doubt == 0 && !due.At.After(now) || movedDoubt == 0 && !moved.At.After(now) {
				t.Fatalf("%q is at %v, and moves to %v", text, due.At, moved.At)
			}
			if due.Repeat == nil {
				continue
			}
			if next := due.Repeat.Next(due.At); !due.Repeat.Next(now).Equal(due.At) || !next.IsZero() && !next.After(due.At) {
				t.Fatalf("%q is at %v and then %v, from %+v", text, due.At, next, due.Repeat)
			}
			if said := fmt.Sprint(due.Repeat.Words(now)); strings.Contains(said, "%!") {
				t.Fatal(said)
			}
		}
	})
}
