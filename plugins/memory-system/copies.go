package memory

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"ganglion/kit/erasure"
	"ganglion/kit/redact"
	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
)

// longNumber is a token such as an account's or a door's number, which gives a text away by itself.
var longNumber = words.NewPattern(`[A-Za-z]*\d{6,}[A-Za-z\d]*`)

var compactDate = words.NewPattern(`^(?:19|20)\d\d[01]\d(?:[0-3]\d)?$`)

// wordsOf gives what to look for in copies. Words that are not telling would match there by chance, so they are left out.
func wordsOf(entries []store.Entry, named string) sdk.Erasure {
	found := sdk.Erasure{Words: []string{named}}
	for _, entry := range entries {
		found.Texts = append(found.Texts, entry.Text)
		if entry.Privacy == api.P0 {
			found.Words = slices.Concat(found.Words, redact.Values(entry.Text), slices.DeleteFunc(longNumber().FindAllString(entry.Text, -1), compactDate.In))
		}
	}
	isSlight := func(text string) bool { return !words.IsTelling(words.Canonical(text)) }
	found.Texts, found.Words = slices.DeleteFunc(found.Texts, isSlight), slices.DeleteFunc(found.Words, isSlight)
	return found
}

// quotes reports whether a line of a summary holds a phrase, or is the clipped start of one.
func quotes(line string, phrases erasure.Phrases) bool {
	start, clipped := strings.CutSuffix(line, "…")
	return phrases.In(line) || clipped && utf8.RuneCountInString(line) == pointLength &&
		slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(phrase, words.Canonical(start)) })
}

// startOf is as much of a phrase as a clipped line is sure to have, in whole words.
func startOf(phrase string) string {
	runes := []rune(phrase)
	if len(runes) <= pointLength/2 {
		return phrase
	}
	return strings.TrimRightFunc(string(runes[:pointLength/2]), func(r rune) bool { return r > ' ' && r < utf8.RuneSelf })
}

// unquote takes phrases out of the summaries at the caller's home.
func (v *visit) unquote(batch *store.Batch, phrases erasure.Phrases, spared ...string) error {
	isSummary := func(facets search.Facets) bool { return store.Label(facets.Label).Has(store.IsSummary) }
	for _, phrase := range phrases {
		for summary, err := range v.store.Holding(startOf(phrase), v.caller.Home(), api.P0, isSummary) {
			if err != nil {
				return err
			}
			if v.atHome(summary) && !summary.Locked && !slices.Contains(spared, summary.ID) && !batch.Touches(summary) {
				unquoteOne(batch, summary, phrases)
			}
		}
	}
	return nil
}

func unquoteOne(batch *store.Batch, summary store.Entry, phrases erasure.Phrases) {
	lines, record := strings.Split(summary.Text, "\n"), summary.Record
	kept := slices.DeleteFunc(lines[1:], func(line string) bool { return quotes(line, phrases) })
	record.Text = strings.Join(lines[:1+len(kept)], "\n")
	switch {
	case record.Text == summary.Text:
	case len(kept) > 0:
		batch.Retire()
		batch.Replace(summary, record, summary.Tier)
	default:
		batch.Erase(summary.ID)
	}
}

func (v *visit) dropPoints(phrases erasure.Phrases) error {
	return v.updateAllConversations(func(state *conversation) { v.dropPointsOf(state, phrases) })
}

func (v *visit) dropPointsOf(state *conversation, phrases erasure.Phrases) {
	if state.Caller.Home() == v.caller.Home() {
		state.Points = slices.DeleteFunc(state.Points, func(p point) bool { return quotes(p.Text, phrases) })
	}
}

// passOn follows a commit. It takes the words out of the conversations, and has announce tell the other plugins.
func (v *visit) passOn(gone sdk.Erasure, also ...func(*conversation)) {
	phrases := erasure.All(gone)
	err := v.updateAllConversations(func(state *conversation) {
		v.dropPointsOf(state, phrases)
		state.renameIDs(v.store.Resolve)
		for _, change := range also {
			change(state)
		}
	})
	if err != nil {
		v.left.Failures = append(v.left.Failures, sdk.Explain(err, v.caller.Lang).Message)
	}
	// The other plugins keep the owner's words only.
	if v.caller.Owner && len(phrases)+len(gone.IDs) > 0 {
		v.erasures = append(v.erasures, gone)
	}
}

// replyMargin is the time kept for the reply, when a plugin is slow to erase.
const replyMargin = 300 * time.Millisecond

// announce has the other plugins erase their copies, and gives all that is left anywhere. Call it outside the store.
func (v *visit) announce() sdk.Leftovers {
	left, erasures := v.left, v.erasures
	v.left, v.erasures = sdk.Leftovers{}, nil
	ctx := v.ctx
	if deadline, ok := ctx.Deadline(); ok && len(erasures) > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithDeadline(ctx, deadline.Add(-replyMargin))
		defer cancel()
	}
	for _, gone := range erasures {
		theirs, err := sdk.Erase.Call(ctx, v.host, v.caller, gone)
		if err != nil {
			theirs.Failures = []string{sdk.Explain(err, v.caller.Lang).Message}
		}
		left.Failures = append(left.Failures, theirs.Failures...)
		if v.caller.OwnerInPrivate() {
			left.Erased = append(left.Erased, theirs.Erased...)
			left.Places = append(left.Places, theirs.Places...)
		}
	}
	return left
}

// nameOthers names the current memories, from a level up, that hold the words too. They say something else as well, so they stay.
func (v *visit) nameOthers(gone sdk.Erasure, from api.Privacy) error {
	isOther := func(label store.Label) bool { return !label.Has(store.IsSummary) }
	for _, phrase := range erasure.All(gone) {
		others, err := v.holding(phrase, from, isOther, maxCandidates+len(gone.IDs))
		if err != nil {
			return err
		}
		for _, other := range others {
			if !slices.Contains(gone.IDs, other.ID) && !slices.Contains(v.left.Places, other.ID) && len(v.left.Places) < maxCandidates {
				v.left.Places = append(v.left.Places, other.ID)
			}
		}
	}
	return nil
}

// nameFiles names the files that hold the phrases and are not ours to change, and gives the passages of OpenClaw's that do.
func (v *visit) nameFiles(phrases erasure.Phrases) (passages []string) {
	if !v.caller.OwnerInPrivate() || len(phrases) == 0 {
		return nil
	}
	var paths []string
	if v.caller.Workspace != "" {
		paths, passages = store.Mentions(v.caller.Workspace, phrases)
	}
	v.left.Places = slices.Concat(v.left.Places, paths, v.store.Strays(phrases))
	return passages
}

// madeEvent reports whether an event is of the caller's own memories.
func (v *visit) madeEvent(event store.Event) bool {
	return event.Home == v.caller.Home() && (!v.caller.InGroup() || event.By == v.caller.Person())
}

// commitWith commits a change to one record, which was old before, and makes Ganglion's copies of its text follow.
func (v *visit) commitWith(batch *store.Batch, old, record store.Record) error {
	switch {
	case record.Privacy == api.P0 && (old.Privacy != api.P0 || old.Text != record.Text):
		return v.commitSealed(batch, old, record)
	case old.Text != "" && !erasure.Of(old.Text).In(record.Text):
		return v.commitCorrected(batch, old)
	}
	return v.commit(batch)
}

// commitSealed leaves no copy readable.
func (v *visit) commitSealed(batch *store.Batch, old, record store.Record) error {
	gone := wordsOf([]store.Entry{{Record: record}, {Record: old}}, "")
	// Nobody asked for anything to go, and a password such as "postgres" stands in much that is not about it.
	gone.Words = slices.DeleteFunc(gone.Words, func(word string) bool { return words.IsOneWord(words.Canonical(word)) })
	phrases := erasure.All(gone)
	if err := v.sealRepeats(batch, record, phrases); err != nil {
		return err
	}
	if err := v.unquote(batch, phrases, record.ID); err != nil {
		return err
	}
	batch.SealEarlier(func(event store.Event) bool { return v.madeEvent(event) && phrases.In(event.Before) })
	batch.DropTorn(func(id, text string) bool { return id == old.ID && id != "" || v.isRemains(id, text, gone, nil) })
	if err := v.commit(batch); err != nil {
		return err
	}
	v.nameFiles(phrases)
	v.passOn(gone)
	return v.nameOthers(gone, api.P1)
}

// sealRepeats seals a record's twins, and the superseded records that hold its words.
func (v *visit) sealRepeats(batch *store.Batch, record store.Record, phrases erasure.Phrases) error {
	repeats, err := v.store.ByText(record.Home, record.Text)
	if err != nil {
		return err
	}
	repeats = slices.DeleteFunc(repeats, func(twin store.Entry) bool { return !areTwins(twin, store.Entry{Record: record}) })
	for _, phrase := range phrases {
		old, err := v.holding(phrase, api.P1, func(label store.Label) bool { return label.Has(store.IsSuperseded) }, math.MaxInt)
		if err != nil {
			return err
		}
		repeats = append(repeats, old...)
	}
	for _, repeat := range repeats {
		if repeat.Privacy != api.P0 && v.wrote(repeat) && !batch.Touches(repeat) {
			sealed := adopted(repeat.Record, v.caller)
			sealed.Privacy = api.P0
			batch.Replace(repeat, sealed, coolerOf(repeat.Tier))
		}
	}
	return nil
}

// coolerOf is where a record goes that may no longer be hot.
func coolerOf(tier api.Tier) api.Tier {
	if tier == api.Hot {
		return api.Warm
	}
	return tier
}

// commitCorrected keeps the old text from reaching a model again. It stays in the history, for an undo.
func (v *visit) commitCorrected(batch *store.Batch, old store.Record) error {
	gone := sdk.Erasure{Texts: wordsOf([]store.Entry{{Record: old}}, "").Texts, Outdated: true}
	if err := v.unquote(batch, erasure.All(gone), old.ID); err != nil {
		return err
	}
	twins, err := v.store.ByText(old.Home, old.Text)
	if err != nil {
		return err
	}
	for _, twin := range twins {
		if areTwins(twin, store.Entry{Record: old}) && twin.Status != api.Superseded && !batch.Touches(twin) {
			twin.Record = adopted(twin.Record, v.caller)
			v.supersede(batch, twin, old.ID, store.ActionMerge)
		}
	}
	if err := v.commit(batch); err != nil {
		return err
	}
	v.nameFiles(erasure.All(gone))
	v.passOn(gone)
	return nil
}
