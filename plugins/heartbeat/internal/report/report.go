// Package report tells the owner what is coming and what has been done: the jobs' status and history, the day's brief and the weekly report.
package report

import (
	"context"
	"errors"
	"slices"
	"time"

	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/activity"
	"ganglion/plugins/heartbeat/internal/agenda"
	"ganglion/plugins/heartbeat/internal/jobs"
	"ganglion/plugins/heartbeat/internal/proposals"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Kind is which report to make.
type Kind string

// The reports.
const (
	Standup Kind = "standup"
	Weekly  Kind = "weekly"
)

// Period is what such a report usually covers.
func (k Kind) Period(now time.Time) activity.Period {
	if k == Weekly {
		return activity.LastDays(7, now)
	}
	return activity.LastDays(1, now)
}

// A Reporter reads one agent's records, and asks the other plugins for theirs.
type Reporter struct {
	Host            sdk.Host
	List            *jobs.List
	Store           jobs.Store
	Activity        *activity.Recorder
	Inbox           proposals.Inbox
	Agenda          agenda.Keeper
	DailyModelCalls int
}

// Compose makes the report of a period that ends now. A plugin that cannot be asked is named in it, and is no error.
func (r Reporter) Compose(ctx context.Context, caller sdk.Caller, kind Kind, period activity.Period) (api.Report, error) {
	now := period.To
	tallies, talliesErr := r.Activity.Tallies(ctx)
	overview, statusErr := r.Status(ctx, caller.Lang, now)
	all, _ := r.List.All() // The status names the problems.
	history, historyErr := r.Store.History(all)
	open, openErr := r.Inbox.Open(caller.Lang)
	if err := errors.Join(talliesErr, statusErr, historyErr, openErr); err != nil {
		return api.Report{}, err
	}

	d := draft{period: period}
	d.addJobs(overview.Jobs, history)
	d.addProposals(open)
	r.addLife(ctx, caller, kind, &d)
	for _, source := range sources {
		if err := source.add(&d, ctx, r.Host, caller); err != nil {
			cause := sdk.Explain(err, caller.Lang).Message
			d.gaps = append(d.gaps, source.name.Then(lang.T(" (%s)", "（%s）", cause)))
		}
	}

	report := api.Report{From: period.From.In(now.Location()), To: now, Figures: tallies.Sum(period)}
	weekBefore := activity.Period{From: period.From.AddDate(0, 0, -7), To: now.AddDate(0, 0, -7)}
	if len(tallies) > 0 && !tallies[0].Time.After(weekBefore.To) {
		report.WeekBefore = new(tallies.Sum(weekBefore))
	}
	report.Empty = !d.hasNews(kind)
	report.Work = d.render(kind, report).In(caller.Lang)
	report.Agenda, report.FollowUp = d.coming, d.followUp
	report.Text = d.render(kind, report).In(caller.Lang)
	return report, nil
}

// briefDays is how far a report looks ahead, today included.
const briefDays = 8

// addLife adds what is coming, and for the day's brief one plan that has passed and was not yet asked after.
func (r Reporter) addLife(ctx context.Context, caller sdk.Caller, kind Kind, d *draft) {
	now := d.period.To
	ahead := r.Agenda.Read(ctx, caller, now, briefDays)
	d.coming = slices.DeleteFunc(ahead.Entries, func(e api.Entry) bool { return e.Kind == api.EntryTask })
	for _, problem := range ahead.Problems {
		d.gaps = append(d.gaps, lang.T("the agenda (%s)", "日程（%s）", problem))
	}
	state, err := r.Store.Read(now)
	if kind != Standup || err != nil { // The status has named that error.
		return
	}
	passed, _ := r.Agenda.Passed(ctx, caller, now) // And the agenda this one.
	if at := slices.IndexFunc(passed, func(e api.Entry) bool { return !slices.Contains(state.AskedAfter, e.ID) }); at >= 0 {
		d.followUp = &passed[at]
	}
}
