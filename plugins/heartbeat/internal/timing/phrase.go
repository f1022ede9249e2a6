// Package timing reads when a reminder is wanted, and says when one that repeats is next due.
//
// A time is said in pieces: a day, a clock, a part of the day, a delay, a cycle. Find joins the pieces that stand together into
// a Phrase, and Resolve gives its one reading or the doubt that is left. Words that it does not know stay outside every Phrase,
// so that the caller can see that they were not read.
package timing

import (
	"slices"
	"strings"
	"time"

	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
)

// Kind is a set of the pieces that a time is said in.
type Kind int

// The kinds.
const (
	Day       Kind = 1 << iota // 明天, next Friday.
	MonthDays                  // 15号, the 1st and the 15th.
	Weekdays                   // 每周一三五, on weekdays.
	Clock
	Part    // 下午, tonight.
	Delay   // 十分钟后.
	Lead    // 提前一天.
	Cycle   // 每两周.
	End     // until Friday, 连续七天.
	SameDay // 当天.
	Soon    // 待会儿, after lunch. A clock settles it.
	Vague   // 下周, sometime.

	// Dated has the kinds that say which day, and Repeating those that say how often.
	Dated     = Day | MonthDays | Delay | Repeating
	Repeating = Cycle | Weekdays
)

// A Phrase is what some words say about when. The zero value says nothing.
type Phrase struct {
	// From and To are byte offsets in the folded text.
	From, To int

	kinds   Kind
	day     day
	clocks  []clock
	isSpan  bool // The two clocks are a start and an end.
	part    part
	delay   Length
	fromDay bool // The delay counts from the day: a week from Friday.
	lead    Length
	repeat  Repeat // With its Unit, Count and days only.
	lasts   Length
	lastDay time.Time
	// notBefore is where a Vague stretch begins, if that is known.
	notBefore time.Time
}

type day struct {
	when.Mention
	isUnsure bool // Its words fit two days.
}

// Has reports whether it has any of some kinds.
func (p Phrase) Has(kinds Kind) bool { return p.kinds&kinds != 0 }

// IsEmpty reports whether it says nothing.
func (p Phrase) IsEmpty() bool { return p.kinds == 0 }

// Only reports whether it has nothing but some kinds.
func (p Phrase) Only(kinds Kind) bool { return p.kinds&^kinds == 0 }

// With joins two phrases, unless both say the same kind of thing. "Friday" and a date that is a Friday do go together.
func (p Phrase) With(other Phrase) (Phrase, bool) {
	if p.Has(Day) && other.Has(Day) {
		if p.day.Cycle == when.Weekly {
			p.day, other.day = other.day, p.day
		}
		isItsWeekday := other.day.Cycle == when.Weekly && other.day.From.Weekday() == p.day.From.Weekday()
		if isItsWeekday || other.day.From.Equal(p.day.From) {
			other.kinds &^= Day
			p.day.isUnsure = false
		}
	}
	if p.part == other.part {
		other.kinds &^= Part & p.kinds
	}
	return other.Over(p), !p.Has(other.kinds &^ (Soon | Vague))
}

// Over takes from an earlier phrase the kinds that this one lacks.
func (p Phrase) Over(earlier Phrase) Phrase {
	take := earlier.kinds &^ p.kinds
	p.kinds |= take
	if take&Day != 0 {
		p.day = earlier.day
	}
	if take&MonthDays != 0 {
		p.repeat.MonthDays = earlier.repeat.MonthDays
	}
	if take&Weekdays != 0 {
		p.repeat.Weekdays, p.repeat.Nth = earlier.repeat.Weekdays, earlier.repeat.Nth
	}
	if take&Cycle != 0 {
		p.repeat.Unit, p.repeat.Count = earlier.repeat.Unit, earlier.repeat.Count
	}
	if take&Clock != 0 {
		p.clocks, p.isSpan = earlier.clocks, earlier.isSpan
	}
	if take&Part != 0 {
		p.part = earlier.part
	}
	if take&Delay != 0 {
		p.delay, p.fromDay = earlier.delay, earlier.fromDay
	}
	if take&Lead != 0 {
		p.lead = earlier.lead
	}
	if take&Vague != 0 {
		p.notBefore = earlier.notBefore
	}
	if take&End != 0 {
		p.lasts, p.lastDay = earlier.lasts, earlier.lastDay
	}
	return p
}

// Before gives a phrase with a lead the time of its event. "The night before" has its own time of day, and takes only the date.
func (p Phrase) Before(event Phrase) Phrase {
	if p.Has(Clock | Part) {
		event.kinds &^= Clock | Part
	}
	return p.Over(event)
}

// OnDayOf puts a time of day on an event's day.
func (p Phrase) OnDayOf(event Phrase) Phrase {
	event.kinds &= Dated | Vague
	return p.Over(event)
}

// Answers fills in what a question asked about. What it says replaces what was said before.
func (p Phrase) Answers(asked Phrase) Phrase {
	if asked.Has(Vague) && !asked.notBefore.IsZero() {
		p = p.from(asked.notBefore)
	}
	switch {
	case p.Has(Delay):
		asked.kinds &= Repeating | End
	case p.Has(Day | MonthDays | Weekdays):
		asked.kinds &^= Day | MonthDays | Delay | Vague
	}
	if p.Has(Clock | Part) {
		asked.kinds &^= Soon
	}
	if p.Has(Clock) && !p.clocks[0].isBare {
		asked.kinds &^= Part
	}
	p.day.isUnsure = false
	return p.Over(asked)
}

// from reads a bare weekday, or day of the month, as the first one from a day on: 周五, after 下周.
func (p Phrase) from(first time.Time) Phrase {
	switch {
	case p.Has(Day) && p.day.Cycle == when.Weekly:
		p.day = dayOf(first.AddDate(0, 0, int(p.day.From.Weekday()-first.Weekday()+7)%7))
	case p.IsOneDay() && !p.Has(Day):
		dated, _ := p.firstDay(first) // Resolve doubts several days.
		p.day, p.kinds = dayOf(dated), p.kinds&^MonthDays|Day
	}
	return p
}

var (
	// joins is what may stand between two pieces of one time.
	joins = words.NewPattern(`^(?:[\s()的在于从]|开始|起|\b(?:at|on|in|the|of|this|coming|from|between|around|about|like|by` +
		`|starting|beginning|start|early|late)\b|@)*$`)
	lists = words.NewPattern(`^\s*(?:[和跟及与、,&]|还有|以及|,? ?and(?: again)?)?\s*(?:at\s+)?$`)
	spans = words.NewPattern(`^\s*(?:[到至~—–-]|to|until|till|through)\s*$`)
	// opens and closes are the small words around a time.
	opens = words.NewPattern(`(?:[在于从]|大[概约]|以后|今后|\b(?:at|on|in|the|(?:this )?coming|from|between|around|about` +
		`|starting|beginning|like|early|exactly) |@ ?)+$`)
	closes = words.NewPattern(`^(?:\)|左右|前后|的时候|那天|这天|之间|期间|准时|开始|整|各一次|一次|都| each time\b| sharp\b| on the dot\b| or so\b|-?ish\b| onwards?\b)+`)
)

// Find gives the phrases of a folded text, in order.
func Find(folded string, now time.Time) (phrases []Phrase) {
	for _, piece := range piecesOf(folded, now) {
		if last := len(phrases) - 1; last >= 0 {
			if joined, ok := join(phrases[last], piece, folded); ok {
				phrases[last] = joined
				continue
			}
		}
		phrases = append(phrases, piece)
	}
	// The morning of "say good morning" is no time.
	phrases = slices.DeleteFunc(phrases, func(p Phrase) bool {
		return p.Only(Part) && p.To-p.From < len(folded) && englishPart.In(folded[p.From:p.To])
	})
	end := 0
	for i := range phrases {
		p := &phrases[i]
		p.From -= len(opens().FindString(folded[end:p.From]))
		if next := p.To + len(closes().FindString(folded[p.To:])); i+1 == len(phrases) || next <= phrases[i+1].From {
			p.To = next
		}
		end = p.To
	}
	return phrases
}

func join(p, next Phrase, text string) (joined Phrase, ok bool) {
	gap := text[p.To:next.From]
	isRange := spans.In(gap) || strings.TrimSpace(gap) == "and" && strings.Contains(text[:p.To], "between ")
	switch {
	case p.Has(Clock) && next.Only(Clock) && !p.isSpan && (isRange || lists.In(gap)):
		joined, ok = p, true
		joined.clocks = slices.Concat(p.clocks, next.clocks)
		joined.isSpan = isRange
	case joins.In(strings.TrimPrefix(gap, closes().FindString(gap))), strings.HasPrefix(gap, ", ") && joins.In(gap[1:]):
		joined, ok = p.With(next)
	}
	joined.From, joined.To = p.From, next.To
	return joined, ok
}

// FromNow is Whole, and takes an amount of time to be from now.
func FromNow(folded string, now time.Time) (Phrase, bool) {
	if delay, ok := LengthIn(folded); ok {
		return Phrase{kinds: Delay, delay: delay}, true
	}
	return Whole(folded, now)
}

// Whole reads a text that is one time and nothing else, such as the answer to "When?".
func Whole(folded string, now time.Time) (whole Phrase, ok bool) {
	end := 0
	for _, p := range Find(folded, now) {
		whole, ok = whole.With(p)
		if !ok || strings.Trim(folded[end:p.From], " ,") != "" {
			return Phrase{}, false
		}
		end = p.To
	}
	return whole, ok && strings.TrimSpace(folded[end:]) == ""
}
