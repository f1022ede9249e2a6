package when

import (
	"cmp"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Parse reads text in zone, unless it names its own. It refuses a date such as 01/02/2026, whose order is unknown.
// A zone's name that has several meanings, such as CST, is taken for zone.
func Parse(text string, zone *time.Location) (time.Time, error) {
	parsed, ok := parseISO(text, zone)
	if !ok {
		parsed, ok = parseSpelled(words.Fold(lang.OneLine(text)), zone)
	}
	if !ok || !inRange(parsed) {
		return time.Time{}, sdk.Fail(sdk.InvalidInput, lang.T("the time %q is unclear", "无法确定时间 %q", lang.Clip(text, 40)),
			lang.T("Write it like 2026-05-02 or 2026-05-02T09:15:00+08:00.", "请写成 2026-05-02 或 2026-05-02T09:15:00+08:00 的形式。"))
	}
	return parsed, nil
}

func inRange(t time.Time) bool { return t.Year() >= 1000 && t.Year() <= 9000 }

// InName is the day that a file's name starts with, or else the fallback.
func InName(path string, zone *time.Location, fallback time.Time) time.Time {
	base := filepath.Base(path)
	if day, err := time.ParseInLocation(time.DateOnly, base[:min(len(base), len(time.DateOnly))], zone); err == nil {
		return day
	}
	return fallback
}

// parseISO reads the spellings that stores hold, with no pattern to compile.
func parseISO(text string, zone *time.Location) (time.Time, bool) {
	if parsed, err := time.Parse(time.RFC3339Nano, text); err == nil {
		return parsed, true
	}
	for _, layout := range []string{time.DateOnly, time.DateTime, "2006-01-02T15:04:05"} {
		if parsed, err := time.ParseInLocation(layout, text, zone); err == nil {
			return parsed, true
		}
	}
	return time.Time{}, false
}

// parseDigits tells by a number's length whether it is a year, a date, a date with its time, or a count from 1970.
func parseDigits(digits string, count int64, zone *time.Location) (time.Time, bool) {
	const layout = "20060102150405"
	switch len(digits) {
	case len("2006"), len("20060102"), len(layout):
		parsed, err := time.ParseInLocation(layout[:len(digits)], digits, zone)
		return parsed, err == nil
	case 10:
		return time.Unix(count, 0).In(zone), true
	case 13:
		return time.UnixMilli(count).In(zone), true
	case 16:
		return time.UnixMicro(count).In(zone), true
	case 19:
		return time.Unix(0, count).In(zone), true
	}
	return time.Time{}, false
}

const (
	dateGap     = `[-/., ]+`
	writtenYear = `'?(?P<year>\d{4}|\d\d)`
	writtenDay  = `(?P<day>\d\d?)(?:st|nd|rd|th)?`
	writtenZone = ` ?(?P<zone>[a-z][a-z/_]*)? ?(?:(?P<sign>[+-])(?P<zonehours>\d\d?)(?::?(?P<zoneminutes>\d\d))?(?: [+-]\d+)?)?`
	// dateEnd lets words follow a date, and no other number.
	dateEnd = `(?: ?[+-]\d\d:?\d\d)?\D*$`
)

var (
	chineseMarks = strings.NewReplacer("年", "-", "月", "-", "日", " ", "号", " ", "点半", ":30", "点", ":", "时", ":", "分", ":", "秒", "")

	// respellings bring a text to a date and a time with colons, in their order.
	respellings = []struct {
		pattern words.Pattern
		as      string
	}{
		{words.NewPattern(`^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+| ?\(.*\)| m=[+-][\d.]+$`), ""}, // A weekday, a comment, Go's monotonic clock.
		{words.NewPattern(`^(\d{4}):(\d\d?):(\d\d?)\b`), "$1-$2-$3"},
		{words.NewPattern(`^(\d{4})(\d\d)(\d\d)[t _](\d\d):?(\d\d):?(\d\d)`), "$1-$2-$3 $4:$5:$6"},
		{words.NewPattern(`^(\d{4}-\d\d-\d\d)[t ](\d\d)$`), "$1 $2:00"},
		{words.NewPattern(`^(\d\d)(\d\d)(\d\d)( \d\d?:)`), "20$1-$2-$3$4"}, // MySQL's logs.
		{words.NewPattern(`( [\d:]{8})( \d{4})( [+-]\d{4})$`), "$2$1$3"},   // Git.
		{words.NewPattern(`( \d\d?) ?([ap]m)\b`), "$1:00$2"},
	}

	writtenClock = words.NewPattern(`(?:[t:, ]|(?P<period>凌晨|早上|上午|中午|下午|晚上) ?)` +
		`(?P<hour>\d\d?):(?P<minute>\d\d?)?(?::(?P<second>\d\d?)(?:[.,:](?P<fraction>\d+))?)?` +
		`(?: ?(?P<half>[ap])\.?m\b\.?)?` + writtenZone)

	// writtenDates all have the year first or the month as a word, so that the order is sure.
	writtenDates = []words.Pattern{
		words.NewPattern(`^(?P<year>\d{4})` + dateGap + `(?P<month>\d\d?|` + monthWord + `)(?:` + dateGap + writtenDay + `)?` + dateEnd),
		words.NewPattern(`^(?P<month>` + monthWord + `)` + dateGap + writtenDay + dateGap + writtenYear + dateEnd),
		words.NewPattern(`^` + writtenDay + dateGap + `(?:of )?(?P<month>` + monthWord + `)` + dateGap + writtenYear + dateEnd),
	}

	// zoneHours has the names with one meaning, in hours east of Greenwich.
	zoneHours = map[string]int{
		"z": 0, "ut": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "msk": 3, "hkt": 8, "sgt": 8, "jst": 9, "kst": 9,
		"edt": -4, "est": -5, "cdt": -5, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8,
	}
)

// parseSpelled takes the time and its zone out of folded text, wherever they stand, and reads the rest as a date.
func parseSpelled(text string, zone *time.Location) (time.Time, bool) {
	if count, err := strconv.ParseUint(text, 10, 63); err == nil {
		return parseDigits(text, int64(count), zone)
	}
	for _, respelling := range respellings {
		text = respelling.pattern().ReplaceAllString(text, respelling.as)
	}
	text = chineseMarks.Replace(text)
	clock, hasClock := firstMatch(writtenClock, text)
	if hasClock {
		text = text[:clock.start] + " " + text[clock.end:]
	}
	for _, pattern := range writtenDates {
		if date, ok := firstMatch(pattern, text); ok {
			return assemble(date, clock, zoneOf(clock, zone))
		}
	}
	return time.Time{}, false
}

// assemble refuses a day or a time that does not exist.
func assemble(date, clock match, zone *time.Location) (time.Time, bool) {
	year := date.number("year")
	if short, err := time.Parse("06", date.part("year")); err == nil {
		year = short.Year()
	}
	day, exists := dayOf(year, monthNumber(date.part("month")), whole(cmp.Or(date.part("day"), "1")), time.UTC)
	hour, nextDay := hourOfDay(clock.number("hour"), cmp.Or(clock.part("half"), clock.part("period")))
	minute := clock.number("minute")
	second := clock.number("second")
	if !exists || clock.number("hour") > 23 || minute > 59 || second > 59 || clock.number("zonehours") > 23 {
		return time.Time{}, false
	}
	if nextDay {
		day = day.AddDate(0, 0, 1)
	}
	nanoseconds := whole((clock.part("fraction") + "000000000")[:9])
	return time.Date(day.Year(), day.Month(), day.Day(), hour, minute, second, nanoseconds, zone), true
}

// zoneOf trusts an offset before a name.
func zoneOf(clock match, fallback *time.Location) *time.Location {
	hours, isKnown := zoneHours[clock.part("zone")]
	seconds := 3600 * hours
	switch offset := 3600*clock.number("zonehours") + 60*clock.number("zoneminutes"); {
	case clock.part("sign") == "+":
		seconds = offset
	case clock.part("sign") == "-":
		seconds = -offset
	case !isKnown:
		return fallback
	}
	if seconds == 0 {
		return time.UTC
	}
	return time.FixedZone("", seconds)
}
