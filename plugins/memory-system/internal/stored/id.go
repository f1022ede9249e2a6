package stored

import (
	"crypto/rand"
	"strings"
)

// IDLength is the length of a random id or an alias, after its prefix.
const IDLength = 10

// NewID returns an id that is short enough to type in a chat.
func NewID() string { return "m_" + strings.ToLower(rand.Text()[:IDLength]) }

// IsGuessable reports whether an id is a hash of a text.
//
// The id of a typed line or an imported memory is one, so that it is the same each time that text is read. That gives nothing
// away while the text stands beside it. Once it does not, the id gives way to an alias: its digest under the key.
func IsGuessable(id string) bool {
	prefix, hash, _ := strings.Cut(id, "_")
	isOurs := prefix == "h" && len(hash) == 10 || prefix == "m" && (len(hash) == 12 || len(hash) == 16)
	return isOurs && strings.Trim(hash, "0123456789abcdef") == ""
}
