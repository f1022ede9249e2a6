package report

import (
	"context"
	"errors"
	"slices"
	"time"

	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/activity"
	"ganglion/plugins/heartbeat/internal/checklist"
	"ganglion/plugins/heartbeat/internal/jobs"
	"ganglion/sdk/lang"
)

// Status says where each job stands.
func (r Reporter) Status(ctx context.Context, language lang.Code, now time.Time) (api.Overview, error) {
	state, err := r.Store.Read(now)
	if err != nil {
		return api.Overview{}, err
	}
	all, problems := r.List.All()
	tallies, talliesErr := r.Activity.Tallies(ctx)
	open, openErr := r.Inbox.Open(language)
	week := activity.LastDays(7, now)
	overview := api.Overview{
		Week:            tallies.Sum(week),
		WeekBefore:      tallies.Sum(activity.LastDays(7, week.From)),
		ModelCallsToday: state.ModelCalls,
		DailyModelCalls: r.DailyModelCalls,
		PollsEnded:      tallies.Sum(week).PollsEnded,
		OpenProposals:   len(open),
		Checklist:       r.List.Folder.Checklist(),
		Problems:        jobs.Lines(problems, language),
	}
	for _, j := range all {
		st := state.Jobs[j.Key]
		if st == nil || !st.Seen.After(now) { // After a tick at a later time, show what that left.
			st = state.Of(j, now)
		}
		overview.Jobs = append(overview.Jobs, statusOf(j, st, language, now))
	}
	return overview, errors.Join(talliesErr, openErr)
}

func statusOf(j jobs.Job, st *jobs.JobState, language lang.Code, now time.Time) api.JobStatus {
	status := api.JobStatus{
		Name:       j.Name,
		Source:     j.Source,
		Schedule:   j.Schedule,
		State:      stateOf(j, st),
		Reason:     st.Reasons.Or(st.Reason).In(language),
		Unverified: st.UnverifiedRuns(),
		LastStatus: st.Last,
		DurationMS: st.DurationMS,
		Runs:       st.Runs,
	}
	if status.State == api.StatePaused && st.Unapproved {
		status.Reason = lang.T("it was imported, and waits for `ganglion heartbeat resume`",
			"它是导入的定时作业，需用 `ganglion heartbeat resume` 启用").In(language)
	}
	if status.State == api.StateActive || status.State == api.StateBackingOff {
		status.NextRun = new(st.Next().In(now.Location()))
		status.Due = !st.Due.After(now) || st.Misses > 0
	}
	if !st.LastRun.IsZero() {
		status.LastRun = new(st.LastRun.In(now.Location()))
	}
	if st.Runs > 0 {
		status.SuccessRate = new(float64(st.Successes) / float64(st.Runs))
	}
	return status
}

func stateOf(j jobs.Job, st *jobs.JobState) string {
	switch {
	case j.Off:
		return api.StateOff
	case st.Paused:
		return api.StatePaused
	case st.Blocked:
		return api.StateBlocked
	case st.Misses > 0:
		return api.StateBackingOff
	}
	return api.StateActive
}

// History gives the last runs of one job, or of all.
func (r Reporter) History(language lang.Code, in api.HistoryInput) (api.Ticked, error) {
	all, _ := r.List.All() // The status names the problems.
	runs, err := r.Store.History(all)
	if in.Job != "" {
		runs = slices.DeleteFunc(runs, func(ran api.Ran) bool { return !checklist.IsNamed(ran.Job, in.Job) })
	}
	last := runs[max(0, len(runs)-in.Limit):]
	shown := api.Ticked{Ran: []api.Ran{}}
	for _, ran := range last {
		shown.Ran = append(shown.Ran, ran.Because(lang.Plain(ran.Why().In(language)), language))
	}
	return shown, err
}
