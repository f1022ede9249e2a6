package store

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/store/listing"
	"ganglion/plugins/memory-system/internal/store/markdown"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
)

// TakeInRestored puts the files that a restore has left in the place of the present ones. Use it inside Write.
//
// It gives scrub the backup's records that have since been forgotten or sealed, whose words the restore may have brought back
// elsewhere too. Only when scrub has succeeded is the restore over; until then it can be taken in again.
func TakeInRestored(tx *Tx, scrub func(withdrawn []stored.Entry) error) error {
	withdrawn, err := mergeRestored(tx)
	if err != nil {
		return err
	}
	if err := scrub(withdrawn); err != nil {
		return err
	}
	return os.RemoveAll(tx.catalog.path(sdk.RestoredFolder))
}

// RestoredLines gives all that a restore has brought back, to any store, until that is taken in.
func RestoredLines(tx *Tx) ([]string, error) {
	content, err := durable.Read(tx.catalog.path(sdk.RestoredFolder + "/" + sdk.RestoredLines))
	return strings.Split(string(content), "\n"), err
}

func mergeRestored(tx *Tx) (withdrawn []stored.Entry, _ error) {
	c := tx.catalog
	files, err := restoredFiles(c.path(sdk.RestoredFolder))
	if err != nil || len(files) == 0 {
		return nil, err
	}
	// All are judged before any is written, since that goes by the present files.
	merged := make([][]byte, len(files))
	for i, file := range files {
		saved, content, err := mergeFile(c, file)
		if err != nil {
			return nil, err
		}
		merged[i] = content
		gone, err := withdrawnAmong(tx, saved)
		if err != nil {
			return nil, err
		}
		withdrawn = append(withdrawn, gone...)
	}
	for i, file := range files {
		if err := putBack(c, file, merged[i]); err != nil {
			return nil, err
		}
	}
	if err := tx.refresh(true); err != nil {
		return nil, err
	}
	return withdrawn, dropOutdated(tx)
}

// restoredFiles gives them all, since people keep pages of their own beside the tiers.
func restoredFiles(dir string) (files []search.File, _ error) {
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !durable.IsLeftover(name) && name != sdk.RestoredLines {
			files = listing.AppendFile(files, dir, name)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return files, err
}

// mergeFile gives a restored file's records, and what that file is to hold.
func mergeFile(c *catalog, file search.File) (saved []stored.Entry, content []byte, _ error) {
	content, savedErr := durable.Read(c.path(sdk.RestoredFolder + "/" + file.Name))
	local, localErr := durable.Read(c.path(file.Name))
	saved, _ = markdown.DecodeFile(file, content, c.zone)
	if later := laterLines(file, local, saved, c.zone); len(later) > 0 {
		content = slices.Concat(bytes.TrimRight(content, "\n"), []byte("\n"), later)
	}
	return saved, content, errors.Join(savedErr, localErr)
}

// laterLines gives the memories that were saved or changed since the backup. Other files may point to them, and one
// that was sealed outranks the backup's clear line. So all that gives way is what was done to the file by hand.
func laterLines(file search.File, local []byte, saved []stored.Entry, zone *time.Location) (later []byte) {
	revisions := map[string]int{}
	for _, entry := range saved {
		revisions[entry.ID] = entry.Revision
	}
	entries, _ := markdown.DecodeFile(file, local, zone)
	for _, entry := range entries {
		revision, wasSaved := revisions[entry.ID]
		if entry.Origin != stored.OriginHand && (!wasSaved || entry.Revision > revision) {
			later = append(later, local[entry.Ref.Offset:][:entry.Ref.Size]...)
			later = append(later, '\n')
		}
	}
	return later
}

// withdrawnAmong gives those of a backup's records that have since been forgotten or sealed, unsealed.
func withdrawnAmong(tx *Tx, saved []stored.Entry) (withdrawn []stored.Entry, _ error) {
	for _, entry := range saved {
		if tx.Forgotten.HasID(entry.ID) {
			withdrawn = append(withdrawn, tx.Unseal(entry))
			continue
		}
		present, err := tx.catalog.withID(entry.ID)
		if err != nil {
			return nil, err
		}
		sealsIt := func(line stored.Entry) bool { return line.Privacy == api.P0 && line.Revision >= entry.Revision }
		if entry.Privacy != api.P0 && slices.ContainsFunc(present, sealsIt) {
			withdrawn = append(withdrawn, entry)
		}
	}
	return withdrawn, nil
}

// putBack keeps the file's time, since a line typed by hand is as old as its file.
func putBack(c *catalog, file search.File, content []byte) error {
	if err := durable.Write(c.path(file.Name), content); err != nil {
		return err
	}
	changed := time.Unix(0, file.Modified)
	return os.Chtimes(c.path(file.Name), changed, changed)
}
