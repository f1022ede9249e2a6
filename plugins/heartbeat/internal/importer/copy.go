package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/checklist"
	"ganglion/plugins/heartbeat/internal/folder"
	"ganglion/plugins/heartbeat/internal/jobs"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Copy is `ganglion heartbeat import`. The owner asked for this very file, so its plain jobs are approved,
// and its doubtful ones wait for a yes. Each replaces the job of its name.
func (im Importer) Copy(ctx context.Context, caller sdk.Caller, now time.Time, in api.ImportInput) (api.Changed, error) {
	path := cmp.Or(in.File, filepath.Join(caller.Workspace, folder.ChecklistName))
	admitted, problems, err := im.readJobs(path, caller.Lang, now)
	if err != nil {
		return api.Changed{}, err
	}
	if len(admitted) == 0 {
		return api.Changed{}, sdk.Fail(sdk.InvalidInput,
			lang.T("no job was found in %s. %s", "%s 中没有找到定时作业。%s", path, strings.Join(problems, " ")),
			lang.T("Put items such as `- [ ] Check the backup` under a heading such as `## Every 4 hours`.",
				"请在 `## 每 4 小时` 这样的标题下写 `- [ ] 检查备份` 这样的条目。"))
	}
	changed := api.Changed{Problems: problems}
	var started []jobs.Job
	for i := range admitted {
		j := &admitted[i]
		changed.Jobs = append(changed.Jobs, j.Job)
		doubt := api.Doubtful{Name: j.Name, Why: j.Doubt.In(caller.Lang), CallsPerDay: jobs.CallsPerDay(*j)}
		if doubt.Why != "" && !in.Yes && !im.isApproved(*j, now) && (in.DryRun || !im.saysYes(ctx, caller, *j, doubt)) {
			changed.Doubtful = append(changed.Doubtful, doubt)
			continue
		}
		j.Doubt = lang.Text{}
		started = append(started, *j)
	}
	changed.Problems = append(changed.Problems, im.Editor.CapWarnings(caller.Lang, started...)...)
	cost := lang.T(" Those that start: ", "启用的定时作业：").Then(jobs.Cost(started...))
	if in.DryRun {
		changed.Message = lang.T("Would import %d.", "将导入 %d 个定时作业。", len(admitted)).Then(cost).In(caller.Lang)
		return changed, nil
	}
	changed.Message = lang.T("Imported %d into %s, which you can edit.", "已导入 %d 个定时作业到 %s，可以直接编辑。",
		len(admitted), im.Folder.Checklist()).Then(cost).In(caller.Lang)
	return changed, im.Editor.Save(ctx, now, admitted...)
}

// isApproved reports whether the owner has said yes to this very job before.
func (im Importer) isApproved(j jobs.Job, now time.Time) bool {
	state, err := im.Store.Read(now)
	old, missing := im.List.Find(j.Name)
	return err == nil && missing == nil && old.Schedule == j.Schedule && state.Approved[j.Key] == j.Fingerprint()
}

// saysYes asks in the terminal, if someone is there.
func (im Importer) saysYes(ctx context.Context, caller sdk.Caller, j jobs.Job, doubt api.Doubtful) bool {
	question := lang.Lines(j.Line(), lang.T("This may be no job: ", "这可能不是定时作业：").Then(doubt.Line()), lang.T("Start it? [y/N] ", "要启用吗？[y/N] "))
	answer, _ := sdk.Confirm.Call(ctx, im.Host, caller, sdk.Notice{Text: question.In(caller.Lang)}) // No answer is a no.
	return words.IsYes(answer.Text)
}

// readJobs gives the jobs of a file that can be added, and a line for each other part of it.
func (im Importer) readJobs(path string, language lang.Code, now time.Time) (admitted []jobs.Job, problems []string, err error) {
	text, err := durable.ReadTyped(path, jobs.MaxChecklistBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, sdk.Fail(sdk.NotFound,
			lang.T("there is no %s", "找不到 %s", path),
			lang.T("Name the file. If OpenClaw's doctor removed it, it is in backups/heartbeat-migration under the state folder.",
				"请指定文件。如果它被 OpenClaw 的 doctor 移走了，可在状态目录的 backups/heartbeat-migration 中找到。"))
	}
	if err != nil {
		return nil, nil, err
	}
	sections, leftOut := checklist.Review(text, now)
	if len(sections) > jobs.MaxJobs {
		return nil, nil, sdk.Fail(sdk.InvalidInput,
			lang.T("%s has more than %d jobs", "%s 中的定时作业超过了 %d 个", path, jobs.MaxJobs),
			lang.T("Shorten it.", "请精简它。"))
	}
	file := filepath.Base(path)
	for _, section := range sections {
		j, admitErr := im.Editor.Admit(apartFromRoutines(im.List, section.Job))
		if err := cmp.Or(section.Problem, admitErr); err != nil {
			problem := jobs.Problem{Where: fmt.Sprintf("%s:%d", file, section.Start+1), Err: err}
			problems = append(problems, problem.Line(language))
			continue
		}
		j.Doubt = section.Doubt
		admitted = append(admitted, j)
	}
	for _, left := range leftOut {
		line := lang.T("%s:%d: “%s” is left out: ", "%s:%d: 未导入“%s”：", file, left.Start+1, left.Name).Then(left.Why)
		problems = append(problems, line.In(language))
	}
	return admitted, problems, nil
}

// HasUncopied reports whether the workspace has a checklist with jobs, while we have none.
func (im Importer) HasUncopied(workspace string) bool {
	text, _ := durable.ReadTyped(filepath.Join(workspace, folder.ChecklistName), jobs.MaxChecklistBytes) // There is usually none.
	return !im.hasChecklist() && len(checklist.Parse(text)) > 0
}
