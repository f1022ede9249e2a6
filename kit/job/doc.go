// Package job runs long work that outlives a call, and that a crash does not lose.
//
// A Store keeps each run's record in a folder of its own. One process at a time takes a Run, drives it and saves its progress.
// Any process can list the runs or stop one, and Store.Resume takes up those that a dead process left.
// A Budget bounds a run's use of a model, and a Group holds the goroutines that end with their plugin.
// Work that needs no record can use a Lease alone.
//
// Nothing is saved for you: call Run.Save after each step, and make a step safe to repeat, since a crash can come before the save.
package job
