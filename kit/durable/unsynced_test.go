package durable

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestAnUnsyncedLogIsWholeAndBounded(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "log")
	if err := AppendUnsynced[int](path, 100); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("with nothing to add, the file gives %v", err)
	}
	if err := errors.Join(Append(path, []byte(`"tor`)), AppendUnsynced(path, 100, 1, 2)); err != nil {
		t.Fatal(err)
	}
	if got, err := ReadLines[int](path); err != nil || !slices.Equal(got, []int{1, 2}) {
		t.Errorf("after a torn line, got %v, %v", got, err)
	}
	for i := range 200 {
		if err := AppendUnsynced(path, 100, i); err != nil {
			t.Fatal(err)
		}
	}
	content, _ := Read(path)
	if got, _ := ReadLines[int](path); len(content) > 100 || got[len(got)-1] != 199 {
		t.Errorf("%d bytes hold %v", len(content), got)
	}
}
