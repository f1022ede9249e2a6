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

var parsers = sdktest.Parsers{{
	Name:   "reminders",
	Sample: "明天下午三点开会，提前半小时提醒我 every other Friday at half past six remind me to go",
	Parse:  func(_ testing.TB, text string) { Read(text, now).When.Resolve(now, text) },
}}

func FuzzParsers(f *testing.F)     { parsers.Fuzz(f) }
func BenchmarkGrowth(b *testing.B) { parsers.Growth(b) }
