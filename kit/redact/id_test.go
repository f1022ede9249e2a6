package redact

import (
	"fmt"
	"testing"
)

func TestAnIDIsNeverMasked(t *testing.T) {
	for range 10000 {
		id := NewID("l_", 6)
		for _, format := range []string{"ganglion/%s", "Loop %s: lower the cost"} {
			if text := fmt.Sprintf(format, id); HasSecret(text) {
				t.Fatalf("%s is shown as %s", text, Secrets(text))
			}
		}
	}
}
