package heartbeat

import (
	"errors"
	"os"
	"path/filepath"
	"slices"

	"ganglion/kit/durable"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/checklist"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

func (b *beat) status(at api.At) (api.Overview, error) {
	if err := b.setClock(at); err != nil {
		return api.Overview{}, err
	}
	s, err := b.loadState()
	if err != nil {
		return api.Overview{}, err
	}
	jobs, problems := b.jobs()
	overview := api.Overview{ModelCallsToday: s.ModelCalls, DailyModelCalls: b.config.DailyModelCalls, Checklist: b.path(checklistFile), Problems: problems}
	for _, j := range jobs {
		overview.Jobs = append(overview.Jobs, b.statusOf(s, j))
	}
	tallies, err := b.tallies()
	learned, learnedErr := b.loadLearned()
	overview.PollsEnded, overview.OpenProposals = sum(tallies, b.now.AddDate(0, 0, -7), b.now).PollsEnded, len(learned.Open)
	return overview, errors.Join(err, learnedErr)
}

func (b *beat) statusOf(s *state, j job) api.JobStatus {
	st := s.Jobs[j.key]
	if st == nil || !st.Seen.After(b.now) { // After a tick at a later time, show what that left.
		st, _ = b.standing(s, j)
	}
	status := api.JobStatus{Name: j.Name, Source: j.source, Schedule: j.Schedule, State: "active", Reason: st.Reason, LastStatus: st.Last, DurationMS: st.DurationMS, Runs: st.Runs}
	switch {
	case j.off:
		status.State = "off"
	case st.Paused:
		if status.State = "paused"; st.Unapproved {
			status.Reason = b.say(lang.T("it was imported, and waits for `ganglion heartbeat resume`", "它是导入的任务，需用 `ganglion heartbeat resume` 启用"))
		}
	case st.Blocked:
		status.State = "blocked"
	default:
		if status.NextRun, status.Due = new(st.next().In(b.zone)), !st.Due.After(b.now) || st.Misses > 0; st.Misses > 0 {
			status.State = "backing_off"
		}
	}
	if !st.LastRun.IsZero() {
		status.LastRun = new(st.LastRun.In(b.zone))
	}
	if st.Runs > 0 {
		status.SuccessRate = new(float64(st.Successes) / float64(st.Runs))
	}
	return status
}

func (b *beat) listHistory(in api.HistoryInput) (api.Ticked, error) {
	runs, err := durable.ReadLines[api.Ran](b.path(historyFile))
	runs = slices.DeleteFunc(runs, func(ran api.Ran) bool { return in.Job != "" && words.Canonical(ran.Job) != words.Canonical(in.Job) })
	return api.Ticked{Ran: append([]api.Ran{}, runs[max(0, len(runs)-in.Limit):]...)}, err
}

func (b *beat) onCheckup(sdk.None) (found sdk.Findings, err error) {
	warn := func(check string, message, hint lang.Text) {
		found.Add(b.caller.Lang, check, sdk.Warning, message, hint)
	}
	overview, err := b.status(api.At{})
	found.AddFailure(b.caller.Lang, "heartbeat_state", sdk.Broken, err)
	_, err = durable.ReadDocument(b.path(importedFile), formatVersion, &sdk.None{})
	found.AddFailure(b.caller.Lang, "heartbeat_imported", sdk.Warning, err)
	for _, problem := range overview.Problems {
		warn("heartbeat_jobs", lang.Plain(problem), lang.Text{})
	}
	for _, j := range overview.Jobs {
		if j.State == "blocked" || j.State == "backing_off" {
			warn("heartbeat_jobs", lang.T("The job “%s” is not getting done: %s", "任务“%s”没能完成：%s", j.Name, j.Reason), lang.T("`ganglion heartbeat history` has its receipts.", "`ganglion heartbeat history` 里有它的凭据。"))
		}
	}
	old, _ := durable.ReadTyped(filepath.Join(b.caller.Workspace, checklistFile), maxChecklistBytes) // There is usually none.
	if _, err := os.Stat(b.path(checklistFile)); err != nil && len(checklist.Parse(old)) > 0 {
		warn("heartbeat_checklist", lang.T("The workspace has a HEARTBEAT.md, which OpenClaw no longer reads", "工作区里有 HEARTBEAT.md，但 OpenClaw 已不再读取它"), lang.T("`ganglion heartbeat import` makes jobs of it.", "可用 `ganglion heartbeat import` 把它导入为任务。"))
	}
	return found, nil
}
