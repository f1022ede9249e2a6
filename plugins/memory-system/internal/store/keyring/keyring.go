// Package keyring holds the digest keys for one call of the store, and makes the aliases of guessable ids with them.
package keyring

import (
	"context"
	"encoding/base32"
	"encoding/hex"
	"strings"
	"time"

	"ganglion/kit/digest"
	"ganglion/plugins/memory-system/internal/stored"
)

const keyWait = 10 * time.Second

// Keyring is the keys as they were last read. It is for one goroutine at a time.
type Keyring struct {
	keys *digest.Keys
	ring digest.Ring
}

// New touches no file.
func New(keys *digest.Keys) *Keyring { return &Keyring{keys: keys} }

// Refresh reads the key folder again.
func (k *Keyring) Refresh() { k.ring = k.keys.Existing() }

// Existing gives the keys, which may be none.
func (k *Keyring) Existing() digest.Ring { return k.ring }

// Ensure is Existing, and makes a key if there is none.
func (k *Keyring) Ensure() (_ digest.Ring, err error) {
	if len(k.ring) > 0 {
		return k.ring, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), keyWait)
	defer cancel()
	k.ring, err = k.keys.Ensure(ctx)
	return k.ring, err
}

// Alias gives the id that stands for another.
func (k *Keyring) Alias(id string) (string, error) {
	ring, err := k.Ensure()
	if err != nil {
		return "", err
	}
	return aliasUnder(ring, id), nil
}

// Names gives an id, and then the aliases that it may have given way to.
func (k *Keyring) Names(id string) []string {
	names := []string{id}
	if stored.IsGuessable(id) {
		for i := range k.ring {
			names = append(names, aliasUnder(k.ring[i:], id))
		}
	}
	return names
}

func aliasUnder(ring digest.Ring, id string) string {
	sum, _ := hex.DecodeString(ring.Sum("id " + id)) // It is hex.
	return "m_" + strings.ToLower(base32.StdEncoding.EncodeToString(sum)[:stored.IDLength])
}
