package timing

import (
	"fmt"
	"strings"
	"time"

	"ganglion/kit/text/when"
	"ganglion/sdk/lang"
)

func weekdayWord(day time.Weekday) lang.Text {
	return lang.Text{English: day.String()[:3], Chinese: "周" + string([]rune("日一二三四五六")[day])}
}

// DayWords names a day so that it can be checked at a glance: with its weekday, and with its year if that is another.
func DayWords(day, now time.Time) lang.Text {
	date := lang.Text{English: day.Format("2 Jan"), Chinese: day.Format("1月2日")}
	if day.Year() != now.Year() {
		date = lang.Text{English: day.Format("2 Jan 2006"), Chinese: day.Format("2006年1月2日")}
	}
	weekday := weekdayWord(day.Weekday())
	switch daysBetween(now, day) {
	case 0:
		return lang.T("today", "今天")
	case 1:
		return lang.Text{English: "tomorrow (" + weekday.English + " " + date.English + ")", Chinese: "明天（" + date.Chinese + " " + weekday.Chinese + "）"}
	}
	return lang.Text{English: weekday.English + " " + date.English, Chinese: date.Chinese + "（" + weekday.Chinese + "）"}
}

// Words names a time, in the zone of now.
func Words(at, now time.Time) lang.Text {
	at = at.In(now.Location())
	text := DayWords(at, now).Then(lang.T(" at %s", " %s", at.Format("15:04")))
	text.Chinese = strings.Replace(text.Chinese, "） ", "）", 1)
	return text
}

func clockWords(minutes int) string { return fmt.Sprintf("%02d:%02d", minutes/hour%24, minutes%hour) }

func list[T any](items []T, word func(T) lang.Text) (all lang.Text) {
	for i, item := range items {
		if i > 0 {
			all = all.Then(lang.T(", ", "、"))
		}
		all = all.Then(word(item))
	}
	return all
}

// Words says how often it comes.
func (r Repeat) Words(now time.Time) lang.Text {
	text := r.dayWords()
	const mostTimes = 4
	if len(r.Times) > mostTimes {
		text = text.Then(lang.T(", %d times from %s to %s", " %[2]s 到 %[3]s 共 %[1]d 次", len(r.Times), clockWords(r.Times[0]), clockWords(r.Times[len(r.Times)-1])))
	} else if r.Times != nil {
		text = text.Then(lang.T(" at ", " ")).Then(list(r.Times, func(minutes int) lang.Text { return lang.Plain(clockWords(minutes)) }))
	}
	if r.Early != (Length{}) {
		text = text.Then(lang.T(", ahead of it", "，提前提醒"))
	}
	if !r.Until.IsZero() {
		text = text.Then(lang.T(", until ", "，到")).Then(DayWords(r.Until.In(now.Location()).Add(-time.Second), now)).Then(lang.T("", "为止"))
	}
	return text
}

func (r Repeat) dayWords() lang.Text {
	weekdays := list(r.Weekdays, weekdayWord)
	switch {
	case r.Unit == Minutes && r.Count%hour == 0:
		return counted(r.Count/hour, "hour", "小时")
	case r.Unit == Minutes:
		return counted(r.Count, "minute", "分钟")
	case r.Unit == Years && r.Yearly.Calendar == when.Gregorian:
		return lang.T("every year on %[3]d %[1]s", "每年%[2]d月%[3]d日", time.Month(r.Yearly.Month), r.Yearly.Month, r.Yearly.Day)
	case r.Unit == Years && r.Yearly.Calendar == when.Lunar:
		return lang.T("every year on day %[2]d of lunar month %[1]d", "每年农历%d月%d日", r.Yearly.Month, r.Yearly.Day)
	case r.Unit == Years:
		return lang.T("every year on that holiday", "每年这个节日")
	case r.Nth == lastOfItsKind:
		return counted(r.Count, "month", "个月").Then(lang.T(" on the last ", "的最后一个")).Then(weekdays)
	case r.Nth > 0:
		return counted(r.Count, "month", "个月").Then(lang.T(" in week %d, on ", "的第 %d 个", r.Nth)).Then(weekdays)
	case r.Unit == Months:
		return counted(r.Count, "month", "个月").Then(lang.T(" on ", "")).Then(list(r.MonthDays, monthDayWord))
	case r.Weekdays != nil && r.Count == 1:
		return lang.T("every ", "每").Then(weekdays)
	case r.Unit == Weeks:
		return counted(r.Count, "week", "周").Then(lang.T(" on ", "的")).Then(weekdays)
	}
	return counted(r.Count, "day", "天")
}

func counted(count int, english, chinese string) lang.Text {
	if count == 1 {
		return lang.Text{English: "every " + english, Chinese: "每" + chinese}
	}
	return lang.Text{English: fmt.Sprintf("every %d %ss", count, english), Chinese: fmt.Sprintf("每 %d %s", count, chinese)}
}

func monthDayWord(date int) lang.Text {
	if date == lastOfMonth {
		return lang.T("its last day", "最后一天")
	}
	return lang.T("day %d", "%d号", date)
}

// Question asks what would settle a doubt.
func (d Doubt) Question() lang.Text {
	switch d {
	case WhichDay:
		return lang.T("Which day? Say a date or a weekday, such as “Friday at 10”.", "具体是哪一天？比如“周五上午10点”或“1月20日”。")
	case NoEvent:
		return lang.T("When is that? I will remind you ahead of it.", "这件事是什么时候？我会提前提醒你。")
	case WhichHalf:
		return lang.T("In the morning, or in the afternoon or evening?", "是上午，还是下午或晚上？")
	case Passed:
		return lang.T("That time has passed. When should I remind you?", "这个时间已经过去了。要什么时候提醒你？")
	case NoTime:
		return lang.T("When should I remind you? Say “in 20 minutes” or “tomorrow at 9am”, for instance.", "什么时候提醒你？比如“20分钟后”或“明天上午9点”。")
	}
	return lang.T("Give one time, such as “tomorrow 9am”, “every Monday 8:30” or 2027-01-20T09:00.",
		"请给出一个时间，比如“明天上午9点”“每周一 8:30”或 2027-01-20T09:00。")
}
