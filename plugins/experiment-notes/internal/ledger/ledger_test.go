package ledger

import (
	"testing"
	"time"

	"pgregory.net/rapid"

	"ganglion/sdk/sdktest"
)

func TestEntriesAddUpTheSameInAnyOrder(t *testing.T) {
	entry := rapid.Custom(func(t *rapid.T) Entry {
		return Entry{
			Kind:  rapid.SampledFrom([]Kind{Seen, Helped, Failed, Retired, Restored, Shared, Deleted, Withheld}).Draw(t, "kind"),
			Time:  time.Unix(rapid.Int64Range(1, 5).Draw(t, "time"), 0),
			Count: rapid.IntRange(0, 3).Draw(t, "count"),
		}
	})
	sum := func(entries []Entry) (s Standing) {
		for _, entry := range entries {
			s = s.with(entry)
		}
		return s
	}
	sdktest.Property(t, func(t *rapid.T) {
		entries := rapid.SliceOf(entry).Draw(t, "entries")
		if a, b := sum(entries), sum(rapid.Permutation(entries).Draw(t, "shuffled")); a != b {
			t.Fatalf("%+v and %+v", a, b)
		}
	})
}

func TestARestoreUndoesARetirementFromAClockThatWasAhead(t *testing.T) {
	l := Open(t.TempDir(), nil)
	retired := []Entry{FixedEntry("a", Retired, time.Now().Add(time.Hour), 0)}
	sdktest.NoError(t, l.Merge(retired))
	sdktest.Equal(t, l.Standing("a").IsRetired(), true)
	sdktest.NoError(t, l.Mark(Restored, "a"))
	sdktest.NoError(t, l.Merge(retired))
	sdktest.Equal(t, l.Standing("a").IsRetired(), false)
	entries, err := l.Entries()
	sdktest.NoError(t, err)
	sdktest.Equal(t, len(entries), 2)
}
