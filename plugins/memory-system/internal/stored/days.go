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
)

// yearly is a day of every year, such as the 3月5日 of a birthday.
var yearly = words.NewPattern(`(?:生日|纪念日|每年|birthday|anniversary|every year).*\d|\d.*(?:生日|纪念日|birthday|anniversary|every year)`)

// DaysIn gives a tag for each day that a text names, so that 明天 still means something next week.
// A secret gets none, since its numbers are no dates.
func DaysIn(text string, now time.Time) (tags []string) {
	start := lang.Clip(text, datedCharacters)
	for _, mention := range when.Find(start, now) {
		day := mention.From.Format(time.DateOnly)
		isSpelledOut := start[mention.Start:mention.End] == day
		if mention.Precision == when.Day && !isSpelledOut && len(tags) < MaxDays && !slices.Contains(tags, api.TagDate+day) {
			tags = append(tags, api.TagDate+day)
		}
	}
	if len(tags) == 0 || redact.HasSecret(text) || yearly.In(words.Fold(text)) {
		return nil
	}
	return tags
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
