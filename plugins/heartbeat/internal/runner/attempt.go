package runner

import (
	"context"
	"time"

	"ganglion/kit/check"
	"ganglion/kit/run"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/jobs"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// attempt is one run of a job: its precondition, its work and its check.
type attempt struct {
	runner  *Runner
	caller  sdk.Caller
	now     time.Time
	job     api.Job
	command run.Command // With all but the line to run.
	// unconfirmed has the model first read whether the job is meant.
	unconfirmed *jobs.Unconfirmed
	// needsReading has a model read that of a command, which has no turn of its own.
	needsReading bool
}

func (a attempt) run(ctx context.Context) api.Ran {
	if a.job.If != "" {
		if receipt := a.shell(ctx, a.job.If); !receipt.Passed() {
			return a.unmetPrecondition(receipt)
		}
	}
	var read api.Ran
	if a.needsReading && a.runner.Budget.AllowsAny(ctx, a.caller) {
		if read = a.haveItRead(ctx); !read.FoundMeant {
			return read
		}
	}
	ran := a.work(ctx)
	ran.FoundMeant = read.FoundMeant
	if !ran.Status.Succeeded() || a.job.Check == "" {
		return ran
	}
	return a.check(ctx, ran)
}

// unmetPrecondition tells a precondition that said no from one that could not answer.
func (a attempt) unmetPrecondition(receipt sdk.Receipt) api.Ran {
	if receipt.TimedOut || run.DidNotStart(receipt) || wallIn(receipt.Output) != "" {
		return a.failure(api.Failed, lang.T("the precondition", "前提命令"), receipt)
	}
	return a.outcome(api.Skipped, lang.T("its precondition does not hold", "前提条件不成立"), receipt)
}

func (a attempt) work(ctx context.Context) api.Ran {
	if a.job.Command == "" {
		return a.prompt(ctx)
	}
	receipt := a.shell(ctx, a.job.Command)
	if !receipt.Passed() {
		return a.failure(api.Failed, lang.T("the command", "命令"), receipt)
	}
	return api.Ran{Status: api.Done, Receipt: receipt}
}

// check has the last word on work that seemed to succeed.
func (a attempt) check(ctx context.Context, ran api.Ran) api.Ran {
	receipt := a.shell(ctx, a.job.Check)
	ran.Check = &receipt
	if receipt.Passed() {
		ran.Status = api.Done
		return ran
	}
	missed := a.failure(api.NotDone, lang.T("the check", "检查命令"), receipt)
	// A page that says "please log in" often comes with an exit code of 0.
	if sign := wallIn(ran.Receipt.Output); sign != "" {
		missed = a.blocked(sign, ran.Receipt)
		ran.Check = nil
	}
	ran.Status = missed.Status
	return ran.Because(missed.Why(), a.caller.Lang)
}

func (a attempt) shell(ctx context.Context, line string) sdk.Receipt {
	receipt, err := check.OnDisk(a.command.Dir).Follow(line).Receipt(ctx, a.runner.Commands, a.command)
	if err != nil {
		receipt.Output = err.Error()
	}
	return run.ForStorage(receipt, ReceiptCharacters, secretsOf(a.job)...)
}

// failure tells a wall, which trying again would only knock on, from any other.
func (a attempt) failure(status api.Outcome, what lang.Text, receipt sdk.Receipt) api.Ran {
	if sign := wallIn(receipt.Output); sign != "" {
		return a.blocked(sign, receipt)
	}
	if receipt.TimedOut {
		return a.outcome(api.Failed, what.Then(lang.T(" timed out after %s", "在 %s 后超时", a.command.Timeout)), receipt)
	}
	return a.outcome(status, what.Then(lang.T(" failed", "失败了")), receipt)
}

func (a attempt) blocked(sign string, receipt sdk.Receipt) api.Ran {
	reason := lang.T("it needs a login, a key or a permission (“%s”)", "需要登录、密钥或权限（“%s”）", sign)
	return a.outcome(api.Blocked, reason, receipt)
}

func (a attempt) outcome(status api.Outcome, reason lang.Text, receipt sdk.Receipt) api.Ran {
	return api.Ran{Status: status, Receipt: receipt}.Because(reason, a.caller.Lang)
}
