package report

import (
	"cmp"
	"slices"
	"time"

	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/activity"
	"ganglion/plugins/heartbeat/internal/jobs"
	"ganglion/sdk/lang"
)

// draft is a report being put together: the items of each section.
type draft struct {
	period activity.Period

	coming   []api.Entry
	followUp *api.Entry

	// blocked and waiting need the owner. abilities is the part of the work that will last.
	blocked, waiting               []lang.Text
	done, learned, abilities, next []lang.Text
	gaps                           []lang.Text // What could not be read.
	newProposals                   int
}

// hasNews does not count a reminder that repeats, nor in the day's brief what is more than a day off: those would be news every day.
func (d *draft) hasNews(kind Kind) bool {
	tomorrow := d.period.To.AddDate(0, 0, 1).Format(time.DateOnly)
	isNews := func(e api.Entry) bool {
		return (e.Kind != api.EntryReminder || e.Note == "") && (kind == Weekly || e.Day <= tomorrow)
	}
	return len(d.done)+len(d.learned)+len(d.abilities)+len(d.blocked)+d.newProposals > 0 || d.followUp != nil || slices.ContainsFunc(d.coming, isNews)
}

func (d *draft) addJobs(statuses []api.JobStatus, history []api.Ran) {
	now := &d.period.To
	slices.SortStableFunc(statuses, func(a, b api.JobStatus) int {
		return cmp.Or(a.NextRun, now).Compare(*cmp.Or(b.NextRun, now))
	})
	for _, j := range statuses {
		runs := slices.DeleteFunc(slices.Clone(history), func(ran api.Ran) bool { return ran.Job != j.Name || !d.period.Holds(ran.Time) })
		if len(runs) > 0 {
			d.addTrouble(runs[len(runs)-1])
		}
		if j.Source == jobs.Builtin {
			continue
		}
		if j.NextRun != nil {
			d.next = append(d.next, lang.Plain(j.Name+" "+j.NextRun.Format(api.ShortTime)))
		}
		worked := slices.DeleteFunc(runs, func(ran api.Ran) bool { return !ran.Status.Succeeded() })
		if len(worked) > 0 {
			d.done = append(d.done, describeWork(worked))
		}
	}
}

// addTrouble names a job whose last run was missed or put off.
func (d *draft) addTrouble(last api.Ran) {
	switch {
	case last.Status.Missed():
		headline := lang.T("%s: ", "%s：", last.Job).Then(last.Status.Word())
		d.blocked = append(d.blocked, lang.Lines(headline, jobs.Trouble(last.Job, last)))
	case last.Status == api.Deferred:
		d.blocked = append(d.blocked, lang.T("%s: ", "%s：", last.Job).Then(last.Why()))
	}
}

func describeWork(runs []api.Ran) lang.Text {
	last := runs[len(runs)-1]
	text := lang.T("%s ×%d: ", "%s ×%d：", last.Job, len(runs))
	switch {
	case last.Status == api.Unverified:
		return text.Then(lang.T("unverified, since it has no check", "未经验证，因为没有检查命令"))
	case last.Evidence().Command == jobs.ModelTurn:
		return text.Then(lang.T("its message was sent", "消息已发出"))
	}
	return text.Then(lang.T("`%s` exited with 0", "`%s` 退出码 0", lang.Clip(last.Evidence().Command, 60)))
}

// addProposals names the new ones, and only counts the others.
func (d *draft) addProposals(open []api.Proposal) {
	var fresh []lang.Text
	for _, p := range slices.Backward(open) {
		if d.period.Holds(p.Time) {
			fresh = append(fresh, lang.Plain(p.Line()))
		}
	}
	d.newProposals = len(fresh)
	d.waiting = append(d.waiting, fresh...)
	if older := len(open) - len(fresh); older > 0 {
		d.waiting = append(d.waiting, lang.T("Older proposals still open: %d. Say “heartbeat proposals”",
			"另有 %d 条较早的建议待处理，可以说“心跳建议”查看", older))
	}
}
