package store

import (
	"errors"
	"os"
	"slices"

	"ganglion/kit/durable"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
)

// versionFile is there once the folder holds no hash that could be tested without the key folder.
const versionFile = ".version"

func needsUpgrade(c *catalog) bool {
	if c.has(versionFile) {
		return false
	}
	_, err := os.Stat(c.dir)
	return err == nil
}

// upgrade brings a store of version 1 up to date. Each step can be repeated, so a crash only makes the next call do it again.
func upgrade(tx *Tx, upgradeRest func() error) error {
	if err := errors.Join(tx.Forgotten.Upgrade(), tx.Imported.Upgrade()); err != nil {
		return err
	}
	if tx.catalog.has(versionFile) {
		return nil
	}
	batch := tx.Begin()
	if err := errors.Join(eraseForgottenIDs(tx, batch), disguiseSealed(tx, batch)); err != nil {
		return err
	}
	err := commit(batch)
	if upgradeRest != nil {
		err = errors.Join(err, upgradeRest())
	}
	if err != nil {
		return err
	}
	return durable.Write(tx.catalog.path(versionFile), []byte("2\n"))
}

func eraseForgottenIDs(tx *Tx, batch *Batch) error {
	events, err := tx.History.All()
	if err != nil {
		return err
	}
	// Version 1 let an id be used again, by an import or by typing the line anew.
	inUse := func(line stored.Entry) bool {
		return line.Origin == stored.OriginHand || !tx.Forgotten.HasText(line.Home, tx.Unseal(line).Text)
	}
	for _, event := range events {
		if event.Action != history.Forget {
			continue
		}
		lines, err := tx.catalog.copies(event.ID)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(lines, inUse) {
			batch.Erase(event.ID)
		}
	}
	return nil
}

// disguiseSealed writes the P0 records again that show something of their text, by their id or their tags.
func disguiseSealed(tx *Tx, batch *Batch) error {
	return tx.Scan(isSealedRef, func(entry stored.Entry) {
		showsSomething := stored.IsGuessable(entry.ID) || slices.ContainsFunc(entry.Tags, isPrivateTag)
		if entry.Sealed != nil && !batch.Touches(entry) && showsSomething {
			batch.Retire()
			batch.Disguise(entry.ID)
			batch.edit(entry.Ref, new(tx.Unseal(entry).Record))
		}
	})
}
