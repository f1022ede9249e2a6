package jobs

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"ganglion/kit/durable"
	"ganglion/kit/erasure"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/checklist"
	"ganglion/plugins/heartbeat/internal/folder"
	"ganglion/plugins/heartbeat/internal/schedule"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// A Problem is a job or a setting that cannot be used, and where it is written.
type Problem struct {
	Where string
	Err   error
}

// Line gives the place, the cause and the mend.
func (p Problem) Line(language lang.Code) string {
	failure := sdk.Explain(p.Err, language)
	return p.Where + ": " + lang.OneLine(lang.T("%s. %s", "%s。%s", failure.Message, failure.Hint).In(language))
}

// Lines words each problem.
func Lines(problems []Problem, language lang.Code) (lines []string) {
	for _, p := range problems {
		lines = append(lines, p.Line(language))
	}
	return lines
}

// BuiltinJob is a routine with its settings.
type BuiltinJob struct {
	Name     string // In lower case, since it is also the key in the state and in the config.
	Schedule string
	IsOn     func() bool
	Routine  Routine
}

func (b BuiltinJob) job() (Job, error) {
	j, err := New(api.Job{Name: b.Name, Schedule: b.Schedule}, Builtin)
	j.Off = !b.IsOn()
	j.Routine = b.Routine
	return j, err
}

// A List gathers one agent's jobs. It reads the checklist anew each time, since the owner may edit that.
type List struct {
	Folder     folder.Folder
	Configured []api.Job
	Builtin    []BuiltinJob
	QuietHours string
}

// All gives the user's jobs before ours, so that a report covers them. One that cannot be scheduled is among the problems.
func (l *List) All() (all []Job, problems []Problem) {
	reserved := make([]Job, len(l.Builtin))
	for i, builtin := range l.Builtin {
		reserved[i] = Job{Key: builtin.Name, Source: Builtin}
	}
	add := func(where string, j Job, err error) {
		if err == nil && j.Source != Builtin {
			err = j.Validate(slices.Concat(all, reserved))
		}
		if err != nil {
			problems = append(problems, Problem{Where: where, Err: err})
			return
		}
		all = append(all, j)
	}
	for _, written := range l.Configured {
		j, err := New(written, FromConfig)
		add("heartbeat.jobs: "+written.Name, j, err)
	}
	text, err := l.ReadChecklist()
	if err != nil {
		problems = append(problems, Problem{Where: l.Folder.Checklist(), Err: err})
	}
	for _, section := range checklist.Parse(text) {
		j, err := New(section.Job, FromChecklist)
		add(fmt.Sprintf("%s:%d", l.Folder.Checklist(), section.Start+1), j, cmp.Or(section.Problem, err))
	}
	for _, builtin := range l.Builtin {
		j, err := builtin.job()
		add("heartbeat."+builtin.Name+".schedule", j, err)
	}
	if _, err := schedule.ParseWindow(l.QuietHours); err != nil {
		problems = append(problems, Problem{Where: "heartbeat", Err: err})
	}
	return all, problems
}

// Find gives the job with a name, or a NotFound error.
func (l *List) Find(name string) (Job, error) {
	all, _ := l.All()
	if at := indexNamed(all, name); at >= 0 {
		return all[at], nil
	}
	return Job{}, sdk.Fail(sdk.NotFound,
		lang.T("there is no job %q", "没有名为 %q 的定时作业", name),
		lang.T("`ganglion heartbeat status` lists them.", "`ganglion heartbeat status` 会列出所有定时作业。"))
}

// Has reports whether a job has a name.
func (l *List) Has(name string) bool {
	_, err := l.Find(name)
	return err == nil
}

// IsBuiltin reports whether a routine has a name.
func (l *List) IsBuiltin(name string) bool {
	key := words.Canonical(name)
	return slices.ContainsFunc(l.Builtin, func(b BuiltinJob) bool { return b.Name == key })
}

// ReadChecklist gives the text of our checklist, or "" if there is none.
func (l *List) ReadChecklist() (string, error) {
	text, err := durable.ReadTyped(l.Folder.Checklist(), MaxChecklistBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return text, err
}

// Holding names the places where a job holds some words.
func (l *List) Holding(phrases erasure.Phrases) (places []string) {
	if phrases.InFile(l.Folder.Checklist()) {
		places = append(places, l.Folder.Checklist())
	}
	for _, j := range l.Configured {
		if slices.ContainsFunc([]string{j.Name, j.Prompt, j.Command, j.If, j.Check}, phrases.In) {
			places = append(places, "heartbeat.jobs: "+phrases.Mask(j.Name))
		}
	}
	return places
}
