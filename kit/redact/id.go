package redact

import (
	"crypto/rand"
	"strings"
)

// NewID gives prefix and then up to 26 random letters and digits, drawn so that Secrets leaves the id and the words after it alone.
// A few in ten thousand would otherwise spell a label, as l_pw4hk6 does, and reach their reader masked.
func NewID(prefix string, length int) string {
	for {
		id := prefix + strings.ToLower(rand.Text()[:length])
		if !HasSecret(id + ": 135790") {
			return id
		}
	}
}
