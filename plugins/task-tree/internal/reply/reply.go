// Package reply reads what a model answered, however loosely it kept to the form.
package reply

import (
	"cmp"
	"strings"

	"ganglion/kit/text/words"
)

// The languages.
const (
	Python = "python"
	Shell  = "shell"
)

// Block is code in one language.
type Block struct {
	Language string `json:"language"`
	Code     string `json:"code"`
}

// Subtask is a part of a split.
type Subtask struct {
	Title string `json:"title"`
	Check string `json:"check,omitempty"`
	// After holds the places, from 1, of earlier subtasks.
	After []int `json:"after,omitempty"`
}

// Reply is the parts that were found. Code that waits for approval is stored in this form.
type Reply struct {
	Script   []Block   `json:"script,omitempty"`
	Subtasks []Subtask `json:"subtasks,omitempty"`
	// Looks means that Script only shows something, and is no try at the task.
	Looks bool `json:"looks,omitempty"`
	// Steps are a list for a person.
	Steps   []string `json:"-"`
	Error   string   `json:"error,omitempty"`
	Message string   `json:"message,omitempty"`
	// Unclosed means that the last script or subtask ran to the end of the reply.
	Unclosed bool `json:"-"`
	// Prose is what a reply with no script and no subtasks says instead.
	Prose string `json:"-"`
}

// Code is the script's blocks as one text.
func (r Reply) Code() string {
	var parts []string
	for _, block := range r.Script {
		parts = append(parts, block.Code)
	}
	return strings.Join(parts, "\n")
}

var thinking = words.NewPattern(`(?is)<think(?:ing)?>.*?(?:</think(?:ing)?>|$)|^[^<]*</think>`)

var unfinishedTag = words.NewPattern(`(?i)<unfinished\s*/?>`)

// SaysUnfinished reports whether a reply says that the goal is not met yet.
func SaysUnfinished(text string) bool { return unfinishedTag.In(thinking().ReplaceAllString(text, "")) }

// Parse never fails. A reply with nothing usable has no script and no subtasks.
func Parse(text string) (r Reply) {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	text = strings.ReplaceAll(text, "\x00", "")
	text = thinking().ReplaceAllString(text, "")
	all, outside := elements(text)
	var looks []element
	for _, e := range all {
		switch e.name {
		case "look":
			looks = append(looks, e)
		case "todo":
			r.addStep(e)
		case "error":
			r.Error = cmp.Or(strings.TrimSpace(e.body), r.Error)
		case "msg":
			r.Message = cmp.Or(strings.TrimSpace(e.body), r.Message)
		case "task":
			r.addSubtask(e)
		default:
			r.addBlock(e)
		}
	}
	// A script beside a look was written without what that will show.
	if looks != nil {
		r = Reply{Looks: true, Error: r.Error}
		for _, e := range looks {
			r.addLook(e)
		}
	}
	if r.Script == nil && r.Subtasks == nil && r.Steps == nil {
		r.addFenced(outside)
	}
	if r.Script == nil && r.Subtasks == nil {
		r.Prose = strings.TrimSpace(strings.TrimSpace(outside) + "\n" + r.Message)
	}
	return r
}
