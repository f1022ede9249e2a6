package tasks

import (
	"os"
	"slices"
	"strings"

	"ganglion/kit/config"
	"ganglion/kit/text/words"
	"ganglion/plugins/task-tree/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	longestPhrase = 8000
	ending        = `[\s.!。吧]*$`
	slash         = `^/task(?:@\w+)?`
	runIntent     = "task_run"
)

type phrase struct {
	intent  string
	pattern words.Pattern
	// needsRun keeps everyday words such as 继续任务 for the model, unless there is an unfinished run.
	needsRun bool
	answer   func(c *call, object string) (sdk.Renderer, error)
}

var phrases = []phrase{
	{"task_list", words.NewPattern(`(?:^任务树|^task tree|` + slash + `(?: +(?:list|status))?)` + ending), false, func(c *call, _ string) (sdk.Renderer, error) { return c.list(api.ListInput{}) }},
	{"task_next", words.NewPattern(slash + ` +next` + ending), false, func(c *call, _ string) (sdk.Renderer, error) { return c.next(api.Within{}) }},
	{"task_show", words.NewPattern(slash + ` +show +(t?\d+)` + ending), false, func(c *call, id string) (sdk.Renderer, error) { return c.show(api.Named{ID: id}) }},
	{"task_experience", words.NewPattern(slash + ` +experience` + ending), false, func(c *call, _ string) (sdk.Renderer, error) { return c.experience(api.ExperienceInput{Limit: 15}) }},
	{"task_stop", words.NewPattern(`(?:^(?:停止任务|停止拆解|stop (?:the )?tasks?)|` + slash + ` +stop)(?: *(t\d+))?` + ending), true, func(c *call, id string) (sdk.Renderer, error) { return c.stop(api.Within{ID: id}) }},
	{"task_resume", words.NewPattern(`(?:^(?:继续任务|resume (?:the )?tasks?)|` + slash + ` +resume)(?: *(t\d+))?` + ending), true, func(c *call, id string) (sdk.Renderer, error) {
		return api.Resume.Call(c.ctx, c.host, c.caller, api.ResumeInput{ID: id})
	}},
	{"task_resume", words.NewPattern(`(?:^(?:重试任务|retry (?:the )?tasks?)|` + slash + ` +retry)(?: *(t\d+))?` + ending), true, func(c *call, id string) (sdk.Renderer, error) {
		return api.Resume.Call(c.ctx, c.host, c.caller, api.ResumeInput{ID: id, Retry: true})
	}},
	// The owner has read this very code, which is an approval whatever OpenClaw's exec policy is.
	{"task_approve", words.NewPattern(`^(?:批准|approve) *([0-9a-f]{6})` + ending), true, func(c *call, code string) (sdk.Renderer, error) { return c.approve(api.ApproveInput{Code: code}) }},
	{"task_approve", words.NewPattern(`^(?:全部批准|approve all) *([0-9a-f]{6})` + ending), true, func(c *call, code string) (sdk.Renderer, error) {
		return c.approve(api.ApproveInput{Code: code, Driving: api.Driving{Yes: true}})
	}},
	{runIntent, words.NewPattern(`(?s)(?:^(?:请|帮我|麻烦)*拆解任务[\s:,]+|^(?:please )?break down (?:the |this )?task[\s:,]+|` + slash + `\s+(?:run\s+)?)(\S.*)$`), false, func(c *call, goal string) (sdk.Renderer, error) {
		return api.Run.Call(c.ctx, c.host, c.caller, readGoal(goal))
	}},
}

var (
	checkPart = words.NewPattern("(?s)[\\s,;。]*(?:检查(?:命令)?|验证(?:命令)?|\\bcheck|--check)[\\s:]*`([^`]+)`|[\\s,;。]*(?:(?:检查|验证)(?:命令)?|\\bcheck):\\s*([a-z./][^\\n]*)$")
	dirPart   = words.NewPattern(`(?:^在|\s--dir |(?:^|[\s,])in )\s*("[^"]+"|(?:~|[a-z]:)?[/\\][^\s,;。]*)\s*(?:目录)?[里中下]?[,\s]*`)
	yesPart   = words.NewPattern(`\s--yes\b()`)
	aboutIt   = words.NewPattern(`^(?:是什么|是啥|怎么用|这个功能|功能)`)
)

func readGoal(text string) (in api.RunInput) {
	text = words.Take(text, yesPart, func(string) { in.Yes = true })
	text = words.Take(text, checkPart, func(check string) { in.Check = check })
	rest := words.Take(text, dirPart, func(dir string) { in.Dir = strings.Trim(dir, `"`) })
	dir, _ := config.Resolve("", in.Dir) // With no home, it is no folder.
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		rest, in.Dir = text, "" // It is a file that the goal is about.
	}
	in.Goal = strings.TrimSpace(rest)
	return in
}

func (c *call) hasUnfinishedRun() (unfinished bool) {
	if runs := c.runs(); len(runs) > 0 {
		_ = c.look(func(b *board) error { // Doctor names a file that cannot be read.
			unfinished = slices.ContainsFunc(runs, func(r *record) bool { return b.Find(r.Task) != nil && b.Find(r.Task).Status != api.Finished })
			return nil
		})
	}
	return unfinished
}

func (c *call) onMessage(message sdk.Message) (sdk.Verdict, error) {
	if len(message.Text) > longestPhrase {
		return sdk.Verdict{}, nil
	}
	said := words.NewSpan(strings.TrimSpace(message.Text))
	for _, p := range phrases {
		object, ok := p.pattern.Group(said)
		if !ok || aboutIt.In(object.Folded) {
			continue
		}
		if p.needsRun && said.Folded[0] != '/' && (!c.caller.OwnerInPrivate() || !c.hasUnfinishedRun()) {
			break
		}
		return c.answer(p, object.Typed, message), nil
	}
	return sdk.Verdict{}, nil
}

func (c *call) answer(p phrase, object string, message sdk.Message) sdk.Verdict {
	verdict := sdk.Verdict{Handled: true, Intent: p.intent, Text: object}
	if p.intent == runIntent {
		in := readGoal(object)
		verdict.Goal, verdict.Verify = in.Goal, in.Check
	}
	switch {
	case !c.caller.OwnerInPrivate():
		verdict.Reply = c.say(lang.T("Only the owner can use the task tree, in a direct chat.", "只有主人可以在私聊中使用任务树。"))
	case message.DryRun || message.Late && p.intent == runIntent:
		verdict.Reply = c.say(lang.T("task-tree would answer this.", "这条消息会由 task-tree 处理。"))
	default:
		result, err := p.answer(c, object)
		verdict.Reply = sdk.ReplyWith(result, err, c.caller.Lang)
	}
	return verdict
}
