package heartbeat

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"ganglion/kit/durable"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/checklist"
	"ganglion/plugins/heartbeat/schedule"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	maxChecklistBytes = 256 << 10
	maxJobs           = 200

	builtin       = "builtin"
	fromConfig    = "config"
	fromChecklist = "checklist"
)

// job is a rhythm of ours, or a job of the user's.
type job struct {
	api.Job
	key    string // Its name in the state.
	source string
	when   schedule.Schedule
	off    bool
	rhythm func(*beat) api.Ran
}

// fingerprint changes with anything that the job would do.
func fingerprint(j api.Job) string {
	return fmt.Sprintf("%016x", xxhash.Sum64String(strings.Join([]string{j.Prompt, j.Command, j.If, j.Check, j.Dir}, "\x00")))
}

func (b *beat) rhythms() []job {
	c := b.config
	rhythm := func(name, usual string, settings Rhythm, run func(*beat) api.Ran) job {
		return job{Job: api.Job{Name: name, Schedule: cmp.Or(settings.Schedule, usual)}, key: name, source: builtin, off: !settings.Enabled, rhythm: run}
	}
	return []job{
		rhythm("learning", "30m", c.Learning, (*beat).learn),
		rhythm("memory", "4h", c.Memory, (*beat).keepMemory),
		rhythm("improvements", "8h", c.Improvements, (*beat).improve),
		rhythm("research", "daily 09:00", Rhythm(c.Research), (*beat).research),
		rhythm("tasks", "30m", Rhythm(c.Tasks), (*beat).carryOnTasks),
		rhythm("standup", "daily 20:00", c.Standup, (*beat).standUp),
		rhythm("weekly", "Sunday 10:00", c.Weekly, (*beat).weeklyReport),
	}
}

// jobs gives the user's before ours, so that a report covers them. A job that cannot be scheduled is named among the problems.
func (b *beat) jobs() (jobs []job, problems []string) {
	problem := func(where string, err error) {
		problems = append(problems, where+": "+b.inOneLine(err))
	}
	rhythms := b.rhythms()
	add := func(where string, j job) {
		var err error
		j.key = words.Canonical(j.Name)
		if j.when, err = schedule.Parse(j.Schedule); err == nil && j.source != builtin {
			err = checkJob(j.Job, slices.Concat(jobs, rhythms))
		}
		if err != nil {
			problem(where, err)
			return
		}
		jobs = append(jobs, j)
	}
	for _, own := range b.config.Jobs {
		add("heartbeat.jobs: "+own.Name, job{Job: own, source: fromConfig})
	}
	text, err := b.readChecklist()
	if err != nil {
		problem(b.path(checklistFile), err)
	}
	for _, section := range checklist.Parse(text) {
		if where := fmt.Sprintf("%s:%d", b.path(checklistFile), section.Start+1); section.Problem != nil {
			problem(where, section.Problem)
		} else {
			add(where, job{Job: section.Job, source: fromChecklist})
		}
	}
	for _, rhythm := range rhythms {
		add("heartbeat."+rhythm.Name+".schedule", rhythm)
	}
	if _, err := schedule.ParseWindow(b.config.QuietHours); err != nil {
		problem("heartbeat", err)
	}
	return jobs, problems
}

func checkJob(j api.Job, others []job) error {
	switch key := words.Canonical(j.Name); {
	case (j.Command == "") == (strings.TrimSpace(j.Prompt) == ""):
		return sdk.Fail(sdk.InvalidInput, lang.T("a job needs either a command or a prompt", "任务需要 command 或 prompt，且只能有其中一个"), lang.T("Give one of them.", "请给出其中一个。"))
	case slices.ContainsFunc(others, func(other job) bool { return other.key == key }):
		return sdk.Fail(sdk.InvalidInput, lang.T("another job is named %q", "已有名为 %q 的任务", j.Name), lang.T("Choose another name.", "请换一个名字。"))
	case len(others) >= maxJobs:
		return sdk.Fail(sdk.InvalidInput, lang.T("there are more than %d jobs", "任务超过了 %d 个", maxJobs), lang.T("Remove some.", "请删除一些。"))
	}
	return nil
}

func (b *beat) readChecklist() (string, error) {
	text, err := durable.ReadTyped(b.path(checklistFile), maxChecklistBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return text, err
}

func (b *beat) findJob(name string) (job, error) {
	jobs, _ := b.jobs()
	if at := slices.IndexFunc(jobs, func(j job) bool { return j.key == words.Canonical(name) }); at >= 0 {
		return jobs[at], nil
	}
	return job{}, sdk.Fail(sdk.NotFound, lang.T("there is no job %q", "没有名为 %q 的任务", name), lang.T("`ganglion heartbeat status` lists them.", "`ganglion heartbeat status` 会列出所有任务。"))
}

// standing gives a job's state, made anew where the job or the clock has changed, and reports whether it was.
func (b *beat) standing(s *state, j job) (st *jobState, changed bool) {
	grace := time.Minute
	if j.source == builtin {
		grace = time.Hour
	}
	st = s.Jobs[j.key]
	switch {
	case st == nil:
		st = &jobState{Due: j.when.First(b.now, grace, b.zone)}
		s.Jobs[j.key] = st
	case st.Schedule != j.Schedule+" "+b.zone.String():
		if st.Due = j.when.First(b.now, grace, b.zone); !st.LastRun.IsZero() && j.when.Every > 0 {
			st.Due = st.LastRun.Truncate(time.Minute).Add(j.when.Every)
		}
	case st.Seen.Sub(b.now) > 24*time.Hour: // The clock was wrong, and the job must not wait for it to catch up.
		if st.Due, st.RetryAt = j.when.After(b.now, b.now, b.zone), (time.Time{}); st.LastRun.IsZero() {
			st.Due = j.when.First(b.now, grace, b.zone)
		}
	case st.Fingerprint == fingerprint(j.Job):
		return st, false
	}
	if st.Fingerprint != fingerprint(j.Job) {
		st.Blocked, st.Misses, st.RetryAt = false, 0, time.Time{}
	}
	st.Schedule, st.Fingerprint, st.Seen = j.Schedule+" "+b.zone.String(), fingerprint(j.Job), b.now
	return st, true
}

func (st *jobState) next() time.Time {
	if st.RetryAt.After(st.Due) {
		return st.RetryAt
	}
	return st.Due
}

func (b *beat) isDue(j job, st *jobState) bool {
	return !j.off && !st.Paused && !st.Blocked && !st.next().After(b.now)
}

func (b *beat) inOneLine(err error) string {
	failure := sdk.Explain(err, b.caller.Lang)
	return lang.OneLine(b.say(lang.T("%s. %s", "%s。%s", failure.Message, failure.Hint)))
}
