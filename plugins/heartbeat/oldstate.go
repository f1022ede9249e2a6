package heartbeat

import (
	"cmp"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"ganglion/kit/importer"
	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// clockSkew is how far ahead of our clock a last run may be.
const clockSkew = 5 * time.Minute

var (
	stateKey = words.NewPattern(`(?i)"(?:execution_history|lastChecks|lastPulse|totalPulses)"\s*:`)
	// onlyTimes is an object of names and seconds or milliseconds since 1970.
	onlyTimes = words.NewPattern(`^\s*\{(?:\s*"[^"]+"\s*:\s*(?:"?[12]\d{9}(?:\d{3})?(?:\.\d+)?"?|null|0)\s*,?)+\s*\}\s*$`)
	wordStart = words.NewPattern(`([a-z])([A-Z])`)
	separator = words.NewPattern(`[\s_.-]+`)
	// filler is the part of a name such as last_email_check that says nothing of the work.
	filler = []string{"", "last", "check", "checked", "run", "at", "time", "ts"}
)

func isOldState(path, start string, named bool) bool {
	// A checklist may show a state file as an example.
	isJSON := strings.HasPrefix(strings.TrimSpace(start), "{") || strings.EqualFold(filepath.Ext(path), ".json")
	return importer.Named(path, oldStateFile, oldPulseFile) || isJSON && stateKey.In(start) || named && onlyTimes.In(start)
}

// lastRun is what an old state file says of one task.
type lastRun struct {
	name string
	when time.Time
	jobs []job
}

// takeState sets when jobs last ran, so that they do not all fire at once.
func (t *takeover) takeState(path string) sdk.Source {
	f, ok := importer.Open(path, "heartbeat-state", t.caller.Lang)
	if !ok {
		return f.Report()
	}
	old, _ := importer.Document[map[string]json.RawMessage](f) // The file's report says why it gave none.
	runs, unused := t.lastRuns(f, old)
	slices.SortStableFunc(runs, func(a, b lastRun) int { return a.when.Compare(b.when) })
	for _, run := range runs {
		moved := false
		for _, j := range run.jobs {
			moved = t.noteRun(j, run.when) || moved
		}
		if len(run.jobs) == 0 {
			unused = append(unused, run.name)
		} else {
			f.Count(moved)
		}
	}
	if slices.Sort(unused); len(unused) > 0 {
		f.Remark(lang.T("No job here stands for: %s.", "这里没有与之对应的任务：%s。", lang.Clip(lang.OneLine(strings.Join(unused, ", ")), 300)))
	}
	return f.Report()
}

func (t *takeover) lastRuns(f *importer.File, old map[string]json.RawMessage) (runs []lastRun, unused []string) {
	ofBootstrap := slices.ContainsFunc(slices.Collect(maps.Keys(old)), func(name string) bool {
		return strings.HasSuffix(strings.ToLower(name), "pulses") || strings.EqualFold(name, "lastPulse")
	})
	if ofBootstrap {
		f.Format = "agent-bootstrap-js"
	}
	add := func(name string, jobs []job) {
		if len(jobs) == 0 {
			unused = append(unused, name)
		} else if when, ok := t.timeIn(f, f.LineOf(strconv.Quote(name)), old[name]); ok {
			runs = append(runs, lastRun{name, when, jobs})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(old)) {
		var inner map[string]json.RawMessage
		switch key := strings.ToLower(name); {
		case key == "execution_history":
			runs = append(runs, t.lastCycle(f, name, old[name])...)
		case ofBootstrap && key == "lastcycle": // It archived memories. The other two timers did no work.
			add(name, t.jobsFor("memory"))
		case ofBootstrap:
			add(name, nil)
		case json.Unmarshal(old[name], &inner) == nil && (key == "lastchecks" || key == "last_checks" || key == "tasks"):
			innerRuns, innerUnused := t.lastRuns(f, inner)
			runs, unused = append(runs, innerRuns...), append(unused, innerUnused...)
		default:
			add(name, t.jobsFor(name))
		}
	}
	return runs, unused
}

// timeIn gives none for null or 0, which stand for never.
func (t *takeover) timeIn(f *importer.File, line int, raw json.RawMessage) (at time.Time, ok bool) {
	written := importer.Scalar(raw)
	if written == "" || written == "0" {
		return at, false
	}
	at, err := when.ParseStamp(written, t.zone)
	switch {
	case err != nil:
		f.Fail(line, err)
	case at.After(t.now.Add(clockSkew)):
		f.Leave(line, lang.T("the time %s is in the future", "时间 %s 在未来", at.Format(time.RFC3339)))
	default:
		return at, true
	}
	return at, false
}

// lastCycle counts for the whole checklist, since a cycle's actions are free text.
func (t *takeover) lastCycle(f *importer.File, name string, history json.RawMessage) []lastRun {
	var cycles []json.RawMessage
	if err := json.Unmarshal(history, &cycles); err != nil {
		f.Leave(f.LineOf(strconv.Quote(name)), importer.WhyNotJSON(err))
	}
	last := lastRun{name: name, jobs: slices.DeleteFunc(slices.Clone(t.known), func(j job) bool { return !t.wasImported(j) })}
	for line, raw := range f.Within(cycles) {
		var cycle struct {
			Timestamp json.RawMessage `json:"timestamp"`
		}
		if err := json.Unmarshal(raw, &cycle); err != nil {
			f.Leave(line, importer.WhyNotJSON(err))
		} else if cycle.Timestamp == nil {
			f.Leave(line, lang.T("the cycle has no timestamp", "这一轮没有 timestamp"))
		} else if when, ok := t.timeIn(f, line, cycle.Timestamp); ok && when.After(last.when) {
			last.when = when
		}
	}
	if last.when.IsZero() {
		return nil
	}
	f.Remark(lang.T("Only the last cycle's time is used; durations and actions have no counterpart.", "只使用最后一轮的时间；耗时和动作没有对应项。"))
	return []lastRun{last}
}

func (t *takeover) wasImported(j job) bool {
	return j.source == fromChecklist && slices.ContainsFunc(t.ever.Jobs, func(mark string) bool { return strings.HasPrefix(mark, j.key+" ") })
}

func wordsOf(name string) []string {
	return slices.DeleteFunc(separator().Split(words.Fold(wordStart().ReplaceAllString(name, "$1 $2")), -1), func(word string) bool { return slices.Contains(filler, word) })
}

// jobsFor finds a task by its name: the jobs of that name, else those of the checklist whose name, or else whose text, has all its words.
func (t *takeover) jobsFor(name string) []job {
	wanted := wordsOf(name)
	mentions := func(text string) bool {
		return !slices.ContainsFunc(wanted, func(word string) bool { return !words.Mentions(text, word) })
	}
	for _, fits := range []func(job) bool{
		func(j job) bool { return slices.Equal(wordsOf(strings.TrimSuffix(j.Name, rhythmSuffix)), wanted) },
		func(j job) bool { return j.source == fromChecklist && mentions(j.Name) },
		func(j job) bool {
			return j.source == fromChecklist && mentions(j.Name+"\n"+cmp.Or(j.Prompt, j.Command))
		},
	} {
		if jobs := slices.DeleteFunc(slices.Clone(t.known), func(j job) bool { return !fits(j) }); len(jobs) > 0 && len(wanted) > 0 {
			return jobs
		}
	}
	return nil
}

// noteRun only ever puts a job off, and leaves alone one that has run here.
func (t *takeover) noteRun(j job, when time.Time) (moved bool) {
	st, _ := t.standing(t.state, j)
	if st.Last != "" || !when.After(st.LastRun) {
		return false
	}
	st.LastRun = when
	if next := j.when.After(when, when, t.zone); next.After(st.Due) {
		st.Due = next
	}
	return true
}
