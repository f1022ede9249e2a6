package importer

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
	"ganglion/plugins/heartbeat/internal/jobs"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	oldStateFile = "heartbeat-state.json"
	oldPulseFile = "heartbeat_state.json"

	// clockSkew is how far ahead of our clock a last run may be.
	clockSkew = 5 * time.Minute
)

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
	at   time.Time
	jobs []jobs.Job // Ours that stand for the task.
}

// addOldState sets when jobs last ran, so that they do not all fire at once.
func (b *batch) addOldState(path string) sdk.Source {
	f, ok := importer.Open(path, "heartbeat-state", b.language)
	if !ok {
		return f.Report()
	}
	old, _ := importer.Document[map[string]json.RawMessage](f) // The file's report says why it gave none.
	runs, unused := b.lastRuns(f, old)
	slices.SortStableFunc(runs, func(x, y lastRun) int { return x.at.Compare(y.at) })
	for _, run := range runs {
		if len(run.jobs) == 0 {
			unused = append(unused, run.name)
			continue
		}
		moved := b.noteRun(run)
		f.Count(moved)
	}
	if len(unused) > 0 {
		slices.Sort(unused)
		names := lang.Clip(lang.OneLine(strings.Join(unused, ", ")), 300)
		f.Remark(lang.T("No job here stands for: %s.", "这里没有与之对应的定时作业：%s。", names))
	}
	return f.Report()
}

// noteRun only ever puts a job off, and leaves alone one that has run here.
func (b *batch) noteRun(run lastRun) (moved bool) {
	for _, j := range run.jobs {
		st := b.state.Of(j, b.now)
		if st.Last != "" || !run.at.After(st.LastRun) {
			continue
		}
		st.LastRun = run.at
		if next := j.When.After(run.at, run.at, b.now.Location()); next.After(st.Due) {
			st.Due = next
		}
		moved = true
	}
	return moved
}

// isBootstrapKey reports a key that only agent-bootstrap writes.
func isBootstrapKey(name string) bool {
	return strings.HasSuffix(strings.ToLower(name), "pulses") || strings.EqualFold(name, "lastPulse")
}

// nestedTimes gives the object under a key that groups the tasks' times.
func nestedTimes(key string, raw json.RawMessage) (times map[string]json.RawMessage, ok bool) {
	if key != "lastchecks" && key != "last_checks" && key != "tasks" {
		return nil, false
	}
	err := json.Unmarshal(raw, &times)
	return times, err == nil
}

// lastRuns reads an object of an old state file. It also names the keys that no job stands for.
func (b *batch) lastRuns(f *importer.File, old map[string]json.RawMessage) (runs []lastRun, unused []string) {
	names := slices.Sorted(maps.Keys(old))
	ofBootstrap := slices.ContainsFunc(names, isBootstrapKey)
	if ofBootstrap {
		f.Format = "agent-bootstrap-js"
	}
	add := func(name string, ours []jobs.Job) {
		if len(ours) == 0 {
			unused = append(unused, name)
			return
		}
		at, ok := b.readTime(f, f.LineOf(strconv.Quote(name)), old[name])
		if ok {
			runs = append(runs, lastRun{name: name, at: at, jobs: ours})
		}
	}
	for _, name := range names {
		key := strings.ToLower(name)
		nested, isNested := nestedTimes(key, old[name])
		switch {
		case key == "execution_history":
			runs = append(runs, b.lastCycle(f, name, old[name])...)
		case ofBootstrap && key == "lastcycle": // It archived memories. The other two timers did no work.
			add(name, b.jobsFor("memory"))
		case ofBootstrap:
			unused = append(unused, name)
		case isNested:
			nestedRuns, nestedUnused := b.lastRuns(f, nested)
			runs = append(runs, nestedRuns...)
			unused = append(unused, nestedUnused...)
		default:
			add(name, b.jobsFor(name))
		}
	}
	return runs, unused
}

// readTime reports a time that it cannot use. It gives none for null or 0, which stand for never.
func (b *batch) readTime(f *importer.File, line int, raw json.RawMessage) (at time.Time, ok bool) {
	written := importer.Scalar(raw)
	if written == "" || written == "0" {
		return time.Time{}, false
	}
	at, err := when.ParseStamp(written, b.now.Location())
	if err != nil {
		f.Fail(line, err)
		return time.Time{}, false
	}
	if at.After(b.now.Add(clockSkew)) {
		f.Leave(line, lang.T("the time %s is in the future", "时间 %s 在未来", at.Format(time.RFC3339)))
		return time.Time{}, false
	}
	return at, true
}

// lastCycle counts for the whole checklist, since a cycle's actions are free text.
func (b *batch) lastCycle(f *importer.File, name string, history json.RawMessage) []lastRun {
	var cycles []json.RawMessage
	if err := json.Unmarshal(history, &cycles); err != nil {
		f.Leave(f.LineOf(strconv.Quote(name)), importer.WhyNotJSON(err))
	}
	var last time.Time
	for line, cycle := range f.Within(cycles) {
		at, ok := b.readCycle(f, line, cycle)
		if ok && at.After(last) {
			last = at
		}
	}
	if last.IsZero() {
		return nil
	}
	f.Remark(lang.T("Only the last cycle's time is used; durations and actions have no counterpart.",
		"只使用最后一轮的时间；耗时和动作没有对应项。"))
	return []lastRun{{name: name, at: last, jobs: b.knownWhere(b.wasImported)}}
}

func (b *batch) readCycle(f *importer.File, line int, raw json.RawMessage) (at time.Time, ok bool) {
	var cycle struct {
		Timestamp json.RawMessage `json:"timestamp"`
	}
	if err := json.Unmarshal(raw, &cycle); err != nil {
		f.Leave(line, importer.WhyNotJSON(err))
		return time.Time{}, false
	}
	if cycle.Timestamp == nil {
		f.Leave(line, lang.T("the cycle has no timestamp", "这一轮没有 timestamp"))
		return time.Time{}, false
	}
	return b.readTime(f, line, cycle.Timestamp)
}

func (b *batch) knownWhere(fits func(jobs.Job) bool) []jobs.Job {
	return slices.DeleteFunc(slices.Clone(b.known), func(j jobs.Job) bool { return !fits(j) })
}

func wordsOf(name string) []string {
	spaced := words.Fold(wordStart().ReplaceAllString(name, "$1 $2"))
	return slices.DeleteFunc(separator().Split(spaced, -1), func(word string) bool { return slices.Contains(filler, word) })
}

// jobsFor finds a task by its name: the jobs of that name, else those of the checklist whose name, or else whose text, has all its words.
func (b *batch) jobsFor(name string) []jobs.Job {
	wanted := wordsOf(name)
	if len(wanted) == 0 {
		return nil
	}
	mentions := func(j jobs.Job, text string) bool {
		isMissing := func(word string) bool { return !words.Mentions(text, word) }
		return j.Source == jobs.FromChecklist && !slices.ContainsFunc(wanted, isMissing)
	}
	for _, fits := range []func(jobs.Job) bool{
		func(j jobs.Job) bool { return slices.Equal(wordsOf(strings.TrimSuffix(j.Name, routineSuffix)), wanted) },
		func(j jobs.Job) bool { return mentions(j, j.Name) },
		func(j jobs.Job) bool { return mentions(j, j.Name+"\n"+cmp.Or(j.Prompt, j.Command)) },
	} {
		if found := b.knownWhere(fits); len(found) > 0 {
			return found
		}
	}
	return nil
}
