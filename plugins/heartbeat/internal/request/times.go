package request

import (
	"slices"
	"strings"
	"time"

	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/internal/timing"
)

// A message can hold the reminder's time and its event's. The one beside the verb is the reminder's.

const exact = timing.Clock | timing.Part | timing.Delay

// withTime settles which of a sentence's times is the reminder's.
func (s sentence) withTime(now time.Time) Request {
	own, ok := s.besideVerb()
	if ok {
		own, ok = s.withTrailing(own, now)
	}
	if ok {
		own, ok = s.withEvent(own, now)
	}
	if !ok || !s.leavesNoTimeUnread(own, now) {
		return Request{Kind: ForModel}
	}
	return Request{Kind: Set, Text: s.text(), When: own}
}

// besideVerb joins the times before and after the verb. In 晚上八点提醒我明天开会 the second is the event's.
func (s *sentence) besideVerb() (timing.Phrase, bool) {
	joined, ok := s.before.With(s.after)
	isEvents := !s.before.IsEmpty() && (s.after.Has(timing.Dated&^timing.Repeating) || s.before.Has(exact))
	if isEnglish := s.connector != ""; ok && (isEnglish || !isEvents) {
		return joined, true
	}
	s.rest, s.after = s.afterAsText, timing.Phrase{}
	return s.before, s.connector == ""
}

var (
	// aside starts what people add after a request: a reason.
	aside = words.NewPattern(`^(?:[,。;!?(—]|[.-] | - |\s*(?:because|cause|cos|since|so|as|or|otherwise|thanks|please|i keep|i always)\b|\s*$)`)
	// ofTheTask ties a time to the words before it: "book a table for Friday".
	ofTheTask = words.NewPattern(`\b(?:for|by|due|about|of|until|till|before|after|than|is|are|was|be|it's|that's|to|last|first|next|every` +
		`|ends?|starts?|expires?|closes?|opens?|leaves?|arrives?|lands?|begins?)\s*$`)
	endsClause = words.NewPattern(`[,。;!?. ]\s*(?:时间是?)?$`)
)

// withTrailing takes a time that ends the task: "to call Mum at five", "吃药，每天八点".
func (s *sentence) withTrailing(own timing.Phrase, now time.Time) (timing.Phrase, bool) {
	for _, p := range slices.Backward(timing.Find(s.rest.Folded, now)) {
		before, after := s.rest.Folded[:p.From], s.rest.Folded[p.To:]
		isInLaterClause := strings.ContainsAny(strings.TrimRight(before, punctuation+". "), ",。;.") || hasReason.In(before)
		if !aside.In(after) || !endsClause.In(before) || ofTheTask.In(before) || isInLaterClause && !opensClause(before) {
			continue
		}
		joined, ok := own.With(p)
		isStatement := s.connector != "to" && s.connector != "" && !own.IsEmpty() && !p.Has(timing.Repeating|timing.End|timing.Lead)
		isForHowLong := p.Only(timing.End) && !own.Has(timing.Repeating)
		if !ok || isStatement || isForHowLong || own.Has(timing.Delay) && own.Has(timing.Clock|timing.Part) {
			continue
		}
		// "At five to book a table on Friday" may be today or on Friday.
		if own.Has(timing.Clock) && !own.Has(timing.Dated|timing.Lead) && p.Has(timing.Dated) && !p.Has(timing.Repeating) && !sameTime(own, joined, now) {
			return own, false
		}
		if own.Has(timing.Delay) && !p.Has(timing.Clock|timing.Part) || own.Has(timing.Lead) {
			continue
		}
		own = joined
		head, tail := trim(s.rest.Slice(0, p.From)), s.rest.Slice(p.To, len(s.rest.Folded))
		s.rest = trim(words.Span{Typed: head.Typed + tail.Typed, Folded: head.Folded + tail.Folded})
	}
	return own, true
}

var hasReason = words.NewPattern(`\b(?:because|cause|since|so)\b`)

func sameTime(a, b timing.Phrase, now time.Time) bool {
	first, _ := a.Resolve(now, "") // A doubt gives the zero time, which is no other's.
	second, _ := b.Resolve(now, "")
	return first.At.Equal(second.At)
}

func joinAll(phrases []timing.Phrase) (all timing.Phrase, ok bool) {
	for _, p := range phrases {
		if all, ok = all.With(p); !ok {
			return all, false
		}
	}
	return all, true
}

// withEvent takes from the event what the reminder's own time leaves open: 明天三点开会，提前半小时提醒我.
func (s sentence) withEvent(own timing.Phrase, now time.Time) (timing.Phrase, bool) {
	inContext := timing.Find(s.context.Folded, now)
	if !own.Has(timing.Delay|timing.Repeating) && timing.LeavesUnread(s.context.Folded, now) {
		return own, false
	}
	if own.Has(timing.Lead) && !own.Has(timing.Day|timing.MonthDays) {
		event, ok := joinAll(slices.Concat(inContext, timing.Find(s.rest.Folded, now)))
		return own.Before(event), ok && !event.Has(timing.Lead)
	}
	event, ok := joinAll(inContext)
	happens, eventDoubt := event.Resolve(now, s.context.Folded)
	switch {
	case event.IsOneDay() && eventDoubt == 0 && own.MayBeNearer(now, happens.At):
		return own, false
	case event.IsEmpty(), own.Has(timing.Dated) && !own.Only(timing.Cycle|timing.SameDay|exact), own.Has(timing.Delay):
		return own, true
	case own.Only(timing.Soon) && pronoun.In(s.rest.Folded), own.IsEmpty():
		return event, ok && (event.Has(timing.Dated|timing.Clock) || event.Only(timing.Vague|timing.Soon))
	case own.Has(timing.Cycle): // 生日是3月5日，每年提醒我.
		if _, doubt := own.Resolve(now, ""); doubt != timing.WhichDay {
			return own, true
		}
		return own.OnDayOf(event), ok
	case own.Has(timing.SameDay), own.Only(timing.Soon):
		return own.OnDayOf(event), ok
	}
	// 明天八点的火车，六点提醒我 is tomorrow. 明天出差，晚上八点提醒我收拾 may not be.
	if ok && eventDoubt == 0 && event.Has(timing.Clock) && happens.Repeat == nil {
		if before, ok := own.Preceding(happens.At); ok {
			return before, true
		}
	}
	_, doubt := own.OnDayOf(event).Resolve(now, "")
	return own, !event.Has(timing.Dated|timing.Vague) || ok && (doubt == timing.Passed || sameTime(own, own.OnDayOf(event), now))
}

var (
	// unreadStart is the rest of a time that was read in part: 三点前, 明天下午三, "at 5 or 6".
	unreadStart = words.NewPattern(`^(?:[之以]?[前后]|[到至或和跟]\d|或者?|还是|多|半|\d|[一二两三四五六七八九十]+(?:[点号日天周]|$)|各)`)
	repeats     = words.NewPattern(`每[天日周月年隔个晚早]|\b(?:every|each|until)\b`)
	byEvent     = words.NewPattern(`\b(?:before|after)\b`)
)

// leavesNoTimeUnread checks that nothing in the task would have changed the time.
func (s sentence) leavesNoTimeUnread(own timing.Phrase, now time.Time) bool {
	task, _, _ := strings.Cut(s.rest.Folded, ",")
	if !s.after.IsEmpty() && !own.Has(timing.Lead) {
		// English puts a word between the time and the task, so anything else there may be more of the time.
		isUnconnected := englishStart.In(task) && !statement.In(task) && (!own.Has(timing.Clock|timing.Delay) || functionWord.In(task))
		if s.connector == "" && (isUnconnected || unreadStart.In(task)) {
			return false
		}
	}
	if repeats.In(task) && !own.Has(timing.Repeating|timing.Delay) || byEvent.In(task) && !own.Has(exact|timing.Lead) && !own.IsEmpty() {
		return false
	}
	if isQualified(s.rest.Folded, now) {
		return false
	}
	if own.Has(timing.Lead) {
		return true
	}
	for _, p := range timing.Find(s.rest.Folded, now) {
		isOfTask := ofTheTask.In(s.rest.Folded[:p.From]) || belongsToNoun.In(s.rest.Folded[p.To:]) || p.From >= len(task) || !s.before.IsEmpty()
		switch {
		case p.Has(timing.Lead), p.Has(timing.End) && own.Has(timing.Repeating):
			return false
		case own.Has(timing.Repeating) && p.From >= len(task) && p.Has(timing.Dated): // It may be the day of the first or the last.
			return false
		case p.Has(timing.Clock) && !own.Has(timing.Clock|timing.Delay) && (!p.Has(timing.Dated) || !own.Has(timing.Dated)):
			return isEarlierThatDay(own, p, now)
		case p.Has(timing.Dated) && !own.Has(timing.Dated) && !isOfTask && s.connector == "to":
			return false
		}
	}
	return true
}

var (
	// qualifies is how a later clause takes something away from the request, or adds to it.
	qualifies = words.NewPattern(`不用|不必|不要提醒|的话|^(?:从|之后|以后|然后|后面)|都是|\b(?:but not|only|starting|beginning|skip|again)\b`)
	// tellsOfEvent follows the clock of something that happens, and not of a second reminder.
	tellsOfEvent = words.NewPattern(`^(?:有|的|要|就|得|开[会始场]|上[课班]|到)`)
	oneMore      = words.NewPattern(`\b(?:and|then)(?: again| then)? $`)
)

// isQualified reports a task that goes on to say more of when: "吃药，周末不用", "to call Al and at 5 to call Bo".
func isQualified(rest string, now time.Time) bool {
	for i, clause := range strings.FieldsFunc(rest, func(r rune) bool { return strings.ContainsRune(punctuation, r) && r != ':' }) {
		phrases := timing.Find(clause, now)
		if i > 0 && (qualifies.In(clause) && (len(phrases) > 0 || strings.ContainsAny(clause, "月话") || strings.Contains(clause, "starting"))) {
			return true
		}
		for _, p := range phrases {
			opensClause := i > 0 && strings.TrimSpace(clause[:p.From]) == ""
			isSecondTime := p.Has(timing.Clock) && !tellsOfEvent.In(clause[p.To:]) || p.Has(timing.Repeating)
			if opensClause && isSecondTime || oneMore.In(clause[:p.From]) && p.Has(timing.Clock|timing.Dated) {
				return true
			}
		}
	}
	return false
}

// isEarlierThatDay reports whether a part of the day that was asked for comes before the event's clock.
func isEarlierThatDay(own, event timing.Phrase, now time.Time) bool {
	first, _ := own.Resolve(now, "") // A doubt gives the zero time.
	second, _ := event.OnDayOf(own).Resolve(now, "")
	return own.Has(timing.Part) && !first.At.IsZero() && second.At.After(first.At)
}

var (
	englishStart = words.NewPattern(`^[a-z]`)
	functionWord = words.NewPattern(`^(?:or|and|but|on|in|at|of|from|before|after|past|next|this|last|is|was|did\w*|does\w*|has|never|went)\b|\btime\b|\d`)
	statement    = words.NewPattern(`^(?:i|we|it|there|my|so|because)\b`)
)
