package job

import (
	"errors"
	"path/filepath"
	"testing"
)

func TestAFreeLeaseIsTakenEvenWhenPatienceHasRunOut(t *testing.T) {
	lease := Lease(filepath.Join(t.TempDir(), "new"))
	release, err := lease.Take(t.Context(), 0)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := lease.Take(t.Context(), 0); !errors.Is(err, ErrHeld) {
		t.Errorf("a second driver got %v", err)
	}
	release()
	if lease.Held(t.Context()) {
		t.Error("it is held after its release")
	}
}
