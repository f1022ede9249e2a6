package stored

import (
	"slices"
	"strings"
	"time"

	"ganglion/kit/redact"
	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/sdk/lang"
)

const (
	// MaxDays is the most day tags that one text gets.
	MaxDays = 3
	// datedCharacters is how much of a text is read for dates. What follows is mostly pasted.
	datedCharacters = 2000
	// longestPlan, in bytes, bounds a text that is about its day alone.
	longestPlan = 300
)

// daysNamed gives the mentions that are of one day, and not of a day in every week or year.
func daysNamed(text string, now time.Time) []when.Mention {
	return slices.DeleteFunc(when.Find(text, now), func(m when.Mention) bool { return m.Precision != when.Day || m.Recurs(text) })
}

// DaysIn gives a tag for each day that a text names, so that 明天 still means something next week.
// A secret gets none, since its numbers are no dates.
func DaysIn(text string, now time.Time) (tags []string) {
	start := lang.Clip(text, datedCharacters)
	for _, mention := range daysNamed(start, now) {
		day := mention.From.Format(time.DateOnly)
		isSpelledOut := start[mention.Start:mention.End] == day
		if !isSpelledOut && len(tags) < MaxDays && !slices.Contains(tags, api.TagDate+day) {
			tags = append(tags, api.TagDate+day)
		}
	}
	if len(tags) == 0 || redact.HasSecret(text) {
		return nil
	}
	return tags
}

// Days gives the days that a record is about, as 2026-05-02. With no tags they are read from its text, as of when it was said.
func (r Record) Days() (days []string) {
	for _, tag := range DaysOf(r.SoundTags()) {
		days = append(days, strings.TrimPrefix(tag, api.TagDate))
	}
	if len(days) > 0 || !r.IsNote() {
		return days
	}
	for _, mention := range daysNamed(r.Text, r.Time) {
		days = append(days, mention.From.Format(time.DateOnly))
	}
	return days
}

// Anniversaries gives the days of every year that a record is about, each by its key, such as 05-02.
func (r Record) Anniversaries() (days []string) {
	if !r.IsNote() || !when.NamesAnniversary(r.Text) {
		return nil
	}
	for _, mention := range when.Find(r.Text, r.Time) {
		if mention.Anniversary != (when.Anniversary{}) && mention.Recurs(r.Text) {
			days = append(days, mention.Anniversary.Key())
		}
	}
	return days
}

// IsNote reports whether a record is one short statement, and no document or turn of a conversation.
func (r Record) IsNote() bool { return len(r.Text) <= longestPlan && r.Session == "" && !r.IsSummary() }

// SoundTags gives the tags without the days of a text whose dates name no single day. Version 1 gave 周一闭馆 one Monday.
func (r Record) SoundTags() []string {
	if !slices.ContainsFunc(r.Tags, IsDay) || r.Origin == OriginLearned {
		return r.Tags
	}
	text := lang.Clip(r.Text, datedCharacters)
	if len(daysNamed(text, r.Time)) == 0 && len(when.Find(text, r.Time)) > 0 {
		return WithDays(r.Tags, nil)
	}
	return r.Tags
}

// IsOver reports whether a record was said ahead of the days that it is about, and those have passed.
func (r Record) IsOver(now time.Time) bool {
	if !r.IsNote() || r.Origin == OriginHand { // A typed line does not say when it was typed.
		return false
	}
	days := r.Days()
	if len(days) == 0 || slices.Max(days) >= now.Format(time.DateOnly) {
		return false
	}
	mentions := when.Find(r.Text, r.Time)
	last, said := slices.Max(days), r.Time.Format(time.DateOnly)
	isLaterThatDay := func(m when.Mention) bool {
		return m.Precision == when.Instant && m.From.After(r.Time) || evening.In(words.Fold(r.Text[m.Start:m.End]))
	}
	// A bare weekday, as in 周五发版, may be every week's, unless a model has read the words around it.
	goesOn := func(m when.Mention) bool {
		return m.Opens(r.Text) || m.MayRecur() && r.Origin != OriginLearned
	}
	wasAhead := last > said || last == said && slices.ContainsFunc(mentions, isLaterThatDay)
	return wasAhead && !slices.ContainsFunc(mentions, goesOn)
}

var (
	evening = words.NewPattern(`晚|night`)
	amount  = words.NewPattern(`\d{3}`)
)

// HasExpired reports whether a record is over, and was nothing but a plan. A passport's number outlasts the day that it runs out.
func (r Record) HasExpired(now time.Time) bool {
	if r.isCore() || r.Standing() || r.IsVital() || !r.IsOver(now) {
		return false
	}
	rest := r.Text
	for _, mention := range slices.Backward(when.Find(r.Text, r.Time)) {
		rest = rest[:mention.Start] + rest[mention.End:]
	}
	// A model gives one fact to a memory, and a person may not.
	isOneFact := r.Origin == OriginLearned || len(words.Clauses(words.NewSpan(rest))) == 1
	return isOneFact && !amount.In(rest)
}

// IsDay reports whether a tag names a day.
func IsDay(tag string) bool { return strings.HasPrefix(tag, api.TagDate) }

// DaysOf gives the tags that name a day.
func DaysOf(tags []string) []string {
	return slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return !IsDay(tag) })
}

// WithDays puts other days in place of those among tags.
func WithDays(tags, days []string) []string {
	tags = append(slices.DeleteFunc(slices.Clone(tags), IsDay), days...)
	return tags[:min(len(tags), MaxTags)]
}
