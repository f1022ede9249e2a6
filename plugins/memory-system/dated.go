package memory

import (
	"context"
	"slices"
	"strings"
	"time"

	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
	persona "ganglion/plugins/persona/api"
	"ganglion/sdk"
)

const (
	maxDates = 3
	// personaWait keeps a slow neighbour from costing a save.
	personaWait = time.Second
)

// yearly is a day of every year, such as the 3月5日 of a birthday.
var yearly = words.NewPattern(`(?:生日|纪念日|每年|birthday|anniversary|every year).*\d|\d.*(?:生日|纪念日|birthday|anniversary|every year)`)

// datesIn gives a tag for each day that a text names, so that 明天 still means something next week.
// It asks persona, so call it outside the store. A secret gets none, since its numbers are no dates.
func (v *visit) datesIn(text string) []string {
	tags, _ := v.readDates(text) // Persona may be off.
	return tags
}

func (v *visit) readDates(text string) (tags []string, _ error) {
	if redact.HasSecret(text) || yearly.In(words.Fold(text)) {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(v.ctx, personaWait)
	defer cancel()
	analysis, err := persona.Entities.Call(ctx, v.host, v.caller, persona.AnalyzeInput{Text: text})
	for _, entity := range analysis.Entities {
		if tag := api.TagDate + entity.Value; entity.Type == "date" && entity.Text != entity.Value && len(tags) < maxDates && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags, err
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

// correction is a new text, with the days that it names.
type correction struct {
	api.CorrectInput
	days    []string
	redates bool
}

// correctDated keeps the old days where the new text names them in the same words: 明天 is still the day after it was first said.
func (v *visit) correctDated(in api.CorrectInput) (api.Changed, error) {
	old, err := within(v, (*store.Store).Read, (*visit).currentByID, in.ID)
	if err != nil {
		return api.Changed{}, err
	}
	days, err := v.readDates(in.Text)
	redates := err != nil || len(days) == 0 || !slices.Equal(days, v.datesIn(old.Text))
	return within(v, (*store.Store).Write, (*visit).correct, correction{in, days, redates})
}

func (s *service) saveDated(ctx context.Context, caller sdk.Caller, in api.SaveInput) (api.Saved, error) {
	v := s.visit(ctx, caller)
	if in.Privacy != api.P0 && len(in.Tags)+maxDates <= maxTags {
		in.Tags = append(in.Tags, v.datesIn(in.Text)...)
	}
	return within(v, (*store.Store).Write, (*visit).save, in)
}
