package api

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Outcome is how one run of a job went.
type Outcome string

// The outcomes.
const (
	Done       Outcome = "done"
	Partial    Outcome = "partial"    // One of a rhythm's steps could not run.
	Unverified Outcome = "unverified" // The model worked, and there is no check.
	Skipped    Outcome = "skipped"    // Its precondition did not hold.
	NotDone    Outcome = "not_done"   // The model used no tool, or the check fails.
	Failed     Outcome = "failed"
	Blocked    Outcome = "blocked"
	Deferred   Outcome = "deferred" // There is no model, or the day's cap is reached.
)

// Succeeded reports whether the work was carried out.
func (o Outcome) Succeeded() bool { return o == Done || o == Partial || o == Unverified }

// Missed reports whether it was tried and not carried out.
func (o Outcome) Missed() bool { return o == NotDone || o == Failed || o == Blocked }

// Word is the outcome for people.
func (o Outcome) Word() lang.Text {
	return map[Outcome]lang.Text{
		Done:       lang.T("done", "已完成"),
		Partial:    lang.T("partly done", "部分完成"),
		Unverified: lang.T("unverified", "未经验证"),
		Skipped:    lang.T("skipped", "已跳过"),
		NotDone:    lang.T("not done", "未完成"),
		Failed:     lang.T("failed", "失败"),
		Blocked:    lang.T("blocked", "受阻"),
		Deferred:   lang.T("put off", "已推迟"),
	}[o]
}

// Ran is one run of a job.
type Ran struct {
	Job     string    `json:"job"`
	Status  Outcome   `json:"status"`
	Reason  string    `json:"reason,omitempty"`
	Reasons lang.Both `json:"reasons,omitzero"`
	Time    time.Time `json:"time"`
	// Receipt is of the job's own work; for a model job, its output is what the model said.
	Receipt sdk.Receipt  `json:"receipt"`
	Check   *sdk.Receipt `json:"check,omitempty"`
	// ToolCalls is absent for a command, and for an agent that does not count them.
	ToolCalls *int `json:"tool_calls,omitempty"`
	// Says is what a model job has for the owner, whole. It is sent, and not stored.
	Says string `json:"-"`
	// OnHold tells a job that its model found to be put off from one that met a wall.
	OnHold bool `json:"-"`
	// FoundMeant means that a model has read a command's words, and let it go ahead.
	FoundMeant bool `json:"-"`
}

// Because gives the run with a reason.
func (r Ran) Because(reason lang.Text, language lang.Code) Ran {
	r.Reason = reason.In(language)
	r.Reasons = reason.Keep()
	return r
}

// Why is the run's reason.
func (r Ran) Why() lang.Text { return r.Reasons.Or(r.Reason) }

// Evidence is the receipt that decided the run.
func (r Ran) Evidence() sdk.Receipt {
	if r.Check != nil {
		return *r.Check
	}
	return r.Receipt
}

// Ticked is the result of Tick and History.
type Ticked struct {
	Ran        []Ran    `json:"ran"`
	ModelCalls int      `json:"model_calls"`
	Busy       bool     `json:"busy,omitempty"` // Another process is running the jobs.
	Problems   []string `json:"problems,omitempty"`
	// Sent is the messages that a tick made for people.
	Sent []Message `json:"sent,omitzero"`
}

// A Message is one for a person.
type Message struct {
	Text string `json:"text"`
	To   string `json:"to"` // "owner", or a chat as CHANNEL:ID.
	// Waits means that it is in the outbox, for the Gateway or the person's next turn.
	Waits bool `json:"waits,omitempty"`
}

// ShortTime is the layout of a time that is shown to people.
const ShortTime = "01-02 15:04"

// Render implements sdk.Renderer.
func (t Ticked) Render(language lang.Code) string {
	var lines []lang.Text
	for _, ran := range t.Ran {
		details := strings.TrimRight(fmt.Sprintf(" (%d ms) %s", ran.Receipt.DurationMS, ran.Reason), " ")
		lines = append(lines, lang.Plain(ran.Time.Format(ShortTime)+" "+ran.Job+": ").Then(ran.Status.Word()).Then(lang.Plain(details)))
		if output := strings.TrimSpace(ran.Receipt.Output); output != "" {
			lines = append(lines, indented(output))
		}
	}
	for _, message := range t.Sent {
		lines = append(lines, lang.T("For %s:", "发给 %s：", message.To), indented(message.Text))
	}
	if t.Busy {
		lines = append(lines, lang.T("Another process is running the jobs.", "另一个进程正在运行这些定时作业。"))
	} else if len(lines) == 0 {
		lines = append(lines, lang.T("Nothing ran.", "没有运行任何定时作业。"))
	}
	return lang.Lines(append(lines, warnings(t.Problems)...)...).In(language)
}

func indented(text string) lang.Text {
	return lang.Plain("  " + strings.ReplaceAll(text, "\n", "\n  "))
}

func warnings(problems []string) (lines []lang.Text) {
	for _, problem := range problems {
		lines = append(lines, lang.Plain("! "+problem))
	}
	return lines
}

// The values of JobStatus.State.
const (
	StateActive     = "active"
	StateOff        = "off"
	StatePaused     = "paused"
	StateBlocked    = "blocked"
	StateBackingOff = "backing_off"
)

// JobStatus is where one job stands.
type JobStatus struct {
	Name     string `json:"name"`
	Source   string `json:"source"` // builtin, config or checklist.
	Schedule string `json:"schedule"`
	// State is active, off, paused, blocked or backing_off.
	State      string     `json:"state"`
	Reason     string     `json:"reason,omitempty"`
	Due        bool       `json:"due"`
	LastRun    *time.Time `json:"last_run"`
	LastStatus Outcome    `json:"last_status,omitempty"`
	NextRun    *time.Time `json:"next_run"`
	DurationMS int64      `json:"duration_ms"`
	Runs       int        `json:"runs"`
	// SuccessRate is over the runs that were tried, from 0 to 1.
	SuccessRate *float64 `json:"success_rate"`
	// Unverified counts the runs that the rate takes for successes on the model's word alone.
	Unverified int `json:"unverified,omitempty"`
}

func (j JobStatus) line() lang.Text {
	line := lang.T("%s (%s)", "%s（%s）", j.Name, j.Schedule)
	switch j.State {
	case StateOff:
		line = line.Then(lang.T(" is off", " 已关闭"))
	case StatePaused:
		line = line.Then(lang.T(" is paused", " 已暂停"))
	case StateBlocked:
		line = line.Then(lang.T(" is blocked", " 受阻"))
	case StateBackingOff:
		line = line.Then(lang.T(" is backing off", " 正在退避"))
	}
	if j.LastRun != nil && j.LastStatus == "" {
		line = line.Then(lang.T(". Last: %s, imported", "。上次：%s（导入的记录）", j.LastRun.Format(ShortTime)))
	} else if j.LastRun != nil {
		line = line.Then(lang.T(". Last: %s, ", "。上次：%s，", j.LastRun.Format(ShortTime)))
		line = line.Then(j.LastStatus.Word()).Then(lang.T(", %d ms", "，%d 毫秒", j.DurationMS))
	}
	if j.Unverified > 0 {
		line = line.Then(lang.T(". Unverified: %d of %d runs", "。%[2]d 次运行中有 %[1]d 次未经验证", j.Unverified, j.Runs))
	} else if j.SuccessRate != nil {
		percent := *j.SuccessRate * 100
		line = line.Then(lang.T(". Success: %.0f%% of %d", "。成功率：%.0f%%（共 %d 次）", percent, j.Runs))
	}
	if j.NextRun != nil {
		line = line.Then(lang.T(". Next: %s", "。下次：%s", j.NextRun.Format(ShortTime)))
	}
	return line
}

// Overview is the result of Status.
type Overview struct {
	Jobs            []JobStatus `json:"jobs"`
	ModelCallsToday int         `json:"model_calls_today"`
	DailyModelCalls int         `json:"daily_model_calls"`
	// PollsEnded counts OpenClaw's polls in the last seven days that ended with no model call.
	PollsEnded int `json:"polls_ended"`
	// Week is the counts of those days, and WeekBefore of the seven before them.
	Week          Figures  `json:"week"`
	WeekBefore    Figures  `json:"week_before"`
	OpenProposals int      `json:"open_proposals"`
	Checklist     string   `json:"checklist"`
	Problems      []string `json:"problems,omitempty"`
}

// Render implements sdk.Renderer.
func (o Overview) Render(language lang.Code) string {
	var lines []lang.Text
	for _, job := range o.Jobs {
		lines = append(lines, job.line())
		if job.Reason != "" {
			lines = append(lines, lang.Plain("  "+job.Reason))
		}
	}
	lines = append(lines, lang.T("Model calls today: %d of %d. Idle polls ended this week: %d. Open proposals: %d.",
		"今天调用模型 %d/%d 次。本周省去空闲轮询 %d 次。待处理建议 %d 条。",
		o.ModelCallsToday, o.DailyModelCalls, o.PollsEnded, o.OpenProposals))
	return lang.Lines(append(lines, warnings(o.Problems)...)...).In(language)
}

// Changed is the result of an operation that changes a job or a proposal.
type Changed struct {
	Message string `json:"message"`
	Jobs    []Job  `json:"jobs,omitempty"`
	// Doubtful are those of Jobs that an import leaves paused.
	Doubtful []Doubtful `json:"doubtful,omitempty"`
	Problems []string   `json:"problems,omitempty"`
}

// Doubtful is a job that may not have been meant, with what it would cost.
type Doubtful struct {
	Name        string  `json:"name"`
	Why         string  `json:"why"`
	CallsPerDay float64 `json:"calls_per_day"`
}

// Line words a job.
func (j Job) Line() lang.Text {
	return lang.T("%s (%s): %s", "%s（%s）：%s", j.Name, j.Schedule, lang.Clip(lang.OneLine(cmp.Or(j.Command, j.Prompt)), 100))
}

// Line gives the doubt and the cost.
func (d Doubtful) Line() lang.Text {
	return lang.T("%s. Model calls a day: %.3g", "%s。每天调用模型 %.3g 次", d.Why, d.CallsPerDay)
}

// Render implements sdk.Renderer.
func (c Changed) Render(language lang.Code) string {
	lines := []lang.Text{lang.Plain(c.Message)}
	for _, job := range c.Jobs {
		lines = append(lines, lang.Plain("- ").Then(job.Line()))
		if at := slices.IndexFunc(c.Doubtful, func(d Doubtful) bool { return d.Name == job.Name }); at >= 0 {
			lines = append(lines, lang.T("  Paused, since ", "  已暂停，因为").Then(c.Doubtful[at].Line()))
		}
	}
	if len(c.Doubtful) > 0 {
		lines = append(lines, lang.T("Start a paused one with `ganglion heartbeat resume NAME` or “resume job NAME”, or import again with --yes.",
			"要启用已暂停的定时作业，请运行 `ganglion heartbeat resume 名称`，或说“恢复定时作业 名称”；也可以加上 --yes 重新导入。"))
	}
	return lang.Lines(append(lines, warnings(c.Problems)...)...).In(language)
}

// Figures are the counts of one period.
type Figures struct {
	Turns          int `json:"turns"`
	Commands       int `json:"commands"`
	FailedCommands int `json:"failed_commands"`
	Corrections    int `json:"corrections"`
	PollsEnded     int `json:"polls_ended"`
	ModelCalls     int `json:"model_calls"`
	// Tools counts calls by tool, and Jobs the runs of the user's own jobs by outcome.
	Tools map[string]int  `json:"tools,omitempty"`
	Jobs  map[Outcome]int `json:"jobs,omitempty"`
}

// Report is a stand-up or a weekly report.
type Report struct {
	From    time.Time `json:"from"`
	To      time.Time `json:"to"`
	Empty   bool      `json:"empty"` // There is nothing to say, and nothing would be sent.
	Figures Figures   `json:"figures"`
	// WeekBefore is the same period a week earlier, if records go back so far.
	WeekBefore *Figures `json:"week_before"`
	// Agenda is what is coming, and FollowUp a plan that has passed.
	Agenda   []Entry `json:"agenda"`
	FollowUp *Entry  `json:"follow_up,omitempty"`
	Text     string  `json:"text"`
	// Work is the part of Text that quotes no memory, for a receipt.
	Work string `json:"-"`
}

// Render implements sdk.Renderer.
func (r Report) Render(lang.Code) string { return r.Text }
