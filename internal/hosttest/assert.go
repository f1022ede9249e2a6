package hosttest

import (
	"encoding/json"
	"fmt"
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

// Holds checks that a value, as printed, holds each text.
func Holds(t testing.TB, got any, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(fmt.Sprint(got), part) {
			t.Errorf("no %q in %v", part, got)
		}
	}
}

// Lacks checks that it does not.
func Lacks(t testing.TB, got any, part string) {
	t.Helper()
	if strings.Contains(fmt.Sprint(got), part) {
		t.Errorf("%q is in %.2000v", part, fmt.Sprint(got))
	}
}
