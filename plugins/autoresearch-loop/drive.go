package loop

import (
	"context"
	"errors"
	"slices"
	"time"

	"ganglion/kit/job"
	"ganglion/kit/run"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// leasePatience outlasts a driver whose host has just died.
	leasePatience  = 3 * time.Second
	maxAgentErrors = 3
	// outageWait, times the errors so far, lets a provider's outage pass before the next attempt in the Gateway.
	outageWait = 2 * time.Minute
	// bytesPerToken is for an agent that does not count its tokens.
	bytesPerToken = 4
)

var (
	errTimeUp = errors.New("the run's time is up")
	fileTools = []string{"read", "ls", "write", "edit", "apply_patch"}
)

// drive is a run in the hands of the one process that has its lease.
type drive struct {
	*service
	*record
	release func()

	counted     time.Time // Until when Seconds has been counted.
	onBench     string
	verified    int
	pastLessons []string
	// listener gets the baseline's outcome if the call that started the run is still waiting for it.
	listener chan error
}

// take leases a run, and reads it afresh.
func (s *service) take(ctx context.Context, r *record, patience time.Duration) (*drive, error) {
	release, err := r.lease().Take(ctx, patience)
	if errors.Is(err, job.ErrHeld) {
		return nil, sdk.Fail(sdk.Unavailable, lang.T("%s is running, and a repository has one run at a time", "%s 正在运行，而一个仓库同时只能有一次迭代", r.ID), lang.T("Wait for it, or stop it: say “stop autoresearch”, or run `ganglion loop stop %s`.", "请等它结束，或先停止：说“停止迭代”，或运行 `ganglion loop stop %s`。", r.ID))
	} else if err != nil {
		return nil, err
	}
	if r, err = load(r.dir); err != nil {
		release()
		return nil, err
	}
	return &drive{service: s, record: r, release: release, counted: time.Now()}, nil
}

func (d *drive) explain(err error) *sdk.Error { return sdk.Explain(err, d.Origin.Lang) }

func (d *drive) checkpoint() error {
	d.Seconds, d.counted = d.Seconds+time.Since(d.counted).Seconds(), time.Now()
	return d.save(d.record)
}

// work readies the run, does some or all of its attempts, and ends it if it should end.
func (d *drive) work(ctx context.Context, attempts func(context.Context) error) error {
	stoppable, cancel := d.lease().Watch(ctx)
	defer cancel()
	left := time.Duration((d.Settings.MaxMinutes*60 - d.Seconds + d.Spent.Seconds) * float64(time.Second))
	limited, cancel := context.WithTimeoutCause(stoppable, left, errTimeUp)
	defer cancel()
	err := d.ready(limited)
	if err == nil {
		err = attempts(limited)
	}
	switch cause := context.Cause(limited); {
	case err == nil && d.stopReason() != "":
		return d.finish(ctx, d.stopReason(), nil)
	case errors.Is(cause, job.ErrStopped):
		return d.finish(ctx, api.StoppedByUser, nil)
	case errors.Is(cause, errTimeUp):
		return d.finish(ctx, api.TimeBudget, nil)
	case err == nil:
		d.Status = api.Waiting
		return d.checkpoint()
	case ctx.Err() != nil || sdk.HasCode(err, sdk.Canceled):
		return errors.Join(err, d.pause())
	case d.Mode == "" && sdk.HasCode(err, sdk.InvalidInput):
		return errors.Join(err, d.finish(ctx, api.CannotJudge, err))
	}
	return errors.Join(err, d.finish(ctx, api.Fault, err))
}

// pause counts the time and the tokens of an attempt that was cut short, and nothing else of it.
func (d *drive) pause() error {
	stored, err := load(d.dir)
	if err != nil {
		return err
	}
	stored.Tokens, stored.TokensEstimated, d.record = d.Tokens, d.TokensEstimated, stored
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
	case s.MaxTokens > 0 && d.Tokens-d.Spent.Tokens >= s.MaxTokens:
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
	if reply.Tokens == 0 && err == nil {
		reply.Tokens, d.TokensEstimated = (len(turn.Prompt)+len(reply.Text))/bytesPerToken, true
	}
	d.Tokens += reply.Tokens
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
