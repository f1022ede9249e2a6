// Package importtest runs `ganglion import` in a plugin's tests, and checks what must hold for every importer.
package importtest

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

type input struct {
	From   string `json:"from,omitempty"`
	DryRun bool   `json:"dry_run,omitempty"`
	Yes    bool   `json:"yes,omitempty"`
}

// Report is the part of the command's result that tests look at.
type Report struct {
	Imported int           `json:"imported"`
	Skipped  int           `json:"skipped"`
	Sources  []sdk.Source  `json:"sources"`
	Settings []sdk.Setting `json:"settings"`
	Errors   []sdk.Error   `json:"errors"`
}

var op = sdk.Op[input, Report]{Name: "import"}

// Unread lists what was left behind, a line each, as "number: reason".
func (r Report) Unread() string {
	var lines []string
	for _, source := range r.Sources {
		for _, unread := range source.Unread {
			lines = append(lines, fmt.Sprintf("%d: %s", unread.Line, unread.Reason))
		}
	}
	return strings.Join(lines, "\n")
}

// Preview is a dry run.
func Preview(r *sdktest.Rig, caller sdk.Caller, from string) Report {
	r.T.Helper()
	return sdktest.Must(r, op, caller, input{From: from, DryRun: true})
}

// Run imports, and checks that a preview said the same, that a repeat finds nothing new, and that the sources are unchanged.
func Run(r *sdktest.Rig, caller sdk.Caller, from string) Report {
	r.T.Helper()
	preview := Preview(r, caller, from)
	before := contents(r, preview)
	report := sdktest.Must(r, op, caller, input{From: from, Yes: true})
	asReported := cmp.Options{cmpopts.EquateEmpty(), cmpopts.IgnoreUnexported(sdk.Error{})}
	sdktest.Equal(r.T, report, preview, asReported)
	sdktest.Equal(r.T, report.Errors, nil, asReported)
	sdktest.Equal(r.T, sdktest.Must(r, op, caller, input{From: from, Yes: true}).Imported, 0)
	sdktest.Equal(r.T, contents(r, preview), before)
	return report
}

// contents leaves out the notes that are used in place, to which other files' notes are added.
func contents(r *sdktest.Rig, report Report) (all []string) {
	for _, source := range report.Sources {
		if filepath.Dir(source.Path) != filepath.Join(r.Root, "memory", "experiments") {
			content, _ := os.ReadFile(source.Path) // One that is gone compares as changed.
			all = append(all, string(content))
		}
	}
	return all
}
