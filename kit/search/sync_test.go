package search_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"ganglion/kit/search"
	"ganglion/kit/text/words"
	"ganglion/sdk/sdktest"
)

// folder is files of lines, with the folder of their index inside.
type folder struct {
	t      *testing.T
	root   string
	format string
	parsed atomic.Int32
}

func newFolder(t *testing.T) *folder { return &folder{t: t, root: t.TempDir()} }

// open gives an index as a new process has it.
func (f *folder) open() *search.Index {
	counted := func(file search.File, content []byte) []search.Doc {
		f.parsed.Add(1)
		return parse(file, bytes.TrimRight(content, " "))
	}
	x := search.New(search.Options{Root: f.root, Dir: filepath.Join(f.root, "index"), Format: f.format, Parse: counted})
	f.t.Cleanup(x.Close)
	return x
}

func (f *folder) synced() *search.Index {
	x := f.open()
	x.Sync(list(f.root))
	return x
}

func (f *folder) writePadded(name string, padding int, lines []string) {
	content := strings.Join(append(slices.Clone(lines), strings.Repeat(" ", padding)), "\n")
	sdktest.NoError(f.t, os.WriteFile(filepath.Join(f.root, name), []byte(content), 0o600))
}

func (f *folder) write(name string, lines ...string) { f.writePadded(name, 0, lines) }

// writeLarge writes a file that is large enough for its index to be stored.
func (f *folder) writeLarge(name string, lines ...string) { f.writePadded(name, 200<<10, lines) }

func (f *folder) remove(name string) { sdktest.NoError(f.t, os.RemoveAll(filepath.Join(f.root, name))) }

func (f *folder) segments() []string {
	paths, err := filepath.Glob(filepath.Join(f.root, "index", "*.seg"))
	sdktest.NoError(f.t, err)
	return paths
}

func (f *folder) stored() (all []byte) {
	for _, path := range f.segments() {
		content, err := os.ReadFile(path)
		sdktest.NoError(f.t, err)
		all = append(all, content...)
	}
	return all
}

func holding(t *testing.T, x *search.Index, phrase string) (lines []string) {
	t.Helper()
	for _, ref := range x.Holding(phrase) {
		line, err := x.Read(ref)
		sdktest.NoError(t, err)
		text, _, _ := strings.Cut(strings.TrimSpace(string(line)), "|")
		lines = append(lines, text)
	}
	return lines
}

func TestOnlyWhatChangedIsParsedAgain(t *testing.T) {
	f := newFolder(t)
	f.writeLarge("a.txt", "fig")
	f.write("b.txt", "kiwi")
	x := f.synced()
	sdktest.Equal(t, f.parsed.Swap(0), 2)

	f.write("b.txt", "kiwi") // Only its time changes.
	x.Sync(list(f.root))
	sdktest.Equal(t, holding(t, f.synced(), "fig"), []string{"fig"})
	sdktest.Equal(t, f.parsed.Swap(0), 0)

	f.write("b.txt", "lemon")
	x.Sync(list(f.root))
	sdktest.Equal(t, f.parsed.Swap(0), 1)
	sdktest.Equal(t, holding(t, x, "kiwi"), nil)
	sdktest.Equal(t, holding(t, x, "lemon"), []string{"lemon"})
}

func TestAReadAfterAnEditIsStaleUntilTheNextSync(t *testing.T) {
	for name, lines := range map[string][]string{"changed in place": {"fig", "plum"}, "cut short": {"fig"}, "removed": nil} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			// The edit leaves the time as it was, so only the read can notice one of the same size.
			backdate := func() { sdktest.NoError(t, os.Chtimes(filepath.Join(f.root, "a.txt"), time.Time{}, time.Unix(1e9, 0))) }
			f.write("a.txt", "fig", "kiwi")
			backdate()
			x := f.synced()
			ref := x.Holding("kiwi")[0]
			f.write("a.txt", lines...)
			backdate()
			if lines == nil {
				f.remove("a.txt")
			}
			_, err := x.Read(ref)
			sdktest.Equal(t, err, search.ErrStale)
			x.Sync(list(f.root))
			sdktest.Equal(t, len(x.Holding("kiwi")), 0)
			sdktest.Equal(t, x.Count("a.txt"), len(lines))
		})
	}
}

func TestPurgeLeavesNoTermOfWhatWasDeleted(t *testing.T) {
	f := newFolder(t)
	f.writeLarge("a.txt", "fig")
	f.write("b.txt", "kiwi", "mango")
	x := f.synced()
	term := binary.LittleEndian.AppendUint32(nil, uint32(words.TermOf("mango")))
	sdktest.Lacks(t, string(f.stored()), "mango")

	f.write("b.txt", "kiwi")
	x.Sync(list(f.root))
	sdktest.Equal(t, bytes.Contains(f.stored(), term), true)
	x.Purge(list(f.root))
	sdktest.Equal(t, bytes.Contains(f.stored(), term), false)
	sdktest.Equal(t, holding(t, x, "fig"), []string{"fig"})
	sdktest.Equal(t, holding(t, x, "kiwi"), []string{"kiwi"})
}

func TestCompactJoinsSmallSegmentsWithoutParsing(t *testing.T) {
	f := newFolder(t)
	x := f.open()
	for _, name := range []string{"a.txt", "b.txt"} {
		f.writePadded(name, 600<<10, []string{"fig fig " + name[:1], "kiwi"})
		x.Sync(list(f.root))
	}
	before := ranked(x, "fig kiwi")
	sdktest.Equal(t, len(f.segments()), 2)
	sdktest.Equal(t, x.Compact(), true)
	sdktest.Equal(t, len(f.segments()), 1)
	sdktest.Equal(t, ranked(f.synced(), "fig kiwi"), before)
	sdktest.Equal(t, f.parsed.Load(), 2)
	sdktest.Equal(t, x.Compact(), false)
}

func TestADamagedOrOutdatedSegmentIsReplaced(t *testing.T) {
	for name, spoil := range map[string]func(f *folder, segment []byte) []byte{
		"emptied":   func(*folder, []byte) []byte { return nil },
		"cut short": func(_ *folder, segment []byte) []byte { return segment[:len(segment)/2] },
		"flipped": func(_ *folder, segment []byte) []byte {
			segment[len(segment)-6] ^= 1
			return segment
		},
		"of another format": func(f *folder, segment []byte) []byte {
			f.format = "2"
			return segment
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			f.writeLarge("a.txt", "fig")
			f.synced().Close()
			sdktest.NoError(t, os.WriteFile(f.segments()[0], spoil(f, f.stored()), 0o600))
			x := f.synced()
			sdktest.Equal(t, x.Discarded, 1)
			sdktest.Equal(t, holding(t, x, "fig"), []string{"fig"})
		})
	}
}

func TestAnUnreadableFileIsNamedAndCostsOnlyItself(t *testing.T) {
	f := newFolder(t)
	f.write("a.txt", "fig")
	f.write("huge.txt")
	sdktest.NoError(t, os.Truncate(filepath.Join(f.root, "huge.txt"), search.MaxFileBytes+1))
	sdktest.NoError(t, os.Mkdir(filepath.Join(f.root, "folder.txt"), 0o700))
	x := f.synced()
	sdktest.Equal(t, x.Damaged(), []string{"folder.txt", "huge.txt"})
	sdktest.Equal(t, holding(t, x, "fig"), []string{"fig"})
}

func TestHoldingGivesTheNewestFirst(t *testing.T) {
	x := indexOf(t, "green tea|||2026-01-01", "tea is green|||2026-03-01", "black tea", "杭州的西湖")
	sdktest.Equal(t, holding(t, x, "Green teas"), []string{"tea is green", "green tea"})
	sdktest.Equal(t, holding(t, x, "西湖"), []string{"杭州的西湖"})
	sdktest.Equal(t, holding(t, x, "is"), nil)
}

func TestAnAppendCostsOnlyTheLastSlice(t *testing.T) {
	f := newFolder(t)
	x := f.open()
	lines := slices.Repeat([]string{"fig" + strings.Repeat(" ", 1000)}, 300)
	sync := func() int32 {
		f.write("log", lines...)
		files, err := search.Slices(f.root, "log")
		sdktest.NoError(t, err)
		x.Sync(files)
		return f.parsed.Swap(0)
	}
	sdktest.Equal(t, sync(), 3)
	lines = append(lines, "kiwi")
	sdktest.Equal(t, sync(), 1)
	sdktest.Equal(t, len(x.Holding("fig")), 300)
	sdktest.Equal(t, holding(t, x, "kiwi"), []string{"kiwi"})
}

func TestAGateForcesARefreshAfterAStaleRead(t *testing.T) {
	var forced []bool
	gate := search.NewGate(filepath.Join(t.TempDir(), "lock"), func(force bool) error {
		forced = append(forced, force)
		return nil
	})
	sdktest.NoError(t, gate.Write(t.Context(), func() error {
		if len(forced) == 1 {
			return search.ErrStale
		}
		return nil
	}))
	sdktest.Equal(t, forced, []bool{false, true})
	sdktest.Equal(t, gate.Read(t.Context(), func() error { return search.ErrStale }), search.ErrStale)
}

func TestAGateLetsInOneAtATime(t *testing.T) {
	gate := search.NewGate(filepath.Join(t.TempDir(), "lock"), func(bool) error { return nil })
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	second := func() error { return gate.Read(ctx, func() error { return nil }) }
	sdktest.Equal(t, gate.Read(t.Context(), second), context.DeadlineExceeded)
}
