// Package api is what other plugins may import of experiment-notes: its operations and their types.
package api

import (
	"slices"
	"strings"
	"time"

	"ganglion/sdk"
)

// Record is a line of expnote.py's files: an experiment, or with a Source a lesson.
type Record struct {
	ID        string   `json:"id"`
	Timestamp string   `json:"timestamp"`
	Task      string   `json:"task,omitempty"`
	Outcome   string   `json:"outcome,omitempty"`
	Attempt   *Attempt `json:"attempt,omitempty"`
	Result    *Result  `json:"result,omitempty"`
	Tags      []string `json:"tags"`
	Lesson    string   `json:"lesson"`
	Source    string   `json:"source,omitempty"`

	// The rest is ours. Agent is set on an automatic note, which only that agent sees until it is shared.
	Agent    string `json:"agent,omitempty"`
	ByModel  bool   `json:"by_model,omitempty"` // Logged by a model, and not by the user's own hand.
	Project  string `json:"project,omitempty"`
	Replaces string `json:"replaces,omitempty"` // An earlier note on the same error, which had no fix that works.
}

// Rewritten gives a copy in which each of the record's texts has passed through change.
func (r Record) Rewritten(change func(string) string) Record {
	r.Tags = append([]string{}, r.Tags...)
	texts := []*string{&r.Task, &r.Lesson, &r.Project}
	if r.Attempt != nil {
		r.Attempt = new(*r.Attempt)
		texts = append(texts, &r.Attempt.Command, &r.Attempt.Description)
	}
	if r.Result != nil {
		r.Result = new(*r.Result)
		texts = append(texts, &r.Result.Error, &r.Result.Fix)
	}
	for i := range r.Tags {
		texts = append(texts, &r.Tags[i])
	}
	for _, text := range texts {
		*text = change(*text)
	}
	return r
}

// Texts gives each of them.
func (r Record) Texts() (texts []string) {
	r.Rewritten(func(text string) string {
		texts = append(texts, text)
		return text
	})
	return texts
}

// LoopTag marks the notes that autoresearch-loop writes, and starts their description. They also have the run's id as a tag.
const LoopTag = "autoresearch"

// IsOfLoop reports whether a run wrote the record. It is advice only to a later run in the same repository.
func (r Record) IsOfLoop() bool {
	return slices.Contains(r.Tags, LoopTag) && r.Attempt != nil && strings.HasPrefix(r.Attempt.Description, LoopTag+": ")
}

// Attempt is what was tried.
type Attempt struct {
	Command     string `json:"command"`
	Description string `json:"description"`
}

// Result is what came of it.
type Result struct {
	Error string `json:"error"`
	Fix   string `json:"fix"`
}

// Note is a record with its standing.
type Note struct {
	Record
	Count   int  `json:"count"`  // 1, and 1 more for each time that its error or its correction came again.
	Helped  int  `json:"helped"` // How often it was offered and success followed.
	Failed  int  `json:"failed"` // How often it was offered and the same failure followed.
	Retired bool `json:"retired,omitempty"`
	Shared  bool `json:"shared,omitempty"`
	// Withheld is set on a note of the user's own that holds words which were forgotten, made P0 or corrected.
	Withheld bool `json:"withheld,omitempty"`
}

const terminal = sdk.CLI | sdk.MCP

// The operations. All are the owner's.
var (
	Log = sdk.Op[LogInput, Logged]{
		Name:    "notes.log",
		Summary: "Record an attempt and how it went", Plain: true,
		Surfaces: sdk.Everywhere, Effect: sdk.Adds,
		OwnerOnly: true,
		Output:    "error",
		Examples:  []string{`notes log --task 安装依赖 --outcome failure --cmd "npm ci" --error "no lockfile" --fix "改用 pnpm" --tags node`},
	}
	Search = sdk.Op[SearchInput, Notes]{
		Name:      "notes.search",
		Summary:   "Find notes by text or a pasted error",
		Surfaces:  sdk.Everywhere,
		Arg:       "query",
		OwnerOnly: true,
		ReadOnly:  true,
		Advertise: []string{"query"},
		Examples:  []string{"notes search lockfile"},
	}
	Similar = sdk.Op[SimilarInput, Notes]{
		Name:    "notes.similar",
		Summary: "Rank past experiments like a task", Plain: true,
		Surfaces:  sdk.Everywhere,
		Arg:       "task",
		OwnerOnly: true,
		ReadOnly:  true,
		Advertise: []string{"task"},
		Examples:  []string{"notes similar 给前端项目装依赖"},
	}
	Lessons = sdk.Op[LessonsInput, LessonList]{
		Name:    "notes.lessons",
		Summary: "List the latest lessons", Plain: true,
		Surfaces:  sdk.Everywhere,
		OwnerOnly: true,
		ReadOnly:  true,
		Advertise: []string{"tag"},
		Examples:  []string{"notes lessons --tag node"},
	}
	Stats = sdk.Op[sdk.None, Statistics]{
		Name:      "notes.stats",
		Summary:   "Count the notes, and name lines that cannot be read",
		Surfaces:  terminal,
		OwnerOnly: true,
		ReadOnly:  true,
		Examples:  []string{"notes stats"},
	}
	Distill = sdk.Op[DistillInput, Distilled]{
		Name:     "notes.distill",
		Summary:  "Keep a lesson; with none, propose some",
		Surfaces: sdk.Everywhere, Effect: sdk.Adds,
		OwnerOnly: true,
		Advertise: []string{"tags", "lesson"},
		Examples:  []string{"notes distill --tags node --lesson 先看锁文件", "notes distill"},
	}
	Match = sdk.Op[MatchInput, Matches]{
		Name:      "notes.match",
		Summary:   "Show what the agent would be told on a failure",
		Surfaces:  terminal,
		OwnerOnly: true,
		ReadOnly:  true,
		Output:    "error",
		Examples:  []string{`notes match --cmd "python app.py" --error "ModuleNotFoundError: No module named 'yaml'"`},
	}
	Observe = sdk.Op[ObserveInput, Observed]{
		Name:     "notes.observe",
		Summary:  "Report a command that you ran, failed or not; gives a known fix, and learns what mends an error",
		Surfaces: terminal, Effect: sdk.Adds,
		OwnerOnly: true,
		Output:    "output",
		Examples: []string{
			`notes observe --cmd "npm ci" --exit-code 1 --output "npm error code EUSAGE"`,
			`notes observe --edited src/app.js --change "import fs from node:fs"`,
		},
	}
	Prune = sdk.Op[PruneInput, Pruned]{
		Name:     "notes.prune",
		Summary:  "Retire notes that are long unused; the shared files stay as they are",
		Surfaces: terminal, Effect: sdk.Changes,
		OwnerOnly: true,
		Examples:  []string{"notes prune --days 365 --dry-run"},
	}
	Share = sdk.Op[IDInput, Note]{
		Name:     "notes.share",
		Summary:  "Let every agent see an automatic note",
		Surfaces: terminal, Effect: sdk.Changes,
		Arg:       "id",
		OwnerOnly: true,
		Examples:  []string{"notes share exp_0123456789ab"},
	}
	Restore = sdk.Op[IDInput, Note]{
		Name:     "notes.restore",
		Summary:  "Bring a retired note back",
		Surfaces: terminal, Effect: sdk.Adds,
		Arg:       "id",
		OwnerOnly: true,
		Examples:  []string{"notes restore exp_0123456789ab"},
	}
	Forget = sdk.Op[IDInput, Forgotten]{
		Name:    "notes.forget",
		Summary: "Delete a note, here and wherever it syncs", Plain: true,
		Surfaces: sdk.Everywhere, Effect: sdk.Changes,
		Arg:       "id",
		OwnerOnly: true,
		Examples:  []string{"notes forget exp_0123456789ab"},
	}
	Sync = sdk.Op[SyncInput, Synced]{
		Name:         "sync",
		Summary:      "Share notes and lessons through a git remote",
		Surfaces:     sdk.CLI,
		Arg:          "remote",
		RunsCommands: true,
		Timeout:      10 * time.Minute,
		Examples:     []string{"sync ~/shared/notes.git", "sync --memories"},
	}
)

// LogInput is the input of Log.
type LogInput struct {
	Task        string `json:"task" jsonschema:"minLength=1,maxLength=50000" jsonschema_description:"What was to be done."`
	Outcome     string `json:"outcome" jsonschema:"enum=success,enum=failure,enum=partial" jsonschema_description:"How it went."`
	Tags        string `json:"tags,omitempty" jsonschema:"maxLength=2000" jsonschema_description:"Tags, separated by commas."`
	Cmd         string `json:"cmd,omitempty" jsonschema:"maxLength=50000" jsonschema_description:"The command that was run."`
	Description string `json:"description,omitempty" jsonschema:"maxLength=50000" jsonschema_description:"What was tried; the task by default."`
	Error       string `json:"error,omitempty" jsonschema:"maxLength=50000" jsonschema_description:"The error, as printed."`
	Fix         string `json:"fix,omitempty" jsonschema:"maxLength=50000" jsonschema_description:"What made it work."`
	Lesson      string `json:"lesson,omitempty" jsonschema:"maxLength=50000" jsonschema_description:"What to do next time."`
}

// SearchInput is the input of Search.
type SearchInput struct {
	Query   string `json:"query" jsonschema:"maxLength=50000" jsonschema_description:"Text to find, in any letter case."`
	Retired bool   `json:"retired,omitempty" jsonschema_description:"Only the notes and lessons that are no longer offered."`
	Limit   int    `json:"limit,omitempty" jsonschema:"minimum=1,maximum=1000,default=10" jsonschema_description:"The most results to give."`
}

// SimilarInput is the input of Similar.
type SimilarInput struct {
	Task  string `json:"task" jsonschema:"minLength=1,maxLength=50000" jsonschema_description:"The task, in Chinese or English."`
	Limit int    `json:"limit,omitempty" jsonschema:"minimum=1,maximum=1000,default=5" jsonschema_description:"The most results to give."`
}

// LessonsInput is the input of Lessons.
type LessonsInput struct {
	Tag   string `json:"tag,omitempty" jsonschema_description:"Only lessons with this tag."`
	Limit int    `json:"limit,omitempty" jsonschema:"minimum=1,maximum=1000,default=20" jsonschema_description:"The most from experiments, and the most distilled."`
}

// DistillInput is the input of Distill.
type DistillInput struct {
	Tags   string `json:"tags,omitempty" jsonschema:"maxLength=2000" jsonschema_description:"Tags, separated by commas."`
	Tag    string `json:"tag,omitempty" jsonschema:"maxLength=2000" jsonschema_description:"The same as --tags."`
	Lesson string `json:"lesson,omitempty" jsonschema:"maxLength=50000" jsonschema_description:"The lesson."`
}

// MatchInput is the input of Match.
type MatchInput struct {
	Cmd   string `json:"cmd,omitempty" jsonschema:"maxLength=50000" jsonschema_description:"The command that failed."`
	Error string `json:"error" jsonschema:"maxLength=1000000" jsonschema_description:"Its output."`
	Dir   string `json:"dir,omitempty" jsonschema_description:"Where it ran, since a fix in code stays with its project; by default where you are."`
}

// ObserveInput is the input of Observe.
type ObserveInput struct {
	Cmd      string `json:"cmd,omitempty" jsonschema:"maxLength=50000" jsonschema_description:"The command line, as it was run."`
	ExitCode *int   `json:"exit_code,omitempty" jsonschema_description:"Leave it out if you have none, and the output is read for a failure."`
	Output   string `json:"output,omitempty" jsonschema:"maxLength=1000000" jsonschema_description:"What it printed."`
	Dir      string `json:"dir,omitempty" jsonschema:"maxLength=4000" jsonschema_description:"Where it ran; by default where you are."`
	Session  string `json:"session,omitempty" jsonschema:"maxLength=200" jsonschema_description:"A name for one agent's or shell's work. A fix is paired only with a failure in its own session."`
	Edited   string `json:"edited,omitempty" jsonschema:"maxLength=4000" jsonschema_description:"In place of a command, a file that you changed."`
	Change   string `json:"change,omitempty" jsonschema:"maxLength=50000" jsonschema_description:"What you changed in it."`
}

// PruneInput is the input of Prune.
type PruneInput struct {
	Days   int  `json:"days,omitempty" jsonschema:"minimum=1,maximum=36500,default=180" jsonschema_description:"Retire what has not been written, seen or of help for this long."`
	DryRun bool `json:"dry_run,omitempty" jsonschema_description:"Count, and change nothing."`
}

// IDInput names one note.
type IDInput struct {
	ID string `json:"id" jsonschema:"minLength=1" jsonschema_description:"The note's id."`
}

// SyncInput is the input of Sync.
type SyncInput struct {
	Remote   string `json:"remote,omitempty" jsonschema_description:"A git URL or an absolute path; by default sync_remote in the config, else the last one used."`
	Memories bool   `json:"memories,omitempty" jsonschema_description:"Also share your P3 and P4 memories."`
}
