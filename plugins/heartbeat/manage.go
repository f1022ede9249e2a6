package heartbeat

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ganglion/kit/config"
	"ganglion/kit/durable"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/checklist"
	"ganglion/plugins/heartbeat/schedule"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// admit checks a job for the checklist, and gives it as the checklist will read it back.
func (b *beat) admit(j api.Job) (api.Job, error) {
	if _, err := schedule.Parse(j.Schedule); err != nil {
		return j, err
	}
	jobs, _ := b.jobs()
	replaced := func(other job) bool { return other.source == fromChecklist && other.key == words.Canonical(j.Name) }
	if err := checkJob(j, slices.DeleteFunc(jobs, replaced)); err != nil {
		return j, err
	}
	return readBack(j)
}

func readBack(j api.Job) (api.Job, error) {
	back := checklist.Parse(checklist.Render(j))
	if len(back) != 1 || back[0].Problem != nil || back[0].Command != j.Command || back[0].If != j.If || back[0].Check != j.Check || back[0].Dir != j.Dir {
		return j, sdk.Fail(sdk.InvalidInput, lang.T("a job's name, schedule and commands must each be one plain line", "任务的名称、时间安排和命令都必须是单独的一行"), lang.T("Put a longer command in a script.", "较长的命令请写成脚本。"))
	}
	return back[0].Job, nil
}

// keep writes jobs into the checklist, as approved.
func (b *beat) keep(jobs []api.Job) error {
	return b.updateState(func(s *state) error {
		text, err := b.readChecklist()
		if err != nil {
			return err
		}
		for _, j := range jobs {
			text, s.Approved[words.Canonical(j.Name)] = checklist.With(text, j), fingerprint(j)
			if st := s.Jobs[words.Canonical(j.Name)]; st != nil && st.Unapproved {
				st.Paused, st.Unapproved = false, false
			}
			// A time on the clock counts from now, however late the first tick comes.
			if when, _ := schedule.Parse(j.Schedule); when.Every == 0 { // It has been checked.
				st, _ := b.standing(s, job{Job: j, key: words.Canonical(j.Name), source: fromChecklist, when: when})
				st.Due = when.First(b.now, 0, b.zone)
			}
		}
		if err := checkSize(text); err != nil {
			return err
		}
		return durable.Write(b.path(checklistFile), []byte(text))
	})
}

func checkSize(text string) error {
	if len(text) > maxChecklistBytes {
		return sdk.Fail(sdk.InvalidInput, lang.T("the checklist would pass %d KB", "清单将超过 %d KB", maxChecklistBytes>>10), lang.T("Remove some jobs.", "请删除一些任务。"))
	}
	return nil
}

// rhythmSuffix tells a job of a checklist from the rhythm of the same name.
const rhythmSuffix = " checklist"

func (b *beat) apartFromRhythms(j api.Job) api.Job {
	if slices.ContainsFunc(b.rhythms(), func(rhythm job) bool { return rhythm.key == words.Canonical(j.Name) }) {
		j.Name += rhythmSuffix
	}
	return j
}

// overCap warns when the model jobs would want more than the day's cap.
func (b *beat) overCap(added []api.Job) []string {
	jobs, _ := b.jobs()
	for _, j := range jobs {
		if j.source != builtin && !slices.ContainsFunc(added, func(other api.Job) bool { return words.Canonical(other.Name) == j.key }) {
			added = append(slices.Clip(added), j.Job)
		}
	}
	calls := 0.0
	for _, j := range added {
		if when, _ := schedule.Parse(j.Schedule); j.Prompt != "" { // They have been checked.
			calls += when.PerDay()
		}
	}
	if calls <= float64(b.config.DailyModelCalls) {
		return nil
	}
	return []string{b.say(lang.T("These jobs want up to %.0f model calls a day, and the cap is %d. Give them an `if`, a longer interval, or raise heartbeat.daily_model_calls.", "这些任务每天最多需要 %.0f 次模型调用，而上限是 %d。请加上 `if` 前提、拉长间隔，或调高 heartbeat.daily_model_calls。", calls, b.config.DailyModelCalls))}
}

func (b *beat) add(j api.Job) (changed api.Changed, err error) {
	if j.Dir != "" {
		if j.Dir, err = config.Resolve(cmp.Or(b.caller.Dir, b.caller.Workspace), j.Dir); err != nil {
			return changed, err
		}
	}
	if err := schedule.Exact(j.Schedule); err != nil {
		return changed, err
	}
	if j, err = b.admit(j); err != nil {
		return changed, err
	}
	when, _ := schedule.Parse(j.Schedule)
	message := lang.T("Added. It is first due at %s, and runs in %s.", "已添加。首次运行时间为 %s，运行目录是 %s。", when.First(b.now, 0, b.zone).In(b.zone).Format("2006-01-02 15:04 MST"), cmp.Or(j.Dir, b.caller.Workspace))
	if old, err := b.findJob(j.Name); err == nil {
		message = lang.T("Replaced the job of that name, which was (%s): %s\nIt runs in %s.", "已替换同名任务，原来是（%s）：%s\n运行目录是 %s。", old.Schedule, lang.Clip(lang.OneLine(cmp.Or(old.Command, old.Prompt)), 100), cmp.Or(j.Dir, b.caller.Workspace))
	}
	if j.Prompt != "" && j.Check == "" {
		message = message.Then(lang.T(" With no check, it can at best be unverified.", "没有检查命令，它最多只能算“未经验证”。"))
	}
	return api.Changed{Message: b.say(message), Jobs: []api.Job{j}, Problems: b.overCap([]api.Job{j})}, b.keep([]api.Job{j})
}

func (b *beat) importChecklist(in api.ImportInput) (changed api.Changed, err error) {
	path := cmp.Or(in.File, filepath.Join(b.caller.Workspace, checklistFile))
	text, err := durable.ReadTyped(path, maxChecklistBytes)
	if errors.Is(err, fs.ErrNotExist) {
		err = sdk.Fail(sdk.NotFound, lang.T("there is no %s", "找不到 %s", path), lang.T("Name the file. If OpenClaw's doctor removed it, it is in backups/heartbeat-migration under the state folder.", "请指定文件。如果它被 OpenClaw 的 doctor 移走了，可在状态目录的 backups/heartbeat-migration 中找到。"))
	}
	if err != nil {
		return changed, err
	}
	sections, leftOut := checklist.Read(text)
	if len(sections) > maxJobs {
		return changed, sdk.Fail(sdk.InvalidInput, lang.T("%s has more than %d jobs", "%s 中的任务超过了 %d 个", path, maxJobs), lang.T("Shorten it.", "请精简它。"))
	}
	for _, section := range sections {
		j, err := b.admit(b.apartFromRhythms(section.Job))
		if err = cmp.Or(section.Problem, err); err == nil {
			changed.Jobs = append(changed.Jobs, j)
		} else {
			changed.Problems = append(changed.Problems, fmt.Sprintf("%s:%d: %s", filepath.Base(path), section.Start+1, b.inOneLine(err)))
		}
	}
	for _, left := range leftOut {
		changed.Problems = append(changed.Problems, b.say(lang.T("%s:%d: “%s” is left out: ", "%s:%d: 未导入“%s”：", filepath.Base(path), left.Start+1, left.Name).Then(left.Why)))
	}
	if len(changed.Jobs) == 0 {
		return changed, sdk.Fail(sdk.InvalidInput, lang.T("no job was found in %s. %s", "%s 中没有找到任务。%s", path, strings.Join(changed.Problems, " ")),
			lang.T("Put items such as `- [ ] Check the backup` under a heading such as `## Every 4 hours`.", "请在 `## 每 4 小时` 这样的标题下写 `- [ ] 检查备份` 这样的条目。"))
	}
	changed.Problems = append(changed.Problems, b.overCap(changed.Jobs)...)
	if in.DryRun {
		changed.Message = b.say(lang.T("Would import %d:", "将导入 %d 个任务：", len(changed.Jobs)))
		return changed, nil
	}
	changed.Message = b.say(lang.T("Imported %d into %s, which you can edit:", "已导入 %d 个任务到 %s，可以直接编辑：", len(changed.Jobs), b.path(checklistFile)))
	return changed, b.keep(changed.Jobs)
}

func (b *beat) remove(in api.Named) (api.Changed, error) {
	err := b.updateState(func(s *state) error {
		text, err := b.readChecklist()
		if err != nil {
			return err
		}
		text, found := checklist.Without(text, in.Name)
		if !found {
			j, err := b.findJob(in.Name)
			if j.source == builtin {
				return sdk.Fail(sdk.InvalidInput, lang.T("%q is built in, and cannot be removed", "%q 是内置任务，不能删除", in.Name),
					lang.T("Use `ganglion heartbeat pause %s`, or set heartbeat.%[1]s.enabled to false.", "请使用 `ganglion heartbeat pause %s`，或把 heartbeat.%[1]s.enabled 设为 false。", j.Name))
			}
			return cmp.Or[error](err, sdk.Fail(sdk.InvalidInput, lang.T("%q is set in OpenClaw's config", "%q 是在 OpenClaw 配置中设置的", in.Name), lang.T("Change it there, or use `ganglion heartbeat pause`.", "请在那里修改，或使用 `ganglion heartbeat pause`。")))
		}
		delete(s.Approved, words.Canonical(in.Name))
		delete(s.Jobs, words.Canonical(in.Name))
		return durable.Write(b.path(checklistFile), []byte(text))
	})
	return api.Changed{Message: b.say(lang.T("Removed %s.", "已删除 %s。", in.Name))}, err
}

func (b *beat) changeJob(name string, change func(*state, job, *jobState)) (job, error) {
	j, err := b.findJob(name)
	if err != nil {
		return j, err
	}
	return j, b.updateState(func(s *state) error {
		st, _ := b.standing(s, j)
		change(s, j, st)
		return nil
	})
}

func (b *beat) pause(in api.Named) (api.Changed, error) {
	_, err := b.changeJob(in.Name, func(_ *state, _ job, st *jobState) { st.Paused = true })
	return api.Changed{Message: b.say(lang.T("Paused %s.", "已暂停 %s。", in.Name))}, err
}

func (b *beat) resume(in api.Named) (api.Changed, error) {
	j, err := b.changeJob(in.Name, func(s *state, j job, st *jobState) {
		if st.Paused, st.Unapproved, st.Blocked, st.Misses, st.RetryAt = false, false, false, 0, (time.Time{}); j.source == fromChecklist {
			s.Approved[j.key] = fingerprint(j.Job)
		}
	})
	if err == nil && j.Name == "learning" {
		err = b.unblockFeeds()
	}
	if j.off {
		return api.Changed{Message: b.say(lang.T("%s is off in the config. Set heartbeat.%[1]s.enabled to true.", "%s 在配置中是关闭的。请把 heartbeat.%[1]s.enabled 设为 true。", j.Name))}, err
	}
	return api.Changed{Message: b.say(lang.T("%s will run when it is due.", "%s 到期时会继续运行。", j.Name))}, err
}
