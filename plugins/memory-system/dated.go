package memory

import (
	"context"
	"slices"
	"time"

	"ganglion/internal/redact"
	"ganglion/internal/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
	persona "ganglion/plugins/persona/api"
	"ganglion/sdk"
)

const (
	maxDates = 3
	// personaWait keeps a slow neighbour from costing a save or a forget.
	personaWait = time.Second
)

// yearly is a day of every year, such as the 3月5日 of a birthday.
var yearly = words.NewPattern(`(?:生日|纪念日|每年|birthday|anniversary|every year).*\d|\d.*(?:生日|纪念日|birthday|anniversary|every year)`)

// datesIn gives a tag for each day that a text names, so that 明天 still means something next week.
// It asks persona, so call it outside the store. A secret gets none, since tags are not encrypted.
func (v *visit) datesIn(text string) (tags []string) {
	if redact.HasSecret(text) || yearly.In(words.Fold(text)) {
		return nil
	}
	ctx, cancel := context.WithTimeout(v.ctx, personaWait)
	defer cancel()
	analysis, _ := persona.Entities.Call(ctx, v.host, v.caller, persona.AnalyzeInput{Text: text}) // It may be off.
	for _, entity := range analysis.Entities {
		if tag := api.TagDate + entity.Value; entity.Type == "date" && entity.Text != entity.Value && len(tags) < maxDates && !slices.Contains(tags, tag) {
			tags = append(tags, tag)
		}
	}
	return tags
}

func (s *service) saveDated(ctx context.Context, caller sdk.Caller, in api.SaveInput) (api.Saved, error) {
	v := s.visit(ctx, caller)
	if in.Privacy != api.P0 && len(in.Tags)+maxDates <= maxTags {
		in.Tags = append(in.Tags, v.datesIn(in.Text)...)
	}
	return within(v, (*store.Store).Write, (*visit).save, in)
}
