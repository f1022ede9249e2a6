package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ganglion/kit/durable"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/checklist"
	"ganglion/plugins/heartbeat/internal/folder"
	"ganglion/plugins/heartbeat/internal/jobs"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Copy is `ganglion heartbeat import`. Each job replaces the job of its name.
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
	if err := im.settle(ctx, caller, now, in, admitted); err != nil {
		return api.Changed{}, err
	}
	changed := api.Changed{Problems: problems}
	var started []jobs.Job
	for _, j := range admitted {
		changed.Jobs = append(changed.Jobs, j.Job)
		if j.Doubt == (lang.Text{}) {
			started = append(started, j)
		} else {
			changed.Doubtful = append(changed.Doubtful, doubtOf(j, caller.Lang))
		}
	}
	changed.Problems = append(changed.Problems, im.Editor.CapWarnings(caller.Lang, started...)...)
	cost := lang.T(" Those that start: ", "启用的定时作业：").Then(jobs.Cost(started...))
	if slices.ContainsFunc(started, jobs.Job.NeedsReading) {
		cost = cost.Then(lang.T(" Before a command first runs, reading its name may take one call.", "命令首次运行前，判读它的名称可能需要一次模型调用。"))
	}
	if in.DryRun {
		changed.Message = lang.T("Would import %d.", "将导入 %d 个定时作业。", len(admitted)).Then(cost).In(caller.Lang)
		return changed, nil
	}
	changed.Message = lang.T("Imported %d into %s, which you can edit.", "已导入 %d 个定时作业到 %s，可以直接编辑。",
		len(admitted), im.Folder.Checklist()).Then(cost).In(caller.Lang)
	return changed, im.Editor.Save(ctx, now, admitted...)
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
	reviewed := checklist.Review(text, now)
	if len(reviewed.Sections) > jobs.MaxJobs {
		return nil, nil, sdk.Fail(sdk.InvalidInput,
			lang.T("%s has more than %d jobs", "%s 中的定时作业超过了 %d 个", path, jobs.MaxJobs),
			lang.T("Shorten it.", "请精简它。"))
	}
	file := filepath.Base(path)
	for _, section := range reviewed.Sections {
		j, admitErr := im.Editor.Admit(apartFromRoutines(im.List, section.Job))
		if err := cmp.Or(section.Problem, admitErr); err != nil {
			problem := jobs.Problem{Where: fmt.Sprintf("%s:%d", file, section.Start+1), Err: err}
			problems = append(problems, problem.Line(language))
			continue
		}
		j.Doubt = section.Doubt
		j.Unconfirmed = &jobs.Unconfirmed{}
		if j.Doubt == (lang.Text{}) {
			j.Unconfirmed.Top = reviewed.Top
		}
		admitted = append(admitted, j)
	}
	for _, left := range reviewed.LeftOut {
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
