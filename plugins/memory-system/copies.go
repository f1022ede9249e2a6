package memory

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/internal/durable"
	"ganglion/internal/search"
	"ganglion/internal/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
)

func isSummary(entry store.Entry) bool {
	return entry.Origin == store.OriginAuto && entry.HasTag(api.TagSummary)
}

func (v *visit) summariesAtHome() (found []store.Entry, err error) {
	for ref := range v.store.Tagged(api.TagSummary) {
		entry, err := v.store.Load(ref)
		if err != nil {
			return nil, err
		}
		found = append(found, entry)
	}
	// The index has no tags of a P0 memory.
	err = v.store.Scan(func(ref search.Ref) bool { return store.Label(ref.Label).Privacy() == api.P0 }, func(entry store.Entry) { found = append(found, entry) })
	return slices.DeleteFunc(found, func(entry store.Entry) bool { return !isSummary(entry) || !v.atHome(entry) }), err
}

// quotes reports whether a line of a summary holds a phrase, or is the clipped start of one.
func quotes(line string, phrases []string) bool {
	start, clipped := strings.CutSuffix(line, "…")
	return holdsAny(line, phrases) || clipped && utf8.RuneCountInString(line) == pointLength &&
		slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(phrase, words.Canonical(start)) })
}

// unquote takes phrases out of what Ganglion made from the caller's words: summaries, their makings, and the page of topics.
func (v *visit) unquote(batch *store.Batch, phrases []string, spared ...string) error {
	summaries, err := v.summariesAtHome()
	if err != nil {
		return err
	}
	for _, summary := range summaries {
		if summary = v.store.Unseal(summary); summary.Locked || slices.Contains(spared, summary.ID) {
			continue
		}
		lines, record := strings.Split(summary.Text, "\n"), summary.Record
		kept := slices.DeleteFunc(lines[1:], func(line string) bool { return quotes(line, phrases) })
		if record.Text = strings.Join(lines[:1+len(kept)], "\n"); record.Text == summary.Text {
			continue
		}
		if batch.Retire(); len(kept) > 0 {
			batch.Replace(summary, record, summary.Tier)
		} else {
			batch.Remove(summary)
		}
	}
	return errors.Join(v.dropPoints(phrases), durable.Remove(v.topicsPath()))
}

// commitWith commits a change to one record. If that is P0, no copy that Ganglion made of its text stays readable.
func (v *visit) commitWith(batch *store.Batch, record store.Record) error {
	if record.Privacy != api.P0 || v.ctx.Err() != nil {
		return v.commit(batch)
	}
	phrases := canonicals([]string{record.Text})
	twins, err := v.store.ByText(record.Home, record.Text)
	if err != nil {
		return err
	}
	for _, twin := range twins {
		if sealed := twin.Record; twin.ID != record.ID && twin.Status == api.Superseded && twin.Privacy != api.P0 && v.wrote(twin) {
			sealed.Privacy = api.P0
			batch.Replace(twin, sealed, twin.Tier)
		}
	}
	if err := errors.Join(v.unquote(batch, phrases, record.ID), v.store.SealEarlier(record.Home, func(text string) bool { return holdsAny(text, phrases) })); err != nil {
		return err
	}
	return v.commit(batch)
}
