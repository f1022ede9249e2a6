package scrub

import (
	"context"
	"slices"
	"strings"

	"ganglion/kit/erasure"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// OnSettle takes in a restore. What has been forgotten or sealed since the backup goes again, from every copy that came back with it.
func (s *Scrubber) OnSettle(ctx context.Context, caller sdk.Caller, none sdk.None) (sdk.None, error) {
	_, left, err := Write(ctx, s, caller, func(view *access.View) (_ sdk.None, after Aftermath, err error) {
		err = store.TakeInRestored(view.Tx, func(withdrawn []stored.Entry) (err error) {
			after, err = s.withdrawAgain(ctx, view, withdrawn)
			return err
		})
		return none, after, err
	})
	if err == nil && len(left.Failures) > 0 {
		err = sdk.Fail(sdk.Failed,
			lang.T("forgotten words came back, and were not erased everywhere: %s", "已忘记的内容被恢复了，且未能全部删除：%s", strings.Join(left.Failures, "; ")),
			lang.T("Edit the files that are named. For a plugin, mend it and restore again.", "请编辑列出的文件；若是插件，请修复后重新恢复。"))
	}
	return none, err
}

func (s *Scrubber) withdrawAgain(ctx context.Context, view *access.View, withdrawn []stored.Entry) (Aftermath, error) {
	withdrawn = slices.DeleteFunc(withdrawn, func(entry stored.Entry) bool {
		return entry.IsSummary() || !view.AtHome(entry) || isSaidAgain(view.Tx, entry)
	})
	lines, err := store.RestoredLines(view.Tx)
	if err != nil {
		return Aftermath{}, err
	}
	gone := wordsOf(withdrawn, "")
	gone.Words = append(gone.Words, ForgottenIn(view, lines...)...)
	phrases := erasure.All(gone)
	batch := view.Tx.Begin()
	if err := trimCopies(view, batch, phrases); err != nil {
		return Aftermath{}, err
	}
	if err := batch.Commit(ctx); err != nil || len(phrases) == 0 {
		return Aftermath{}, err
	}
	after := s.passOn(ctx, view, committed{gone: gone})
	// A page of the user's own is not ours to change, and may have come back with the words in it.
	after.left.Failures = append(after.left.Failures, view.Tx.Inspect().Strays(phrases)...)
	return after, nil
}

// isSaidAgain reports whether a forgotten text has since been given to us anew, in the clear.
func isSaidAgain(tx *store.Tx, entry stored.Entry) bool {
	twins, _ := tx.ByText(entry.Home, entry.Text) // If that cannot be told, its copies go.
	return slices.ContainsFunc(twins, func(twin stored.Entry) bool { return twin.Privacy != api.P0 })
}

// ForgottenIn gives the forgotten words that stand in some texts. It leaves out those that a memory holds: they were given to us again.
func ForgottenIn(view *access.View, texts ...string) []string {
	isMemory := func(label stored.Label) bool {
		return !label.Has(stored.IsSummary | stored.IsSuperseded | stored.IsUnconfirmed)
	}
	return slices.DeleteFunc(view.Tx.Forgotten.Within(view.Caller.Home(), texts...), func(phrase string) bool {
		holders, _ := view.Holding(access.Holders{Phrase: phrase, Lowest: api.P1, Kind: isMemory, Limit: 1}) // If that cannot be told, they count.
		return len(holders) > 0
	})
}
