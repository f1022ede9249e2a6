package receipt

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
)

const (
	// nearYears is how far from a turn's own year a model may work one out, as from 后年.
	nearYears = 3
	nearTurns = 2
)

// givesNumbers reports whether the person gave each number of a claim, in any spelling, or a day from which it follows.
func (e Evidence) givesNumbers(claim Claim, quoted witness) bool {
	texts := slices.Clone(claim.Known)
	subject := words.SubjectOf(claim.Text)
	at := slices.IndexFunc(e, func(w witness) bool { return w.ID == quoted.ID })
	for i, w := range e {
		// Among many turns, any small number stands somewhere.
		if i >= at-nearTurns && i <= at+nearTurns || len(subject.Within(words.SubjectOf(w.grounds()))) > 0 {
			texts = append(texts, w.grounds())
		}
	}
	given := numbersIn(strings.Join(texts, "\n"), quoted.Time)
	rest := given.withoutClocks(words.Fold(e.withoutDays(claim, quoted)))
	for _, figure := range words.Figures(given.withoutLongRuns(rest)) {
		if figure.Counts && !given.has(figure) {
			return false
		}
	}
	return true
}

// numbers is those that some texts give.
type numbers struct {
	values []float64
	// runs are their strings of digits, with the gaps closed that people leave in a long number.
	runs []string
}

var (
	digitRun = words.NewPattern(`\d+(?:[ -]\d+)*`)
	gaps     = strings.NewReplacer(" ", "", "-", "")
	// spokenDecimal has its unit in the place of the point: 1米5, 3块2.
	spokenDecimal = words.NewPattern(`(\d+|[一二两三四五六七八九十]+)[米块点斤万千k](\d|[一二三四五六七八九半])`)
	// implied are the numbers that stand in words of another kind.
	implied = map[string][]float64{
		"半": {0.5, 30}, "half": {0.5, 30}, "quarter": {15, 45}, "刻": {15, 45}, "noon": {12}, "dozen": {12},
		"twice": {2}, "twin": {2}, "both": {2}, "couple": {2}, "双": {2}, "fortnight": {2, 14},
		"first": {1}, "second": {2}, "third": {3}, "fourth": {4}, "fifth": {5}, "sixth": {6},
	}
)

func numbersIn(text string, now time.Time) numbers {
	folded := words.Fold(text)
	var given numbers
	for _, figure := range words.Figures(folded) {
		given.values = append(given.values, figure.Value)
		if len(figure.Text) == len("92") {
			given.values = append(given.values, 1900+figure.Value, 2000+figure.Value)
		}
		given.runs = append(given.runs, figure.Text, strconv.FormatFloat(figure.Value, 'f', -1, 64))
	}
	for _, run := range digitRun().FindAllString(dictatedInDigits(folded), -1) {
		given.runs = append(given.runs, gaps.Replace(run))
	}
	for _, parts := range spokenDecimal().FindAllStringSubmatch(folded, -1) {
		value := words.Number(parts[1]) + words.Number(strings.Replace(parts[2], "半", "5", 1))/10
		given.values = append(given.values, value, value*1e3, value*1e4)
	}
	for word, values := range implied {
		if strings.Contains(folded, word) {
			given.values = append(given.values, values...)
		}
	}
	for year := now.Year() - nearYears; year <= now.Year()+nearYears; year++ {
		given.values = append(given.values, float64(year))
	}
	return given
}

// dictatedInDigits turns "oh seven double one" into 0 7 1 1.
func dictatedInDigits(folded string) string {
	names := strings.Fields("zero one two three four five six seven eight nine")
	var said []string
	repeats := 1
	for word := range strings.FieldsSeq(folded) {
		bare := strings.Trim(word, ",.")
		switch digit := slices.Index(names, bare); {
		case bare == "double":
			repeats = 2
			continue
		case digit >= 0 || bare == "oh":
			word = strconv.Itoa(max(digit, 0))
		}
		said = append(said, slices.Repeat([]string{word}, repeats)...)
		repeats = 1
	}
	return strings.Join(said, " ")
}

// withoutClocks leaves out the times of day that were given, on either clock.
func (n numbers) withoutClocks(folded string) string {
	const halfDay = 12
	has := func(value int) bool { return slices.Contains(n.values, float64(value)) }
	for _, clock := range slices.Backward(when.Clocks(folded)) {
		hour := clock.Hour % halfDay
		if (has(hour) || has(hour+halfDay)) && (clock.Minute == 0 || has(clock.Minute)) {
			folded = folded[:clock.From] + " " + folded[clock.To:]
		}
	}
	return folded
}

// withoutLongRuns leaves out the telephone numbers that were given, however they are grouped.
func (n numbers) withoutLongRuns(folded string) string {
	const longRun = 7
	return digitRun().ReplaceAllStringFunc(folded, func(run string) string {
		digits := gaps.Replace(run)
		if len(digits) >= longRun && slices.Contains(n.runs, digits) {
			return " "
		}
		return run
	})
}

func (n numbers) has(figure words.Figure) bool {
	isClose := func(value float64) bool { return math.Abs(value-figure.Value) < 1e-6 }
	return slices.ContainsFunc(n.values, isClose) || slices.Contains(n.runs, figure.Text)
}

// tellsOfTime is any word from which a model may work out a day.
var tellsOfTime = words.NewPattern(`[天周月年节号]|星期|礼拜|元旦|刚|\d(?:st|nd|rd|th)\b|\b(?:\w*days?|weeks?|weekend|months?|years?|ago|next|last|christmas|easter|just)\b`)

// withoutDays gives a claim's text less the days and months that the person's words name, such as the date of their 明天.
func (e Evidence) withoutDays(claim Claim, quoted witness) string {
	named := []when.Mention{{From: quoted.Time, To: quoted.Time}}
	for _, w := range e {
		named = slices.Concat(named, when.Find(w.grounds(), w.Time), when.FindPast(w.grounds(), w.Time))
	}
	for _, known := range claim.Known {
		named = append(named, when.Find(known, quoted.Time)...)
	}
	// Code does not read every way to name a day. Where it reads none, the model's reading stands.
	isDay := func(m when.Mention) bool { return m.Precision == when.Day && m.Cycle != when.Weekly }
	isUnread := tellsOfTime.In(words.Fold(quoted.grounds())) && !slices.ContainsFunc(when.Find(claim.Quote, quoted.Time), isDay)
	text := claim.Text
	for _, mention := range slices.Backward(when.Find(text, quoted.Time)) {
		isGiven := slices.ContainsFunc(named, func(given when.Mention) bool { return fallsIn(given, mention) })
		isWorkedOut := isUnread && (mention.Precision == when.Month || mention.From.Format(time.DateOnly) == claim.Date)
		if mention.Precision != when.Instant && (isGiven || isWorkedOut) {
			text = text[:mention.Start] + " " + text[mention.End:]
		}
	}
	return text
}

// fallsIn reports whether a given time lies in a claim's day or month. A day with no year fits in any.
func fallsIn(given, claimed when.Mention) bool {
	at := given.From
	if claimed.Cycle == when.Yearly {
		at = at.AddDate(claimed.From.Year()-at.Year(), 0, 0)
	}
	return given.Precision <= claimed.Precision && !at.Before(claimed.From) && at.Before(claimed.To)
}

// DayOf gives the day that a claim is about. Where code can read that in its quote, it does not take the model's word for another.
func DayOf(claim Claim, proof Proof) string {
	said := proof.Turn.Time
	days := slices.DeleteFunc(slices.Concat(when.Find(claim.Quote, said), when.FindPast(claim.Quote, said)), func(m when.Mention) bool {
		return m.Precision != when.Day || m.Cycle == when.Weekly
	})
	fits := func(m when.Mention) bool {
		isSameYearly := m.Cycle == when.Yearly && strings.HasSuffix(claim.Date, m.From.Format("-01-02"))
		return isSameYearly || m.From.Format(time.DateOnly) == claim.Date
	}
	if claim.Date == "" || len(days) == 0 || slices.ContainsFunc(days, fits) {
		return claim.Date
	}
	return days[0].From.Format(time.DateOnly)
}
