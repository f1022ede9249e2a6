package jobs

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"ganglion/kit/config"
	"ganglion/kit/durable"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/checklist"
	"ganglion/plugins/heartbeat/internal/schedule"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// An Editor changes jobs on the owner's word.
type Editor struct {
	List            *List
	Store           Store
	DailyModelCalls int
}

// Add writes a job into the checklist, in place of one with its name.
func (e Editor) Add(ctx context.Context, caller sdk.Caller, now time.Time, written api.Job) (api.Changed, error) {
	j, err := e.admitTyped(caller, written)
	if err != nil {
		return api.Changed{}, err
	}
	changed := api.Changed{
		Message:  e.describeAdding(j, cmp.Or(j.Dir, caller.Workspace), now).In(caller.Lang),
		Jobs:     []api.Job{j.Job},
		Problems: e.CapWarnings(caller.Lang, j),
	}
	return changed, e.Save(ctx, now, j)
}

func (e Editor) admitTyped(caller sdk.Caller, written api.Job) (Job, error) {
	if written.Dir != "" {
		dir, err := config.Resolve(cmp.Or(caller.Dir, caller.Workspace), written.Dir)
		if err != nil {
			return Job{}, err
		}
		written.Dir = dir
	}
	if err := schedule.Exact(written.Schedule); err != nil {
		return Job{}, err
	}
	return e.Admit(written)
}

// Foresee checks a job as Add does, and says in plain words what the owner would allow.
func (e Editor) Foresee(caller sdk.Caller, now time.Time, written api.Job) (sdk.Question, error) {
	j, err := e.admitTyped(caller, written)
	if err != nil {
		return sdk.Question{}, err
	}
	first := j.When.First(now, 0, now.Location()).In(now.Location()).Format(api.ShortTime)
	text := lang.T("From %s until you remove it, ", "从 %s 起，直到你删除为止，", first)
	if j.Prompt != "" {
		text = text.Then(lang.T("the agent follows this prompt unattended, with its tools: ", "智能体会在无人看管时用它的工具执行这段提示词：")).Then(Cost(j))
	} else {
		text = text.Then(lang.T("this job runs unattended.", "这个定时作业会在无人看管时运行。"))
	}
	if j.Command+j.If+j.Check != "" {
		text = text.Then(lang.T(" Runs commands as you, with no sandbox.", "将以你的身份运行命令，没有沙箱。"))
	}
	if e.List.Has(j.Name) {
		text = text.Then(lang.T(" It replaces the job of that name.", "会替换同名定时作业。"))
	}
	return sdk.Question{Title: lang.T("add a recurring job", "添加定时作业").In(caller.Lang), Description: text.In(caller.Lang)}, nil
}

// Cost says how many model calls some jobs make.
func Cost(all ...Job) lang.Text {
	calls := CallsPerDay(all...)
	if calls == 0 {
		return lang.T("no model calls.", "不调用模型。")
	}
	if calls < 1 {
		return lang.T("less than one model call a day.", "每天不到一次模型调用。")
	}
	// A weekly job's seventh of a call is a whole one on its day.
	return lang.T("model calls a day, up to %.0f.", "每天最多 %.0f 次模型调用。", math.Ceil(calls))
}

// CallsPerDay is the most agent turns that some jobs start in a day.
func CallsPerDay(all ...Job) (calls float64) {
	for _, j := range all {
		if j.Prompt != "" {
			calls += j.When.PerDay()
		}
	}
	return calls
}

func (e Editor) describeAdding(j Job, dir string, now time.Time) lang.Text {
	first := j.When.First(now, 0, now.Location()).In(now.Location())
	message := lang.T("Added. It is first due at %s, and runs in %s.", "已添加。首次运行时间为 %s，运行目录是 %s。",
		first.Format("2006-01-02 15:04 MST"), dir)
	if old, err := e.List.Find(j.Name); err == nil {
		message = lang.T("Replaced the job of that name, which was (%s): %s\nIt runs in %s.",
			"已替换同名定时作业，原来是（%s）：%s\n运行目录是 %s。",
			old.Schedule, lang.Clip(lang.OneLine(cmp.Or(old.Command, old.Prompt)), 100), dir)
	}
	if j.Prompt != "" && j.Check == "" {
		message = message.Then(lang.T(" With no check, it can at best be unverified.", "没有检查命令，它最多只能算“未经验证”。"))
	}
	return message
}

// Admit checks a job for the checklist, and gives it as the checklist will read it back.
func (e Editor) Admit(written api.Job) (Job, error) {
	j, err := New(written, FromChecklist)
	if err != nil {
		return Job{}, err
	}
	all, _ := e.List.All()
	others := slices.DeleteFunc(all, func(other Job) bool { return other.Source == FromChecklist && other.Key == j.Key })
	if err := j.Validate(others); err != nil {
		return Job{}, err
	}
	back, err := ReadBack(written)
	if err != nil {
		return Job{}, err
	}
	return New(back, FromChecklist)
}

// Save writes admitted jobs into the checklist: as approved, or paused if there is a doubt.
func (e Editor) Save(ctx context.Context, now time.Time, admitted ...Job) error {
	return e.Store.Update(ctx, now, func(s *State) error {
		text, err := e.List.ReadChecklist()
		if err != nil {
			return err
		}
		for _, j := range admitted {
			s.MoveFromUncutKey(j)
			text = checklist.With(text, j.Job)
			if j.Doubt == (lang.Text{}) {
				s.approve(j, now)
			} else {
				st := s.Of(j, now)
				st.Unapproved = st.Unapproved || !st.Paused // The owner's own pause stays theirs.
				st.Paused = true
				st.Unconfirmed = j.Unconfirmed
			}
			// A time on the clock counts from now, however late the first tick comes.
			if j.When.Every == 0 {
				s.Of(j, now).Due = j.When.First(now, 0, now.Location())
			}
		}
		if err := CheckSize(text); err != nil {
			return err
		}
		return durable.Write(e.List.Folder.Checklist(), []byte(text))
	})
}

func (s *State) approve(j Job, now time.Time) {
	s.Approved[j.Key] = j.Fingerprint()
	if s.Jobs[j.Key] == nil && j.Unconfirmed == nil {
		return
	}
	st := s.Of(j, now)
	if st.Unapproved || j.HasYes {
		st.Paused = false
		st.Unapproved = false
	}
	if st.Unconfirmed != nil && j.Unconfirmed == nil {
		st.ClearMisses() // Its model may have held it for this yes.
	}
	st.Unconfirmed = j.Unconfirmed
}

// CapWarnings has a line if, with these added, the model jobs would want more than the day's cap.
func (e Editor) CapWarnings(language lang.Code, added ...Job) []string {
	all, _ := e.List.All()
	kept := slices.DeleteFunc(all, func(j Job) bool { return Index(added, j.Key) >= 0 })
	calls := CallsPerDay(slices.Concat(added, kept)...)
	if calls <= float64(e.DailyModelCalls) {
		return nil
	}
	warning := lang.T("These jobs want up to %.0f model calls a day, and the cap is %d. "+
		"Give them an `if`, a longer interval, or raise heartbeat.daily_model_calls.",
		"这些定时作业每天最多需要 %.0f 次模型调用，而上限是 %d。请加上 `if` 前提、拉长间隔，或调高 heartbeat.daily_model_calls。",
		calls, e.DailyModelCalls)
	return []string{warning.In(language)}
}

// Remove takes a job out of the checklist.
func (e Editor) Remove(ctx context.Context, language lang.Code, now time.Time, name string) (api.Changed, error) {
	err := e.Store.Update(ctx, now, func(s *State) error {
		text, err := e.List.ReadChecklist()
		if err != nil {
			return err
		}
		rest, removed := checklist.Without(text, name)
		if removed == "" {
			return e.whyNotRemovable(name)
		}
		s.Drop(words.Canonical(removed))
		return durable.Write(e.List.Folder.Checklist(), []byte(rest))
	})
	return api.Changed{Message: lang.T("Removed %s.", "已删除 %s。", name).In(language)}, err
}

func (e Editor) whyNotRemovable(name string) error {
	j, err := e.List.Find(name)
	if err != nil {
		return err
	}
	if j.Source == Builtin {
		return sdk.Fail(sdk.InvalidInput,
			lang.T("%q is built in, and cannot be removed", "%q 是内置定时作业，不能删除", name),
			lang.T("Use `ganglion heartbeat pause %s`, or set heartbeat.%[1]s.enabled to false.",
				"请使用 `ganglion heartbeat pause %s`，或把 heartbeat.%[1]s.enabled 设为 false。", j.Name))
	}
	return sdk.Fail(sdk.InvalidInput,
		lang.T("%q is set in OpenClaw's config", "%q 是在 OpenClaw 配置中设置的", name),
		lang.T("Change it there, or use `ganglion heartbeat pause`.", "请在那里修改，或使用 `ganglion heartbeat pause`。"))
}

// Pause keeps a job from running.
func (e Editor) Pause(ctx context.Context, language lang.Code, now time.Time, name string) (api.Changed, error) {
	j, err := e.List.Find(name)
	if err != nil {
		return api.Changed{}, err
	}
	err = e.Store.Update(ctx, now, func(s *State) error {
		s.Of(j, now).Paused = true
		return nil
	})
	return api.Changed{Message: lang.T("Paused %s.", "已暂停 %s。", name).In(language)}, err
}

// Resume lets a paused, blocked or failing job run again, and approves it as it now reads.
func (e Editor) Resume(ctx context.Context, language lang.Code, now time.Time, name string) (api.Changed, error) {
	j, err := e.List.Find(name)
	if err != nil {
		return api.Changed{}, err
	}
	err = e.Store.Update(ctx, now, func(s *State) error {
		st := s.Of(j, now)
		st.Paused = false
		st.Unapproved = false
		st.Unconfirmed = nil
		st.ClearMisses()
		if j.Source == FromChecklist {
			s.Approved[j.Key] = j.Fingerprint()
		}
		return nil
	})
	if routine, ok := j.Routine.(Resumer); ok && err == nil {
		err = routine.Resume(ctx)
	}
	message := lang.T("%s will run when it is due.", "%s 到期时会继续运行。", j.Name)
	if j.Off {
		message = lang.T("%s is off in the config. Set heartbeat.%[1]s.enabled to true.",
			"%s 在配置中是关闭的。请把 heartbeat.%[1]s.enabled 设为 true。", j.Name)
	}
	return api.Changed{Message: message.In(language)}, err
}
