package when_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ganglion/kit/text/when"
	"ganglion/sdk/sdktest"
)

var (
	shanghai = time.FixedZone("CST", 8*3600)
	// A Friday evening.
	now = time.Date(2026, 5, 1, 18, 0, 0, 0, shanghai)
)

func described(text string, mentions []when.Mention) string {
	layouts := map[when.Precision]string{when.Instant: "2006-01-02T15:04", when.Day: time.DateOnly, when.Month: "2006-01", when.Year: "2006"}
	var parts []string
	for _, m := range mentions {
		parts = append(parts, text[m.Start:m.End]+"="+m.From.Format(layouts[m.Precision]))
	}
	return strings.Join(parts, "|")
}

func TestBothReadersAgreeWhereNothingIsOpen(t *testing.T) {
	for text, want := range map[string]string{
		"大前天 午饭":                     "大前天=2026-04-28",
		"lunch Day Before Yesterday": "Day Before Yesterday=2026-04-29",
		"，ＯＫ，後天下午三點半":                "後天=2026-05-03|下午三點半=2026-05-03T15:30",
		"明晚8点":                       "明晚=2026-05-02|8点=2026-05-02T20:00",
		"9am tomorrow":               "9am=2026-05-02T09:00|tomorrow=2026-05-02",
		"2025/3/9 and 2024年二月29号":    "2025/3/9=2025-03-09|2024年二月29号=2024-02-29",
		"去年3月5日":                     "去年3月5日=2025-03-05",
		"on the 3rd of Sept, 2024":   "3rd of Sept, 2024=2024-09-03",
		"下个月5号":                      "下个月5号=2026-06-05",
		"上周三，下下周日":                   "上周三=2026-04-22|下下周日=2026-05-17",
		"last Friday, next Monday":   "last Friday=2026-04-24|next Monday=2026-05-04",
		"三天后，两周前，1个月后":               "三天后=2026-05-04|两周前=2026-04-17|1个月后=2026-06-01",
		"half an hour ago":           "half an hour ago=2026-05-01T17:30",
		"in 20 mins or in a week":    "in 20 mins=2026-05-01T18:20|in a week=2026-05-08",
		"2023年5月前":                   "2023年5月=2023-05",
		"March of 2024":              "March of 2024=2024-03",
		"in 2019, 2021年":             "in 2019=2019|2021年=2021",
		"2026-02-30":                 "",
		"每周三, every Monday":          "",
		"说明天气，之前天天":                  "",
		"you may march on, 简洁一点":     "",
		"in 99999999999 days":        "",
	} {
		sdktest.Equal(t, described(text, when.Find(text, now)), want)
		sdktest.Equal(t, described(text, when.FindPast(text, now)), want)
	}
}

func TestWhatIsOpenIsReadAheadOrBack(t *testing.T) {
	for _, c := range []struct {
		text, ahead, back string
		cycle             when.Cycle
	}{
		{"周三", "2026-05-06", "2026-04-29", when.Weekly},
		{"Friday", "2026-05-01", "2026-05-01", when.Weekly},
		{"6月18日", "2026-06-18", "2025-06-18", when.Yearly},
		{"April 2", "2026-04-02", "2026-04-02", when.Yearly},
		{"in January", "2027-01", "2026-01", when.Yearly},
		{"十二月", "2026-12", "2025-12", when.Yearly},
		{"9:30", "2026-05-02T09:30", "2026-05-01T09:30", when.Once},
	} {
		sdktest.Equal(t, described(c.text, when.Find(c.text, now)), c.text+"="+c.ahead)
		sdktest.Equal(t, described(c.text, when.FindPast(c.text, now)), c.text+"="+c.back)
		sdktest.Equal(t, when.FindPast(c.text, now)[0].Cycle, c.cycle)
	}
	sdktest.Equal(t, described("Feb 29", when.FindPast("Feb 29", now)), "Feb 29=2024-02-29")
}

func TestFindLeavesCodeLinksAndPathsAlone(t *testing.T) {
	sdktest.Equal(t, len(when.Find("see https://example.com/2026/05/02/a, ~/logs/2026-5-2.txt and `date -d tomorrow`", now)), 0)
}

func TestMentionsAreInOrderAndWhole(t *testing.T) {
	pieces := rapid.SampledFrom(strings.Split("明天|下|周|月|年|日|号|点|半|天后|2|31|2026|十|:|-|/| |next |monday|feb |pm|in |days|ago|`|，|İ|\xff", "|"))
	sdktest.Property(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 16).Draw(t, "text"), "")
		at := time.Unix(rapid.Int64Range(0, 4e9).Draw(t, "now"), 0).In(shanghai)
		for _, mentions := range [][]when.Mention{when.Find(text, at), when.FindPast(text, at)} {
			end := 0
			for _, m := range mentions {
				if m.Start < end || m.End <= m.Start || m.End > len(text) {
					t.Fatalf("%+v is out of place", m)
				}
				end = m.End
				want := map[when.Precision]time.Time{
					when.Instant: m.From, when.Day: m.From.AddDate(0, 0, 1), when.Month: m.From.AddDate(0, 1, 0), when.Year: m.From.AddDate(1, 0, 0),
				}[m.Precision]
				if !m.To.Equal(want) {
					t.Fatalf("%+v should end at %v", m, want)
				}
			}
		}
	})
}

func ExampleFind() {
	friday := time.Date(2026, 5, 1, 18, 0, 0, 0, time.UTC)
	text := "周三下午三点体检"
	for _, mention := range when.Find(text, friday) {
		fmt.Println(text[mention.Start:mention.End], mention.From.Format(time.DateTime), mention.Precision == when.Day)
	}
	fmt.Println(when.FindPast("周三", friday)[0].From.Format(time.DateOnly))
	// Output:
	// 周三 2026-05-06 00:00:00 true
	// 下午三点 2026-05-06 15:00:00 false
	// 2026-04-29
}
