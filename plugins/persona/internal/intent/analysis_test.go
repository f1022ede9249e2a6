package intent

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ganglion/sdk/sdktest"
)

// A Friday evening in Shanghai, when it is still the morning in UTC.
var now = time.Date(2026, 5, 1, 18, 0, 0, 0, time.FixedZone("CST", 8*3600))

func TestSentimentHeedsNegation(t *testing.T) {
	for want, texts := range map[string][]string{
		"positive": {"做得真好", "不错", "这次一点也不慢", "That is great", "not bad at all"},
		"negative": {"不太好", "我不满意", "太差了", "this isn't helpful", "I am not very happy"},
		"neutral":  {"明天体检", "open the door", "run `echo terrible`"},
	} {
		for _, text := range texts {
			sdktest.Equal(t, []string{text, Analyze(text, now).Sentiment}, []string{text, want})
		}
	}
}

func TestEntities(t *testing.T) {
	for text, want := range map[string]string{
		"明天体检":                              "date=2026-05-02",
		"后天下午三点半开会":                         "date=2026-05-03 time=2026-05-03T15:30:00+08:00",
		"明天晚上1点上线":                          "date=2026-05-02 time=2026-05-03T01:00:00+08:00",
		"下周一交报告":                            "date=2026-05-04",
		"6月18日买 3 本书":                       "date=2026-06-18 number=3",
		"dentist tomorrow at 9am":           "date=2026-05-02 time=2026-05-02T09:00:00+08:00",
		"I fell ill yesterday":              "date=2026-04-30",
		"see https://example.com/a?b=1.":    "link=https://example.com/a?b=1",
		"open ~/notes/a.md and run `ls -l`": "path=~/notes/a.md code=ls -l",
		"简洁一点":                              "",
		"you may march on":                  "",
	} {
		var got []string
		for _, entity := range Analyze(text, now).Entities {
			got = append(got, entity.Type+"="+entity.Value)
		}
		sdktest.Equal(t, []string{text, strings.Join(got, " ")}, []string{text, want})
	}
}

func TestEveryDateThatIsReadExists(t *testing.T) {
	pieces := rapid.SampledFrom(strings.Split("明天|下|周|月|日|号|点|半|天后|2|31|13|十|:|-|/| |next |monday|feb |pm|in |days|`|不|İ", "|"))
	sdktest.Property(t, func(t *rapid.T) {
		for _, entity := range Analyze(strings.Join(rapid.SliceOfN(pieces, 0, 12).Draw(t, "text"), ""), now).Entities {
			if layout := map[string]string{"date": time.DateOnly, "time": time.RFC3339}[entity.Type]; layout != "" {
				if _, err := time.Parse(layout, entity.Value); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}

var parsers = sdktest.Parsers{{
	Name:   "messages",
	Sample: "不对，下周三 3:30pm 把 ./a.go 发给 https://example.test，3 份。",
	Parse:  func(_ testing.TB, text string) { Analyze(text, time.Unix(1e9, 0)) },
}}

func FuzzParsers(f *testing.F)     { parsers.Fuzz(f) }
func BenchmarkGrowth(b *testing.B) { parsers.Growth(b) }
