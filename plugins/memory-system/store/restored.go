package store

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/sdk"
)

// TakeInRestored puts the files that a restore has left in the place of the present ones. It gives the backup's
// records that have since been forgotten or sealed, whose words the restore may have brought back elsewhere too.
func (s *Store) TakeInRestored() (withdrawn []Entry, err error) {
	var files []search.File
	for _, dir := range []string{hotDir, warmDir, coldDir} {
		if err := listMarkdown(s.path(sdk.RestoredFolder), dir, &files); err != nil {
			return nil, err
		}
	}
	if len(files) == 0 {
		return nil, nil
	}
	// All are judged before any is written, since that goes by the present files.
	merged := make([][]byte, len(files))
	for i, file := range files {
		var saved []Entry
		if saved, merged[i], err = s.merge(file); err != nil {
			return nil, err
		}
		for _, entry := range saved {
			if isWithdrawn, err := s.isWithdrawn(entry); err != nil {
				return nil, err
			} else if isWithdrawn {
				withdrawn = append(withdrawn, s.Unseal(entry))
			}
		}
	}
	for i, file := range files {
		if err := s.putBack(file, merged[i]); err != nil {
			return nil, err
		}
	}
	if err := s.refresh(true); err != nil {
		return nil, err
	}
	return withdrawn, s.dropOutdated()
}

// ClearRestored ends a restore. Until then it can be taken in again.
func (s *Store) ClearRestored() error { return os.RemoveAll(s.path(sdk.RestoredFolder)) }

// merge gives a restored file's records, and what that file is to hold.
func (s *Store) merge(file search.File) (saved []Entry, content []byte, _ error) {
	content, savedErr := durable.Read(s.path(sdk.RestoredFolder + "/" + file.Name))
	local, localErr := durable.Read(s.path(file.Name))
	saved, _ = decodeFile(file, content, s.zone)
	if later := s.laterLines(file, local, saved); len(later) > 0 {
		content = slices.Concat(bytes.TrimRight(content, "\n"), []byte("\n"), later)
	}
	return saved, content, errors.Join(savedErr, localErr)
}

// putBack keeps the file's time, since a line typed by hand is as old as its file.
func (s *Store) putBack(file search.File, content []byte) error {
	if err := durable.Write(s.path(file.Name), content); err != nil {
		return err
	}
	changed := time.Unix(0, file.Modified)
	return os.Chtimes(s.path(file.Name), changed, changed)
}

func (s *Store) isWithdrawn(saved Entry) (bool, error) {
	if s.Buried(saved.ID) {
		return true, nil
	}
	present, err := s.withID(saved.ID)
	isSealed := func(line Entry) bool { return line.Privacy == api.P0 && line.Revision >= saved.Revision }
	return saved.Privacy != api.P0 && slices.ContainsFunc(present, isSealed), err
}

// laterLines gives the memories that were saved or changed since the backup. Other files may point to them, and one
// that was sealed outranks the backup's clear line. So all that gives way is what was done to the file by hand.
func (s *Store) laterLines(file search.File, local []byte, saved []Entry) (later []byte) {
	revisions := map[string]int{}
	for _, entry := range saved {
		revisions[entry.ID] = entry.Revision
	}
	entries, _ := decodeFile(file, local, s.zone)
	for _, entry := range entries {
		revision, wasSaved := revisions[entry.ID]
		if entry.Origin != OriginHand && (!wasSaved || entry.Revision > revision) {
			later = append(later, local[entry.Ref.Offset:entry.Ref.Offset+entry.Ref.Size]...)
			later = append(later, '\n')
		}
	}
	return later
}
