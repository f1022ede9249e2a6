// Package listing lists the Markdown files under a folder, at a pace that a busy store can bear.
package listing

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"ganglion/kit/search"
)

const (
	// sweepShare limits sweeping to one part in this many of a busy store's time.
	sweepShare    = 100
	maxSweepPause = time.Second
	// smallFolder is the number of files up to which every call sweeps.
	smallFolder = 64
)

// Sweeper paces the listing of every file, which is how edits by hand are noticed.
// A turn in a chat always finds one due; a burst of calls shares one.
type Sweeper struct{ next time.Time }

// Due reports whether it is time to list the files again.
func (s *Sweeper) Due() bool { return !time.Now().Before(s.next) }

// Reset makes a sweep due at once.
func (s *Sweeper) Reset() { s.next = time.Time{} }

// List is Markdown, and sets when the next sweep is due.
func (s *Sweeper) List(root string, dirs ...string) ([]search.File, error) {
	started := time.Now()
	files, err := Markdown(root, dirs...)
	if err != nil {
		return nil, err
	}
	s.next = started
	if len(files) > smallFolder {
		s.next = started.Add(min(sweepShare*time.Since(started), maxSweepPause))
	}
	return files, nil
}

// Markdown gives the Markdown files at any depth in some folders of root, which need not exist. It passes over hidden ones.
func Markdown(root string, dirs ...string) (files []search.File, err error) {
	for _, dir := range dirs {
		files, err = appendFolder(files, root, dir)
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func appendFolder(files []search.File, root, dir string) ([]search.File, error) {
	entries, err := os.ReadDir(filepath.Join(root, dir))
	if errors.Is(err, fs.ErrNotExist) {
		return files, nil
	}
	for _, entry := range entries {
		name := dir + "/" + entry.Name()
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case entry.IsDir():
			var folderErr error
			files, folderErr = appendFolder(files, root, name)
			err = errors.Join(err, folderErr)
		case strings.EqualFold(filepath.Ext(name), ".md"):
			files = AppendFile(files, root, name)
		}
	}
	return files, err
}

// AppendFile adds a file if it exists. It adds a link that leads nowhere too, so that it is named as unreadable and not passed over.
func AppendFile(files []search.File, root, name string) []search.File {
	info, err := os.Stat(filepath.Join(root, name))
	if err != nil {
		info, err = os.Lstat(filepath.Join(root, name))
	}
	if err == nil && (info.Mode().IsRegular() || info.Mode()&fs.ModeSymlink != 0) {
		return append(files, search.FileOf(name, info))
	}
	return files
}
