package request

import (
	"testing"

	"ganglion/sdk/sdktest"
)

func TestTheTextIsWhatItIsFor(t *testing.T) {
	for message, want := range map[string]string{
		"记一下 十分钟后提醒我关火":                                       "关火",
		"能不能明天上午十点提醒我给妈妈打电话吗？":                                "给妈妈打电话",
		"晚上八点提醒我明天要交报告":                                       "明天要交报告",
		"明天下午三点开会，提前半小时提醒我":                                   "明天下午三点开会",
		"提醒我吃药，每天晚上九点":                                        "吃药",
		"今晚十点提醒我早一点睡":                                         "早一点睡",
		"Please remind me to call Al at 5pm tomorrow, thanks": "call Al",
		"Remind me at 5pm to book a table for Friday":         "book a table for Friday",
		"remind me at 7am to say good morning":                "say good morning",
		"remind me every day at 7am to run for 30 minutes":    "run for 30 minutes",
		"set a timer for 10 minutes":                          "",
	} {
		got := Read(message, now)
		sdktest.Equal(t, []any{message, got.Kind, got.Text}, []any{message, Set, want})
	}
}

func TestWhatSaysMoreThanWasReadIsNotSet(t *testing.T) {
	for _, message := range []string{
		"每天8点提醒我吃药，周末不用", "每天早上7点叫我起床，周末9点", "明天早上提醒我带伞，下雨的话", "每周一9点提醒我开会，从2月开始", "每两个小时提醒我喝水，晚上不用",
		"明天8点提醒我吃药，以后每天都是", "明天9点提醒我开会，10点取快递", "3月5日妈妈生日，4号提醒我买蛋糕", "下下周三出差，周二提醒我订票",
		"remind me every day at 8am to stretch, but not on weekends", "remind me every Monday at 9am to run, starting in February",
		"remind me at 8am to take my pills, weekdays only", "remind me at 3pm to call Bo and at 5pm to call Al",
		"提醒一下，明天下午三点我不在", "每天8点提醒我吃药的是我妈", "明天8点叫我妈起床", "提醒我一下wifi密码",
	} {
		if Read(message, now).Kind == Set {
			t.Errorf("%s is set", message)
		}
	}
}

func TestOnlyWhatTheReminderIsForTellsTheHalfOfTheDay(t *testing.T) {
	for message, want := range map[string]string{
		"5点提醒我给李晨打电话": "17:00", "5点提醒我买明天的早餐": "17:00", "remind me tomorrow at 9 to make the bed": "09:00",
		"6点叫我起床": "06:00", "明天10点提醒我睡觉": "22:00", "明天4点半叫我，要赶飞机": "asked",
	} {
		due, doubt := Read(message, now).When.Resolve(now, message)
		got := due.At.Format("15:04")
		if doubt != 0 {
			got = "asked"
		}
		sdktest.Equal(t, message+got, message+want)
	}
}

func TestAnAnswerStaysInTheWeekThatWasNamed(t *testing.T) {
	for _, c := range [][3]string{
		{"下周提醒我体检", "周五", "01-22 09:00"}, {"下个月提醒我交费", "20号", "02-20 09:00"}, {"remind me tomorrow at 6 to ring", "evening", "01-14 18:00"},
	} {
		answer, _ := Answer(c[1], now)
		due, _ := answer.Answers(Read(c[0], now).When).Resolve(now, "")
		sdktest.Equal(t, due.At.Format("01-02 15:04"), c[2])
	}
}

var parsers = sdktest.Parsers{{
	Name:   "reminders",
	Sample: "明天下午三点开会，提前半小时提醒我 every other Friday at half past six remind me to go",
	Parse:  func(_ testing.TB, text string) { Read(text, now).When.Resolve(now, text) },
}}

func FuzzParsers(f *testing.F)     { parsers.Fuzz(f) }
func BenchmarkGrowth(b *testing.B) { parsers.Growth(b) }
