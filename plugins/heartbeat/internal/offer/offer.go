// Package offer asks the owner, once, whether they want the brief and research, and keeps their answer.
package offer

import (
	"context"
	"slices"
	"time"

	"ganglion/kit/durable"
	"ganglion/plugins/heartbeat/internal/activity"
	"ganglion/plugins/heartbeat/internal/folder"
	"ganglion/plugins/heartbeat/internal/notify"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// The offer waits for some use, and for a lull, so that a "yes" can answer nothing else.
	afterUse   = 3 * 24 * time.Hour
	afterTurns = 3
	lull       = 30 * time.Minute
	// answerWithin is how long it stays open.
	answerWithin = 24 * time.Hour
	// It is made by day only.
	firstHour, lastHour = 8, 21
)

type record struct {
	Version int       `json:"version"`
	Offered time.Time `json:"offered,omitzero"`
	// Chances is how many more of the owner's messages may answer it.
	Chances  int  `json:"chances,omitempty"`
	Brief    bool `json:"brief,omitempty"`
	Research bool `json:"research,omitempty"`
}

// A Desk holds one agent's two switches.
type Desk struct {
	Folder   folder.Folder
	Host     sdk.Host
	Activity *activity.Recorder
	Notifier notify.Notifier
	// Brief and Research are from the config. One that is set there is not offered, and chat cannot change it.
	Brief, Research *bool
}

func (d Desk) doc() durable.Doc[record] {
	return durable.Doc[record]{Path: d.Folder.Switches(), Version: 1, Default: func() record { return record{Version: 1} }}
}

func (d Desk) isOn(configured *bool, chosen func(record) bool) bool {
	if configured != nil {
		return *configured
	}
	r, _ := d.doc().Read() // Then it is off, and Check names the file.
	return chosen(r)
}

// WantsBrief reports whether the stand-up and the weekly report are sent.
func (d Desk) WantsBrief() bool { return d.isOn(d.Brief, func(r record) bool { return r.Brief }) }

// WantsResearch reports whether the research job runs.
func (d Desk) WantsResearch() bool {
	return d.isOn(d.Research, func(r record) bool { return r.Research })
}

// Check names a file that cannot be read.
func (d Desk) Check() error {
	_, err := d.doc().Read()
	return err
}

// Make sends the offer, if its time has come. Someone who has set the brief's switch knows of both already.
func (d Desk) Make(ctx context.Context, caller sdk.Caller, now time.Time) error {
	r, err := d.doc().Read()
	if err != nil || d.Brief != nil || !r.Offered.IsZero() || d.Notifier.IsQuiet(now) || now.Hour() < firstHour || now.Hour() > lastHour {
		return err
	}
	tallies, err := d.Activity.Tallies(ctx)
	if err != nil || !isTime(tallies, now) {
		return err
	}
	// It is marked first, since once is what was promised.
	if _, err := d.doc().Update(ctx, func(r *record) error { r.Offered = now; return nil }); err != nil {
		return err
	}
	delivery, err := notify.Send(ctx, d.Host, caller, sdk.Notice{Text: d.question().In(caller.Lang)})
	if err != nil {
		return err
	}
	_, err = d.doc().Update(ctx, func(r *record) error {
		r.Chances = 1
		if !delivery.Sent { // The model passes it on with its next answer.
			r.Chances = 2
		}
		return nil
	})
	if err != nil {
		return err
	}
	_, err = sdk.Await.Call(ctx, d.Host, caller, sdk.Awaited{Until: time.Now().Add(answerWithin)})
	return err
}

func isTime(tallies activity.Tallies, now time.Time) bool {
	used := slices.DeleteFunc(tallies, func(t activity.Tally) bool { return t.Turns == 0 })
	return used.Sum(activity.Period{To: now}).Turns >= afterTurns && now.Sub(used[0].Time) >= afterUse && now.Sub(used[len(used)-1].Time) >= lull
}

func (d Desk) question() lang.Text {
	brief := lang.T("Would you like a short brief each evening: what is coming, what waits for you, and what I got done? It uses no model.",
		"要不要我每晚给你发一份简报：接下来的安排、等你处理的事，还有我做完了什么？不消耗模型调用。")
	if d.Research != nil {
		return lang.Lines(brief, lang.T("Reply “yes” or “no”. I will not ask again.", "回复“好”或“不用”。我只问这一次。"))
	}
	return lang.Lines(brief,
		lang.T("I can also research what you care about on the web, with one agent turn a day.", "我也可以每天上网调研你关心的话题，每天消耗一轮模型调用。"),
		lang.T("Reply “yes” for both, “brief only”, or “no”. I will not ask again.", "回复“好”两项都开，“只要简报”，或者“不用”。我只问这一次。"))
}
