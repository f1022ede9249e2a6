package timing

import (
	"strings"
	"time"

	"ganglion/kit/text/words"
)

// A Length is an amount of time. Days and months are the calendar's, so they keep the time of day across a change of the clocks.
type Length struct {
	Months int           `json:"months,omitempty"`
	Days   int           `json:"days,omitempty"`
	Short  time.Duration `json:"short,omitempty"`
}

// After moves a time on. A month after 31 January is the end of February.
func (l Length) After(t time.Time) time.Time {
	lastDay := time.Date(t.Year(), t.Month()+time.Month(l.Months)+1, 0, 0, 0, 0, 0, time.UTC).Day()
	return t.AddDate(0, l.Months, l.Days+min(0, lastDay-t.Day())).Add(l.Short)
}

func (l Length) before(t time.Time) time.Time { return Length{-l.Months, -l.Days, -l.Short}.After(t) }

const (
	enSmall  = `one|two|three|four|five|six|seven|eight|nine`
	enNumber = `(?:twenty|thirty|forty|fifty|sixty|seventy|eighty|ninety)(?:[ -](?:` + enSmall + `))?` +
		`|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|` + enSmall
	digits   = `\d{1,5}(?:\.\d+)?`
	zhNumber = `(?:` + digits + `|[零一二两俩三四五六七八九十百]+)`

	zhUnit  = `秒钟?|分钟?|刻钟|小时|钟头|天|周|星期|礼拜|年`
	enUnit  = `seconds?|secs?|minutes?|mins?|hours?|hrs?|days?|weeks?|fortnight|months?|years?`
	zhPiece = `(?:(?:` + zhNumber + ` ?个?半?|半个?) ?(?:` + zhUnit + `)半?|(?:` + zhNumber + ` ?个半?|半个)月)`
	enPiece = `(?:(?:` + digits + `|` + enNumber + `|half an?|a half|(?:a )?quarter of an|an?)(?: and a half)?(?: more)?[ -]?(?:` + enUnit + `)` +
		`(?: and a half)?\b|` + digits + `(?:h\d\d?m(?:in)?|[smhdw])\b)`

	// anyLength is such as 一个半小时, 1小时20分钟 or "an hour and 15 minutes".
	anyLength = `(?:` + zhPiece + `(?:零?` + zhPiece + `)?|\b` + enPiece + `(?:(?: and)? ` + enPiece + `)?)`
	aLength   = `(?P<length>` + anyLength + `)`
)

var (
	lengthPiece = words.NewPattern(zhPiece + `|` + enPiece)
	unitOfPiece = words.NewPattern(`(` + zhUnit + `|月|` + enUnit + `|[smhdw])(?:半| and a half)?$`)
)

// lengthOf reads a match of anyLength.
func lengthOf(text string) (l Length) {
	if short, err := time.ParseDuration(strings.TrimSuffix(text, "in")); err == nil {
		return Length{Short: short}
	}
	for _, piece := range lengthPiece().FindAllString(text, -1) {
		l.add(amountOf(piece), unitOfPiece().FindStringSubmatch(piece)[1])
	}
	return l
}

func amountOf(piece string) float64 {
	whole := numberIn(strings.TrimSuffix(piece, "w")) // Elsewhere 2w is 20,000.
	switch {
	case strings.Contains(piece, "quarter"):
		return 0.25
	case strings.Contains(piece, "and a half"):
		return max(whole, 1) + 0.5
	case strings.Contains(piece, "half"), strings.Contains(piece, "半"):
		return whole + 0.5
	case strings.HasPrefix(piece, "a"):
		return 1
	}
	return min(whole, 100_000) // More hours would overflow a Duration.
}

func (l *Length) add(amount float64, unit string) {
	short := func(each time.Duration) { l.Short += time.Duration(amount * float64(each)) }
	startsWith := func(starts ...string) bool {
		for _, start := range starts {
			if strings.HasPrefix(unit, start) {
				return true
			}
		}
		return false
	}
	switch {
	case startsWith("年", "y"):
		l.Months += int(12 * amount)
	case startsWith("月", "mo"):
		l.Months += int(amount)
		l.Days += int(30 * (amount - float64(int(amount))))
	case startsWith("fortnight"):
		l.Days += int(14 * amount)
	case startsWith("周", "星期", "礼拜", "w"):
		l.Days += int(7 * amount)
	case startsWith("天", "d") && amount == float64(int(amount)):
		l.Days += int(amount)
	case startsWith("天", "d"):
		short(24 * time.Hour)
	case startsWith("小时", "钟头", "h"):
		short(time.Hour)
	case startsWith("刻"):
		short(15 * time.Minute)
	case startsWith("分", "m"):
		short(time.Minute)
	default:
		short(time.Second)
	}
}

// LengthIn reads a folded text that is an amount of time and nothing else.
func LengthIn(folded string) (Length, bool) {
	if !onlyLength.In(folded) {
		return Length{}, false
	}
	l := lengthOf(folded)
	return l, l != Length{}
}

var onlyLength = words.NewPattern(`^` + anyLength + `$`)

var leadForms = []form{
	{words.NewPattern(`提[前早] ?` + aLength + `|` + aLength + ` (?:before(?:hand)?|ahead(?: of time| of)?|early|earlier|in advance|prior(?: to)?)\b`), readLead},
	{words.NewPattern(`的?(?:开始|开场|开会|出发|到期|截止)?之?前` + aLength), readLead},
	{words.NewPattern(`头一天|\bthe day before\b`), func(m match) (Phrase, bool) {
		return Phrase{kinds: Lead, lead: Length{Days: 1}}, !strings.HasPrefix(m.after(), " yesterday")
	}},
	{words.NewPattern(`[前头]一?晚上?|\bthe (?:night|evening) before\b`), just(Phrase{kinds: Lead | Part, lead: Length{Days: 1}, part: night})},
}

func readLead(m match) (Phrase, bool) {
	return Phrase{kinds: Lead, lead: lengthOf(m.part("length"))}, true
}

var delayForms = []form{
	{words.NewPattern(`(?:再?过个?|再?等|隔)? ?` + aLength + ` ?(?:左右)?(?:[之以过]?后| from now\b| later\b)`), readDelay},
	{words.NewPattern(`(?:再?过个?|再?等|还[有剩要]) ?` + aLength), readDelay},
	{words.NewPattern(`\b(?:in|after)(?: about| around| like| exactly| roughly| another)? ` + aLength + `(?:'s?)?(?: time\b)?`), readDelay},
	{words.NewPattern(`\b(?P<it>in (?P<minutes>[1-9][05]|5))(?:$|[,.!]| (?:to|please)\b)`), func(m match) (Phrase, bool) {
		return Phrase{kinds: Delay, delay: Length{Short: time.Duration(m.number("minutes")) * time.Minute}}, true
	}},
	{words.NewPattern(aLength + ` from\b|(?P<it>` + aLength + `) (?:today|tomorrow|on ` + enWeekday + `)`), func(m match) (Phrase, bool) {
		p, ok := readDelay(m)
		p.fromDay = true
		isHowLong := strings.HasSuffix(m.text[:m.groups[0]], "for ") // To walk for an hour tomorrow.
		return p, ok && p.delay.Short == 0 && !isHowLong
	}},
	{words.NewPattern(`(?:连续|连着|持续|一共|接下来的?|未来|今后|\bfor(?: the next)? )` + aLength), func(m match) (Phrase, bool) {
		lasts := lengthOf(m.part("length"))
		return Phrase{kinds: End, lasts: lasts}, lasts.Short == 0 || strings.Contains(m.whole(), "next")
	}},
}

func readDelay(m match) (Phrase, bool) {
	delay := lengthOf(m.part("length"))
	// The 10分 of 8点10分后 is the clock's.
	isOfClock := strings.HasSuffix(strings.TrimSpace(m.text[:m.groups[0]]), "点")
	return Phrase{kinds: Delay, delay: delay}, delay != Length{} && !isOfClock
}
