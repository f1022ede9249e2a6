// Package hosttest has the comparison that sdktest.Equal is replacing.
package hosttest

import (
	"encoding/json"
	"strings"
	"testing"
)

// Equal compares as JSON, in which nil and an empty list are the same.
func Equal(t testing.TB, got, want any) {
	t.Helper()
	if encode(got) != encode(want) {
		t.Errorf("got %s, want %s", encode(got), encode(want))
	}
}

func encode(value any) string {
	if err, ok := value.(error); ok {
		return "error: " + err.Error()
	}
	encoded, _ := json.Marshal(value) // What does not encode compares as different from what does.
	return strings.ReplaceAll(string(encoded), "null", "[]")
}
