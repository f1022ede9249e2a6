package durable_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"ganglion/kit/durable"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

const writers, writesEach = 6, 5

var errRefused = errors.New("refused")

type counter struct {
	Version int    `json:"version"`
	Count   int    `json:"count"`
	Unit    string `json:"unit"`
}

func increment(c *counter) error {
	c.Count++
	return nil
}

func fileWith(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "state.json")
	sdktest.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	sdktest.NoError(t, err)
	return string(content)
}

func TestADefaultFillsWhatADocLacks(t *testing.T) {
	doc := durable.Doc[counter]{Path: fileWith(t, `{"count": 3}`), Default: func() counter { return counter{Count: 1, Unit: "cups"} }}
	got, err := doc.Read()
	sdktest.NoError(t, err)
	sdktest.Equal(t, got, counter{Count: 3, Unit: "cups"})

	sdktest.NoError(t, os.Remove(doc.Path))
	got, err = doc.Read()
	sdktest.NoError(t, err)
	sdktest.Equal(t, got, counter{Count: 1, Unit: "cups"})
}

func TestManyWritersLoseNoUpdateAndReadersSeeNoHalf(t *testing.T) {
	doc := durable.Doc[counter]{Path: filepath.Join(t.TempDir(), "new", "state.json")}
	var group sync.WaitGroup
	for range writers {
		group.Go(func() {
			for range writesEach {
				written, err := doc.Update(t.Context(), increment)
				read, readErr := doc.Read()
				if err != nil || readErr != nil || read.Count < written.Count {
					t.Errorf("wrote %d (%v), and then read %d (%v)", written.Count, err, read.Count, readErr)
				}
			}
		})
	}
	group.Wait()
	got, err := doc.Read()
	sdktest.NoError(t, err)
	sdktest.Equal(t, got.Count, writers*writesEach)
}

func TestANewerOrDamagedDocIsNamedAndLeft(t *testing.T) {
	for content, cause := range map[string]string{
		`{"version": 3, "count": 1}`:      "newer Ganglion",
		`{"version": 3, "count": "many"}`: "newer Ganglion",
		`{"version": 2, "count": "many"}`: "damaged",
		`{"version": 2, "cou`:             "damaged",
		"\x00\x00":                        "damaged",
		"":                                "damaged",
	} {
		doc := durable.Doc[counter]{Path: fileWith(t, content), Version: 2}
		_, readErr := doc.Read()
		_, updateErr := doc.Update(t.Context(), increment)
		for _, err := range []error{readErr, updateErr} {
			sdktest.Holds(t, err, doc.Path, cause)
			sdktest.Equal(t, sdk.HasCode(err, sdk.Storage), true)
		}
		sdktest.Equal(t, contentOf(t, doc.Path), content)
	}
}

func TestAFailingChangeWritesNothingAndFreesTheLock(t *testing.T) {
	const content = `{"version": 1, "count": 1}`
	doc := durable.Doc[counter]{Path: fileWith(t, content), Version: 2}
	_, err := doc.Update(t.Context(), func(c *counter) error {
		c.Count = 99
		return errRefused
	})
	sdktest.Equal(t, err, errRefused)
	sdktest.Equal(t, contentOf(t, doc.Path), content)

	got, err := doc.Update(t.Context(), increment)
	sdktest.NoError(t, err)
	sdktest.Equal(t, got.Count, 2)
}

func TestAFoldersFilesShareALockUnlessTheyNameAnother(t *testing.T) {
	dir := t.TempDir()
	unlock, err := durable.Lock(t.Context(), filepath.Join(dir, durable.LockName))
	sdktest.NoError(t, err)
	defer unlock()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()

	doc := durable.Doc[counter]{Path: filepath.Join(dir, "state.json")}
	_, err = doc.Update(ctx, increment)
	sdktest.Equal(t, err, context.DeadlineExceeded)
	sdktest.Equal(t, durable.Log[int]{Path: filepath.Join(dir, "log.jsonl")}.Append(ctx, 1), context.DeadlineExceeded)

	doc.Lock = filepath.Join(dir, "own.lock")
	_, err = doc.Update(t.Context(), increment)
	sdktest.NoError(t, err)
}
