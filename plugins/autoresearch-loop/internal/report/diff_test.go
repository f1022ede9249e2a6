package report

import (
	"strings"
	"testing"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk/sdktest"
)

func TestALongFileHidesNoOther(t *testing.T) {
	patch := `diff --git "a/\350\241\250 1" "b/\350\241\250 1"` + "\n--- /dev/null\n+++ b/x\n@@ -0,0 +1,60000 @@\n" + strings.Repeat("+row\n", 60_000) +
		"diff --git a/logo b/x.png b/logo b/x.png\nGIT binary patch\nliteral 4\n+cmZ?\n" +
		"diff --git a/z.sql b/z.sql\n--- a/z.sql\n+++ b/z.sql\n@@ -1 +1 @@\n--- a comment\n+++ the line that matters\n"
	changes, diff := abridge(patch, 1000)
	sdktest.Equal(t, changes, []api.FileChange{
		{Path: "表 1", Added: 60_000, Cut: 60_000 - strings.Count(diff, "+row")},
		{Path: "logo b/x.png", Binary: true},
		{Path: "z.sql", Added: 1, Removed: 1},
	})
	sdktest.Holds(t, diff, "the line that matters")
	sdktest.Equal(t, len(diff) <= 1000, true)
}
