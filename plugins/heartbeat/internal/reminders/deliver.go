package reminders

import (
	"context"
	"errors"
	"slices"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/text/when"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/notify"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// lateAfter is more than a restart takes.
const lateAfter = 2 * time.Minute

// Next gives when Deliver next has something to do, or the zero time.
func (b Book) Next(now time.Time) (next time.Time, _ error) {
	f, err := b.read()
	for _, r := range f.Reminders {
		if r.isStale(now) || r.followsWrongClock(now) {
			return now, nil
		}
		if r.isPending() && (next.IsZero() || r.Due.Before(next)) {
			next = r.Due
		}
	}
	return next, err
}

// followsWrongClock reports a repeat that was moved on by a clock which has since been put back.
func (r reminder) followsWrongClock(now time.Time) bool {
	return r.Repeat != nil && r.Sent.Sub(now) > 24*time.Hour
}

// Deliver sends what is due, whatever the quiet hours say. It has a lock of its own, so that no long job holds it up.
func (b Book) Deliver(ctx context.Context, caller sdk.Caller, now time.Time) error {
	if next, err := b.Next(now); err != nil || next.IsZero() || next.After(now) {
		return err
	}
	unlock, err := durable.TryLock(b.Folder.DeliveryLock())
	if unlock == nil {
		return err
	}
	defer unlock()
	// A stop between sending and writing that down would have a reminder come twice.
	ctx = context.WithoutCancel(ctx)
	var due []reminder
	err = b.update(ctx, now, func(f *file) error {
		for _, r := range f.Reminders {
			if r.followsWrongClock(now) {
				r.Due, r.Sent = r.Repeat.Next(now), time.Time{}
			}
			if r.isPending() && !r.Due.After(now) {
				due = append(due, *r)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	slices.SortStableFunc(due, func(a, b reminder) int { return a.Due.Compare(b.Due) })
	for _, r := range due {
		err = errors.Join(err, b.send(ctx, caller, now, r))
	}
	return err
}

func (b Book) send(ctx context.Context, caller sdk.Caller, now time.Time, r reminder) error {
	wanted := r.lastDue(now)
	late := lang.T(" (late: it was due at %s)", "（迟到的提醒，原定 %s）", wanted.Format(api.ShortTime)).In(r.Lang)
	notice := sdk.Notice{Text: lang.T("⏰ Reminder: %s", "⏰ 提醒：%s", r.Text).In(r.Lang), To: r.Chat, IfLate: late}
	if now.Sub(wanted) > lateAfter {
		notice.Text, notice.IfLate = notice.Text+late, ""
	}
	if _, err := notify.Send(ctx, b.Host, caller, notice); err != nil {
		return err
	}
	person := r.Chat.Caller(caller.Agent)
	err := b.update(ctx, now, func(f *file) error {
		at := slices.IndexFunc(f.Reminders, func(stored *reminder) bool { return stored.ID == r.ID && stored.Due.Equal(r.Due) })
		if at >= 0 { // Else it was changed meanwhile.
			f.Reminders[at].advance(now)
			f.focus(person, f.Reminders[at], now)
		}
		return nil
	})
	// Without these two, a reply to it goes to a model that has not seen it.
	_, _ = sdk.Await.Call(ctx, b.Host, person, sdk.Awaited{Until: time.Now().Add(FollowWithin)})
	if person.OwnerInPrivate() {
		_, _ = sdk.Remind.Call(ctx, b.Host, caller, sdk.Notice{Text: "The user was sent: " + notice.Text, Topic: "reminder"})
	}
	return err
}

// lastDue is the latest of its times that has come. However many were missed, one message makes up for them.
func (r reminder) lastDue(now time.Time) time.Time {
	last := r.Due.In(now.Location())
	if r.Repeat == nil {
		return last
	}
	if lately := r.Repeat.Next(now.Add(-lateAfter)); lately.After(last) && !lately.After(now) {
		return lately
	}
	return last
}

func (r *reminder) advance(now time.Time) {
	r.Sent, r.Due = now, time.Time{}
	if r.Repeat != nil {
		r.Due = r.Repeat.Next(now)
	}
	if !r.isPending() {
		r.Repeat = nil
	}
}

// Coming gives a caller's reminders that are due before a time, each once.
func (b Book) Coming(caller sdk.Caller, now, before time.Time) (entries []api.Entry, _ error) {
	f, err := b.read()
	for _, r := range f.pending(caller) {
		at := r.Due.In(now.Location())
		if at.Before(now) && r.Repeat != nil {
			at = r.Repeat.Next(now)
		}
		if at.Before(before) && !at.Before(when.Midnight(now)) {
			note := r.shown(caller.Lang, now).Repeats
			entries = append(entries, api.Entry{Kind: api.EntryReminder, ID: r.ID, Text: r.Text, Day: at.Format(time.DateOnly), Time: at.Format("15:04"), Note: note})
		}
	}
	return entries, err
}
