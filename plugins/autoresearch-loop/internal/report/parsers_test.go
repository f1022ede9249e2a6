package report

import (
	"strings"
	"testing"

	"ganglion/sdk/sdktest"
)

var parsers = sdktest.Parsers{{
	Name: "patches", Sample: "diff --git \"a/\\350\" \"b/\\350\"\n@@ -1 +1 @@\n-a\n+b\ndiff --git a/x y b/x y\nGIT binary patch\nliteral 1\n",
	Parse: func(t testing.TB, text string) {
		changes, diff := abridge(text, 200)
		if named := strings.Count("\n"+diff, "\n"+fileHeader); named < len(changes) {
			t.Fatalf("%d of %d files are in the diff", named, len(changes))
		}
	},
}}

func FuzzParsers(f *testing.F) { parsers.Fuzz(f) }

func BenchmarkGrowth(b *testing.B) { parsers.Growth(b) }
