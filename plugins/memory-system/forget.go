package memory

import (
	"errors"
	"slices"
	"strings"

	"ganglion/internal/search"
	"ganglion/internal/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
)

const maxCandidates = 10

func (v *visit) forget(in api.ForgetInput) (api.Forgotten, error) {
	doomed, result, err := v.whatToForget(in.Query)
	asWords := canonicals([]string{in.Query})
	switch {
	case err != nil:
		return result, err
	case len(doomed) == 0:
		// The words may have been said, and be waiting for a summary.
		result.Unread, err = v.unreadFiles()
		return result, errors.Join(err, v.dropPoints(asWords))
	case holdsAny(doomed[0].Text, asWords):
		return v.erase(doomed, in.Query)
	}
	return v.erase(doomed)
}

// unreadFiles keeps "nothing holds that" from covering records that are damaged or locked.
func (v *visit) unreadFiles() (paths []string, err error) {
	if !v.caller.OwnerInPrivate() {
		return nil, nil
	}
	check, err := v.checkIndex()
	for _, problem := range check.Problems {
		paths = append(paths, problem.File)
	}
	return slices.Compact(paths), err
}

// whatToForget gives the records that a request names beyond doubt, or else the answer to give.
func (v *visit) whatToForget(request string) (doomed []store.Entry, result api.Forgotten, err error) {
	result = api.Forgotten{Forgotten: []string{}, Candidates: []api.Memory{}}
	if doomed, err = v.namedByID(request); err != nil || len(doomed) > 0 {
		return doomed, result, err
	}
	literal, err := v.holding(request)
	if err != nil {
		return nil, result, err
	}
	// A summary only repeats what was said, and erase takes the words out of it anyway.
	if said := slices.DeleteFunc(slices.Clone(literal), isSummary); len(said) > 0 {
		literal = said
	}
	if len(literal) > 0 && !slices.ContainsFunc(literal, func(e store.Entry) bool { return e.ID != literal[0].ID }) {
		return literal, result, nil
	}
	slices.SortFunc(literal, func(a, b store.Entry) int { return search.Newest(a.Ref, b.Ref) })
	if result.Candidates = v.showAll(literal[:min(len(literal), maxCandidates)], asked); len(literal) == 0 {
		result.Candidates, err = v.onceHolding(request)
	}
	if err == nil && len(result.Candidates) == 0 {
		result.Candidates, err = v.resembling(request)
	}
	if v.caller.OwnerInPrivate() && v.caller.Workspace != "" {
		result.AlsoIn, _ = v.store.Mentions(v.caller.Workspace, request)
	}
	return nil, result, err
}

// namedByID reads a request as one id or a list of them. It gives nothing unless all are ids.
func (v *visit) namedByID(request string) ([]store.Entry, error) {
	listed := strings.FieldsFunc(request, func(r rune) bool { return strings.ContainsRune(" \t\n,，、和", r) })
	slices.Sort(listed)
	for _, ids := range [][]string{{strings.TrimSpace(request)}, slices.Compact(listed)} {
		var named []store.Entry
		for _, id := range ids {
			entries, err := v.store.ByID(id)
			if err != nil {
				return nil, err
			}
			if entries = slices.DeleteFunc(entries, func(e store.Entry) bool { return !v.mayForget(e) }); len(entries) == 0 {
				named = nil
				break
			}
			for _, entry := range entries {
				named = append(named, v.store.Unseal(entry))
			}
		}
		if len(named) > 0 {
			return named, nil
		}
	}
	return nil, nil
}

// holding reads every record that the caller may forget, since the index cannot find part of a word.
func (v *visit) holding(texts ...string) (found []store.Entry, err error) {
	phrases := canonicals(texts)
	sees := v.sees(asked)
	err = v.store.Scan(func(ref search.Ref) bool { return sees(ref.Facets) }, func(entry store.Entry) {
		if !v.mayForget(entry) {
			return
		}
		// As shown, so that a match cannot confirm a guess at masked words.
		if shown, _ := v.show(entry, asked); holdsAny(shown.Text, phrases) {
			if entry = v.store.Unseal(entry); !entry.Locked {
				found = append(found, entry)
			}
		}
	})
	return found, err
}

func canonicals(texts []string) []string {
	phrases := make([]string, len(texts))
	for i, text := range texts {
		phrases[i] = words.Canonical(text)
	}
	return phrases
}

func holdsAny(text string, phrases []string) bool {
	canonical := words.Canonical(text)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return words.Contains(canonical, phrase) })
}

// onceHolding gives the memories that held the words before a correction, and so still do in history.
func (v *visit) onceHolding(request string) ([]api.Memory, error) {
	events, err := v.ownEvents("")
	phrases := canonicals([]string{request})
	var entries []store.Entry
	for _, event := range events {
		if !holdsAny(v.store.Earlier(event), phrases) || slices.ContainsFunc(entries, func(e store.Entry) bool { return e.ID == event.ID }) {
			continue
		}
		if entry, err := v.ownByID(event.ID); err == nil && len(entries) < maxCandidates {
			entries = append(entries, entry)
		}
	}
	return v.showAll(entries, asked), err
}

func (v *visit) resembling(request string) ([]api.Memory, error) {
	result, err := v.recall(request, judged, asked, nil)
	return memoriesOf(slices.DeleteFunc(result.hits, func(h hit) bool {
		return !v.mayForget(h.entry) || result.bearing(h).Strength() < personalBar
	})), err
}

// erase removes records, and their text from summaries, history and pending notes. The words that named them go from there too.
func (v *visit) erase(doomed []store.Entry, named ...string) (api.Forgotten, error) {
	result := api.Forgotten{Forgotten: []string{}, Candidates: []api.Memory{}}
	batch := v.store.Begin()
	var texts []string
	for _, entry := range doomed {
		if texts = append(texts, entry.Text); !slices.Contains(result.Forgotten, entry.ID) {
			result.Forgotten = append(result.Forgotten, entry.ID)
			batch.Log(entry.Record, v.event(store.ActionForget, string(v.caller.Via)))
		}
	}
	for _, id := range result.Forgotten {
		versions, err := v.versions(id)
		if err != nil {
			return result, err
		}
		result.Earlier = append(result.Earlier, slices.DeleteFunc(idsOf(versions), func(id string) bool { return slices.Contains(result.Forgotten, id) })...)
	}
	phrases := canonicals(slices.Concat(texts, named))
	if err := v.unquote(batch, phrases, result.Forgotten...); err != nil {
		return result, err
	}
	others, err := v.holding(texts...)
	if err != nil {
		return result, err
	}
	for _, other := range others {
		switch {
		case slices.Contains(result.Forgotten, other.ID) || isSummary(other) && v.atHome(other):
		case other.Status == api.Superseded && slices.Contains(phrases, words.Canonical(other.Text)):
			doomed = append(doomed, other)
			batch.Log(other.Record, v.event(store.ActionForget, string(v.caller.Via)))
		case len(result.AlsoIn) < maxCandidates:
			result.AlsoIn = append(result.AlsoIn, other.ID)
		}
	}
	if err := v.ctx.Err(); err != nil {
		return result, err
	}
	paths, err := v.buryMentions(texts)
	if err != nil {
		return result, err
	}
	remotes, err := v.remotesHolding(result.Forgotten)
	if err != nil {
		return result, err
	}
	result.AlsoIn = slices.Concat(result.AlsoIn, paths, remotes)
	if err := v.unhear(phrases); err != nil {
		return result, err
	}
	if err := batch.Erase(doomed, func(text string) bool { return holdsAny(text, phrases) }); err != nil {
		return result, err
	}
	v.forgotten = append(v.forgotten, result.Forgotten...)
	return result, batch.Commit()
}

// buryMentions keeps our search from finding the texts again in OpenClaw's files, and names those files.
func (v *visit) buryMentions(texts []string) (paths []string, err error) {
	if !v.caller.OwnerInPrivate() || v.caller.Workspace == "" {
		return nil, nil
	}
	for _, text := range texts {
		files, passages := v.store.Mentions(v.caller.Workspace, text)
		if err := v.store.Bury(sdk.OwnerKey, passages...); err != nil {
			return nil, err
		}
		paths = append(paths, files...)
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}
