package digest_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"ganglion/kit/digest"
	"ganglion/sdk/sdktest"
)

func ensure(t *testing.T, keys *digest.Keys) digest.Ring {
	t.Helper()
	ring, err := keys.Ensure(t.Context())
	sdktest.NoError(t, err)
	return ring
}

// restore puts a key file in the folder. It moves the folder's time, which a coarse clock might not.
func restore(t *testing.T, root, name, content string) {
	t.Helper()
	dir := digest.Folder(root)
	sdktest.NoError(t, os.MkdirAll(dir, 0o700))
	sdktest.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	sdktest.NoError(t, os.Chtimes(dir, time.Time{}, time.Now().Add(time.Hour)))
}

// Stored digests must go on matching. This is the second case of RFC 4231, cut to 16 bytes.
func TestASumIsHMACSHA256(t *testing.T) {
	sdktest.Equal(t, digest.Ring{[]byte("Jefe")}.Sum("what do ya want for nothing?"), "5bdcc146bf60754e6a042426089575c7")
}

func TestLookingMakesNoKey(t *testing.T) {
	root := t.TempDir()
	ring := digest.Open(root).Existing()
	sdktest.Equal(t, ring.Sums("text"), []string{})
	sdktest.Equal(t, ring.Has("00000000"), false)
	_, err := os.Stat(digest.Folder(root))
	sdktest.Equal(t, err, os.ErrNotExist)
}

func TestManyCallersMakeOnePrivateKey(t *testing.T) {
	root := t.TempDir()
	rings := make([]digest.Ring, 8)
	var callers sync.WaitGroup
	for i := range rings {
		callers.Go(func() {
			ring, err := digest.Open(root).Ensure(t.Context())
			sdktest.Equal(t, err, nil)
			rings[i] = ring
		})
	}
	callers.Wait()
	for _, ring := range rings {
		sdktest.Equal(t, ring, digest.Open(root).Existing())
	}
	paths, _ := filepath.Glob(filepath.Join(digest.Folder(root), "*.key"))
	if len(paths) != 1 {
		t.Fatalf("the keys are %q", paths)
	}
	info, err := os.Stat(paths[0])
	sdktest.NoError(t, err)
	if runtime.GOOS != "windows" {
		sdktest.Equal(t, info.Mode().Perm(), 0o600)
	}
}

func TestAnotherFolderConfirmsNoGuess(t *testing.T) {
	ours := ensure(t, digest.Open(t.TempDir()))
	theirs := ensure(t, digest.Open(t.TempDir()))
	sdktest.Lacks(t, theirs.Sums("4821"), ours.Sum("4821"))
	sdktest.Equal(t, theirs.Has(ours.ID()), false)
}

func TestARestoredKeyJoinsTheOneMadeMeanwhile(t *testing.T) {
	root := t.TempDir()
	keys := digest.Open(root)
	newer := ensure(t, keys)
	older := digest.Ring{[]byte(strings.Repeat("a", 32))}
	restore(t, root, "digest-19990101-old.key", "\uFEFF"+strings.Repeat("61", 32)+"\r\n")

	both := keys.Existing()
	sdktest.Equal(t, both.Sums("text"), []string{older.Sum("text"), newer.Sum("text")})
	sdktest.Equal(t, both.ID(), older.ID())
	sdktest.Equal(t, both.Has(newer.ID()), true)
}

func TestADamagedKeyIsPassedOverAndKept(t *testing.T) {
	for _, damaged := range []string{"", "6161", strings.Repeat("z", 64)} {
		root := t.TempDir()
		restore(t, root, "digest-19990101-bad.key", damaged)
		keys := digest.Open(root)
		sdktest.Equal(t, len(keys.Existing()), 0)
		made := ensure(t, keys)
		sdktest.Equal(t, keys.Existing(), made)
		left, err := os.ReadFile(filepath.Join(digest.Folder(root), "digest-19990101-bad.key"))
		sdktest.NoError(t, err)
		sdktest.Equal(t, string(left), damaged)
	}
}
