package hosttest

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Property checks a property on the same inputs in every run, unless -rapid.seed gives others.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1") // A valid number.
	}
	rapid.Check(t, property)
}
