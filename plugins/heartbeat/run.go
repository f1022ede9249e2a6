package heartbeat

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"ganglion/kit/config"
	"ganglion/kit/durable"
	"ganglion/kit/redact"
	"ganglion/kit/run"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	receiptCharacters = 600
	replyCharacters   = 3000
	// modelTurn stands for the command in a model job's receipt.
	modelTurn = "(agent turn)"
	// coarseClock is how far a file's time can lag the clock.
	coarseClock = 20 * time.Millisecond
)

var (
	wall = words.NewPattern(`(?:\bhttp(?:/[\d.]+)?|\bstatus(?: code)?|\berror|\bcode|\breturned)[\s:="]*40[13]\b|\b40[13]\b[\s:(-]*(?:client error|forbidden|unauthori[sz]ed)|\b(?:re|h)?captchas?\b|cloudflare challenge|verify (?:that )?you are (?:a )?human` +
		`|\b(?:log ?in|sign[ -]?in|authentication) (?:is )?required|please (?:log ?in|sign[ -]?in)|not logged in|(?:session|token) (?:has |is )?expired|auth login` +
		`|(?:missing|invalid|no|incorrect) (?:\w+ )?(?:api[ _-]?key|credentials|access token)|(?:key|token|secret)['"]? (?:environment variable )?(?:is )?(?:not set|missing|required|not found|unset)|keyerror: '\w*(?:key|token)'|(?:key|token|secret): (?:unbound variable|parameter (?:null or )?not set)` +
		`|验证码|人机验证|请先?登录|需要登录|未登录|登录已?(?:过期|失效)|无权访问|(?:缺少|未设置|未配置|无效的?)\s*(?:api\s*)?(?:密钥|key|token)`)
	// testReport is a line that names a test or a place in the code, whose words say nothing of what stopped the run.
	testReport  = words.NewPattern(`(?m)^\s*(?:(?:failed|passed|error)\s+\S+(?:::|\.py\b)|--- (?:fail|pass|skip):|=== run|(?:not )?ok \d|(?:fail|pass)\s+\S*[/.]|[✓✔✕✗✖●]|(?:e\s+|>\s+)?assert|file ".*", line \d).*$|\S+::\S+|\S*captcha\S*\.(?:py|go|[jt]sx?|rb|rs|java|php)\b`)
	silence     = words.NewPattern(`^[\s\pP\pS]*(?:heartbeat_ok|no_reply)?[\s\pP\pS]*$`)
	forTheLog   = words.NewPattern("^[\\s*`]*no_reply")
	saysBlocked = words.NewPattern(`(?m)^[\s*]*blocked\**:`)
)

// wallIn gives the words with which an output asks for a login, a key or a permission.
func wallIn(output string) string {
	return wall().FindString(testReport().ReplaceAllString(words.Fold(output), ""))
}

func isSilent(reply string) bool { return silence.In(words.Fold(reply)) }

// isForUser is false too for a reply that reports its work and asks not to be sent.
func isForUser(reply string) bool { return !isSilent(reply) && !forTheLog.In(words.Fold(reply)) }

func (b *beat) outcome(status api.Outcome, reason lang.Text, receipt sdk.Receipt) api.Ran {
	return api.Ran{Status: status, Reason: b.say(reason), Receipt: receipt}
}

// run does a job once. It never fails: what goes wrong is in the outcome.
func (b *beat) run(j job, approved bool) api.Ran {
	timeout := time.Duration(cmp.Or(j.Timeout, b.config.TimeoutSeconds)) * time.Second
	if j.rhythm != nil {
		limited, cancel := context.WithTimeout(b.ctx, timeout)
		defer cancel()
		whole := b.ctx
		defer func() { b.ctx = whole }()
		b.ctx = limited
		return j.rhythm(b)
	}
	// The model's file tools can edit the checklist, and must not get a command run that its exec could not.
	if j.source == fromChecklist && !approved && j.Command+j.If+j.Check != "" {
		limit, err := sdk.ExecLimit.Call(b.ctx, b.host, b.caller, sdk.None{})
		if err != nil {
			return b.outcome(api.Failed, lang.Plain(b.cause(err)), sdk.Receipt{ExitCode: -1})
		}
		if limit.Setting != "" {
			return b.outcome(api.Blocked, lang.T("its commands were changed in the file, and OpenClaw limits this agent's commands (%s). Read them, and run `ganglion heartbeat resume` in a terminal", "它的命令在文件中被改动过，而 OpenClaw 限制了这个智能体执行命令（%s）。请检查后在终端运行 `ganglion heartbeat resume`", limit.Setting), sdk.Receipt{ExitCode: -1})
		}
	}
	runner, err := b.runnerFor(j, timeout)
	if err != nil {
		return b.outcome(api.Failed, lang.Plain(b.cause(err)), sdk.Receipt{ExitCode: -1})
	}
	return runner.run()
}

type runner struct {
	*beat
	job     job
	command run.Command
}

func (b *beat) runnerFor(j job, timeout time.Duration) (runner, error) {
	dir, err := config.Resolve(b.caller.Workspace, cmp.Or(j.Dir, "."))
	if _, missing := os.Stat(dir); missing != nil && j.Dir == "" {
		dir = b.path("") // OpenClaw has not made its workspace yet, and that is not ours to do.
	} else {
		err = errors.Join(err, missing)
	}
	marker, started := b.path(".started"), time.Now().Add(-coarseClock)
	env := append(os.Environ(), "GANGLION_STARTED_FILE="+marker, "GANGLION_JOB="+j.Name)
	return runner{b, j, run.Command{Dir: dir, Env: env, Timeout: timeout, Encoding: b.env.OutputEncoding}}, errors.Join(err, durable.WriteCache(marker, nil), os.Chtimes(marker, started, started))
}

func (r runner) shell(line string) sdk.Receipt {
	r.command.Shell = line
	receipt, err := r.commands.Run(r.ctx, r.command)
	if err != nil {
		receipt.Output = err.Error()
	}
	return run.ForStorage(receipt, receiptCharacters, r.job.secrets()...)
}

// failure tells a wall, which trying again would only knock on, from any other.
func (r runner) failure(status api.Outcome, what lang.Text, receipt sdk.Receipt) api.Ran {
	if sign := wallIn(receipt.Output); sign != "" {
		return r.outcome(api.Blocked, lang.T("it needs a login, a key or a permission (“%s”)", "需要登录、密钥或权限（“%s”）", sign), receipt)
	}
	if receipt.TimedOut {
		return r.outcome(api.Failed, what.Then(lang.T(" timed out after %s", "在 %s 后超时", r.command.Timeout)), receipt)
	}
	return r.outcome(status, what.Then(lang.T(" failed", "失败了")), receipt)
}

func (r runner) run() api.Ran {
	if r.job.If != "" {
		const notExecutable, notFound = 126, 127
		switch receipt := r.shell(r.job.If); {
		case receipt.TimedOut || receipt.ExitCode == notExecutable || receipt.ExitCode == notFound || !receipt.Passed() && wallIn(receipt.Output) != "":
			return r.failure(api.Failed, lang.T("the precondition", "前提命令"), receipt)
		case !receipt.Passed():
			return r.outcome(api.Skipped, lang.T("its precondition does not hold", "前提条件不成立"), receipt)
		}
	}
	ran := r.work()
	if !ran.Status.Succeeded() || r.job.Check == "" {
		return ran
	}
	check := r.shell(r.job.Check)
	if ran.Status, ran.Check = api.Done, &check; !check.Passed() {
		missed := r.failure(api.NotDone, lang.T("the check", "检查命令"), check)
		// A page that says "please log in" often comes with an exit code of 0.
		if work := r.failure(api.NotDone, lang.Text{}, ran.Receipt); work.Status == api.Blocked {
			missed, ran.Check = work, nil
		}
		ran.Status, ran.Reason = missed.Status, missed.Reason
	}
	return ran
}

func (r runner) work() api.Ran {
	if r.job.Command != "" {
		receipt := r.shell(r.job.Command)
		if !receipt.Passed() {
			return r.failure(api.Failed, lang.T("the command", "命令"), receipt)
		}
		return api.Ran{Status: api.Done, Receipt: receipt}
	}
	defer r.takeBack()
	task, err := r.handOver()
	if err != nil {
		return r.outcome(api.Failed, lang.Plain(r.cause(err)), sdk.Receipt{Command: modelTurn, ExitCode: -1})
	}
	prompt := fmt.Sprintf("This is the user's scheduled job “%s”. Do it now, with your tools:\n\n%s\n\n", r.job.Name, task)
	quietly := "NO_REPLY: followed by one line on what you did and found, which is only recorded. A reply that reports no work may count as not done."
	if r.job.Check != "" {
		prompt, quietly = prompt+fmt.Sprintf("It counts as done only if `%s` passes afterwards. ", r.job.Check), "NO_REPLY."
	}
	ran, _ := r.askModel(sdk.AgentTurn{Prompt: prompt + "Your reply is sent to the user. If the work is done and they need not hear of it, reply " + quietly, Dir: r.command.Dir})
	// An agent command does not say whether it used a tool, so its silence has to stand for that.
	if ran.Status == api.Unverified && ran.ToolCalls == nil && r.job.Check == "" && isSilent(ran.Receipt.Output) {
		ran.Status, ran.Reason = api.NotDone, r.say(lang.T("the agent reported no work, and there is no check", "智能体没有报告任何工作，也没有检查命令"))
	}
	return ran
}

const atAWall = " If you meet a login, a CAPTCHA, a 403 or a missing key, do not try to get past it: stop, and start your reply with BLOCKED: and what you saw."

// askModel runs one agent turn within the day's cap. The best that it can come to is Unverified.
func (r runner) askModel(turn sdk.AgentTurn) (api.Ran, sdk.ModelReply) {
	receipt := sdk.Receipt{Command: modelTurn, ExitCode: -1}
	if allowed, refusal := r.reserveModelCalls(1); allowed == 0 {
		return r.outcome(api.Deferred, refusal, receipt), sdk.ModelReply{}
	}
	r.countModelCalls(1)
	ctx, cancel := context.WithTimeout(r.ctx, r.command.Timeout)
	defer cancel()
	turn.Prompt += atAWall
	reply, err := sdk.RunAgent.Call(ctx, r.host, r.caller, turn)
	if err != nil {
		receipt.Output, receipt.TimedOut = r.cause(err), ctx.Err() != nil
		return r.failure(api.Failed, lang.T("the agent's turn", "智能体的这一轮"), run.ForStorage(receipt, receiptCharacters)), reply
	}
	receipt.ExitCode, receipt.Output = 0, lang.Clip(redact.Echoes(strings.TrimSpace(reply.Text), r.job.secrets()), replyCharacters)
	ran := api.Ran{Status: api.Unverified, Receipt: receipt, ToolCalls: reply.ToolCalls}
	if saysBlocked.In(words.Fold(reply.Text)) {
		ran.Status, ran.Reason = api.Blocked, r.say(lang.T("the model reports a wall", "模型报告遇到了阻碍"))
	} else if reply.ToolCalls != nil && *reply.ToolCalls == 0 {
		ran.Status, ran.Reason = api.NotDone, r.say(lang.T("the model used no tool", "模型没有使用任何工具"))
	}
	return ran, reply
}

// reserveModelCalls takes calls from the day's cap before they are made, so that a crash cannot hide them. If there are none, it says why.
func (b *beat) reserveModelCalls(wanted int) (allowed int, refusal lang.Text) {
	if reach, err := sdk.Reach.Call(b.ctx, b.host, b.caller, sdk.None{}); err != nil || !reach.Agent() {
		return 0, lang.T("there is no agent here; it waits for the Gateway, or for --agent-cmd", "这里没有可用的智能体；等待 Gateway 或 --agent-cmd")
	}
	refusal = lang.T("today's %d model calls are used up (heartbeat.daily_model_calls)", "今天的 %d 次模型调用已用完（heartbeat.daily_model_calls）", b.config.DailyModelCalls)
	var firstRefusal bool
	err := b.updateState(func(s *state) error {
		allowed = max(0, min(wanted, b.config.DailyModelCalls-s.ModelCalls))
		if s.ModelCalls += allowed; allowed == 0 {
			firstRefusal, s.CapTold = !s.CapTold && b.config.DailyModelCalls > 0, true
		}
		return nil
	})
	if firstRefusal {
		err = b.tell(lang.T("Jobs that need the model wait until tomorrow: ", "需要模型的任务将推迟到明天：").Then(refusal))
	}
	if err != nil {
		return 0, lang.Plain(b.cause(err))
	}
	return allowed, refusal
}

func (b *beat) countModelCalls(made int) {
	b.modelCalls += made
	b.count(func(t *tally) { t.ModelCalls += made })
}

// steps runs the parts of a rhythm, each of which gives a line for its receipt.
func (b *beat) steps(name string, steps ...step) api.Ran {
	ran := api.Ran{Status: api.Done, Receipt: sdk.Receipt{Command: "(" + name + ")"}}
	var lines []lang.Text
	for _, next := range steps {
		line, err := next.run()
		if err != nil {
			line = lang.Lines(line, next.name.Then(lang.T(" could not run: %s", "未能运行：%s", b.cause(err))))
			ran.Status, ran.Reason = api.Partial, b.say(next.name.Then(lang.T(" could not run", "未能运行")))
		}
		lines = append(lines, line)
	}
	ran.Receipt.Output = lang.Clip(redact.Secrets(b.say(lang.Lines(lines...))), replyCharacters)
	return ran
}

type step struct {
	name lang.Text
	run  func() (lang.Text, error)
}
