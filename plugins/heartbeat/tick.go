package heartbeat

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"ganglion/kit/durable"
	kitjob "ganglion/kit/job"
	"ganglion/kit/redact"
	"ganglion/kit/run"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/schedule"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// A job is tried this often before its breaker opens.
	maxTries = 3
	// firstRetry is the wait after one miss; after two it is five times that.
	firstRetry = time.Minute
	// An open breaker lets one try through after this long, doubling each time.
	firstCoolDown, longestCoolDown = time.Hour, 24 * time.Hour
	// deferredRetry is how often a job looks for a model that it may use.
	deferredRetry = 10 * time.Minute
	maxHeld       = 20
)

// idle reports, from two small files and with no write, that a tick would do nothing.
func (b *beat) idle(jobs []job) (bool, error) {
	s, err := b.loadState()
	if err != nil {
		return false, err
	}
	for _, j := range jobs {
		if st, changed := b.standing(s, j); changed || b.isDue(j, st) || !st.Started.IsZero() {
			return false, nil
		}
	}
	return len(s.Held) == 0 || b.quiet(), nil
}

func (b *beat) onTick(none sdk.None) (sdk.None, error) {
	jobs, _ := b.jobs()
	idle, err := b.idle(jobs)
	if err == nil && !idle {
		b.work.Go(func(ctx context.Context) {
			if _, err := b.beat(ctx, b.caller).tick(api.TickInput{}); err != nil && ctx.Err() == nil {
				fmt.Fprintln(os.Stderr, "heartbeat failed:", err)
			}
		})
	}
	return none, errors.Join(err, b.flush())
}

func (b *beat) tick(in api.TickInput) (api.Ticked, error) {
	result := api.Ticked{Ran: []api.Ran{}}
	if err := b.setClock(in.At); err != nil {
		return result, err
	}
	jobs, problems := b.jobs()
	result.Problems = problems
	if in.Job != "" {
		named, err := b.findJob(in.Job)
		if err != nil {
			return result, err
		}
		jobs = []job{named}
	} else if idle, err := b.idle(jobs); idle || err != nil {
		return result, err
	}
	release, err := kitjob.Lease(b.path("")).Take(b.ctx, kitjob.Poll)
	if result.Busy = errors.Is(err, kitjob.ErrHeld); result.Busy {
		return result, nil
	} else if err != nil {
		return result, err
	}
	defer release()
	b.caller = b.caller.Unattended()
	if err := errors.Join(b.flush(), b.settleIn(jobs, in.Job == "" && len(problems) == 0), b.sendHeld()); err != nil {
		return result, err
	}
	for _, j := range jobs {
		ran, err := b.runIfDue(j, in.Job != "")
		if result.Ran, result.ModelCalls = append(result.Ran, ran...), b.modelCalls; err != nil {
			return result, err
		}
	}
	return result, b.flush()
}

// settleIn gives new jobs their first time, and forgets those that are gone.
func (b *beat) settleIn(jobs []job, theseAreAll bool) error {
	return b.updateState(func(s *state) error {
		for _, j := range jobs {
			b.standing(s, j)
		}
		maps.DeleteFunc(s.Jobs, func(key string, st *jobState) bool {
			// A job imported since this tick read the checklist must keep its pause.
			return theseAreAll && !st.Unapproved && !slices.ContainsFunc(jobs, func(j job) bool { return j.key == key })
		})
		return nil
	})
}

func (b *beat) runIfDue(j job, forced bool) (runs []api.Ran, err error) {
	if !b.fixed {
		b.now = time.Now().In(b.zone)
	}
	s, err := b.loadState()
	if err != nil {
		return nil, err
	}
	st, _ := b.standing(s, j)
	if !st.Started.IsZero() {
		crashed := api.Ran{Job: j.Name, Status: api.Failed, Time: st.Started, Reason: b.say(lang.T("it was cut short by a crash or a restart", "因崩溃或重启而中断")), Receipt: sdk.Receipt{Command: redact.Secrets(j.Command), ExitCode: -1}}
		if st, err = b.record(j, crashed); err != nil {
			return nil, err
		}
		runs = append(runs, crashed)
	}
	if !forced && !b.isDue(j, st) {
		return runs, nil
	}
	if err := b.updateState(func(s *state) error {
		started, _ := b.standing(s, j)
		started.Started = b.now
		return nil
	}); err != nil {
		return runs, err
	}
	began := time.Now()
	ran := b.run(j, s.Approved[j.key] == fingerprint(j.Job))
	if b.ctx.Err() != nil {
		return runs, b.ctx.Err()
	}
	ran.Job, ran.Time, ran.Receipt.DurationMS = j.Name, b.now, time.Since(began).Milliseconds()
	_, err = b.record(j, ran)
	return append(runs, ran), err
}

// record stores a run, moves the job on, and tells the owner what they should know.
func (b *beat) record(j job, ran api.Ran) (st *jobState, err error) {
	err = b.updateState(func(s *state) error {
		st, _ = b.standing(s, j)
		repeated := ran.Status == api.Deferred && st.Last == api.Deferred
		b.advance(j, st, ran)
		if repeated {
			return nil
		}
		return durable.AppendBounded(b.path(historyFile), maxLogBytes, ran)
	})
	if err != nil {
		return st, err
	}
	if j.source != builtin && ran.Status != api.Deferred {
		b.count(func(f *tally) { f.Jobs[ran.Status]++ })
	}
	if news := b.news(j, st, ran); news != (lang.Text{}) && (j.source != builtin || b.config.DeliverReports) {
		err = b.tell(news)
	}
	return st, err
}

func (b *beat) advance(j job, st *jobState, ran api.Ran) {
	st.Started, st.Seen, st.LastRun, st.Last, st.Reason, st.DurationMS = time.Time{}, b.now, ran.Time, ran.Status, ran.Reason, ran.Receipt.DurationMS
	switch {
	case ran.Status == api.Deferred:
		st.RetryAt = b.now.Add(deferredRetry)
	case ran.Status.Missed():
		st.Runs, st.Misses, st.Blocked = st.Runs+1, st.Misses+1, ran.Status == api.Blocked
		// From the start of the run, so that one cut short long ago is tried again at once.
		if st.RetryAt = ran.Time.Add(firstRetry * time.Duration(4*st.Misses-3)); st.Misses >= maxTries {
			coolDown := min(firstCoolDown<<min(st.Misses-maxTries, 8), longestCoolDown)
			st.RetryAt = slices.MaxFunc([]time.Time{b.now.Add(coolDown), j.when.After(st.Due, b.now, b.zone)}, time.Time.Compare)
		}
	default:
		if st.Misses, st.RetryAt, st.Blocked = 0, (time.Time{}), false; !st.Due.After(b.now) {
			st.Due = j.when.After(st.Due, b.now, b.zone)
		}
		if ran.Status.Succeeded() {
			st.Runs, st.Successes = st.Runs+1, st.Successes+1
		}
	}
}

// news is a wall, a breaker that has just opened, or what a model job has to say.
func (b *beat) news(j job, st *jobState, ran api.Ran) lang.Text {
	switch {
	case ran.Status == api.Blocked:
		return lang.Lines(lang.T("The job “%s” is blocked, and paused. The other jobs go on.", "任务“%s”受阻，已暂停。其他任务照常运行。", j.Name), b.trouble(j.Name, ran))
	case ran.Status.Missed() && st.Misses == maxTries:
		return lang.Lines(lang.T("The job “%s” was not done, %d times in a row. The next try is at %s, and I will not write about it again.", "任务“%s”已连续 %d 次未完成。下次尝试在 %s，之后不再就此打扰你。", j.Name, maxTries, st.RetryAt.In(b.zone).Format("01-02 15:04")), b.trouble(j.Name, ran))
	case j.Prompt != "" && ran.Status.Succeeded() && isForUser(ran.Receipt.Output):
		return lang.T("%s (", "%s（", j.Name).Then(ran.Status.Word()).Then(lang.T("):\n%s", "）：\n%s", ran.Receipt.Output))
	}
	return lang.Text{}
}

// trouble gives the evidence, the cause and the options.
func (b *beat) trouble(name string, ran api.Ran) lang.Text {
	evidence := ran.Evidence()
	shown := lang.T("Evidence: `%s` exited with %d. %s", "证据：`%s` 退出码 %d。%s", lang.Clip(evidence.Command, 120), evidence.ExitCode, run.Last(evidence.Output, 300))
	switch evidence.Command {
	case modelTurn:
		shown = lang.T("Evidence: the model said “%s”", "证据：模型说“%s”", lang.Clip(evidence.Output, 300))
	case "":
		shown = lang.Text{}
	}
	return lang.Lines(shown, lang.T("Cause: %s", "原因：%s", ran.Reason),
		lang.T("Options: mend that and say “resume job %s”; change the job; or remove it with `ganglion heartbeat remove`.", "可选：解决后说“恢复任务 %s”；修改该任务；或用 `ganglion heartbeat remove` 删除它。", name))
}

func (b *beat) quiet() bool {
	window, _ := schedule.ParseWindow(b.config.QuietHours) // Status names a bad one.
	return window.Holds(b.now)
}

func (b *beat) tell(text lang.Text) error {
	if b.quiet() {
		return b.updateState(func(s *state) error {
			s.Held = append(s.Held[max(0, len(s.Held)+1-maxHeld):], b.say(text))
			return nil
		})
	}
	_, err := sdk.Notify.Call(b.ctx, b.host, b.caller, sdk.Notice{Text: b.say(text)})
	return err
}

func (b *beat) sendHeld() error {
	for !b.quiet() {
		s, err := b.loadState()
		if err != nil || len(s.Held) == 0 {
			return err
		}
		if err := b.tell(lang.Plain(s.Held[0])); err != nil {
			return err
		}
		if err := b.updateState(func(s *state) error {
			s.Held = s.Held[1:]
			return nil
		}); err != nil {
			return err
		}
	}
	return nil
}
