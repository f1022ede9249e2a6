package sdktest

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// Equal reports how two values differ. Errors are compared by errors.Is.
func Equal[T any](t testing.TB, got, want T, options ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, append(options, cmpopts.EquateErrors())...); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

// NoError ends the test if there is an error.
func NoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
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
