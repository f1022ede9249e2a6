package heartbeat

import (
	"cmp"
	"errors"

	"ganglion/plugins/heartbeat/api"
	tasks "ganglion/plugins/task-tree/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// callsPerBeat bounds what open tasks take of the day's cap at one time.
const callsPerBeat = 10

// carryOnTasks sets model calls aside before it starts, and gives back those that it did not use.
func (b *beat) carryOnTasks() api.Ran {
	receipt := sdk.Receipt{Command: "(tasks)"}
	open, err := tasks.CarryOn.Call(b.ctx, b.host, b.caller, tasks.CarryOnInput{})
	if err == nil && open.Outcome == nil {
		return b.outcome(api.Skipped, lang.T("no task is ready", "没有可做的任务"), receipt)
	}
	var allowed int
	if err == nil {
		var refusal lang.Text
		if allowed, refusal = b.reserveModelCalls(callsPerBeat); allowed == 0 {
			return b.outcome(api.Deferred, refusal, receipt)
		}
		open, err = tasks.CarryOn.Call(b.ctx, b.host, b.caller, tasks.CarryOnInput{ModelCalls: allowed})
	}
	if err != nil {
		b.countModelCalls(allowed) // How many were made is not known.
		return b.outcome(api.Failed, lang.Plain(b.cause(err)), receipt)
	}
	outcome := *cmp.Or(open.Outcome, &tasks.Outcome{Run: tasks.Paused})
	b.countModelCalls(outcome.ModelCalls)
	err = b.updateState(func(s *state) error {
		s.ModelCalls = max(0, s.ModelCalls-allowed+outcome.ModelCalls)
		return nil
	})
	if outcome.Run != tasks.Paused {
		err = errors.Join(err, b.tell(lang.Plain(outcome.Render(b.caller.Lang))))
	}
	receipt.Output = lang.Clip(b.say(outcome.Outline()), receiptCharacters)
	switch {
	case err != nil:
		return b.outcome(api.Failed, lang.Plain(b.cause(err)), receipt)
	case outcome.Run == tasks.Paused && outcome.ModelCalls < allowed:
		return b.outcome(api.Failed, lang.Plain(outcome.Note), receipt)
	case outcome.Verified:
		return api.Ran{Status: api.Done, Receipt: receipt}
	case outcome.Status == tasks.Finished:
		return api.Ran{Status: api.Unverified, Receipt: receipt}
	}
	return api.Ran{Status: api.Partial, Receipt: receipt}
}

func (d *draft) addTasks() error {
	list, err := tasks.List.Call(d.ctx, d.host, d.caller, tasks.ListInput{All: true})
	var add func(task tasks.Task)
	add = func(task tasks.Task) {
		title := task.ID + " " + lang.Clip(task.Title, 60)
		switch lately := task.Changed != nil && d.inPeriod(*task.Changed); {
		case lately && task.Status == tasks.Blocked:
			d.blocked = append(d.blocked, lang.T("%s. `/task show %s` has the evidence; “retry tasks” tries again", "%s。`/task show %s` 可查看证据；说“重试任务”可再试", title, task.ID))
		case task.Parent != "":
		case lately && task.Verified:
			d.done = append(d.done, lang.T("%s: `%s` exited with 0", "%s：`%s` 退出码 0", title, lang.Clip(lang.OneLine(task.Check), 60)))
		case lately:
			d.done = append(d.done, lang.T("%s: unverified", "%s：未经验证", title))
		case task.Status == tasks.Open:
			d.next = append(d.next, lang.Plain(title))
		}
		for _, child := range task.Children {
			add(child)
		}
	}
	for _, task := range list.Tasks {
		add(task)
	}
	return err
}
