// Package fingerprint gives the short hashes by which the stored files refer to checks and scripts.
package fingerprint

import (
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Of hashes a text exactly as it is.
func Of(text string) string { return strconv.FormatUint(xxhash.Sum64String(text), 16) }

// OfScript is the same for scripts that differ only in blank lines and comments.
func OfScript(code string) string {
	var lines []string
	for line := range strings.Lines(code) {
		if text := strings.TrimSpace(line); text != "" && text[0] != '#' {
			lines = append(lines, strings.TrimRight(line, " \t\n"))
		}
	}
	return Of(strings.Join(lines, "\n"))
}
