package search

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/durable"
	"ganglion/kit/text/words"
)

const (
	// segmentBytes of source go into one segment, which bounds the cost of any rebuild.
	segmentBytes = 2 << 20
	// looseBytes of source may be indexed in memory only. Every process start pays for them again.
	looseBytes = 192 << 10
	// looseSegments bounds how many of those a search has to visit.
	looseSegments = 16
	builders      = 2
)

// Sync makes the index cover exactly these files, reading only those that changed.
func (x *Index) Sync(files []File) {
	x.adoptStored()
	listed := make(map[string]bool, len(files))
	for _, file := range files {
		listed[file.Name] = true
	}
	for name := range x.claims {
		if !listed[name] {
			x.release(name)
		}
	}
	clear(x.Unreadable)
	x.index(slices.DeleteFunc(slices.Clone(files), x.claim))
}

// Purge is Sync, and also rewrites each stored segment that still holds terms of a file's earlier content.
func (x *Index) Purge(files []File) {
	x.Sync(files)
	for _, s := range slices.Clone(x.segments) {
		if live, all := s.liveBytes(); s.mapping != nil && live < all {
			x.rewrite(s)
		}
	}
	x.dropUnused()
}

// Recheck has the next Sync compare contents, after a change that may have left size and time as they were.
func (x *Index) Recheck() {
	for _, s := range x.segments {
		for i := range s.Sources {
			s.Sources[i].CheckedAt = 0
		}
	}
}

// Compact joins some of the small segments that work in many steps leaves, since a search visits each. It reports whether it found any.
func (x *Index) Compact() bool {
	var small []*segment
	var size int64
	for _, s := range x.segments {
		if live, _ := s.liveBytes(); s.mapping != nil && live < segmentBytes/2 && size < segmentBytes*3/4 {
			small = append(small, s)
			size += live
		}
	}
	if len(small) < 2 {
		return false
	}
	stored := x.rewrite(small...)
	x.dropUnused()
	return stored
}

// rewrite makes one segment of what others still serve, and reports whether it could be stored.
func (x *Index) rewrite(old ...*segment) bool {
	b := builder{header: header{Format: x.options.Format}}
	b.addLive(old...)
	for _, s := range old {
		x.vacate(s)
	}
	s := x.stored(b.finish())
	x.add(s)
	return s.mapping != nil
}

func (x *Index) add(s *segment) {
	x.segments = append(x.segments, s)
	for i := range s.Sources {
		x.serve(s, &s.Sources[i])
	}
}

// Update is Sync for the few files that the caller has just written or removed.
func (x *Index) Update(names ...string) {
	var files []File
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		x.release(name)
		if info, err := os.Stat(x.path(name)); err == nil {
			files = append(files, FileOf(name, info))
		}
	}
	x.index(files)
}

func (x *Index) release(name string) {
	if held, ok := x.claims[name]; ok {
		held.source.live = false
		held.segment.view.key = ""
		delete(x.claims, name)
	}
}

// claim finds a segment that has indexed the file's present content.
func (x *Index) claim(file File) bool {
	if held, ok := x.claims[file.Name]; ok && x.matches(held.source, file) {
		return true
	}
	x.release(file.Name)
	for _, s := range x.segments {
		at, found := slices.BinarySearchFunc(s.Sources, file.Name, func(source source, name string) int {
			return strings.Compare(source.Name, name)
		})
		if found && x.matches(&s.Sources[at], file) {
			x.serve(s, &s.Sources[at])
			return true
		}
	}
	return false
}

func (x *Index) serve(s *segment, source *source) {
	source.live = true
	s.view.key = ""
	x.claims[source.Name] = claim{s, source}
}

// matches trusts size and time, unless the file could have changed again within one tick of the file system's clock.
func (x *Index) matches(source *source, file File) bool {
	if source.Size != file.Size || source.Start != file.Start {
		return false
	}
	tick := 20 * time.Millisecond
	if file.Modified%int64(time.Second) == 0 {
		tick = 2 * time.Second
	}
	if source.Modified == file.Modified && source.CheckedAt > file.Modified+int64(tick) {
		return true
	}
	now := time.Now()
	content, err := x.Content(file)
	if err != nil || xxhash.Sum64(content) != source.Hash {
		return false
	}
	source.Modified = file.Modified
	source.CheckedAt = now.UnixNano()
	return true
}

// adoptStored opens the segments that other processes wrote, and lets go of those that are gone or changed.
func (x *Index) adoptStored() {
	stored := map[File]bool{}
	entries, _ := os.ReadDir(x.options.Dir) // With no folder, all is indexed anew.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), segmentSuffix) {
			stored[FileOf(entry.Name(), info)] = true
		}
	}
	x.segments = slices.DeleteFunc(x.segments, func(s *segment) bool {
		if s.mapping == nil || stored[s.stored] {
			delete(stored, s.stored)
			return false
		}
		x.vacate(s)
		s.close()
		return true
	})
	for file := range stored {
		s, err := x.open(file.Name)
		if err == nil {
			x.segments = append(x.segments, s)
			continue
		}
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		err = os.Remove(filepath.Join(x.options.Dir, file.Name))
		if err == nil {
			x.Discarded++
		}
	}
	// Where two segments cover a file, every process prefers the same one.
	slices.SortFunc(x.segments, func(a, b *segment) int {
		return cmp.Or(cmp.Compare(b.stored.Modified, a.stored.Modified), strings.Compare(a.stored.Name, b.stored.Name))
	})
}

// vacate releases the files that a segment serves, and returns them.
func (x *Index) vacate(s *segment) []File {
	var files []File
	for _, source := range s.Sources {
		if source.live {
			files = append(files, source.File)
			x.release(source.Name)
		}
	}
	return files
}

func (x *Index) open(name string) (*segment, error) {
	path := filepath.Join(x.options.Dir, name)
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	s, err := openSegment(path)
	if err != nil {
		return nil, err
	}
	if s.Format != x.options.Format {
		s.close()
		return nil, errBadSegment
	}
	s.stored = FileOf(name, info)
	return s, nil
}

// index reads the changed files into new segments. Once enough has gathered in
// memory it stores that, together with the stored segments that are small, and trims those that are largely outdated.
func (x *Index) index(changed []File) {
	loose := totalSize(changed)
	looseCount := 0
	for _, s := range x.segments {
		if live, _ := s.liveBytes(); s.mapping == nil && live > 0 {
			loose += live
			looseCount++
		}
	}
	store := x.options.Dir != "" && len(changed) > 0 && (loose > looseBytes || looseCount >= looseSegments)
	for _, s := range slices.Clone(x.segments) {
		switch live, all := s.liveBytes(); {
		case !store:
		case s.mapping == nil || live < segmentBytes/4:
			changed = append(changed, x.vacate(s)...)
		case live < all*3/4:
			x.rewrite(s)
		}
	}
	x.buildAll(changed, store)
	x.dropUnused()
}

func (x *Index) dropUnused() {
	x.segments = slices.DeleteFunc(x.segments, func(s *segment) bool {
		if slices.ContainsFunc(s.Sources, func(source source) bool { return source.live }) {
			return false
		}
		s.close()
		if s.stored.Name != "" {
			// Windows refuses while another process maps it; a later Sync retries.
			_ = os.Remove(filepath.Join(x.options.Dir, s.stored.Name))
		}
		return true
	})
}

func totalSize(files []File) (size int64) {
	for _, file := range files {
		size += file.Size
	}
	return size
}

func (x *Index) buildAll(files []File, store bool) {
	slices.SortFunc(files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	batches := make(chan []File, len(files))
	for len(files) > 0 {
		count := 0
		size := int64(0)
		for ; count < len(files) && size < segmentBytes; count++ {
			size += files[count].Size
		}
		batches <- files[:count]
		files = files[count:]
	}
	close(batches)
	var mu sync.Mutex
	var workers sync.WaitGroup
	for worker := range min(builders, len(batches)) {
		workers.Go(func() {
			for batch := range batches {
				s, unreadable := x.build(batch, &x.cutters[worker], store)
				mu.Lock()
				x.add(s)
				maps.Copy(x.Unreadable, unreadable)
				mu.Unlock()
			}
		})
	}
	workers.Wait()
}

func (x *Index) build(files []File, cutter *words.Cutter, store bool) (*segment, map[string]error) {
	// Text has about one term in four bytes. Growing by steps would double the peak.
	b := builder{
		header:      header{Format: x.options.Format},
		cutter:      cutter,
		occurrences: make([]uint64, 0, min(totalSize(files), 2*segmentBytes)/4),
	}
	unreadable := map[string]error{}
	for _, file := range files {
		if file.Size > MaxFileBytes {
			unreadable[file.Name] = fmt.Errorf("larger than %d MB", MaxFileBytes>>20)
			continue
		}
		now := time.Now()
		if content, err := x.Content(file); err == nil {
			b.add(file, now, content, x.options.Parse(file, content))
		} else if !errors.Is(err, fs.ErrNotExist) || durable.IsLink(filepath.Join(x.options.Root, file.Name)) {
			unreadable[file.Name] = err
		}
	}
	s, data := b.finish()
	if store {
		s = x.stored(s, data)
	}
	return s, unreadable
}

// stored writes a segment, and gives it as it is served from its file. Where the folder cannot be written, it serves from memory.
func (x *Index) stored(s *segment, data []byte) *segment {
	name := fmt.Sprintf("%016x%s", xxhash.Sum64(data), segmentSuffix)
	if err := durable.WriteCache(filepath.Join(x.options.Dir, name), data); err != nil {
		return s
	}
	if opened, err := x.open(name); err == nil {
		return opened
	}
	return s
}
