package memory

import (
	"context"
	"slices"
	"strings"
	"time"

	"ganglion/kit/redact"
	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxDates = 3
	// datedCharacters is how much of a text is read for dates. What follows is mostly pasted.
	datedCharacters = 2000
)

// yearly is a day of every year, such as the 3月5日 of a birthday.
var yearly = words.NewPattern(`(?:生日|纪念日|每年|birthday|anniversary|every year).*\d|\d.*(?:生日|纪念日|birthday|anniversary|every year)`)

// datesIn gives a tag for each day that a text names, so that 明天 still means something next week.
// A secret gets none, since its numbers are no dates.
func (v *visit) datesIn(text string) (tags []string) {
	start := lang.Clip(text, datedCharacters)
	for _, mention := range when.Find(start, v.now) {
		day := mention.From.Format(time.DateOnly)
		isSpelledOut := start[mention.Start:mention.End] == day
		if mention.Precision == when.Day && !isSpelledOut && len(tags) < maxDates && !slices.Contains(tags, api.TagDate+day) {
			tags = append(tags, api.TagDate+day)
		}
	}
	if len(tags) == 0 || redact.HasSecret(text) || yearly.In(words.Fold(text)) {
		return nil
	}
	return tags
}

func isDay(tag string) bool { return strings.HasPrefix(tag, api.TagDate) }

func daysOf(tags []string) []string {
	return slices.DeleteFunc(slices.Clone(tags), func(tag string) bool { return !isDay(tag) })
}

// withDays puts other days in place of those among tags.
func withDays(tags, days []string) []string {
	tags = append(slices.DeleteFunc(slices.Clone(tags), isDay), days...)
	return tags[:min(len(tags), maxTags)]
}

func (s *service) saveDated(ctx context.Context, caller sdk.Caller, in api.SaveInput) (api.Saved, error) {
	v := s.visit(ctx, caller)
	if in.Privacy != api.P0 && len(in.Tags)+maxDates <= maxTags {
		in.Tags = append(in.Tags, v.datesIn(in.Text)...)
	}
	return within(v, (*store.Store).Write, (*visit).save, in)
}
