package schedule

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ganglion/sdk/sdktest"
)

func TestParse(t *testing.T) {
	for want, spellings := range map[string]string{
		"30m0s":                 "30m|Every Heartbeat|Every Heartbeat, ~30 minutes|每次心跳|每半小时|every half an hour|每 30 分钟|EVERY 30 MINS",
		"4h0m0s":                "4h|Every 4 Hours|每四个小时|每隔４小时|every four hours|4-hour|6 times a day",
		"1h0m0s":                "hourly|每小时|every hour|Every heartbeat (60 min)",
		"1h30m0s":               "1h30m|every 1.5 hours|90m",
		"48h0m0s":               "every 2 days|每两天|every other day",
		"0 10 * * 0":            "Sunday 10:00 AM|每周日 10:00|周日上午10点|Sundays at 10am|每星期天十点|weekly, Sun 10:00",
		"0 20 * * *":            "20:00|daily 8 PM|每天晚上8点|每晚八点|every day at 8:00 p.m.|每天 ２０：００|every evening at 8:00",
		"30 2 * * *":            "daily 02:30|每天凌晨两点半|30 2 * * *",
		"0 0 * * *":             "midnight|daily 12 am|每天晚上12点|每天晚上0点|每天 00:00:00",
		"0 9 * * *":             "Daily|每日|every morning",
		"0 9 * * 1":             "weekly|每周一次|每周一|周一九点|每周一9点",
		"0 9 * * 1-5":           "weekdays 9am|工作日 9:00|每个工作日早上9点",
		"0 9 * * 1,3,5":         "Mon, Wed and Fri 9:00|每周一三五 9:00",
		"0 9 * * 1,2,3,4,5":     "Mon-Fri 09:00|周一到周五 9点",
		"0 14 * * *,0 17 * * *": "每天下午2点和5点|daily 2pm and 5:00",
		"0 0 * * 6":             "周五晚上12点|Friday 24:00|Friday midnight",
		"0 1 * * 2-6":           "工作日晚上1点",
		"15 8 * * *":            "每天8点一刻",
		"15 * * * *":            "每小时15分|hourly at :15",
		"0 * * * 1-5":           "工作日每小时|hourly on weekdays",
		"0 9,11,13,15,17 * * *": "每2小时（9:00-18:00）|every 2 hours from 9am to 6pm",
		"0 9 15 * *":            "每月15号|monthly on the 15th",
		"0 9 * * *,0 18 * * *":  "daily 9:00 and 18:00",
	} {
		for text := range strings.SplitSeq(spellings, "|") {
			s, err := Parse(text)
			err = errors.Join(err, Exact(text))
			got := strings.Join(s.Crons, ",")
			if s.Every > 0 {
				got = s.Every.String()
			}
			if got != want || err != nil {
				t.Errorf("%q gives %q, %v", text, got, err)
			}
		}
	}
}

func TestWhatIsNotUnderstoodIsSaid(t *testing.T) {
	for _, text := range []string{
		"12月31日 9点", "Dec 31 9am", "明天9点", "tomorrow 9am", "next Monday", "下周一", "2026-12-31 09:00",
		"每天9点 周末除外", "daily 9:00 but not Sunday", "daily 8 and 10 pm", "daily 8:00 and 10:00 pm",
		"1M", "@daily", "周五下午", "daily at 8", "9:00-18:00", "Mon 9:00, Fri 17:00", "weekdays and Sunday",
		"每月1号和15号", "每周3次", "每天早晚8点", "every 1 hour 30 minutes", "5s", "0m", "every other Tuesday",
		"first Monday of the month", "daily 25:00", "daily 9:00 UTC", "every 2 hours from 9:00", "every so often",
		"每隔一阵", "0 9 31 2 *", "99 * * * *", "every 99999999 weeks",
	} {
		if s, err := Parse(text); err == nil || errors.Is(err, ErrNone) {
			t.Errorf("%q gives %v, %v", text, s, err)
		}
	}
	for _, text := range []string{"Skills", "巡检", "Top 10 sites", "Monitoring", "Morning people", ""} {
		if s, err := Parse(text); !errors.Is(err, ErrNone) {
			t.Errorf("%q gives %v, %v", text, s, err)
		}
	}
}

func TestOnceADayThroughClockChanges(t *testing.T) {
	sdktest.Property(t, func(t *rapid.T) {
		zones := []string{"America/New_York", "Europe/London", "Australia/Lord_Howe", "Asia/Shanghai", "Asia/Kathmandu"}
		zone, _ := time.LoadLocation(rapid.SampledFrom(zones).Draw(t, "zone"))
		hour := rapid.IntRange(0, 23).Draw(t, "hour")
		minute := rapid.IntRange(0, 59).Draw(t, "minute")
		s, _ := Parse(fmt.Sprintf("daily %d:%02d", hour, minute))
		at := time.Date(2025, 12, 31, 23, 59, 59, 0, zone)
		moved := 0
		for day := 1; day <= 365; day++ {
			at = s.After(at, at, zone).In(zone)
			if at.YearDay() != day {
				t.Fatalf("run %d is at %v", day, at)
			}
			if late := 60*(at.Hour()-hour) + at.Minute() - minute; late < 0 || late > 60 {
				t.Fatalf("it runs at %v", at)
			} else if late > 0 {
				moved++
			}
		}
		if moved > 1 {
			t.Fatalf("%d runs were moved", moved)
		}
	})
}

func TestWindow(t *testing.T) {
	night, _ := ParseWindow("23:00-08:00")
	for hour, want := range map[int]bool{22: false, 23: true, 0: true, 7: true, 8: false} {
		sdktest.Equal(t, night.Holds(time.Date(2026, 1, 1, hour, 0, 0, 0, time.UTC)), want)
	}
	sdktest.Equal(t, Window{}.Holds(time.Now()), false)
}

var parsers = sdktest.Parsers{{
	Name:   "schedules",
	Sample: "每周日 10:00, every 4 hours ",
	Parse:  func(_ testing.TB, text string) { _, _ = Parse(text) },
}}

func FuzzParsers(f *testing.F)     { parsers.Fuzz(f) }
func BenchmarkGrowth(b *testing.B) { parsers.Growth(b) }

func TestRunsPerDay(t *testing.T) {
	for text, want := range map[string]string{
		"30m": "48.00", "daily 0:00": "1.00", "工作日 9:00": "0.71", "每月3号": "0.03", "每月15号": "0.03",
		"* * 1 * *": "47.34", "* * 15 * *": "47.34", "*/10 * * 6 *": "11.84", "0 9,18 * * *": "2.00",
	} {
		parsed, err := Parse(text)
		sdktest.NoError(t, err)
		sdktest.Equal(t, fmt.Sprintf("%s %.2f", text, parsed.PerDay()), text+" "+want)
	}
}
