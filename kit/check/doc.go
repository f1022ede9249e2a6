// Package check knows what a check covers and what its output says.
//
// [Folder.Follow] reads a command line and its shell scripts, to name the files that work must not change in order to pass it.
// It does not follow what a program imports. [Check.Run] runs it and reads its output, through package report for tests and
// linters; package metric reads numbers. Package weaken tells whether an edit makes a check ask for less.
package check
