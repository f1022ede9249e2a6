package memory

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/kit/erasure"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
)

// erase removes memories with their earlier values, and every copy that Ganglion has made of their words and of those that named them.
func (v *visit) erase(doomed []store.Entry, named string, result *api.Forgotten) error {
	gone := wordsOf(doomed, named)
	with, err := v.goesWith(doomed, goneWhole(gone))
	if err != nil {
		return err
	}
	all := slices.Concat(doomed, with)
	gone = wordsOf(all, named)
	phrases, batch := erasure.All(gone), v.store.Begin()
	for _, entry := range all {
		gone.IDs = append(gone.IDs, entry.ID)
		batch.EraseOne(entry)
		batch.Log(store.Record{ID: entry.ID, Home: entry.Home}, v.event(store.ActionForget, string(v.caller.Via)))
	}
	batch.Retire()
	batch.EraseEarlier(func(event store.Event, earlier string) bool { return v.madeEvent(event) && phrases.In(earlier) })
	batch.DropTorn(func(id, text string) bool { return v.isRemains(id, text, gone, all) })
	if err := v.unquote(batch, phrases, gone.IDs...); err != nil {
		return err
	}
	if err := v.nameOthers(gone, api.P0); err != nil {
		return err
	}
	remotes, err := v.remotesHolding(gone.IDs)
	if err != nil {
		return err
	}
	// Our search must not find the words again in OpenClaw's files.
	if err := v.store.Bury(sdk.OwnerKey, v.nameFiles(phrases)...); err != nil {
		return err
	}
	v.left.Places = append(v.left.Places, remotes...)
	v.report(doomed, with, result)
	if err := v.commit(batch); err != nil {
		return err
	}
	v.passOn(gone, func(state *conversation) { v.unhear(state, strings.Join(phrases, " ")) })
	return nil
}

// goneWhole is what another memory must hold to go too. Words that named one memory are in others by chance.
func goneWhole(gone sdk.Erasure) erasure.Phrases {
	if len(gone.Texts) > 0 {
		return erasure.Of(gone.Texts...)
	}
	return erasure.All(gone)
}

func (v *visit) report(doomed, with []store.Entry, result *api.Forgotten) {
	result.Swept = len(doomed) == 0
	result.Erased = v.showAll(doomed, asked)
	for i, memory := range result.Erased {
		result.Forgotten = append(result.Forgotten, memory.ID)
		if memory.Privacy == api.P0 {
			result.Erased[i].Text, result.Erased[i].Tags = "", []string{}
		}
	}
	for _, entry := range with {
		if entry.Status == api.Superseded {
			result.Earlier = append(result.Earlier, entry.ID)
		}
	}
}

// goesWith gives the other records of the same facts: their twins, the values that they replaced, and superseded ones that hold their words.
func (v *visit) goesWith(doomed []store.Entry, phrases erasure.Phrases) (with []store.Entry, _ error) {
	all, seen := slices.Clone(doomed), map[string]bool{}
	for _, entry := range doomed {
		seen[entry.ID] = true
	}
	take := func(entries []store.Entry, belongs func(store.Entry) bool) {
		for _, entry := range entries {
			if entry = v.store.Unseal(entry); !seen[entry.ID] && belongs(entry) {
				seen[entry.ID] = true
				all = append(all, entry)
			}
		}
	}
	for _, phrase := range phrases {
		old, err := v.holding(phrase, api.P0, func(label store.Label) bool { return label.Has(store.IsSuperseded) }, math.MaxInt)
		if err != nil {
			return nil, err
		}
		take(old, v.wrote)
	}
	for i := 0; i < len(all); i++ {
		entry := all[i]
		earlier, err := v.store.SupersededBy(entry.ID)
		if err != nil {
			return nil, err
		}
		take(earlier, func(old store.Entry) bool { return old.Home == entry.Home && old.By() == entry.By() })
		twins, err := v.store.ByText(entry.Home, entry.Text)
		if err != nil {
			return nil, err
		}
		// An old value that has since been said again is current in its own right.
		take(twins, func(twin store.Entry) bool {
			return areTwins(entry, twin) && (twin.Status == api.Superseded || entry.Status != api.Superseded)
		})
	}
	return all[len(doomed):], nil
}

// isRemains reports whether a torn line is of what goes. Whose it was is lost, so only the owner's words reach one that has another id.
func (v *visit) isRemains(id, text string, gone sdk.Erasure, entries []store.Entry) bool {
	const shortestStart = 4
	start := words.Canonical(text)
	isCutShort := utf8.RuneCountInString(start) >= shortestStart &&
		slices.ContainsFunc(entries, func(entry store.Entry) bool { return strings.HasPrefix(words.Canonical(entry.Text), start) })
	return slices.Contains(gone.IDs, id) || v.caller.Owner && (isCutShort || erasure.All(gone).In(text))
}
