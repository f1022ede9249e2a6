package importer

import (
	"context"
	"fmt"
	"strings"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk/lang"
)

// holdings is what a home has in the store, or once had.
type holdings struct {
	byText      map[string]stored.Entry // By canonical text.
	ids         map[string]bool
	corrected   map[string]bool // The canonical texts that corrections replaced.
	preferences []stored.Entry  // The current ones.
}

func survey(ctx context.Context, s *store.Store, home string) (*holdings, error) {
	h := &holdings{byText: map[string]stored.Entry{}, ids: map[string]bool{}, corrected: map[string]bool{}}
	scope := stored.ScopeOf(home)
	isOpen := func(ref search.Ref) bool { return ref.Scope == scope && stored.Label(ref.Label).Privacy() != api.P0 }
	err := s.ScanInTurns(ctx, isOpen, func(entry stored.Entry) {
		if entry.Home == home {
			h.add(entry)
		}
	})
	if err != nil {
		return nil, err
	}
	return h, s.Read(ctx, func(tx *store.Tx) error {
		sealed, err := tx.SealedAt(home)
		if err != nil {
			return err
		}
		for _, entry := range sealed {
			h.add(entry)
		}
		events, err := tx.History.Corrections()
		for _, event := range events {
			if earlier := tx.History.Earlier(event); earlier != "" && event.Home == home {
				h.corrected[words.Canonical(earlier)] = true
			}
		}
		return err
	})
}

func (h *holdings) add(entry stored.Entry) {
	h.ids[entry.ID] = true
	h.byText[words.Canonical(entry.Text)] = entry
	if entry.Category() == api.Preferences && entry.Status != api.Superseded {
		h.preferences = append(h.preferences, entry)
	}
}

// admission is a candidate that is to be written.
type admission struct {
	*candidate
	// returns means that it takes the place of the superseded record with its id.
	returns bool
	// rivals are the values of its preference that it supersedes.
	rivals []stored.Entry
}

// admit gives a candidate its id, and reports whether it is new.
func (h *holdings) admit(tx *store.Tx, c *candidate) (*admission, bool) {
	// An id that follows from the text still tells a record after it was edited by hand.
	c.ID = fmt.Sprintf("m_%012x", xxhash.Sum64String(c.Home+"\n"+c.canonical)>>16)
	if c.wasForgotten(tx) {
		return nil, false
	}
	rivals, outdated := h.rivalsOf(c)
	held, isHeld := h.byText[c.canonical]
	// A preference that the old tool changed, and has since changed back.
	returns := held.SupersededBy != "" && len(rivals) > 0 && !outdated && c.Time.After(held.Time) && c.Time.After(rivals[0].Time)
	switch {
	case returns:
		c.ID = held.ID
		c.Privacy = held.Privacy
	case isHeld || h.ids[tx.Resolve(c.ID)] || h.corrected[c.canonical]:
		return nil, false
	case outdated:
		c.Status = api.Superseded
		c.SupersededBy = rivals[0].ID
		c.file.Remark(lang.T("A preference that has a newer value in Ganglion goes to its history.",
			"在 Ganglion 中已有更新值的偏好只记入历史。"))
		rivals = nil
	}
	return &admission{candidate: c, returns: returns, rivals: rivals}, true
}

// rivalsOf gives the current values of a candidate's preference. It is outdated if one was said to Ganglion, or is newer.
func (h *holdings) rivalsOf(c *candidate) (rivals []stored.Entry, outdated bool) {
	if c.Category() != api.Preferences {
		return nil, false
	}
	slot := c.Slot()
	named := words.Fold(c.old.Preference + ": ")
	for _, entry := range h.preferences {
		sameName := c.old.Preference != "" && strings.HasPrefix(words.Fold(entry.Text), named)
		switch {
		case entry.Origin != stored.OriginImport && !entry.Unconfirmed && (sameName || slot != "" && slot == entry.Slot()):
			return []stored.Entry{entry}, true
		case entry.Origin == stored.OriginImport && sameName:
			rivals = append(rivals, entry)
			outdated = outdated || entry.Time.After(c.Time) || c.Unconfirmed
		}
	}
	return rivals, outdated
}

// place writes the record, and supersedes its rivals with an event.
func (a *admission) place(tx *store.Tx, batch *store.Batch, superseding history.Event) error {
	written, err := tx.ByID(a.ID)
	switch {
	case err != nil || a.wasForgotten(tx):
		return err
	case len(written) == 0:
		batch.Add(a.Record, batch.WithRoom(a.tier()))
	case a.returns:
		batch.Replace(tx.Unseal(written[0]), a.Record, batch.WithRoom(a.tier()))
	}
	for _, planned := range a.rivals {
		rival, found, err := tx.Reload(planned)
		if err != nil {
			return err
		}
		if found && !batch.Touches(rival) {
			batch.Supersede(rival, a.ID, superseding)
		}
	}
	return nil
}
