// Package jobs says which jobs there are and where each stands, and adds, removes, pauses and resumes them.
package jobs

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/checklist"
	"ganglion/plugins/heartbeat/internal/schedule"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// The limits of a checklist.
const (
	MaxChecklistBytes = 256 << 10
	MaxJobs           = 200
)

// Where a job comes from.
const (
	Builtin       = "builtin"
	FromConfig    = "config"
	FromChecklist = "checklist"
)

// A Routine is the work of a built-in job. It never fails: what goes wrong is in the outcome.
type Routine interface {
	Run(ctx context.Context, caller sdk.Caller, now time.Time) api.Ran
}

// A Resumer is a Routine with pauses of its own, which end when the owner resumes it.
type Resumer interface {
	Resume(ctx context.Context) error
}

// A Job is a routine of ours, or a job of the user's.
type Job struct {
	api.Job
	Key    string // Its name in the state.
	Source string
	When   schedule.Schedule
	// Doubt is why an import leaves it paused.
	Doubt lang.Text
	// Unconfirmed is set by an import that has no yes for it, and HasYes by one that has just had one.
	Unconfirmed *Unconfirmed
	HasYes      bool
	// Off and Routine are for a built-in job.
	Off     bool
	Routine Routine
}

// New reads a job's schedule. With an error, the job is whole but for When.
func New(written api.Job, source string) (Job, error) {
	when, err := schedule.Parse(written.Schedule)
	return Job{Job: written, Key: words.Canonical(written.Name), Source: source, When: when}, err
}

// Fingerprint changes with anything that the job would do.
func (j Job) Fingerprint() string {
	parts := []string{j.Prompt, j.Command, j.If, j.Check, j.Dir}
	return fmt.Sprintf("%016x", xxhash.Sum64String(strings.Join(parts, "\x00")))
}

// NeedsReading reports a command that has had no yes, and whose name or file says more than code knows.
func (j Job) NeedsReading() bool {
	return j.Command != "" && j.Unconfirmed.IsUntried() && !checklist.SaysOnlyTopics(j.Name+"\n"+j.Unconfirmed.Top)
}

func (j Job) isBuiltin() bool { return j.Source == Builtin }

// Index gives the place of the job with a key, or -1.
func Index(all []Job, key string) int {
	return slices.IndexFunc(all, func(j Job) bool { return j.Key == key })
}

func indexNamed(all []Job, name string) int {
	return slices.IndexFunc(all, func(j Job) bool { return checklist.IsNamed(j.Name, name) })
}

// Validate checks that a job of the user's can join the others.
func (j Job) Validate(others []Job) error {
	hasCommand := j.Command != ""
	hasPrompt := strings.TrimSpace(j.Prompt) != ""
	switch {
	case hasCommand == hasPrompt:
		return sdk.Fail(sdk.InvalidInput,
			lang.T("a job needs either a command or a prompt", "定时作业需要 command 或 prompt，且只能有其中一个"),
			lang.T("Give one of them.", "请给出其中一个。"))
	case Index(others, j.Key) >= 0:
		return sdk.Fail(sdk.InvalidInput,
			lang.T("another job is named %q", "已有名为 %q 的定时作业", j.Name),
			lang.T("Choose another name.", "请换一个名字。"))
	case len(slices.DeleteFunc(slices.Clone(others), Job.isBuiltin)) >= MaxJobs:
		return sdk.Fail(sdk.InvalidInput,
			lang.T("there are more than %d jobs", "定时作业超过了 %d 个", MaxJobs),
			lang.T("Remove some.", "请删除一些。"))
	}
	return nil
}

// ReadBack gives a job as the checklist will read it once it is written there. It refuses one whose commands would change.
func ReadBack(j api.Job) (api.Job, error) {
	if sections := checklist.Parse(checklist.Render(j)); len(sections) == 1 {
		back := sections[0]
		if back.Problem == nil && back.Command == j.Command && back.If == j.If && back.Check == j.Check && back.Dir == j.Dir {
			return back.Job, nil
		}
	}
	return j, sdk.Fail(sdk.InvalidInput,
		lang.T("a job's name, schedule and commands must each be one plain line", "定时作业的名称、时间安排和命令都必须是单独的一行"),
		lang.T("Put a longer command in a script.", "较长的命令请写成脚本。"))
}

// CheckSize refuses a checklist that would be too large to read again.
func CheckSize(text string) error {
	if len(text) <= MaxChecklistBytes {
		return nil
	}
	return sdk.Fail(sdk.InvalidInput,
		lang.T("the checklist would pass %d KB", "清单将超过 %d KB", MaxChecklistBytes>>10),
		lang.T("Remove some jobs.", "请删除一些定时作业。"))
}
