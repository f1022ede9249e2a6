package when_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ganglion/kit/text/when"
	"ganglion/sdk/sdktest"
)

func TestPlansNameHolidaysLunarDatesAndMonthsEnds(t *testing.T) {
	for text, want := range map[string]string{
		"元旦去杭州": "元旦=2027-01-01",
		"我们中秋节回家，腊月二十八再走":               "中秋节=2026-09-25|腊月二十八=2027-02-04",
		"除夕，大年初二，农历5月5日":                "除夕=2027-02-05|大年初二=2027-02-07|农历5月5日=2026-06-19",
		"明年清明":                          "明年清明=2027-04-05",
		"Mother's Day and Thanksgiving": "Mother's Day=2026-05-10|Thanksgiving=2026-11-26",
		"月底交房租，下个月底，2月底":                "月底=2026-05-31|下个月底=2026-06-30|2月底=2027-02-28",
		"the Monday after next":         "the Monday after next=2026-05-11",
		"Tuesday next week":             "Tuesday next week=2026-05-05",
		"王国庆住五一路，买了圣诞树，每月底发工资，闰六月初三": "六月=2026-06",
	} {
		sdktest.Equal(t, described(text, when.Find(text, now)), want)
	}
	sdktest.Equal(t, described("中秋", when.FindPast("中秋", now)), "")
	sdktest.Equal(t, described("April 2", when.FindAhead("April 2", now)), "April 2=2027-04-02")
}

func TestALunarAnniversaryIsAmongThoseOfItsDay(t *testing.T) {
	sdktest.Property(t, func(t *rapid.T) {
		a := when.Anniversary{Calendar: when.Lunar, Month: rapid.IntRange(1, 12).Draw(t, "month"), Day: rapid.IntRange(1, 30).Draw(t, "day")}
		day, exists := a.From(now.AddDate(0, 0, rapid.IntRange(0, 5000).Draw(t, "ahead")))
		if !exists || !slices.Contains(when.AnniversariesOn(day), a) || slices.Contains(when.AnniversariesOn(day.AddDate(0, 0, 1)), a) {
			t.Fatalf("%+v is on %v", a, day)
		}
	})
}
