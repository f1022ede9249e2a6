package receipt

import (
	"context"

	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/list"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/plugins/memory-system/internal/waiting"
	"ganglion/sdk"
)

// Explain implements api.Explain.
func Explain(view *access.View, in api.IDInput) (api.Receipts, error) {
	entry, err := view.ByID(in.ID)
	if err != nil {
		return api.Receipts{}, err
	}
	return For(view, access.Asked, entry)
}

// For gives the receipts of those entries that the caller may see.
func For(view *access.View, why access.Purpose, entries ...stored.Entry) (api.Receipts, error) {
	receipts := api.Receipts{Results: []api.Receipt{}}
	for _, entry := range entries {
		memory, ok := view.ShowQuoted(entry, why)
		if !ok {
			continue
		}
		receipt := api.Receipt{Memory: memory}
		if view.Wrote(entry) {
			earlier, err := view.Tx.SupersededBy(entry.ID)
			if err != nil {
				return receipts, err
			}
			receipt.Replaced = view.ShowAll(earlier, access.Browsing)
		}
		receipts.Results = append(receipts.Results, receipt)
	}
	return receipts, nil
}

// Lately lists the caller's newest memories that were saved unasked.
func Lately(view *access.View, limit int) (api.Receipts, error) {
	newest := list.Latest{Limit: limit}
	scope := stored.ScopeOf(view.Caller.Home())
	for ref := range view.Tx.LearnedRefs() {
		if ref.Scope == scope && !stored.Label(ref.Label).Has(stored.IsSuperseded) {
			newest.Offer(ref)
		}
	}
	entries, err := view.Tx.LoadAll(newest.InOrder())
	if err != nil {
		return api.Receipts{}, err
	}
	receipts, err := For(view, access.Browsing, entries...)
	receipts.More = newest.Offered() - len(entries)
	return receipts, err
}

// Lister serves one agent.
type Lister struct {
	Store *store.Store
	Queue *waiting.Queue
}

// Lately implements api.Lately.
func (l *Lister) Lately(ctx context.Context, caller sdk.Caller, in api.LatelyInput) (api.Receipts, error) {
	receipts, err := access.Read(ctx, l.Store, caller, func(view *access.View) (api.Receipts, error) { return Lately(view, in.Limit) })
	if err != nil || !caller.OwnerInPrivate() {
		return receipts, err
	}
	turns, err := l.Queue.Read()
	receipts.Waiting = len(turns)
	return receipts, err
}
