package durable

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"
)

func TestATornLineCostsOnlyItself(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "folder", "log.jsonl")
	if err := errors.Join(AppendLines(path, "one"), Append(path, []byte(`"tor`)), AppendLines(path, "two", "<三>")); err != nil {
		t.Fatal(err)
	}
	if got, err := ReadLines[string](path); err != nil || !slices.Equal(got, []string{"one", "two", "<三>"}) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestFilesArePrivateAndLeaveNothingBeside(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	a := filepath.Join(dir, "a")
	if err := errors.Join(Write(a, []byte("1")), Write(a, []byte("2")), Append(filepath.Join(dir, "b"), []byte("3\n"))); err != nil {
		t.Fatal(err)
	}
	entries, _ := os.ReadDir(dir)
	if content, _ := Read(filepath.Join(dir, "a")); len(entries) != 2 || string(content) != "2" {
		t.Fatalf("got %v and %q", entries, content)
	}
	for _, entry := range entries {
		if info, _ := entry.Info(); info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %v", entry.Name(), info.Mode())
		}
	}
}

func TestALockExcludesUntilReleased(t *testing.T) {
	path := filepath.Join(t.TempDir(), "lock")
	unlock, err := Lock(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := Lock(ctx, path); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("a second lock gave %v", err)
	}
	unlock()
	if unlock, err = Lock(t.Context(), path); err != nil {
		t.Fatal(err)
	}
	unlock()
}
