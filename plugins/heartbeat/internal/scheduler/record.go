package scheduler

import (
	"context"
	"log/slog"
	"time"

	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/jobs"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// A job is tried this often before its breaker opens.
	maxTries = 3
	// The waits after one miss and after two.
	firstRetry  = time.Minute
	secondRetry = 5 * time.Minute
	// An open breaker lets one try through after this long, doubling each time.
	firstCoolDown   = time.Hour
	longestCoolDown = 24 * time.Hour
	// deferredRetry is how often a job looks for a model that it may use.
	deferredRetry = 10 * time.Minute
)

// record stores a run, moves the job on, and tells the owner what they should know.
func (s Scheduler) record(ctx context.Context, caller sdk.Caller, now time.Time, j jobs.Job, ran api.Ran) (*jobs.JobState, error) {
	var st *jobs.JobState
	err := s.Store.Update(ctx, now, func(state *jobs.State) error {
		st = state.Of(j, now)
		deferredAgain := ran.Status == api.Deferred && st.Last == api.Deferred
		advance(j, st, ran, now)
		if deferredAgain {
			return nil
		}
		return s.Store.AppendHistory(ran)
	})
	if err != nil {
		return nil, err
	}
	slog.Debug("a run is recorded", "source", sdk.Label(j.Source), "status", ran.Status, "misses", st.Misses, "next", st.Next())

	isUsers := j.Source != jobs.Builtin
	if isUsers && ran.Status != api.Deferred {
		s.Activity.Count(now, func(f *api.Figures) { f.Jobs[ran.Status]++ })
	}
	message, ok := news(j, st, ran, now.Location())
	if !ok || !isUsers && !s.TellOfRoutines() {
		return st, nil
	}
	return st, s.Notifier.Tell(ctx, caller, now, message)
}

func advance(j jobs.Job, st *jobs.JobState, ran api.Ran, now time.Time) {
	st.Started = time.Time{}
	st.Seen = now
	st.Unverified = st.UnverifiedRuns()
	st.LastRun = ran.Time
	st.Last = ran.Status
	st.Reason = ran.Reason
	st.Reasons = ran.Reasons
	st.DurationMS = ran.Receipt.DurationMS
	if ran.FoundMeant || ran.Status.Succeeded() {
		st.Unconfirmed.NoteSuccess()
	}
	switch {
	case ran.Status == api.Deferred:
		st.RetryAt = now.Add(deferredRetry)
	case ran.Status.Missed():
		st.Runs++
		st.Misses++
		st.Blocked = ran.Status == api.Blocked
		st.RetryAt = retryAt(j, st, now)
	default:
		st.ClearMisses()
		if !st.Due.After(now) {
			st.Due = j.When.After(st.Due, now, now.Location())
		}
		if ran.Status.Succeeded() {
			st.Runs++
			st.Successes++
		}
		if ran.Status == api.Unverified {
			st.Unverified++
		}
	}
}

// retryAt counts the first waits from the start of the run, so that one cut short long ago is tried again at once.
// Once the breaker is open, a job is never tried sooner than its schedule.
func retryAt(j jobs.Job, st *jobs.JobState, now time.Time) time.Time {
	switch {
	case st.Misses == 1:
		return st.LastRun.Add(firstRetry)
	case st.Misses < maxTries:
		return st.LastRun.Add(secondRetry)
	}
	doublings := min(st.Misses-maxTries, 8) // More would overflow in the end.
	cooled := now.Add(min(firstCoolDown<<doublings, longestCoolDown))
	if scheduled := j.When.After(st.Due, now, now.Location()); scheduled.After(cooled) {
		return scheduled
	}
	return cooled
}

// news is a wall, a breaker that has just opened, or what a model job has to say.
func news(j jobs.Job, st *jobs.JobState, ran api.Ran, zone *time.Location) (message lang.Text, ok bool) {
	switch {
	case ran.OnHold:
		return lang.T("The imported job “%s” did not run: %s. To start it, say “resume job %[1]s”.",
			"导入的定时作业“%s”没有运行：%s。要启用，请说“恢复定时作业 %[1]s”。", j.Name, ran.Reason), true
	case ran.Status == api.Blocked:
		headline := lang.T("The job “%s” is blocked, and paused. The other jobs go on.", "定时作业“%s”受阻，已暂停。其他定时作业照常运行。", j.Name)
		return lang.Lines(headline, jobs.Trouble(j.Name, ran)), true
	case ran.Status.Missed() && st.Misses == maxTries:
		headline := lang.T("The job “%s” was not done, %d times in a row. The next try is at %s, and I will not write about it again.",
			"定时作业“%s”已连续 %d 次未完成。下次尝试在 %s，之后不再就此打扰你。",
			j.Name, maxTries, st.RetryAt.In(zone).Format(api.ShortTime))
		return lang.Lines(headline, jobs.Trouble(j.Name, ran)), true
	case j.Prompt == "" || ran.Says == "":
		return lang.Text{}, false
	case ran.Status.Missed() && (j.Check != "" || st.Misses == maxTries-1): // A claim that no check bears out, or the try a minute after the first.
		return lang.Text{}, false
	case ran.Status == api.Done && ran.Check == nil: // The message was its work.
		return lang.Plain(ran.Says), true
	}
	label := ran.Status.Word()
	if ran.Status.Missed() {
		label = label.Then(lang.T(": %s", "：%s", ran.Reason))
	}
	return lang.T("%s (", "%s（", j.Name).Then(label).Then(lang.T("):\n%s", "）：\n%s", ran.Says)), true
}
