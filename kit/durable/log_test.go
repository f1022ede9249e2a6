package durable_test

import (
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"ganglion/kit/durable"
	"ganglion/sdk/sdktest"
)

func entriesOf[T any](t *testing.T, log durable.Log[T]) []T {
	t.Helper()
	entries, err := log.Read()
	sdktest.NoError(t, err)
	backward, err := log.Backward()
	sdktest.NoError(t, err)
	reversed := slices.Collect(backward)
	slices.Reverse(reversed)
	sdktest.Equal(t, reversed, entries)
	return entries
}

func unchanged[T any](entries []T) ([]T, error) { return entries, nil }

func TestAppendsAmongRewritesAreAllKeptInOrder(t *testing.T) {
	type entry struct{ Writer, Number int }
	log := durable.Log[entry]{Path: filepath.Join(t.TempDir(), "log.jsonl")}
	var group sync.WaitGroup
	for writer := range writers {
		group.Go(func() {
			for number := range writesEach {
				sdktest.Equal(t, log.Append(t.Context(), entry{writer, number}), nil)
				sdktest.Equal(t, log.Rewrite(t.Context(), unchanged), nil)
			}
		})
	}
	group.Wait()
	entries := entriesOf(t, log)
	sdktest.Equal(t, len(entries), writers*writesEach)
	next := map[int]int{}
	for _, e := range entries {
		sdktest.Equal(t, e.Number, next[e.Writer])
		next[e.Writer]++
	}
}

func TestDamagedLinesAreFoundAndCostOnlyThemselves(t *testing.T) {
	log := durable.Log[string]{Path: fileWith(t, "\"one\"\n\x00garbled\n\n\"two\"\n\"tor")}
	sdktest.NoError(t, log.Append(t.Context(), "three"))
	sdktest.Equal(t, entriesOf(t, log), []string{"one", "two", "three"})
	damage, err := durable.DamageIn(log.Path)
	sdktest.NoError(t, err)
	sdktest.Equal(t, damage, durable.Damage{Numbers: []int{2, 5}, Lines: []byte("\x00garbled\n\"tor\n")})

	sdktest.NoError(t, log.Rewrite(t.Context(), unchanged))
	sdktest.Equal(t, contentOf(t, log.Path), "\"one\"\n\"two\"\n\"three\"\n")
}

func TestAFailingRewriteOrAppendWritesNothing(t *testing.T) {
	const content = "1\ntorn\n"
	log := durable.Log[any]{Path: fileWith(t, content)}
	err := log.Rewrite(t.Context(), func([]any) ([]any, error) { return nil, errRefused })
	sdktest.Equal(t, err, errRefused)
	sdktest.Holds(t, log.Append(t.Context(), 2, make(chan int)), "unsupported type")
	sdktest.Equal(t, contentOf(t, log.Path), content)
}

func TestABoundedLogKeepsItsNewestEntriesWhole(t *testing.T) {
	log := durable.Log[int]{Path: filepath.Join(t.TempDir(), "log.jsonl"), MaxBytes: 40}
	sdktest.NoError(t, log.Append(t.Context()))
	for newest := 1000; newest < 1025; newest++ {
		sdktest.NoError(t, log.Append(t.Context(), newest))
		entries := entriesOf(t, log)
		if size := len(contentOf(t, log.Path)); size > log.MaxBytes || len(entries) == 0 {
			t.Fatalf("%d bytes hold %v", size, entries)
		}
		for i, entry := range entries {
			sdktest.Equal(t, entry, newest-len(entries)+1+i)
		}
	}
}
