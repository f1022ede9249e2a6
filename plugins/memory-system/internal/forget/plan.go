package forget

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/kit/erasure"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/phrase"
	"ganglion/plugins/memory-system/internal/recall"
	"ganglion/plugins/memory-system/internal/store/workspace"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/plugins/memory-system/internal/waiting"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// plan is what a request names beyond doubt, or else the answer to give.
type plan struct {
	doomed []stored.Entry
	// named is the request, if its words must go wherever Ganglion has copied them.
	named string
	// picked means that the request chose from the open list, which stays open for another choice.
	picked bool

	candidates []api.Memory
	unknown    []string // The ids and numbers that name nothing.
	alsoIn     []string // OpenClaw's files that hold the words.
}

// result is the answer before anything is erased.
func (p plan) result() api.Forgotten {
	return api.Forgotten{
		Forgotten:  []string{},
		Candidates: append([]api.Memory{}, p.candidates...),
		Unknown:    p.unknown,
		Elsewhere:  api.Elsewhere{AlsoIn: p.alsoIn},
	}
}

// plan reads a request as numbers from a list, as ids, or as words, and never as two of those.
func (f *Forgetter) plan(view *access.View, request Request) (plan, error) {
	text := strings.TrimSpace(request.Text)
	pick, isPick := phrase.ParsePick(text)
	if isPick {
		if shown := f.Conversations.Read(view.Caller).OpenList(view.Caller.Via, view.Tx.Now()); shown != nil {
			return planPick(view, pick, shown)
		}
		// An imported memory can have a number for its id, which in a chat nobody means.
		if view.Caller.Via == sdk.ViaChat {
			return plan{unknown: []string{text}}, nil
		}
	}
	ids, err := idsIn(view, text)
	switch {
	case err != nil:
		return plan{}, err
	case ids != nil:
		return planByIDs(view, ids)
	case isPick:
		return planByIDs(view, []string{text})
	}
	return f.planByWords(view, text, request.Tentative)
}

var (
	ourID    = words.NewPattern(`\b[mhw]_[0-9a-z]{6,}\b`)
	aroundID = words.NewPattern(`^(?:[\s\pP\pS]|[和跟与这那条个的]|还有|记忆|编号|\b(?:and|id|ids|memory|memories|the|one)\b)*$`)
)

// idsIn gives nothing unless the request is only ids: ours by their shape, and imported ones by being known.
func idsIn(view *access.View, request string) ([]string, error) {
	separated := strings.FieldsFunc(request, func(r rune) bool { return strings.ContainsRune(" \t\n,，、和", r) })
	for _, ids := range [][]string{{request}, separated} {
		known := 0
		for _, id := range ids {
			entries, err := view.Tx.ByID(id)
			if err != nil {
				return nil, err
			}
			if slices.ContainsFunc(entries, view.MayForget) || view.Tx.Forgotten.HasID(id) {
				known++
			}
		}
		if known > 0 && known == len(ids) {
			return ids, nil
		}
	}
	if folded := words.Fold(request); aroundID.In(ourID().ReplaceAllString(folded, "")) {
		return ourID().FindAllString(folded, -1), nil
	}
	return nil, nil
}

// planByIDs dooms one entry for each id that the caller may forget, unsealed.
func planByIDs(view *access.View, ids []string) (planned plan, _ error) {
	for i, id := range ids {
		if slices.Contains(ids[:i], id) {
			continue
		}
		lines, err := view.Tx.ByID(id)
		if err != nil {
			return plan{}, err
		}
		if at := slices.IndexFunc(lines, view.MayForget); at >= 0 {
			planned.doomed = append(planned.doomed, view.Tx.Unseal(lines[at]))
		} else {
			planned.unknown = append(planned.unknown, lang.Clip(id, 60))
		}
	}
	return planned, nil
}

func (f *Forgetter) planByWords(view *access.View, request string, tentative bool) (plan, error) {
	canonical := words.Canonical(request)
	found, err := holders(view, canonical)
	if err == nil && len(found) == 1 && isNamedBy(view, found[0], canonical) {
		return plan{doomed: found, named: request}, nil
	}
	if err == nil && len(found) == 0 {
		found, err = onceHolding(view, canonical)
	}
	if err == nil && len(found) == 0 {
		found, err = f.resembling(view, request, tentative)
	}
	if err != nil {
		return plan{}, err
	}
	// With no memory to pick, the words may still be in a summary, a note or a log.
	if len(found) == 0 && isAFact(canonical) && access.MayKeep(view.Caller) && (!tentative || f.wasJustSaid(view.Caller, canonical)) {
		return plan{named: request}, nil
	}
	planned := plan{candidates: listed(view, found[:min(len(found), maxListed)])}
	if view.Caller.OwnerInPrivate() && view.Caller.Workspace != "" {
		planned.alsoIn, _ = workspace.Mentions(view.Caller.Workspace, erasure.Of(request))
	}
	return planned, nil
}

// wasJustSaid reports whether words stand in a turn that waits for learning, and so are no figure of speech.
func (f *Forgetter) wasJustSaid(caller sdk.Caller, canonical string) bool {
	if !caller.OwnerInPrivate() {
		return false
	}
	turns, _ := f.Scrubber.Queue.Read() // Then the model has the turn.
	return slices.ContainsFunc(turns, func(turn waiting.Turn) bool { return erasure.Phrases{canonical}.In(turn.Text) })
}

// isAFact reports whether words say enough to be erased with no memory to vouch for them. "deploy" and 部署 do not.
func isAFact(canonical string) bool {
	const shortest = 3
	return words.IsTelling(canonical) && !words.IsOneWord(canonical) && utf8.RuneCountInString(canonical) >= shortest
}

// isNamedBy reports whether words that stand in a memory cannot be there by chance. An id in them is only mentioned by it.
func isNamedBy(view *access.View, entry stored.Entry, canonical string) bool {
	shown, _ := view.Show(entry, access.Asked)
	text := words.Canonical(shown.Text)
	return text == canonical || words.IsTelling(canonical) && words.StandsAlone(text, canonical) && !ourID.In(canonical)
}

// holders gives the memories that the caller may forget and that hold a phrase. A superseded one or a summary
// counts only where no other does, since forgetting that other takes the words out of them too.
func holders(view *access.View, canonical string) ([]stored.Entry, error) {
	for _, kind := range []func(stored.Label) bool{
		func(label stored.Label) bool { return !label.Has(stored.IsSuperseded | stored.IsSummary) },
		func(label stored.Label) bool { return label.Has(stored.IsSuperseded) },
		func(label stored.Label) bool { return label.Has(stored.IsSummary) },
	} {
		found, err := view.Holding(access.Holders{Phrase: canonical, Lowest: api.P0, Kind: kind, Limit: maxListed + 1})
		if err != nil || len(found) > 0 {
			return found, err
		}
	}
	return nil, nil
}

// onceHolding gives the memories that held the words before a correction, and so still do in history.
func onceHolding(view *access.View, canonical string) (entries []stored.Entry, _ error) {
	events, err := view.Tx.History.Corrections()
	for _, event := range events {
		if event.Home != view.Caller.Home() || !(erasure.Phrases{canonical}).In(view.Tx.History.Earlier(event)) {
			continue
		}
		entry, err := view.OwnByID(event.ID)
		if err == nil && !slices.ContainsFunc(entries, func(e stored.Entry) bool { return e.ID == entry.ID }) {
			entries = append(entries, entry)
		}
	}
	return entries, err
}

// resembling leaves to the model a request in loose words that goes on, as to give the new value.
func (f *Forgetter) resembling(view *access.View, request string, tentative bool) ([]stored.Entry, error) {
	entries, err := f.Searcher.Resembling(view, request)
	return slices.DeleteFunc(entries, func(entry stored.Entry) bool {
		return !view.MayForget(entry) || tentative && recall.GoesOnPast(request, entry)
	}), err
}
