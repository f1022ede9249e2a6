package routines

import (
	"context"
	"errors"
	"time"

	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/activity"
	"ganglion/plugins/heartbeat/internal/jobs"
	"ganglion/plugins/heartbeat/internal/notify"
	"ganglion/plugins/heartbeat/internal/report"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// longestReportDays bounds how far back a report reaches for the one before it.
const longestReportDays = 14

// Report makes the stand-up or the weekly report.
type Report struct {
	Kind report.Kind // Also the job's name.
	// Deliver sends it to the owner. Otherwise it is only in the receipt.
	Deliver  func() bool
	Reporter report.Reporter
	Store    jobs.Store
	Notifier notify.Notifier
}

// Run implements jobs.Routine.
func (r Report) Run(ctx context.Context, caller sdk.Caller, now time.Time) api.Ran {
	return runSteps(string(r.Kind), caller.Lang, step{lang.T("The report", "汇报"), func() (lang.Text, error) {
		return r.send(ctx, caller, now)
	}})
}

func (r Report) send(ctx context.Context, caller sdk.Caller, now time.Time) (lang.Text, error) {
	period, err := r.period(now)
	if err != nil {
		return lang.Text{}, err
	}
	made, err := r.Reporter.Compose(ctx, caller, r.Kind, period)
	switch {
	case err != nil:
		return lang.Text{}, err
	case made.Empty:
		return lang.T("Nothing to say, so nothing was sent.", "没有可汇报的内容，未发送。"), nil
	case !r.Deliver():
		return lang.T("Not sent, since heartbeat.deliver_reports is off.\n%s", "heartbeat.deliver_reports 未开启，未发送。\n%s", made.Work), nil
	}
	if err := r.Notifier.Tell(ctx, caller, now, lang.Plain(made.Text)); err != nil || made.FollowUp == nil {
		return lang.Plain(made.Work), err
	}
	return lang.Plain(made.Work), r.noteFollowUp(ctx, caller, now, *made.FollowUp)
}

// noteFollowUp keeps a plan from being asked after twice, and lets the model make sense of the answer.
func (r Report) noteFollowUp(ctx context.Context, caller sdk.Caller, now time.Time, plan api.Entry) error {
	const remembered = 20
	_, remindErr := sdk.Remind.Call(ctx, r.Reporter.Host, caller, sdk.Notice{Text: "The user was asked how this went: " + plan.Text, Topic: "brief"})
	return errors.Join(remindErr, r.Store.Update(ctx, now, func(s *jobs.State) error {
		s.AskedAfter = append(s.AskedAfter[max(0, len(s.AskedAfter)+1-remembered):], plan.ID)
		return nil
	}))
}

// period is the time since the last such report, so that days offline are in the next.
func (r Report) period(now time.Time) (activity.Period, error) {
	state, err := r.Store.Read(now)
	if err != nil {
		return activity.Period{}, err
	}
	st := state.Jobs[string(r.Kind)]
	if st != nil && st.Last == api.Done && activity.LastDays(longestReportDays, now).Holds(st.LastRun) {
		return activity.Period{From: st.LastRun, To: now}, nil
	}
	return r.Kind.Period(now), nil
}
