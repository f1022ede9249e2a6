package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"ganglion/kit/digest"
	"ganglion/kit/durable"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/store/history"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func TestARecordComesBackWholeByEveryKey(t *testing.T) {
	f := newFixture(t)
	record := newRecord("我的车位是 B2-117", api.P3)
	record.Tags = []string{"Car"}
	record.Emotion = new(0.0)
	record.Author = "user:telegram:default:222"
	f.change(func(_ *Tx, batch *Batch) { batch.Add(record, api.Warm) })
	f.add("something else", api.P1)

	f.reopened().look(func(tx *Tx) {
		byText, textErr := tx.ByText(sdk.OwnerKey, "我的车位是b2-117。")
		bySlot, slotErr := tx.BySlot(sdk.OwnerKey, record.Slot())
		byTag, tagErr := tx.Load(slices.Collect(tx.Tagged("car"))[0])
		sdktest.NoError(t, errors.Join(textErr, slotErr, tagErr))
		found := slices.Concat(byText, bySlot, []stored.Entry{byTag, f.one(tx, record.ID)})
		sdktest.Equal(t, len(found), 4)
		for _, entry := range found {
			sdktest.Equal(t, entry.Record, record)
		}
		elsewhere, _ := tx.ByText("group:x", record.Text)
		sdktest.Equal(t, len(elsewhere), 0)
		sdktest.Equal(t, tx.CountAt(sdk.OwnerKey), 2)
	})
}

func TestReadingMakesNoFolder(t *testing.T) {
	f := newFixture(t)
	sdktest.Equal(t, f.texts(), nil)
	sdktest.Lacks(t, f.everything(), "memory")
}

func TestABatchIsWrittenWholeOrNotAtAll(t *testing.T) {
	f := newFixture(t)
	sdktest.NoError(t, durable.Write(f.tx.vault.Path(), []byte("no key")))
	err := f.tryChange(func(_ *Tx, batch *Batch) {
		batch.Add(newRecord("open", api.P1), api.Warm)
		batch.Add(newRecord("sealed", api.P0), api.Warm)
	})
	sdktest.Equal(t, sdk.HasCode(err, sdk.Storage), true)

	givenUp, cancel := context.WithCancel(t.Context())
	err = f.Write(givenUp, func(tx *Tx) error {
		batch := tx.Begin()
		batch.Add(newRecord("too late", api.P1), api.Warm)
		cancel()
		return batch.Commit(givenUp)
	})
	sdktest.Equal(t, err, context.Canceled)
	sdktest.Equal(t, f.texts(), nil)
}

func TestALongDayGoesOnInAnotherFileAndTheHotTierStaysSmall(t *testing.T) {
	f := newFixture(t)
	const count = 300
	steps := make([]Step, count)
	for i := range steps {
		record := newRecord(fmt.Sprint(i, strings.Repeat(" word", 50)), api.P1)
		steps[i] = f.StepFor(record, func(_ *Tx, batch *Batch) error {
			batch.Add(record, batch.WithRoom(api.Hot))
			return nil
		})
	}
	sdktest.NoError(t, f.WriteInTurns(t.Context(), steps))
	sdktest.Equal(t, len(f.reopened().all()), count)
	sdktest.Equal(t, strings.Count(f.file("longterm/facts.md"), "[id:"), HotRecords)
	sdktest.Holds(t, f.file("daily/2026-05-02.2.md"), "[id:")
}

func TestSupersedingAndRevivingMoveARecord(t *testing.T) {
	f := newFixture(t)
	id := f.add("I live in Leeds", api.P1)
	f.change(func(tx *Tx, batch *Batch) { batch.Supersede(f.one(tx, id), "m_successor1", history.Event{}) })
	sdktest.Equal(t, f.file(testDay), "")
	f.look(func(tx *Tx) {
		earlier, err := tx.SupersededBy("m_successor1")
		sdktest.NoError(t, err)
		sdktest.Equal(t, earlier[0].Tier, api.Cold)
	})
	f.change(func(tx *Tx, batch *Batch) { batch.Revive(f.one(tx, id), f.one(tx, id).Record, history.Event{}) })
	revived := f.get(id)
	sdktest.Equal(t, revived.Tier, api.Warm)
	sdktest.Equal(t, revived.Status, "")
	sdktest.Equal(t, revived.Revision, 2)
}

func TestAMoveThatACrashCutShortIsFinished(t *testing.T) {
	f := newFixture(t)
	id := f.add("the gate opens inward", api.P1)
	f.put("archive/2026-05-02.md", f.file(testDay))
	f.put(movesFile, `{"id":"`+id+`","to":"cold"}`+"\n")
	f.change(func(*Tx, *Batch) {})
	sdktest.Equal(t, f.get(id).Tier, api.Cold)
	sdktest.Lacks(t, f.everything(), movesFile)
}

func TestWorkIsRepeatedWhenAFileChangesUnderIt(t *testing.T) {
	f := newFixture(t)
	id := f.add("the code word is pine", api.P1)
	runs := 0
	var found []stored.Entry
	sdktest.NoError(t, f.Read(t.Context(), func(tx *Tx) (err error) {
		runs++
		if runs == 1 {
			f.put(testDay, "A new first line.\n\n"+strings.Replace(f.file(testDay), "pine", "yew", 1))
		}
		found, err = tx.ByID(id)
		return err
	}))
	sdktest.Equal(t, runs, 2)
	sdktest.Equal(t, found[0].Text, "the code word is yew")
}

func TestPatienceLimitsTheWaitAndNotTheWork(t *testing.T) {
	f := newFixture(t)
	const patience = 200 * time.Millisecond
	ctx := WithPatience(t.Context(), patience)
	sdktest.NoError(t, f.Write(ctx, func(tx *Tx) error {
		err := f.reopened().Write(ctx, func(*Tx) error { return nil })
		sdktest.Equal(t, sdk.HasCode(err, sdk.Timeout), true)
		batch := tx.Begin()
		batch.Add(newRecord("slow, and saved", api.P1), api.Warm)
		return batch.Commit(ctx)
	}))
	sdktest.Equal(t, f.texts(), []string{"slow, and saved"})
}

func TestErasingLeavesOnlyTombstones(t *testing.T) {
	f := newFixture(t)
	id := f.add("treated for gout", api.P1)
	f.edit(id, func(e *stored.Entry) { e.Text = "treated for lumbago" })
	f.add("the shed is unlocked", api.P1)
	f.put("history.sync-conflict.jsonl", f.file("history.jsonl"))
	f.erase(id)
	sdktest.Lacks(t, f.everything(), "gout")
	sdktest.Lacks(t, f.everything(), "lumbago")
	sdktest.Equal(t, f.texts(), []string{"the shed is unlocked"})
	f.reopened().look(func(tx *Tx) {
		sdktest.Equal(t, tx.Forgotten.HasID(id), true)
		sdktest.Equal(t, tx.Forgotten.HasText(sdk.OwnerKey, "Treated for GOUT."), true)
		sdktest.Equal(t, tx.Forgotten.HasText(sdk.OwnerKey, "treated for lumbago"), true)
		sdktest.Equal(t, tx.Forgotten.HasText("group:x", "treated for gout"), false)
		sdktest.Equal(t, tx.Forgotten.LostKeys(), false)
	})
	sdktest.NoError(t, os.RemoveAll(digest.Folder(f.root)))
	f.look(func(tx *Tx) { sdktest.Equal(t, tx.Forgotten.LostKeys(), true) })
}

func TestABareHashIsKeyedAndGoesOnWorking(t *testing.T) {
	f := newFixture(t)
	hash := fmt.Sprintf("%x", sha256.Sum256([]byte("owner\nold secret")))
	f.put("tombstones.jsonl", `{"version":1,"time":"2026-05-02T09:15:00Z","sha256":"`+hash+`"}`+"\n")
	f.change(func(tx *Tx, _ *Batch) { sdktest.Equal(t, tx.Forgotten.HasText(sdk.OwnerKey, "old secret"), true) })
	sdktest.Lacks(t, f.everything(), hash)
}

func TestAnIDThatIsAHashLeavesWithItsText(t *testing.T) {
	for name, withdraw := range map[string]func(fixture, string){"erased": fixture.erase, "sealed": fixture.seal} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.put(testDay, "- typed by hand\n")
			id := f.all()[0].ID
			sdktest.Equal(t, stored.IsGuessable(id), true)
			f.Uses().Note(id)
			withdraw(f, id)
			sdktest.Lacks(t, f.everything(), id)
			f.look(func(tx *Tx) { sdktest.Holds(t, f.file("uses.jsonl"), tx.Resolve(id)) })
		})
	}
}

func TestAnOldCopyOfAFileUndoesNothing(t *testing.T) {
	f := newFixture(t)
	gone := f.add("treated for gout", api.P1)
	hidden := f.add("salary is 48200", api.P1)
	wrong := f.add("dentist on Elm", api.P1)
	old := f.file(testDay)
	f.erase(gone)
	f.seal(hidden)
	f.edit(wrong, func(e *stored.Entry) { e.Text = "dentist on Oak" })
	f.put("daily/2026-05-02 (conflicted copy).md", strings.Replace(old, "on Elm", "on Ash", 1))
	sdktest.Equal(t, f.texts(), []string{"dentist on Oak", "salary is 48200"})
	f.change(func(*Tx, *Batch) {})
	sdktest.Lacks(t, f.everything(), "gout")
	sdktest.Lacks(t, f.everything(), "salary")
	// The copy's own wording may be an edit from another machine.
	sdktest.Holds(t, f.file("history.jsonl"), "dentist on Ash")
}

func TestALineThatIsThereManyTimesIsNotReadOnceForEach(t *testing.T) {
	allocations := func(times int) float64 {
		f := newFixture(t)
		f.add("dentist on Elm", api.P1)
		f.put(testDay, strings.Repeat(f.file(testDay), times))
		return testing.AllocsPerRun(1, func() { sdktest.Equal(t, len(f.reopened().texts()), times) })
	}
	if few, many := allocations(20), allocations(200); many > 15*few {
		t.Errorf("ten times the lines took %.0f times the allocations", many/few)
	}
}

func TestSealingHidesTextTagsAndHistory(t *testing.T) {
	f := newFixture(t)
	id := f.add("key under the walnut", api.P1)
	f.edit(id, func(e *stored.Entry) {
		e.Text = "key under the maple"
		e.Tags = []string{"burglary", api.TagPreference}
	})
	f.seal(id)
	for _, word := range []string{"walnut", "maple", "burglary"} {
		sdktest.Lacks(t, f.everything(), word)
	}
	f.reopened().look(func(tx *Tx) {
		sdktest.Equal(t, f.one(tx, id).Tags, []string{"burglary", api.TagPreference})
		same, _ := tx.ByText(sdk.OwnerKey, "key under the maple")
		sdktest.Equal(t, len(same), 1)
		corrections, _ := tx.History.Corrections()
		sdktest.Equal(t, tx.History.Earlier(corrections[0]), "key under the walnut")
	})
}

func TestALostKeyLocksAndIsNotReplaced(t *testing.T) {
	f := newFixture(t)
	id := f.add("key under the walnut", api.P0)
	keyFile := f.tx.vault.Path()
	sdktest.NoError(t, os.Rename(keyFile, keyFile+".away"))
	keyless := f.reopened()
	sdktest.Equal(t, keyless.get(id).Locked, true)
	err := keyless.tryChange(func(_ *Tx, batch *Batch) { batch.Add(newRecord("another", api.P0), api.Warm) })
	sdktest.Equal(t, sdk.HasCode(err, sdk.Storage), true)

	sdktest.NoError(t, os.Rename(keyFile+".away", keyFile))
	sdktest.Equal(t, keyless.texts(), []string{"key under the walnut"})
}

func TestARestoreKeepsWhatWasDoneSince(t *testing.T) {
	f := newFixture(t)
	gone := f.add("treated for gout", api.P1)
	hidden := f.add("salary is 48200", api.P1)
	f.add("lost by hand", api.P1)
	backup := f.file(testDay)
	f.erase(gone)
	f.seal(hidden)
	f.add("saved since", api.P1)
	f.put(testDay, regexp.MustCompile(`.*lost by hand.*\n`).ReplaceAllString(f.file(testDay), ""))

	sdktest.Equal(t, f.restore(testDay, backup), []string{"treated for gout", "salary is 48200"})
	sdktest.Equal(t, f.texts(), []string{"lost by hand", "salary is 48200", "saved since"})
	for _, word := range []string{"gout", "salary", sdk.RestoredFolder} {
		sdktest.Lacks(t, f.everything(), word)
	}
}

func TestARestoreWhoseScrubFailedIsTakenInAgain(t *testing.T) {
	f := newFixture(t)
	id := f.add("treated for gout", api.P1)
	backup := f.file(testDay)
	f.erase(id)
	f.put(sdk.RestoredFolder+"/"+testDay, backup)
	failure := errors.New("the disk is full")
	err := f.Write(t.Context(), func(tx *Tx) error { return TakeInRestored(tx, func([]stored.Entry) error { return failure }) })
	sdktest.Equal(t, err, failure)
	sdktest.Equal(t, f.file(sdk.RestoredFolder+"/"+testDay), backup)
	sdktest.Equal(t, f.restore(testDay, backup), []string{"treated for gout"})
}
