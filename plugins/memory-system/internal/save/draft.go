package save

import (
	"cmp"
	"slices"
	"time"

	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/facts"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
)

const milestoneEmotion = 0.8

// Draft is a memory that is yet to be saved.
type Draft struct {
	Text string
	// WrittenBy decides whether the text counts as the caller's own words. The zero value, a model, must be borne out by them.
	WrittenBy sdk.Author
	Origin    string
	Type      api.Type // Semantic if empty.
	Tags      []string
	Privacy   api.Privacy // If empty, P1, or P0 for a secret.
	Emotion   *float64
	Important bool
	Core      *bool
	Cues      []string
	Quote     string
	Source    api.Source
	// SaidAt is when the person said it, if that was not now.
	SaidAt time.Time
	// Replaces are the memories that it retires, where a model has named them. Otherwise code looks for an earlier value.
	Replaces []stored.Entry
}

// As gives the draft the type, tag and weight of a kind of fact.
func (d Draft) As(kind facts.Kind) Draft {
	switch kind {
	case facts.Standing:
		d.Tags = []string{api.TagPreference}
	case facts.Taste:
		d.Tags = []string{api.TagTaste}
	case facts.Milestone:
		d.Type = api.Episodic
		d.Important = true
		d.Emotion = new(milestoneEmotion)
	case facts.Vital:
		d.Important = true
	}
	return d
}

// Dated adds a tag for each day that the text names.
func (d Draft) Dated(now time.Time) Draft {
	d.Tags = append(slices.Clip(d.Tags), stored.DaysIn(d.Text, now)...)
	return d
}

// record is the draft as a new record of the caller's, unchecked.
func (d Draft) record(caller sdk.Caller, now time.Time) stored.Record {
	record := stored.Record{
		ID:        stored.NewID(),
		Text:      d.Text,
		Time:      cmp.Or(d.SaidAt, now),
		Type:      cmp.Or(d.Type, api.Semantic),
		Privacy:   d.Privacy,
		Origin:    d.Origin,
		Home:      caller.Home(),
		Tags:      d.Tags,
		Emotion:   d.Emotion,
		Important: d.Important,
		Core:      d.Core,
		Cues:      d.Cues,
		// The model that worded it has had its chance to give cues.
		Reviewed: d.Origin == stored.OriginLearned && len(d.Cues) == 0,
		Quote:    d.Quote,
		Source:   d.Source,
	}
	if person := caller.Person(); person != record.Home {
		record.Author = person
	}
	return record
}
