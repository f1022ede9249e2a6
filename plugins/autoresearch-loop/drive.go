package loop

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"ganglion/kit/job"
	"ganglion/kit/run"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxAgentErrors = 3
	// outageWait, times the errors so far, lets a provider's outage pass before the next attempt in the Gateway.
	outageWait = 2 * time.Minute
)

var fileTools = []string{"read", "ls", "write", "edit", "apply_patch"}

// drive is a run in the hands of the one process that has its lease.
type drive struct {
	*service
	*record
	taken *job.Run[record]

	counted     time.Time // Until when Seconds has been counted.
	onBench     string
	verified    int
	pastLessons []string
	// listener gets the baseline's outcome if the call that started the run is still waiting for it.
	listener chan error
}

func (s *service) newDrive(taken *job.Run[record]) *drive {
	return &drive{service: s, record: taken.Record, taken: taken, counted: time.Now()}
}

// take leases a run, and reads it afresh.
func (s *service) take(ctx context.Context, r *record, patience time.Duration) (*drive, error) {
	taken, err := r.store().Take(ctx, r.key(), patience)
	if err != nil {
		return nil, explainStore(r.ID, err)
	}
	return s.newDrive(taken), nil
}

func (d *drive) explain(err error) *sdk.Error { return sdk.Explain(err, d.Origin.Lang) }

// save stores the run. The mirror is only a copy for other tools, so a failure to write it fails nothing.
func (d *drive) save() error {
	if err := d.taken.Save(); err != nil {
		return err
	}
	if err := d.mirror(d.record); err != nil {
		fmt.Fprintln(os.Stderr, "loop", d.ID, "was not mirrored:", err)
	}
	return nil
}

// checkpoint saves the run with the time that it has worked.
func (d *drive) checkpoint() error {
	d.Seconds += time.Since(d.counted).Seconds()
	d.counted = time.Now()
	return d.save()
}

// work readies the run, does some or all of its attempts, and ends it if it should end.
func (d *drive) work(ctx context.Context, attempts func(context.Context) error) error {
	left := time.Duration((d.Settings.MaxMinutes*60 - d.Seconds + d.Spent.Seconds) * float64(time.Second))
	ending := d.taken.DriveFor(ctx, left, func(ctx context.Context) error {
		if err := d.ready(ctx); err != nil {
			return err
		}
		return attempts(ctx)
	})
	err := ending.Err
	switch {
	case err == nil && d.stopReason() != "":
		return d.finish(ctx, d.stopReason(), nil)
	case ending.Cause == job.Stopped:
		return d.finish(ctx, api.StoppedByUser, nil)
	case ending.Cause == job.OutOfTime:
		return d.finish(ctx, api.TimeBudget, nil)
	case ending.Cause == job.Done:
		d.Status = api.Waiting
		return d.checkpoint()
	case ending.Cause == job.Interrupted:
		return errors.Join(err, d.pause())
	case d.Mode == "" && sdk.HasCode(err, sdk.InvalidInput):
		return errors.Join(err, d.finish(ctx, api.CannotJudge, err))
	}
	return errors.Join(err, d.finish(ctx, api.Fault, err))
}

// pause counts the time and the tokens of an attempt that was cut short, and nothing else of it.
func (d *drive) pause() error {
	tokens, estimated := d.Tokens, d.TokensEstimated
	if err := d.taken.Reload(); err != nil {
		return err
	}
	d.Tokens = tokens
	d.TokensEstimated = estimated
	return d.checkpoint()
}

func (d *drive) ready(ctx context.Context) error {
	// An agent with file tools only has no use for a set-up.
	if err := d.furnish(ctx, d.edits(), d.Editor != gateway || d.config.AllowExec); err != nil {
		return err
	}
	if err := d.furnish(ctx, d.bench(), true); err != nil {
		return err
	}
	if d.Worktree = d.edits().WorkDir(); d.Mode != "" {
		return nil
	}
	if err := d.baseline(ctx); err != nil {
		d.Mode = ""
		return err
	}
	d.VerifyRuns += d.verified
	if err := d.checkpoint(); err != nil {
		return err
	}
	if !d.heard(nil) && d.Editor != byCaller {
		d.tell(ctx, d.Judging(), d.Editor == gateway)
	}
	return nil
}

func (d *drive) heard(outcome error) bool {
	select {
	case d.listener <- outcome:
		return true
	default:
		return false
	}
}

// streak counts the last attempts that are of one kind.
func (d *drive) streak(result api.Result) (count int) {
	for _, attempt := range slices.Backward(d.History[d.Spent.Attempts:]) {
		if attempt.Result != result {
			break
		}
		count++
	}
	return count
}

func (d *drive) stopReason() api.StopReason {
	withoutGain := 0
	for _, attempt := range d.History[d.Spent.Attempts:] {
		switch attempt.Result {
		case api.Keep:
			withoutGain = 0
		case api.Discard, api.Rejected:
			withoutGain++
		}
	}
	budget := job.Budget{MaxTokens: d.Settings.MaxTokens, Tokens: d.Tokens - d.Spent.Tokens}
	switch s := d.Settings; {
	case d.Iteration > 0 && d.History[d.Iteration-1].Reason == api.Passes:
		return api.Converged
	case d.streak(api.Crash) > s.ConvergenceThreshold:
		return api.ConsecutiveFailures
	case d.streak(api.AgentError) >= min(maxAgentErrors, s.MaxIterations):
		return api.AgentFailed
	case d.Iteration >= s.MaxIterations:
		return api.MaxIterations
	case withoutGain >= s.Plateau:
		return api.Plateau
	case budget.Exhausted():
		return api.TokenBudget
	}
	return ""
}

// untilDone has the agent make every attempt.
func (d *drive) untilDone(ctx context.Context) error {
	if _, err := d.shelveEdits(ctx); err != nil {
		return err
	}
	if err := d.edits().Reset(ctx, d.Head, d.startingTree()); err != nil {
		return err
	}
	for d.stopReason() == "" {
		if d.Editor == gateway {
			if err := job.Sleep(ctx, time.Duration(d.streak(api.AgentError))*outageWait); err != nil {
				return err
			}
		}
		reply, agentErr := d.askAgent(ctx)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if sdk.HasCode(agentErr, sdk.Canceled) {
			return agentErr
		}
		if _, err := d.judgeEdits(ctx, run.LastLine(reply), agentErr); err != nil {
			return err
		}
	}
	return nil
}

func (d *drive) askAgent(ctx context.Context) (string, error) {
	turn := sdk.AgentTurn{Prompt: d.brief(ctx), Dir: d.edits().WorkDir(), Tools: fileTools, Confine: true, AgentCmd: d.AgentCmd}
	if d.config.AllowExec {
		turn.Tools = append(slices.Clip(fileTools), "exec", "process")
	}
	ctx, cancel := context.WithTimeout(ctx, time.Duration(d.config.AttemptMinutes*float64(time.Minute)))
	defer cancel()
	reply, err := sdk.RunAgent.Call(ctx, d.host, d.Origin, turn)
	tokens, estimated := job.CountTokens(turn.Prompt, reply)
	if err == nil || !estimated { // A call that failed may have cost nothing.
		d.Tokens += tokens
		d.TokensEstimated = d.TokensEstimated || estimated
	}
	return reply.Text, err
}

// tell shows a line in the terminal, and sends it to the owner's chat if it is news. Neither may fail the run.
func (d *drive) tell(ctx context.Context, text lang.Text, news bool) {
	if d.Editor == agentCmd {
		_, _ = sdk.Progress.Call(ctx, d.host, d.Origin, sdk.Notice{Text: d.say(text)})
	}
	if d.Editor == gateway && news {
		_, _ = sdk.Notify.Call(ctx, d.host, d.Origin, sdk.Notice{Text: d.say(text), Topic: d.ID})
	}
}

func (d *drive) report(ctx context.Context, attempt api.Attempt) {
	if attempt.Result != api.Keep {
		d.tell(ctx, attempt.Line(), false)
		return
	}
	text := attempt.Line()
	if d.Editor == gateway {
		text = lang.Lines(lang.T("Loop %s ", "迭代 %s ", d.ID).Then(text), d.Progress())
	}
	d.tell(ctx, text, true)
	d.noteKeep(ctx, attempt)
}
