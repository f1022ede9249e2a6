package store

import (
	"errors"
	"os"
	"slices"

	"ganglion/kit/durable"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
)

// versionFile is there once the folder holds no hash that could be tested without the key folder.
const versionFile = ".version"

func (s *Store) isUpgraded() bool { return search.Stat(s.path(versionFile)) != search.File{} }

func (s *Store) exists() bool {
	_, err := os.Stat(s.dir)
	return err == nil
}

// upgrade brings a store of version 1 up to date. Each step can be repeated, so a crash only makes the next call do it again.
func (s *Store) upgrade() error {
	if err := errors.Join(s.keyStones(&s.tombstones), s.keyStones(&s.covered)); err != nil || s.isUpgraded() {
		return err
	}
	batch := s.Begin()
	if err := errors.Join(s.buryForgottenIDs(batch), s.disguiseSealed(batch)); err != nil {
		return err
	}
	if err := errors.Join(batch.Commit(), s.upgradeRest()); err != nil {
		return err
	}
	return durable.Write(s.path(versionFile), []byte("2\n"))
}

// keyStones takes the digest of each bare hash, which keeps it working without knowing its text.
func (s *Store) keyStones(t *tombstones) error {
	if !t.bare {
		return nil
	}
	stones, err := durable.ReadLines[tombstone](t.path)
	if err = errors.Join(err, s.ensureKey()); err != nil {
		return err
	}
	for i, stone := range stones {
		if stone.SHA256 != "" {
			stones[i] = s.stoneFor(stone.SHA256, stone.Time)
		}
	}
	if err := durable.WriteLines(t.path, stones); err != nil {
		return err
	}
	return t.refresh()
}

func (s *Store) buryForgottenIDs(batch *Batch) error {
	events, err := s.History()
	if err != nil {
		return err
	}
	for _, event := range events {
		if event.Action != ActionForget {
			continue
		}
		lines, err := s.Copies(event.ID)
		if err != nil {
			return err
		}
		// Version 1 let an id be used again, by an import or by typing the line anew.
		inUse := func(line Entry) bool { return line.Origin == OriginHand || !s.Forgot(line.Home, s.Unseal(line).Text) }
		if !slices.ContainsFunc(lines, inUse) {
			batch.Erase(event.ID)
		}
	}
	return nil
}

// disguiseSealed writes the P0 records again that show something of their text, by their id or their tags.
func (s *Store) disguiseSealed(batch *Batch) error {
	isSealed := func(ref search.Ref) bool { return Label(ref.Label).Privacy() == api.P0 }
	return s.Scan(isSealed, func(entry Entry) {
		if entry.Sealed != nil && !batch.Touches(entry) && (IsGuessable(entry.ID) || slices.ContainsFunc(entry.Tags, isPrivateTag)) {
			batch.Retire()
			batch.Disguise(entry.ID)
			batch.edit(entry, new(s.Unseal(entry).Record))
		}
	})
}
