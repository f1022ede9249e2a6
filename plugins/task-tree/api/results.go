package api

import (
	"fmt"
	"strings"
	"time"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Status is what a task's box says.
type Status string

// The statuses.
const (
	Open     Status = "open"
	Finished Status = "done"
	Blocked  Status = "blocked"
)

// Box is how a status is written.
func (s Status) Box() string {
	switch s {
	case Finished:
		return "[x]"
	case Blocked:
		return "[!]"
	}
	return "[ ]"
}

// Task is a task, and in some results those below it.
type Task struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	Status Status `json:"status"`
	// Verified means that it is done, and that Ganglion saw its check pass.
	Verified bool `json:"verified"`

	Parent string   `json:"parent,omitempty"`
	After  []string `json:"after,omitempty"`
	// Missing is the ids in After that are not in tasks.txt.
	Missing []string `json:"missing,omitempty"`
	// Cycle, on the task at the top of a list or of Show, names some tasks that wait for each other, and so hold it up.
	Cycle []string `json:"cycle,omitempty"`
	// AwaitsApproval is the code under which a script for it waits. Only a list and Show give it.
	AwaitsApproval string `json:"awaits_approval,omitempty"`
	// Waiting is that script.
	Waiting string `json:"waiting,omitempty"`
	Check   string `json:"check,omitempty"`
	// ModelsCheck marks a check that the model proposed.
	ModelsCheck bool       `json:"models_check,omitempty"`
	Dir         string     `json:"dir,omitempty"`
	Changed     *time.Time `json:"changed,omitempty"` // When Ganglion closed or blocked it.

	Message string `json:"message,omitempty"` // The model's account, which decides nothing.
	// Answer is the model's answer to a goal, in words, from what the scripts printed. It decides nothing either.
	Answer   string    `json:"answer,omitempty"`
	Attempts []Attempt `json:"attempts,omitempty"`
	Children []Task    `json:"children,omitempty"`
}

// Attempt is one try at a task, or one run of its check.
type Attempt struct {
	Time    time.Time    `json:"time"`
	Script  string       `json:"script,omitempty"`
	File    string       `json:"file,omitempty"`
	Receipt *sdk.Receipt `json:"receipt,omitempty"`
	Check   *sdk.Receipt `json:"check,omitempty"`
	// Failure says what went wrong. It is empty for the attempt that closed the task.
	Failure    string    `json:"failure,omitempty"`
	Failures   lang.Both `json:"failures,omitzero"`
	Reflection string    `json:"reflection,omitempty"`
	// Said is a reply that had no script, such as a question.
	Said string `json:"said,omitempty"`
}

// Fail notes what went wrong. The empty text is no failure.
func (a *Attempt) Fail(why lang.Text, language lang.Code) {
	a.Failure = why.In(language)
	a.Failures = why.Keep()
}

// Evidence is the output that decided the attempt.
func (a Attempt) Evidence() string {
	for _, receipt := range []*sdk.Receipt{a.Check, a.Receipt} {
		if receipt != nil && receipt.Output != "" {
			return receipt.Output
		}
	}
	return ""
}

// Quote is what the model said in place of a script, if anything.
func (a Attempt) Quote() lang.Text {
	if a.Said == "" {
		return lang.Text{}
	}
	return lang.T("The model said: %s", "模型说：%s", a.Said)
}

func (t Task) line(indent string) lang.Text {
	line := lang.Plain(fmt.Sprintf("%s%s %s %s", indent, t.Status.Box(), t.ID, lang.Clip(t.Title, 100)))
	switch {
	case t.Verified && t.ModelsCheck:
		check := lang.Clip(lang.OneLine(t.Check), 60)
		return line.Then(lang.T(" — verified by the model's check `%s`", " — 已通过模型提出的检查 `%s`", check))
	case t.Verified:
		return line.Then(lang.T(" — verified", " — 已验证"))
	case t.Status == Finished:
		return line.Then(lang.T(" — unverified", " — 未经验证"))
	case t.Status == Blocked:
		return line.Then(lang.T(" — blocked", " — 受阻"))
	case t.AwaitsApproval != "":
		how := lang.T("`ganglion task approve %s` runs it.", "`ganglion task approve %s` 会运行它。", t.AwaitsApproval)
		return lang.Lines(line.Then(lang.T(" — waits for approval:", " — 等待批准：")), lang.Plain(t.Waiting), how)
	case len(t.Cycle) > 0:
		return line.Then(lang.T(" — held up by tasks that wait for each other: %s", " — 因任务互相等待而无法进行：%s", strings.Join(t.Cycle, " → ")))
	case len(t.Missing) > 0:
		return line.Then(lang.T(" — comes after %s, which is not in tasks.txt",
			" — 依赖 %s，但 tasks.txt 中没有它", strings.Join(t.Missing, ", ")))
	case len(t.After) > 0:
		return line.Then(lang.T(" (after %s)", "（在 %s 之后）", strings.Join(t.After, ", ")))
	}
	return line
}

// Outline is the task and those below it, a line each.
func (t Task) Outline() lang.Text { return outline([]Task{t}) }

func outline(tasks []Task) lang.Text {
	const most = 200
	var lines []lang.Text
	count := 0
	var add func(tasks []Task, indent string)
	add = func(tasks []Task, indent string) {
		for _, task := range tasks {
			count++
			if count <= most {
				lines = append(lines, task.line(indent))
			}
			add(task.Children, indent+"  ")
		}
	}
	add(tasks, "")
	if count > most {
		lines = append(lines, lang.T("… and %d more, in tasks.txt", "……另有 %d 项，见 tasks.txt", count-most))
	}
	return lang.Lines(lines...)
}

// Render implements sdk.Renderer.
func (t Task) Render(language lang.Code) string {
	lines := []lang.Text{t.Outline()}
	if t.Check != "" {
		lines = append(lines, lang.T("Check: `%s`, in %s", "检查：`%s`，目录 %s", t.Check, t.Dir))
	}
	for i, attempt := range t.Attempts {
		heading := lang.T("\nAttempt %d: %s", "\n第 %d 次：%s", i+1, attempt.Failure)
		lines = append(lines, heading, attempt.Quote(), lang.Plain(attempt.Reflection), lang.Plain(attempt.Script))
		for _, receipt := range []*sdk.Receipt{attempt.Receipt, attempt.Check} {
			if receipt != nil {
				ending := lang.T("`%s` exited with %d after %d ms", "`%s` 退出码 %d，用时 %d 毫秒",
					receipt.Command, receipt.ExitCode, receipt.DurationMS)
				lines = append(lines, ending, lang.Plain(receipt.Output))
			}
		}
	}
	return lang.Lines(append(lines, lang.Plain(t.Message), lang.Plain(t.Answer))...).In(language)
}

// Removed is the task that was deleted, with those below it.
type Removed struct{ Task }

// Render implements sdk.Renderer.
func (r Removed) Render(language lang.Code) string {
	return lang.Lines(lang.T("Removed:", "已删除："), r.Outline()).In(language)
}

// RunState is where a run stands.
type RunState string

// The states. A run is paused by a limit or by a model that cannot be reached.
const (
	Running          RunState = "running"
	AwaitingApproval RunState = "awaiting_approval"
	Stopped          RunState = "stopped"
	Paused           RunState = "paused"
	Ended            RunState = "ended"
)

// Outcome is a task after a run or a check.
type Outcome struct {
	Task
	Run        RunState `json:"run,omitempty"`
	ModelCalls int      `json:"model_calls"`
	Approval   string   `json:"approval,omitempty"` // The code that Approve takes.
	// Approved is the script that Approve has just allowed.
	Approved string `json:"approved,omitempty"`
	// ByHand means that the goal is a list of steps for a person.
	ByHand bool `json:"by_hand,omitempty"`
	// Note has the results, or the evidence and the options, or the code that waits.
	Note string `json:"note,omitempty"`
}

// Succeeded implements sdk.Outcome.
func (o Outcome) Succeeded() bool {
	return o.Status == Finished || o.Run == Running || o.Run == Stopped || o.ByHand
}

// Render implements sdk.Renderer.
func (o Outcome) Render(language lang.Code) string {
	var lines []lang.Text
	if o.Approved != "" {
		lines = append(lines, lang.T("Approved:", "已批准："), lang.Plain(o.Approved))
	}
	if o.ByHand {
		return lang.Lines(append(lines, o.checklist(""), lang.Plain(o.Note))...).In(language)
	}
	lines = append(lines, o.Outline(), lang.Plain(o.Note))
	if o.Answer != "" {
		lines = append(lines, lang.T("\nThe model's answer, from these results: %s", "\n模型根据这些结果给出的回答：%s", o.Answer))
	}
	return lang.Lines(lines...).In(language)
}

// checklist says nothing of checks, since a person's steps have none.
func (t Task) checklist(indent string) lang.Text {
	lines := []lang.Text{lang.Plain(fmt.Sprintf("%s%s %s %s", indent, t.Status.Box(), t.ID, t.Title))}
	for _, step := range t.Children {
		lines = append(lines, step.checklist(indent+"  "))
	}
	return lang.Lines(lines...)
}

// Offer is the first ready leaf with the other ready ones, or else why there is none.
type Offer struct {
	*Task
	Ready  []Task `json:"ready"` // The first twenty.
	Reason string `json:"reason,omitempty"`
	// Warning names the dependencies that are not in tasks.txt, when Reason does not.
	Warning string `json:"warning,omitempty"`
}

// Render implements sdk.Renderer.
func (o Offer) Render(language lang.Code) string {
	return lang.Lines(outline(o.Ready), lang.Plain(o.Reason), lang.Plain(o.Warning)).In(language)
}

// Tasks is some goals, with the tasks below them.
type Tasks struct {
	Tasks []Task `json:"tasks"`
	File  string `json:"file"`
	Note  string `json:"note,omitempty"`
}

// Render implements sdk.Renderer.
func (t Tasks) Render(language lang.Code) string {
	return lang.Lines(outline(t.Tasks), lang.Plain(t.Note)).In(language)
}

// Lesson is a reflection on a failure, or an account of a success.
type Lesson struct {
	ID   string `json:"id"`
	Kind string `json:"kind"` // error, msg or imported.
	Task string `json:"task"`
	Text string `json:"text"`
}

// Lessons is the result of Experience, oldest first.
type Lessons struct {
	Results []Lesson `json:"results"`
}

// Render implements sdk.Renderer.
func (l Lessons) Render(language lang.Code) string {
	marks := map[string]string{"error": "✗ ", "msg": "✓ ", "imported": "· "}
	lines := []lang.Text{lang.T("Lessons: %d", "经验：%d 条", len(l.Results))}
	for _, lesson := range l.Results {
		text := lang.OneLine(lesson.Text)
		if lesson.Kind != "imported" {
			text = lang.Clip(lesson.Task, 40) + ": " + text
		}
		lines = append(lines, lang.Plain(marks[lesson.Kind]+text))
	}
	return lang.Lines(lines...).In(language)
}

// Imported is the result of Import.
type Imported struct {
	Imported int `json:"imported"`
	Skipped  int `json:"skipped"` // They were there already.
}

// Render implements sdk.Renderer.
func (i Imported) Render(language lang.Code) string {
	return lang.T("Imported %d, and skipped %d that were there already.", "已导入 %d 条，跳过已有的 %d 条。", i.Imported, i.Skipped).In(language)
}

// Carried is the result of CarryOn. It has no outcome when there is nothing to do.
type Carried struct {
	Outcome *Outcome `json:"outcome"`
}
