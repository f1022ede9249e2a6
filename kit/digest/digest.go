// Package digest hashes people's words under a key, so that a file of digests confirms no guess to someone who lacks the key folder.
//
// It makes the key on first use, and finds those that a restore adds. It does not fold the text, so pass a canonical form,
// and it stores no digests. Those made under a key that is lost can never be matched again.
package digest

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"ganglion/kit/durable"
)

const keyBytes = 32

// Folder is where the keys are, the one for P0 too.
func Folder(root string) string { return filepath.Join(root, "ganglion", "keys") }

// Keys follows the key folder. Each key has a file of its own, so a folder that is restored adds to one that was made meanwhile.
type Keys struct {
	dir string

	mu      sync.Mutex
	ring    Ring
	changed time.Time
}

// Open touches no file.
func Open(root string) *Keys { return &Keys{dir: Folder(root)} }

// Ring is the keys that there are, oldest first.
type Ring [][]byte

// Existing gives the keys on disk, which may be none. It passes over a damaged one.
func (k *Keys) Existing() Ring {
	k.mu.Lock()
	defer k.mu.Unlock()
	info, err := os.Stat(k.dir)
	if err != nil {
		return nil
	}
	if len(k.ring) > 0 && info.ModTime().Equal(k.changed) {
		return k.ring
	}
	k.ring = nil
	k.changed = info.ModTime()
	names, _ := fs.Glob(os.DirFS(k.dir), "digest-*.key") // The pattern is sound.
	for _, name := range names {
		content, _ := durable.ReadText(filepath.Join(k.dir, name))
		if key, err := hex.DecodeString(strings.TrimSpace(string(content))); err == nil && len(key) == keyBytes {
			k.ring = append(k.ring, key)
		}
	}
	return k.ring
}

// Ensure is Existing, and makes a key if there is none.
func (k *Keys) Ensure(ctx context.Context) (Ring, error) {
	if ring := k.Existing(); len(ring) > 0 {
		return ring, nil
	}
	unlock, err := durable.Lock(ctx, filepath.Join(k.dir, "digest.lock"))
	if err != nil {
		return nil, err
	}
	defer unlock()
	if ring := k.Existing(); len(ring) > 0 {
		return ring, nil
	}
	ring := Ring{make([]byte, keyBytes)}
	_, _ = rand.Read(ring[0]) // It never fails.
	name := "digest-" + time.Now().UTC().Format("20060102") + "-" + ring.ID() + ".key"
	if err := durable.Write(filepath.Join(k.dir, name), []byte(hex.EncodeToString(ring[0])+"\n")); err != nil {
		return nil, err
	}
	return ring, nil
}

// Sum is a text's digest under the oldest key, in hex. The ring must be from Ensure.
func (r Ring) Sum(text string) string {
	const keptBytes = 16
	mac := hmac.New(sha256.New, r[0])
	mac.Write([]byte(text))
	return hex.EncodeToString(mac.Sum(nil)[:keptBytes])
}

// Sums gives its digest under each key, to compare with those that are stored.
func (r Ring) Sums(text string) []string {
	sums := make([]string, len(r))
	for i := range r {
		sums[i] = r[i:].Sum(text)
	}
	return sums
}

// ID names the key that Sum uses.
func (r Ring) ID() string { return r.Sum("id")[:8] }

// Has reports whether the key with an ID is here.
func (r Ring) Has(id string) bool {
	for i := range r {
		if r[i:].ID() == id {
			return true
		}
	}
	return false
}
