package api

import (
	"fmt"
	"time"

	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// The operations on reminders. Anyone may have them for their own chat.
var (
	Remind = sdk.Op[RemindInput, Reminded]{
		Name: "heartbeat.remind", Summary: "Send this chat a reminder",
		Surfaces: sdk.Everywhere, Effect: sdk.Adds, Arg: "text", Advertise: []string{"text", "at"},
		Examples: []string{`heartbeat remind 关火 --at 十分钟后`, `heartbeat remind "Take the pill" --at "every day 8am"`},
	}
	ListReminders = sdk.Op[At, Reminders]{
		Name: "heartbeat.reminders", Summary: "List the reminders that are to come", Plain: true,
		Surfaces: sdk.Everywhere, ReadOnly: true, Advertise: []string{},
		Examples: []string{"heartbeat reminders"},
	}
	MoveReminder = sdk.Op[MoveInput, Reminded]{
		Name: "heartbeat.move", Summary: "Give a reminder another time",
		Surfaces: terminal, Effect: sdk.Changes, Arg: "id",
		Examples: []string{`heartbeat move r_3fa2c1 --at "明天上午9点"`},
	}
	CancelReminder = sdk.Op[ReminderID, Reminded]{
		Name: "heartbeat.cancel", Summary: "Cancel a reminder", Plain: true,
		Surfaces: sdk.Everywhere, Effect: sdk.Changes, Arg: "id",
		Examples: []string{"heartbeat cancel r_3fa2c1"},
	}
	ShowAgenda = sdk.Op[AgendaInput, Agenda]{
		Name: "heartbeat.agenda", Summary: "Show the reminders, dated memories, anniversaries and open tasks", Plain: true,
		Surfaces: sdk.Everywhere, OwnerOnly: true, ReadOnly: true, Advertise: []string{},
		Examples: []string{"heartbeat agenda", "heartbeat agenda --days 60"},
	}
)

// MaxReminderText is in characters.
const MaxReminderText = 500

// RemindInput is the input of Remind.
type RemindInput struct {
	Text string `json:"text" jsonschema:"minLength=1,maxLength=500" jsonschema_description:"What to remind of."`
	When string `json:"at" jsonschema:"minLength=1,maxLength=200" jsonschema_description:"Such as 10m, 明天下午3点, every Monday 8:30 or 2027-01-20T09:00."`
	At
}

// ReminderID names a reminder.
type ReminderID struct {
	ID string `json:"id" jsonschema:"minLength=1,maxLength=500" jsonschema_description:"A reminder's id, or words that only it has."`
}

// MoveInput is the input of MoveReminder.
type MoveInput struct {
	ReminderID
	When string `json:"at" jsonschema:"minLength=1,maxLength=200" jsonschema_description:"The new time. What it leaves unsaid stays."`
	At
}

// A Reminder is one that has yet to come.
type Reminder struct {
	ID   string    `json:"id"`
	Text string    `json:"text"`
	At   time.Time `json:"at"`
	// When is At in words, and Repeats how often it comes, if it comes again.
	When    string `json:"when"`
	Repeats string `json:"repeats,omitempty"`
}

// Line words a reminder.
func (r Reminder) Line() lang.Text {
	if r.Repeats == "" {
		return lang.T("%s: %s", "%s：%s", r.When, r.Text)
	}
	return lang.T("%s: %s (next: %s)", "%s：%s（下次：%s）", r.Repeats, r.Text, r.When)
}

// Reminded is the result of an operation that changes a reminder.
type Reminded struct {
	Reminder
	Message string `json:"message"`
	// Warning says what keeps it from coming on time, or to this chat.
	Warning string `json:"warning,omitempty"`
}

// Render implements sdk.Renderer.
func (r Reminded) Render(language lang.Code) string {
	return lang.Lines(lang.Plain(r.Message), lang.Plain(r.Warning)).In(language)
}

// Reminders is the result of ListReminders, the soonest first.
type Reminders struct {
	Reminders []Reminder `json:"reminders"`
	Warning   string     `json:"warning,omitempty"`
}

// Render implements sdk.Renderer.
func (l Reminders) Render(language lang.Code) string {
	if len(l.Reminders) == 0 {
		return lang.T("No reminder is set.", "目前没有提醒。").In(language)
	}
	var lines []lang.Text
	for i, r := range l.Reminders {
		lines = append(lines, lang.Plain(fmt.Sprintf("%d. ", i+1)).Then(r.Line()).Then(lang.Plain(" ["+r.ID+"]")))
	}
	return lang.Lines(append(lines, lang.Plain(l.Warning))...).In(language)
}

// AgendaInput is the input of ShowAgenda.
type AgendaInput struct {
	At
	Days int `json:"days,omitempty" jsonschema:"minimum=1,maximum=400,default=30" jsonschema_description:"How many days, counting today."`
}

// The values of Entry.Kind.
const (
	EntryReminder    = "reminder"
	EntryMemory      = "memory"
	EntryAnniversary = "anniversary"
	EntryTask        = "task"
)

// An Entry is one thing on the agenda.
type Entry struct {
	Kind string `json:"kind"`
	ID   string `json:"id"`
	Text string `json:"text"`
	Day  string `json:"day,omitempty"`  // A task has none.
	Time string `json:"time,omitempty"` // Of the day, where it is known.
	// Note is how often a reminder comes, or when a memory that says 明天 was said.
	Note string `json:"note,omitempty"`
}

// Agenda is the result of ShowAgenda, in order of time, with the open tasks last.
type Agenda struct {
	Entries []Entry `json:"entries"`
	// Problems names what could not be read.
	Problems []string `json:"problems,omitempty"`
	Text     string   `json:"text"`
}

// Render implements sdk.Renderer.
func (a Agenda) Render(lang.Code) string { return a.Text }
