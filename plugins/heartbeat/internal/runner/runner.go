// Package runner does a job once, by its commands or by an agent turn, and judges what came of it.
package runner

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"ganglion/kit/config"
	"ganglion/kit/durable"
	"ganglion/kit/run"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/folder"
	"ganglion/plugins/heartbeat/internal/jobs"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// How much output a receipt keeps, in characters.
const (
	ReceiptCharacters = 600
	ReplyCharacters   = 3000 // Of a model, or of a routine.
)

// coarseClock is how far a file's time can lag the clock.
const coarseClock = 20 * time.Millisecond

// A Runner does one agent's jobs.
type Runner struct {
	Host     sdk.Host
	Commands run.Runner
	Budget   *Budget
	Folder   folder.Folder
	// Timeout is for each step of a job that has none of its own.
	Timeout time.Duration
	// Encoding is that of the commands' output.
	Encoding string
}

// Run does a job once. It never fails: what goes wrong is in the outcome.
// approved says that the owner added or resumed the job as it now reads.
func (r *Runner) Run(ctx context.Context, caller sdk.Caller, now time.Time, j jobs.Job, approved bool) api.Ran {
	if j.Routine != nil {
		limited, cancel := context.WithTimeout(ctx, r.Timeout)
		defer cancel()
		return j.Routine.Run(limited, caller, now)
	}
	nothingRan := sdk.Receipt{ExitCode: -1}
	// The model's file tools can edit the checklist, and must not get a command run that its exec could not.
	if j.Source == jobs.FromChecklist && !approved && j.Command+j.If+j.Check != "" {
		limit, err := sdk.ExecLimit.Call(ctx, r.Host, caller, sdk.None{})
		if err != nil {
			return Failed(err, caller.Lang, nothingRan)
		}
		if limit.Setting != "" {
			reason := lang.T("its commands were changed in the file, and OpenClaw limits this agent's commands (%s). "+
				"Read them, and run `ganglion heartbeat resume` in a terminal",
				"它的命令在文件中被改动过，而 OpenClaw 限制了这个智能体执行命令（%s）。请检查后在终端运行 `ganglion heartbeat resume`",
				limit.Setting)
			return api.Ran{Status: api.Blocked, Receipt: nothingRan}.Because(reason, caller.Lang)
		}
	}
	a, err := r.prepare(caller, now, j.Job)
	if err != nil {
		return Failed(err, caller.Lang, nothingRan)
	}
	if j.Unconfirmed.IsUntried() {
		a.unconfirmed = j.Unconfirmed
	}
	a.needsReading = j.NeedsReading()
	return a.run(ctx)
}

// Ask runs one agent turn for a routine, in the workspace and within the day's cap. The best that it can come to is Unverified.
func (r *Runner) Ask(ctx context.Context, caller sdk.Caller, now time.Time, turn sdk.AgentTurn) (api.Ran, sdk.ModelReply) {
	a, err := r.prepare(caller, now, api.Job{})
	if err != nil {
		return Failed(err, caller.Lang, noTurn), sdk.ModelReply{}
	}
	return a.askModel(ctx, turn)
}

// Failed is the outcome of a run that an error ended.
func Failed(err error, language lang.Code, receipt sdk.Receipt) api.Ran {
	return api.Ran{Status: api.Failed, Receipt: receipt}.Because(sdk.Cause(err), language)
}

// prepare finds the job's folder, and marks the start of its run.
func (r *Runner) prepare(caller sdk.Caller, now time.Time, j api.Job) (attempt, error) {
	dir, dirErr := r.workingDir(caller.Workspace, j.Dir)
	markErr := r.markStart()
	command := run.Command{
		Dir:      dir,
		Env:      append(os.Environ(), "GANGLION_STARTED_FILE="+r.Folder.Started(), "GANGLION_JOB="+j.Name),
		Timeout:  cmp.Or(time.Duration(j.Timeout)*time.Second, r.Timeout),
		Encoding: r.Encoding,
	}
	return attempt{runner: r, caller: caller, now: now, job: j, command: command}, errors.Join(dirErr, markErr)
}

func (r *Runner) workingDir(workspace, named string) (string, error) {
	dir, err := config.Resolve(workspace, cmp.Or(named, "."))
	_, missing := os.Stat(dir)
	if missing != nil && named == "" {
		return string(r.Folder), err // OpenClaw has not made its workspace yet, and that is not ours to do.
	}
	return dir, errors.Join(err, missing)
}

func (r *Runner) markStart() error {
	started := time.Now().Add(-coarseClock)
	writeErr := durable.WriteCache(r.Folder.Started(), nil)
	return errors.Join(writeErr, os.Chtimes(r.Folder.Started(), started, started))
}
