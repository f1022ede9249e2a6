// Package report tells the owner what has been done: the jobs' status and history, the stand-up and the weekly report.
package report

import (
	"context"
	"errors"
	"time"

	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/activity"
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
	DailyModelCalls int
}

// Compose makes the report of a period that ends now. A plugin that cannot be asked is named in it, and is no error.
func (r Reporter) Compose(ctx context.Context, caller sdk.Caller, kind Kind, period activity.Period) (api.Report, error) {
	now := period.To
	tallies, talliesErr := r.Activity.Tallies(ctx)
	overview, statusErr := r.Status(ctx, caller.Lang, now)
	history, historyErr := r.Store.History()
	open, openErr := r.Inbox.Open()
	if err := errors.Join(talliesErr, statusErr, historyErr, openErr); err != nil {
		return api.Report{}, err
	}

	d := draft{period: period}
	d.addJobs(overview.Jobs, history)
	d.addProposals(open)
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
	report.Empty = len(report.Figures.Tools) == 0 && !d.hasNews()
	report.Text = d.render(kind, report).In(caller.Lang)
	return report, nil
}
