package memory

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"ganglion/kit/erasure"
	"ganglion/kit/redact"
	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/phrase"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const maxCandidates = 10

// forgetPlan is what a request names beyond doubt, or else the answer to give.
type forgetPlan struct {
	doomed []store.Entry
	// named is the request, if its words must go wherever Ganglion has copied them.
	named     string
	keepsList bool
	result    api.Forgotten
}

func newForgetPlan() forgetPlan {
	return forgetPlan{result: api.Forgotten{Forgotten: []string{}, Candidates: []api.Memory{}}}
}

func (v *visit) forget(in api.ForgetInput) (api.Forgotten, error) {
	return v.forgetAs(phrase.Phrase{Text: in.Query})
}

func (v *visit) forgetAs(said phrase.Phrase) (api.Forgotten, error) {
	plan, err := v.planForget(said)
	result := plan.result
	if err != nil {
		return result, err
	}
	if len(plan.doomed) > 0 || plan.named != "" {
		if err := v.erase(plan.doomed, plan.named, &result); err != nil {
			return result, err
		}
	} else if words.IsTelling(words.Canonical(said.Text)) {
		// Nothing is certain yet, and leaving a sentence out of a summary does no harm.
		err = v.dropPoints(erasure.Of(said.Text))
	}
	if len(result.Candidates) == 0 {
		result.Unread = v.unreadFiles()
	}
	if plan.keepsList {
		_ = v.updateConversation((*conversation).answerList) // The memory is gone whatever comes of this.
	} else if listErr := v.showList(result.Candidates); len(result.Candidates) > 0 {
		err = listErr // Or a number would pick from an older list.
	}
	return result, err
}

// unreadFiles keeps a forget from passing for whole where some records could not be looked through.
func (v *visit) unreadFiles() (paths []string) {
	if !v.caller.OwnerInPrivate() {
		return nil
	}
	for _, flaw := range v.store.Flaws() {
		if flaw.Torn == nil {
			paths = append(paths, filepath.Join(v.store.Dir(), flaw.File))
		}
	}
	sealed, _ := v.store.SealedAt(v.caller.Home()) // The forget has just read them.
	for _, entry := range sealed {
		if entry.Locked {
			paths = append(paths, filepath.Join(v.store.Dir(), entry.Ref.File.Name))
		}
	}
	slices.Sort(paths)
	paths = slices.Compact(paths)
	return paths[:min(len(paths), maxCandidates)]
}

// planForget reads a request as numbers from a list, as ids, or as words, and never as two of those.
func (v *visit) planForget(said phrase.Phrase) (forgetPlan, error) {
	plan, request := newForgetPlan(), strings.TrimSpace(said.Text)
	pick, isPick := phrase.ParsePick(request)
	if list := v.openList(); isPick && list != nil {
		return v.planPick(pick, list)
	}
	// An imported memory can have a number for its id, which in a chat nobody means.
	if isPick && v.caller.Via == sdk.ViaChat {
		plan.result.Unknown = []string{request}
		return plan, nil
	}
	ids, err := v.idsIn(request)
	if err != nil {
		return plan, err
	}
	if isPick && ids == nil {
		ids = []string{request}
	}
	if ids != nil {
		plan.doomed, plan.result.Unknown, err = v.forgettable(ids)
		return plan, err
	}
	return v.planByWords(request, said.Tentative)
}

var (
	ourID    = words.NewPattern(`\b[mhw]_[0-9a-z]{6,}\b`)
	aroundID = words.NewPattern(`^(?:[\s\pP\pS]|[和跟与这那条个的]|还有|记忆|编号|\b(?:and|id|ids|memory|memories|the|one)\b)*$`)
)

// idsIn gives nothing unless the request is only ids: ours by their shape, and imported ones by being known.
func (v *visit) idsIn(request string) ([]string, error) {
	listed := strings.FieldsFunc(request, func(r rune) bool { return strings.ContainsRune(" \t\n,，、和", r) })
	for _, ids := range [][]string{{request}, listed} {
		known := 0
		for _, id := range ids {
			entries, err := v.store.ByID(id)
			if err != nil {
				return nil, err
			}
			if slices.ContainsFunc(entries, v.mayForget) || v.store.Buried(id) {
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

// forgettable gives one entry for each id that the caller may forget, unsealed.
func (v *visit) forgettable(ids []string) (entries []store.Entry, unknown []string, _ error) {
	for i, id := range ids {
		if slices.Contains(ids[:i], id) {
			continue
		}
		lines, err := v.store.ByID(id)
		if err != nil {
			return nil, nil, err
		}
		if at := slices.IndexFunc(lines, v.mayForget); at >= 0 {
			entries = append(entries, v.store.Unseal(lines[at]))
		} else {
			unknown = append(unknown, lang.Clip(id, 60))
		}
	}
	return entries, unknown, nil
}

func (v *visit) planByWords(request string, tentative bool) (plan forgetPlan, err error) {
	plan = newForgetPlan()
	canonical := words.Canonical(request)
	holders, err := v.holders(canonical)
	switch {
	case err != nil:
		return plan, err
	case len(holders) == 1 && v.isNamedBy(holders[0], canonical):
		plan.doomed, plan.named = holders, request
		return plan, nil
	case len(holders) == 0:
		holders, err = v.onceHolding(canonical)
	}
	if err == nil && len(holders) == 0 {
		holders, err = v.resembling(request)
	}
	// With no memory to pick, the words may still be in a summary, a note or a log.
	if len(holders) == 0 && !tentative && isAFact(canonical) && v.mayKeep() == nil {
		plan.named = request
	}
	plan.result.Candidates = v.listed(holders[:min(len(holders), maxCandidates)])
	if plan.named == "" && v.caller.OwnerInPrivate() && v.caller.Workspace != "" {
		plan.result.AlsoIn, _ = store.Mentions(v.caller.Workspace, erasure.Of(request))
	}
	return plan, err
}

// isAFact reports whether words say enough to be erased with no memory to vouch for them. "deploy" and 部署 do not.
func isAFact(canonical string) bool {
	const shortest = 3
	return words.IsTelling(canonical) && !words.IsOneWord(canonical) && utf8.RuneCountInString(canonical) >= shortest
}

// isNamedBy reports whether words that stand in a memory cannot be there by chance. An id in them is only mentioned by it.
func (v *visit) isNamedBy(entry store.Entry, canonical string) bool {
	shown, _ := v.show(entry, asked)
	text := words.Canonical(shown.Text)
	return text == canonical || words.IsTelling(canonical) && words.StandsAlone(text, canonical) && !ourID.In(canonical)
}

// holders gives the memories that the caller may forget and that hold a phrase. A superseded one or a summary
// counts only where no other does, since forgetting that other takes the words out of them too.
func (v *visit) holders(canonical string) ([]store.Entry, error) {
	const notCurrent = store.IsSuperseded | store.IsSummary
	for _, kind := range []func(store.Label) bool{
		func(label store.Label) bool { return !label.Has(notCurrent) },
		func(label store.Label) bool { return label.Has(store.IsSuperseded) },
		func(label store.Label) bool { return label.Has(store.IsSummary) },
	} {
		if found, err := v.holding(canonical, api.P0, kind, maxCandidates+1); err != nil || len(found) > 0 {
			return found, err
		}
	}
	return nil, nil
}

// holding gives up to limit of them, newest first, and each text once.
func (v *visit) holding(canonical string, lowest api.Privacy, kind func(store.Label) bool, limit int) (found []store.Entry, _ error) {
	sees := v.sees(asked)
	want := func(facets search.Facets) bool { return sees(facets) && kind(store.Label(facets.Label)) }
	for entry, err := range v.store.Holding(canonical, v.caller.Home(), lowest, want) {
		if err != nil {
			return nil, err
		}
		// As shown, so that a match cannot confirm a guess at masked words.
		shown, _ := v.show(entry, asked)
		isNew := !slices.ContainsFunc(found, func(other store.Entry) bool { return other.ID == entry.ID || areTwins(other, entry) })
		if v.mayForget(entry) && !entry.Locked && isNew && (erasure.Phrases{canonical}).In(shown.Text) {
			found = append(found, entry)
		}
		if len(found) == limit {
			break
		}
	}
	slices.SortStableFunc(found, func(a, b store.Entry) int { return search.Newest(a.Ref, b.Ref) })
	return found, nil
}

// areTwins reports whether two records are one person's one statement. Turns of a conversation can repeat, and are not.
func areTwins(a, b store.Entry) bool {
	return a.Home == b.Home && a.By() == b.By() && a.Session+b.Session == "" && a.Speaker == b.Speaker && words.Canonical(a.Text) == words.Canonical(b.Text)
}

// listed shows candidates. Telling them apart takes no password.
func (v *visit) listed(entries []store.Entry) []api.Memory {
	memories := v.showAll(entries, asked)
	for i, memory := range memories {
		if memory.Privacy == api.P0 {
			memories[i].Text = redact.Secrets(memory.Text)
		}
	}
	return memories
}

// onceHolding gives the memories that held the words before a correction, and so still do in history.
func (v *visit) onceHolding(canonical string) (entries []store.Entry, _ error) {
	events, err := v.store.Corrections()
	for _, event := range events {
		if event.Home != v.caller.Home() || !(erasure.Phrases{canonical}).In(v.store.Earlier(event)) {
			continue
		}
		if entry, err := v.ownByID(event.ID); err == nil && !slices.ContainsFunc(entries, func(e store.Entry) bool { return e.ID == entry.ID }) {
			entries = append(entries, entry)
		}
	}
	return entries, err
}

func (v *visit) resembling(request string) (entries []store.Entry, _ error) {
	result, err := v.recall(request, judged, asked, nil)
	for _, h := range result.hits {
		if v.mayForget(h.entry) && result.bearing(h).Strength() >= personalBar {
			entries = append(entries, h.entry)
		}
	}
	return entries, err
}
