package tasks

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"ganglion/kit/redact"
	"ganglion/kit/run"
	"ganglion/kit/text/words"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/reply"
	"ganglion/plugins/task-tree/tree"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxSubtasks = 8
	// maxRunTasks is the size past which a goal's tree is split no further.
	maxRunTasks = 50
	maxScript   = 20_000
	maxReply    = 200_000
	maxSaid     = 500
)

// step does one thing for a task: runs a parent's check, blocks it, or makes one attempt.
func (d *drive) step(j job) error {
	log, err := d.loadLog(j.ID)
	if err != nil {
		return err
	}
	if log.Tries == 0 && j.Check != "" && d.pendingFor(j) == nil && (len(j.Children) > 0 || j.ModelsCheck) {
		if closed, err := d.checkFirst(j, &log); closed || err != nil {
			return err
		}
	}
	if j.vacuous = log.Vacuous == hashOf(j.Check); log.Tries >= d.config.MaxTries {
		return d.conclude(j, api.Blocked, "")
	}
	answer, refusal, err := d.nextAnswer(j, log)
	if err != nil {
		return err
	}
	attempt := newAttempt()
	attempt.Script, attempt.Reflection, attempt.Failure = lang.Clip(redact.Secrets(codeOf(answer)), maxScript), lang.Clip(redact.Secrets(answer.Error), maxLesson), d.say(refusal)
	attempt.Said = lang.Clip(lang.OneLine(redact.Secrets(answer.Prose)), maxSaid)
	if attempt.Failure == "" {
		if err := d.getApproval(j, answer); err != nil {
			return err
		}
		if answer.Subtasks != nil {
			return d.split(j, answer.Subtasks)
		}
		if err := d.try(j, log, answer, &attempt); err != nil {
			return err
		}
	}
	return d.logAttempt(j, answer, attempt)
}

// checkFirst closes a parent whose parts were enough. For a leaf, it finds out whether the model's check can fail at all.
func (d *drive) checkFirst(j job, log *taskLog) (closed bool, err error) {
	attempt := newAttempt()
	if err := d.judge(j, &attempt); err != nil {
		return false, err
	}
	err = d.updateLog(j.ID, func(stored *taskLog) {
		if len(j.Children) > 0 {
			stored.add(attempt)
		} else if attempt.Failure == "" && len(stored.Attempts) == 0 {
			stored.Vacuous = hashOf(j.Check)
		}
		*log = *stored
	})
	if j.vacuous = log.Vacuous == hashOf(j.Check); err != nil || len(j.Children) == 0 || attempt.Failure != "" {
		return false, err
	}
	return true, d.conclude(j, api.Finished, "")
}

func codeOf(answer reply.Reply) string {
	var parts []string
	for _, block := range answer.Script {
		parts = append(parts, block.Code)
	}
	return strings.Join(parts, "\n")
}

// fingerprint is the same for scripts that differ only in blank lines and comments.
func fingerprint(answer reply.Reply) string {
	var lines []string
	for line := range strings.Lines(codeOf(answer)) {
		if text := strings.TrimSpace(line); text != "" && text[0] != '#' {
			lines = append(lines, strings.TrimRight(line, " \t\n"))
		}
	}
	return hashOf(strings.Join(lines, "\n"))
}

// nextAnswer gives what waits for approval, or else asks the model. A refusal says why its answer cannot be used.
func (d *drive) nextAnswer(j job, log taskLog) (answer reply.Reply, refusal lang.Text, err error) {
	if waiting := d.pendingFor(j); waiting != nil {
		return waiting.Answer, refusal, nil
	}
	said, err := d.ask(d.prompt(j, log))
	if err != nil {
		return answer, refusal, err
	}
	answer = reply.Parse(lang.Clip(said.Text, maxReply))
	if last := log.last(); last.Failure != "" {
		d.remember(j, "failure", answer.Error, last)
	}
	isEcho := func(part reply.Subtask) bool {
		return strings.Contains(splitRules, part.Title) && len(part.Title) > 10 || words.Canonical(part.Title) == words.Canonical(j.Title) || len(part.Title)+len(part.Check) > 2000
	}
	parts := len(answer.Subtasks)
	if answer.Script != nil || !d.maySplit(j) || parts < 2 || parts > maxSubtasks || slices.ContainsFunc(answer.Subtasks, isEcho) {
		answer.Subtasks = nil
	}
	switch {
	case said.Truncated && (answer.Unclosed || answer.Script == nil):
		refusal = lang.T("the reply was cut off at its length limit, so nothing was run; it must be shorter", "回复因长度限制被截断，未运行；需要更简短")
	case !d.Allowed && hidesCode(answer):
		refusal = lang.T("the code spells out what looks like a credential, so it cannot be shown whole for approval; read such values from the environment or a file", "代码里写着疑似凭据的内容，无法完整展示以供批准；请从环境变量或文件读取这类值")
	case copiesMask(j, log, answer):
		refusal = lang.T("%s only stands for a value that you were not shown; get that value as the first script did, or from the environment", "%s 只是代替未展示的值；请像第一份脚本那样取得该值，或从环境变量读取", redact.Marker)
	case answer.Subtasks != nil:
	case parts > 0 && answer.Script == nil:
		refusal = lang.T("the task cannot be split like that; it needs a script", "这个任务不能这样拆分；需要给出脚本")
	case fingerprint(answer) == hashOf("") || strings.Contains(scriptRules, "\n"+codeOf(answer)+"\n"):
		refusal = lang.T("the reply has no script in <python> tags", "回复中没有写在 <python> 标签里的脚本")
	case len(codeOf(answer)) > maxScript:
		refusal = lang.T("the script is longer than %d bytes", "脚本超过了 %d 字节", maxScript)
	case slices.Contains(log.Failed, fingerprint(answer)):
		refusal = lang.T("it is the same script that failed before, so it was not run again", "这和之前失败的脚本相同，因此没有再运行")
	}
	return answer, refusal, nil
}

func (d *drive) ask(completion sdk.Completion) (sdk.ModelReply, error) {
	if err := d.budget.Call(); err != nil {
		return sdk.ModelReply{}, err
	}
	completion.MaxTokens, completion.Dir, completion.AgentCmd = d.config.MaxTokens, d.folder, d.AgentCmd
	if d.verbose {
		d.progress(lang.T("── prompt ──\n%s\n\n%s", "── 提示词 ──\n%s\n\n%s", completion.System, completion.Prompt))
	}
	said, err := sdk.Complete.Call(d.ctx, d.host, d.caller, completion)
	if d.verbose && err == nil {
		d.progress(lang.T("── reply ──\n%s", "── 回复 ──\n%s", said.Text))
	}
	return said, err
}

func (d *drive) split(j job, parts []reply.Subtask) error {
	err := d.withTask(j.ID, func(b *board, parent *tree.Task) error {
		first := len(parent.Children)
		for _, part := range parts {
			task := &tree.Task{Title: part.Title, Check: part.Check, Parent: parent}
			for _, place := range part.After {
				task.After = append(task.After, parent.Children[first+place-1].ID)
			}
			if err := b.create(task); err != nil {
				return err
			}
			b.learn(task, func(f *fact) { f.Models = f.Trusted })
		}
		return nil
	})
	if err != nil {
		return err
	}
	d.Pending = nil
	return errors.Join(d.save(), d.updateLog(j.ID, func(log *taskLog) { log.Tries = 0 }))
}

// try runs a script with the checks pinned, and then the task's own check.
func (d *drive) try(j job, log taskLog, answer reply.Reply, attempt *api.Attempt) error {
	pinned, toWrite := pin(j, log)
	d.Pins, d.Pending = &pinned, nil
	if err := errors.Join(d.save(), d.updateLog(j.ID, func(log *taskLog) { log.Written = append(log.Written, toWrite...) })); err != nil {
		return err
	}
	err := d.runScript(j, answer.Script, attempt)
	tampered, restoreErr := d.unpin()
	if len(tampered) > 0 {
		attempt.Failure = d.say(lang.T("the script changed a check (%s), which has been put back", "脚本改动了检查（%s），已还原", strings.Join(tampered, ", ")))
	}
	if err = cmp.Or(err, restoreErr); err != nil || attempt.Failure != "" || j.Check == "" {
		return err
	}
	return d.judge(j, attempt)
}

// unpin restores the checks, even for a run that is being stopped.
func (d *drive) unpin() ([]string, error) {
	if d.Pins == nil {
		return nil, nil
	}
	tampered, err := (&call{d.service, context.WithoutCancel(d.ctx), d.caller}).restore(*d.Pins)
	if err != nil {
		return tampered, err
	}
	d.Pins = nil
	return tampered, d.save()
}

func (d *drive) logAttempt(j job, answer reply.Reply, attempt api.Attempt) error {
	err := d.updateLog(j.ID, func(log *taskLog) {
		if log.add(attempt); attempt.Failure != "" {
			log.Tries++
		}
		if attempt.Failure != "" && attempt.Receipt != nil {
			log.Failed = append(log.Failed, fingerprint(answer))
		}
	})
	if err != nil || attempt.Failure != "" {
		d.progress(lang.Plain(strings.TrimSpace("✗ " + j.ID + ": " + attempt.Failure + "\n  " + cmp.Or(d.say(attempt.Quote()), run.LastLine(attempt.Evidence())))))
		return err
	}
	if err := d.conclude(j, api.Finished, answer.Message); err != nil {
		return err
	}
	return d.explain(j, answer.Message, attempt)
}

// explain keeps the model's account of a success, and asks for one if it gave none. The task is done either way.
func (d *drive) explain(j job, message string, attempt api.Attempt) error {
	if message == "" {
		said, _ := d.ask(sdk.Completion{Prompt: "Task: " + j.Title + "\n\n" + sdk.Fence("script", "This script succeeded."+dataNote, lang.Clip(attempt.Script, shownScript)) +
			"\n\nSay in <msg></msg>, in one sentence and in the task's language, what worked."})
		message = reply.Parse(lang.Clip(said.Text, maxReply)).Message
	}
	d.remember(j, "success", message, attempt)
	return d.updateLog(j.ID, func(log *taskLog) { log.Message = lang.Clip(redact.Secrets(message), maxLesson) })
}

func (d *drive) conclude(j job, status api.Status, message string) error {
	if err := d.withTask(j.ID, func(b *board, task *tree.Task) error {
		// The user may have given it another check, or more parts, while the model was writing.
		if task.Check == j.Check && task.ChildrenDone() {
			b.close(task, status, status == api.Finished && j.Check != "" && !j.vacuous)
		}
		return nil
	}); err != nil {
		return err
	}
	return d.updateLog(j.ID, func(log *taskLog) {
		log.Tries, log.Failed, log.Message = 0, nil, lang.Clip(redact.Secrets(message), maxLesson)
	})
}
