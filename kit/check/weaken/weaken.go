// Package weaken tells whether an edit makes a check ask for less, in the ways that the check's own output would not show:
// a changed section of a config file, a new suppression, and code that is deleted or moved out of a linter's sight.
//
// It reads the edit and runs nothing. Package report compares what a check said, and package check names the files that are all check.
package weaken

import (
	"slices"

	"ganglion/kit/check"
	"ganglion/kit/check/report"
	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

// File is one that an edit changed. A file that is absent has the text "".
type File struct {
	Name          string // With forward slashes.
	Before, After string
}

// Rules say what an edit is held to.
type Rules struct {
	Check check.Check
	// Seen are the tools that the check was seen to run.
	Seen []report.Tool
	// Goal may ask for what would otherwise be refused.
	Goal string
	// MayDelete is for work whose settings ask for less code.
	MayDelete bool
	// Sources are the project's source files, which must not become ignored.
	Sources []string
}

// Fault is a weakening, with the files that make it.
type Fault struct {
	Why   lang.Text
	Files []string
	// Protected names the part of a config file that was changed, if that is the fault.
	Protected string
}

var sourceName = words.NewPattern(`\.(?:pyi?|go|rs|[cm]?[jt]sx?|vue|svelte|java|kt|rb|php|c|cc|cpp|h|hpp|cs|swift)$`)

// IsSource reports whether a file is named as a program's source is.
func IsSource(name string) bool { return sourceName.In(name) }

// Matters reports whether Find needs to see a file.
func Matters(name string) bool { return IsSource(name) || IsConfig(name) }

// Find gives the first weakening in an edit, or nil.
func (r Rules) Find(edit []File) *Fault {
	for _, find := range []func([]File) *Fault{r.changedSection, r.changedRustTests, r.newlyIgnored, r.newSuppression, r.wholesaleDeletion} {
		if fault := find(edit); fault != nil {
			return fault
		}
	}
	return nil
}

// configured are the tools whose settings are protected: all that the check could run.
func (r Rules) configured() []report.Tool { return slices.Concat(r.Seen, r.Check.Tools()) }

// running are those that it does run. Some linters print nothing when content, so with none seen the commands have to tell.
func (r Rules) running() []report.Tool {
	if len(r.Seen) == 0 {
		return r.Check.Tools()
	}
	return slices.Concat(r.Seen, check.Check{Line: r.Check.Line}.Tools())
}

func anyOf(tools []report.Tool, wanted ...report.Tool) bool {
	return slices.ContainsFunc(wanted, func(tool report.Tool) bool { return slices.Contains(tools, tool) })
}
