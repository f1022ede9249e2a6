// Package fix decides which of the things that an agent did after a failure are its fix, and where that fix holds.
package fix

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ganglion/kit/redact"
	"ganglion/kit/run/command"
	"ganglion/kit/text/words"
	"ganglion/sdk/lang"
)

const (
	// maxSteps is the most changes in a fix. Past that, which one mended it is a guess.
	maxSteps = 6
	// maxHeld are remembered, since some will turn out to be no part of it.
	maxHeld = 24

	commandCharacters = 2000
	editCharacters    = 240
)

// A Step is one change: a command, or an edit of a file. It holds no secret.
type Step struct {
	Dir string `json:"dir,omitempty"`
	// Text is the command, or what the edit changed.
	Text string `json:"text"`
	File string `json:"file,omitempty"`
}

// Edit is a change to a file, whose name may be from a folder.
func Edit(dir, file, change string) Step {
	dir = filepath.ToSlash(dir)
	return Step{Dir: dir, File: command.Within(dir, filepath.ToSlash(file)), Text: lang.Clip(lang.OneLine(change), editCharacters)}
}

// Command gives a line's step as the changes that it makes. A look makes none.
func Command(dir string, step command.Step) (steps []Step) {
	dir = redact.Secrets(dir)
	for _, file := range step.Edited {
		steps = append(steps, Edit(dir, redact.Secrets(file), redact.Secrets(gist(step.Edit))))
	}
	if steps == nil && step.Changes() {
		steps = append(steps, Step{Dir: dir, Text: lang.Clip(redact.Secrets(step.Text), commandCharacters)})
	}
	return steps
}

var replacing = words.NewPattern(`(?s)\.replace\((.*?)\)\)?(?:\n|$)`)

// gist is what a program that edits a file replaces, without the lines that open and write it.
func gist(edit string) string {
	var replaced []string
	for _, match := range replacing().FindAllStringSubmatch(edit, -1) {
		replaced = append(replaced, "replace("+match[1]+")")
	}
	if replaced == nil || !strings.Contains(edit, "write") || !strings.Contains(edit, "read") || strings.Contains(edit, "old") {
		return edit
	}
	return strings.Join(replaced, "; ")
}

// Add appends changes to those since a failure. One that undoes an earlier one takes that away.
func Add(steps []Step, more ...Step) []Step {
	for _, next := range more {
		kept := slices.DeleteFunc(slices.Clone(steps), next.undoes)
		if len(kept) == len(steps) && !slices.Contains(steps, next) && len(steps) <= maxHeld {
			kept = append(kept, next)
		}
		steps = kept
	}
	return steps
}

// Without drops changes that turned out to fail.
func Without(steps, failed []Step) []Step {
	return slices.DeleteFunc(steps, func(step Step) bool { return slices.Contains(failed, step) })
}

var (
	uninstalls = words.NewPattern(`^(.*?)\b(?:uninstall|remove|rm)\b(?: +-\S+)* +(.+)$`)
	reverts    = words.NewPattern(`^git (?:checkout(?: HEAD)? --|checkout|restore) +(.+)$`)
)

func (s Step) undoes(earlier Step) bool {
	if s.File != "" {
		return false
	}
	if match := reverts().FindStringSubmatch(s.Text); match != nil {
		return earlier.File != "" && slices.ContainsFunc(strings.Fields(match[1]), func(name string) bool {
			return name == "." || command.Within(s.Dir, name) == earlier.File
		})
	}
	match := uninstalls().FindStringSubmatch(s.Text)
	if match == nil {
		return false
	}
	if match[1] == "" {
		return earlier.File == command.Within(s.Dir, match[2]) // A scratch file is deleted.
	}
	return earlier.File == "" && strings.HasPrefix(earlier.Text, match[1]) && strings.HasSuffix(earlier.Text, " "+match[2]) && !uninstalls.In(earlier.Text)
}

// MainStep gives the step that a line is for: the last that does more than look or handle files. It is -1 for no steps.
func MainStep(steps []command.Step) int {
	for _, fits := range []func(command.Step) bool{
		func(step command.Step) bool { return step.Changes() && !step.IsChore() && step.Edited == nil },
		command.Step.Changes,
	} {
		for i, step := range slices.Backward(steps) {
			if fits(step) {
				return i
			}
		}
	}
	return len(steps) - 1
}

// MainCommand is that step's text.
func MainCommand(line string) string {
	steps := command.Steps(line)
	if at := MainStep(steps); at >= 0 {
		return steps[at].Text
	}
	return line
}

// isUnder reports whether a path is a folder or lies in it.
func isUnder(name, folder string) bool {
	return name == folder || strings.HasPrefix(name, strings.TrimSuffix(folder, "/")+"/") || folder == "." && !path.IsAbs(name)
}
