package sdktest

import (
	"flag"
	"strconv"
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

// PropertyTimes is Property for one that is too slow for the usual hundred cases.
func PropertyTimes(t *testing.T, cases int, property func(*rapid.T)) {
	t.Helper()
	checks := flag.Lookup("rapid.checks").Value
	defer func(usual string) { _ = checks.Set(usual) }(checks.String()) // Both are valid numbers.
	_ = checks.Set(strconv.Itoa(cases))
	Property(t, property)
}
