package schedule

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/adhocore/gronx"

	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Beat is OpenClaw's own interval, which "every heartbeat" means.
const Beat = 30 * time.Minute

const (
	count = `(\d+(?:\.\d+)?|[一二两三四五六七八九十]+|one|two|three|four|five|six|eight|ten|twelve|fifteen|twenty|thirty` +
		`|other|半|half an?)`
	unit = `(seconds?\b|secs?\b|s\b|秒|minutes?\b|mins?\b|m\b|分钟|分` +
		`|hours?\b|hrs?\b|h\b|小时|钟头|days?\b|d\b|天|weeks?\b|w\b|周|星期)`
	dayName = `\b(?:sun|mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?)(?:days?)?\b`
)

var (
	cronLine  = words.NewPattern(`^(?:[\d*][\d*/,-]*\s+){3}[\w*/,-]+\s+[\w*/,#-]+$`)
	interval  = words.NewPattern(`(?:\bevery\s*|每\s*隔?\s*|^|[(~约]\s*)` + count + `[\s-]*个?\s*` + unit)
	compound  = words.NewPattern(`^(?:every )?(\d+h\d+m)$`)
	hourly    = words.NewPattern(`\bhourly\b|\b(?:every|each|once an|once per) hour\b|每个?(?:小时|钟头)`)
	everyMin  = words.NewPattern(`\bevery minute\b|每分钟`)
	eachBeat  = words.NewPattern(`\b(?:every|each|per) (?:heart ?)?beat\b|\bevery (?:run|time|poll|check)\b|每一?[次轮](?:心跳)?|每个心跳`)
	timesADay = words.NewPattern(`\b(twice|\d+) ?(?:x|times)? (?:a |per )?(?:day|daily)\b|每[天日]\s*([\d一二两三四五六七八九十]+)\s*次`)
	weekdays  = words.NewPattern(`(` + dayName + `)(?:\s*(?:-|–|to|through|thru)\s*(` + dayName + `))?` +
		`|(?:周|星期|礼拜)([一二三四五六日天](?:[、,和]?[一二三四五六日天])*)` +
		`(?:\s*[至到-]\s*(?:周|星期)?([一二三四五六日天]))?`)
	dayThenHour = words.NewPattern(`((?:周|星期|礼拜)[一二三四五六])([\d一二两三四五六七八九十]+[点时:])`)
	workdays    = words.NewPattern(`\b(?:week|work)days?\b|工作日`)
	weekend     = words.NewPattern(`\bweekends?\b|周末`)
	monthDay    = words.NewPattern(`每个?月\s*(\d{1,2})\s*[号日]|\b(\d{1,2})(?:st|nd|rd|th)\b`)
	monthly     = words.NewPattern(`\bmonthly\b|\b(?:every|each|a|the) month\b|每个?月`)
	weekly      = words.NewPattern(`\bweekly\b|\b(?:every|each|once a) week\b|每个?(?:周|星期)`)
	daily       = words.NewPattern(`\bdaily\b|\b(?:every|each|once a|once per) ?day\b|每[天日]`)
	morning     = words.NewPattern(`\bmornings?\b|早上|早晨|上午|每早`)
	evening     = words.NewPattern(`\b(?:evenings?|nights?|nightly)\b|晚上|傍晚|每晚`)
	habitual    = words.NewPattern(`\b(?:every|each|nightly)\b|每`)
	// beyondUs would otherwise be read as a plainer schedule that it contains.
	beyondUs = words.NewPattern(`\b(?:other|first|second|third|last|alternate) (?:` + dayName + `|(?:working |business |week|work)?day of)` +
		`|\b(?:bi-?weekly|fortnight|quarterly|yearly|annual|except)` +
		`|\b(?:utc|gmt|[ecmp][sd]t)\b|^@(?:dai|week|month)ly` +
		`|隔周|双周|最后一|第[一二三四]个|每年|每季|除了|除外|[月周]底|月末|周[二三四五六]次`)
	vague = words.NewPattern(`\bevery\b|\b(?:once|twice|times) (?:a|per)\b|每隔|每\s*[\d几一二两三]|\d:\d\d`)
)

// ErrNone is Parse's error for text that names no cadence at all.
var ErrNone = sdk.Fail(sdk.InvalidInput, lang.T("no schedule is given", "没有给出时间安排"), examples)

var examples = lang.T(
	`Write it like "30m", "every 4 hours", "daily 09:00", "Sunday 10:00" or "0 9 * * 1-5", `+
		`in your own time zone and at most once a minute.`,
	`请写成“30m”“每 4 小时”“每天 9:00”“周日 10:00”或“0 9 * * 1-5”的形式，使用你自己的时区，最多每分钟一次。`)

// Parse finds the cadence in some text, such as a heading.
func Parse(text string) (Schedule, error) {
	if known, ok := parsed.Load(text); ok {
		return known.(Schedule), nil
	}
	if isTooLong(text) {
		if _, err := Parse(lang.Clip(text, longestSchedule)); errors.Is(err, ErrNone) {
			return Schedule{}, err
		}
		return Schedule{}, notUnderstood(text)
	}
	folded := strings.TrimSpace(words.Fold(text))
	schedule, found := read(folded)
	switch {
	case !found && !vague.In(folded) && !beyondUs.In(folded):
		return Schedule{}, ErrNone
	case !found || beyondUs.In(folded) || capitalM.In(text) || !schedule.comesRound() || leavesTimeUnread(folded):
		return Schedule{}, notUnderstood(text)
	}
	parsed.Store(text, schedule)
	return schedule, nil
}

// longestSchedule is in characters. Reading takes time by the square of the length.
const longestSchedule = 400

func isTooLong(text string) bool { return utf8.RuneCountInString(text) > longestSchedule }

func notUnderstood(text string) error {
	cause := lang.T("the schedule in %q is not understood", "无法理解 %q 中的时间安排", lang.Clip(text, 60))
	return sdk.Fail(sdk.InvalidInput, cause, examples)
}

// parsed spares an idle tick the work.
var parsed sync.Map

func (s Schedule) comesRound() bool {
	if len(s.Crons) == 0 {
		return s.Every >= time.Minute && s.Every <= 366*24*time.Hour
	}
	isInvalid := func(cron string) bool { return !gronx.IsValid(cron) }
	return !slices.ContainsFunc(s.Crons, isInvalid) && !s.onTheClock(time.Now(), time.UTC).IsZero()
}

// read gives the zero Schedule, and true, for a cadence whose parts do not go together.
func read(text string) (Schedule, bool) {
	if cronLine.In(text) {
		return Schedule{Crons: []string{text}}, true
	}
	text = normalize(text)
	times, sure := readTimes(text)
	days := Weekdays(text)
	every := readInterval(text)
	switch {
	case !sure || mixesDays(text):
		return Schedule{}, true
	case every == day && (times != nil || days != ""), every == week && days != "":
		// "Every day at 9:00" is a time on the clock, and no interval.
	case every != 0 && (times != nil || days != ""):
		return within(every, times, days, text), true
	case pastTheHour.In(text):
		match := pastTheHour().FindStringSubmatch(text)
		return Schedule{Crons: []string{cmp.Or(match[1], match[2]) + " * * * *"}}, true
	case every != 0:
		return Schedule{Every: every}, true
	case days == "" && times == nil && !namesPeriod(text):
		return Schedule{}, false
	}
	return onDays(times, days, text), true
}

// namesPeriod reports a cadence with no time, such as "weekly" or "every morning".
func namesPeriod(text string) bool {
	return monthly.In(text) || weekly.In(text) || daily.In(text) || habitual.In(text) && (morning.In(text) || evening.In(text))
}

// lengthOf takes a match of unit.
func lengthOf(unit string) time.Duration {
	switch first, _ := utf8.DecodeRuneInString(unit); first {
	case 's', '秒':
		return time.Second
	case 'm', '分':
		return time.Minute
	case 'h', '小', '钟':
		return time.Hour
	case 'd', '天':
		return day
	}
	return week
}

// readInterval gives 0 for text that names none.
func readInterval(text string) time.Duration {
	if match := compound().FindStringSubmatch(text); match != nil {
		duration, _ := time.ParseDuration(match[1]) // Too long a one is 0, and refused.
		return duration
	}
	if match := timesADay().FindStringSubmatch(text); match != nil && when.Clocks(text) == nil {
		times := max(1, min(dayMinutes, words.Number(cmp.Or(match[1], match[2]))))
		return (day / time.Duration(times)).Truncate(time.Minute)
	}
	if match := interval().FindStringSubmatch(text); match != nil {
		const tooMany = 10_000 // Still within a Duration.
		every := time.Duration(min(words.Number(match[1]), tooMany) * float64(lengthOf(match[2])))
		return max(time.Nanosecond, every) // "0m" names an interval too, and is refused as too short.
	}
	switch {
	case hourly.In(text):
		return time.Hour
	case everyMin.In(text):
		return time.Minute
	case eachBeat.In(text):
		return Beat
	}
	return 0
}

// Weekdays gives cron's field for the days of the week, or "".
func Weekdays(text string) string {
	if workdays.In(text) {
		return "1-5"
	}
	if weekend.In(text) {
		return "0,6"
	}
	var days []string
	text = when.WithoutClocks(strings.ReplaceAll(text, "一次", "")) // 每周一次 names no Monday.
	for _, m := range weekdays().FindAllStringSubmatch(text, -1) {
		names := []string{m[1]}
		if m[1] == "" {
			names = strings.Split(strings.NewReplacer("、", "", ",", "", "和", "").Replace(m[3]), "")
		}
		for _, name := range names {
			days = append(days, strconv.Itoa(weekdayNumber(name)))
		}
		rangeEnd := cmp.Or(m[2], m[4])
		for at := weekdayNumber(names[len(names)-1]); rangeEnd != "" && at != weekdayNumber(rangeEnd); {
			at = (at + 1) % 7
			days = append(days, strconv.Itoa(at))
		}
	}
	return strings.Join(days, ",")
}

// weekdayNumber counts from Sunday, as cron does.
func weekdayNumber(name string) int {
	for number, prefix := range []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"} {
		if strings.HasPrefix(name, prefix) {
			return number
		}
	}
	return int(words.Number(name)) // 日 and 天 are no numbers, and Sunday is 0.
}
