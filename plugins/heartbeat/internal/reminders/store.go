// Package reminders keeps people's reminders, changes them on their word, and sends each when it is due.
package reminders

import (
	"context"
	"slices"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/erasure"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/folder"
	"ganglion/plugins/heartbeat/internal/timing"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	version = 1
	// snoozeWithin is how long a reminder that has come can be put off. One that comes no more is then dropped.
	snoozeWithin = 12 * time.Hour
)

type reminder struct {
	ID   string    `json:"id"`
	Text string    `json:"text"`
	Chat sdk.Chat  `json:"chat"`
	Lang lang.Code `json:"lang"`
	// Due is zero once it comes no more.
	Due    time.Time      `json:"due,omitzero"`
	Repeat *timing.Repeat `json:"repeat,omitempty"`
	Sent   time.Time      `json:"sent,omitzero"`
}

func (r reminder) isPending() bool { return !r.Due.IsZero() }

func (r reminder) person() string { return r.Chat.Caller("").Person() }

func (r reminder) isOf(caller sdk.Caller) bool { return slices.Contains(caller.Persons(), r.person()) }

// isShownTo is true in its own chat, and for the owner in private of theirs in any.
func (r reminder) isShownTo(caller sdk.Caller) bool {
	isHere := r.Chat.Home() == caller.Home() || !caller.InGroup() && slices.Contains(caller.Persons(), r.Chat.Home())
	return caller.Home() != "" && isHere || caller.OwnerInPrivate() && r.Chat.Owner
}

func (r reminder) mayBeChangedBy(caller sdk.Caller) bool {
	return r.isShownTo(caller) && (caller.Owner || r.isOf(caller))
}

func (r reminder) shown(language lang.Code, now time.Time) api.Reminder {
	shown := api.Reminder{ID: r.ID, Text: r.Text, At: r.Due.In(now.Location()), When: timing.Words(r.Due, now).In(language)}
	if r.Repeat != nil {
		shown.Repeats = r.Repeat.Words(now).In(language)
	}
	return shown
}

// A thread is what one person's next words may refer to, in one chat.
type thread struct {
	Home   string    `json:"home"`
	Person string    `json:"person"`
	Time   time.Time `json:"time"`
	// Focus is the reminder that was just set or sent, and Listed those that were last numbered.
	Focus  string   `json:"focus,omitempty"`
	Listed []string `json:"listed,omitempty"`
	// Asked is a request whose time was asked about, and then each answer so far.
	Asked []string `json:"asked,omitempty"`
}

type file struct {
	Version   int         `json:"version"`
	Reminders []*reminder `json:"reminders"`
	Threads   []*thread   `json:"threads,omitempty"`
}

func (f *file) threadOf(caller sdk.Caller) *thread {
	for _, t := range f.Threads {
		if t.Home == caller.Home() && t.Person == caller.Person() {
			return t
		}
	}
	f.Threads = append(f.Threads, &thread{Home: caller.Home(), Person: caller.Person()})
	return f.Threads[len(f.Threads)-1]
}

func (f *file) focus(caller sdk.Caller, r *reminder, now time.Time) {
	t := f.threadOf(caller)
	t.Focus, t.Asked, t.Time = r.ID, nil, now
}

// pending gives those that a caller is shown, the soonest first.
func (f *file) pending(caller sdk.Caller) []*reminder {
	shown := slices.DeleteFunc(slices.Clone(f.Reminders), func(r *reminder) bool { return !r.isPending() || !r.isShownTo(caller) })
	slices.SortStableFunc(shown, func(a, b *reminder) int { return a.Due.Compare(b.Due) })
	return shown
}

// isStale reports a reminder that has come and can no longer be put off.
func (r reminder) isStale(now time.Time) bool {
	return !r.isPending() && now.Sub(r.Sent).Abs() > snoozeWithin
}

func (t thread) isStale(now time.Time) bool { return now.Sub(t.Time).Abs() > snoozeWithin }

// A Book is one agent's reminders.
type Book struct {
	Host   sdk.Host
	Folder folder.Folder
}

func (b Book) doc() durable.Doc[file] {
	return durable.Doc[file]{Path: b.Folder.Reminders(), Version: version, Default: func() file { return file{Version: version} }}
}

func (b Book) read() (file, error) {
	f, err := b.doc().Read()
	f.dropNulls()
	return f, err
}

// dropNulls passes over what an edit by hand may leave in a list.
func (f *file) dropNulls() {
	f.Reminders = slices.DeleteFunc(f.Reminders, func(r *reminder) bool { return r == nil })
	f.Threads = slices.DeleteFunc(f.Threads, func(t *thread) bool { return t == nil })
}

func (b Book) update(ctx context.Context, now time.Time, change func(*file) error) error {
	_, err := b.doc().Update(ctx, func(f *file) error {
		f.dropNulls()
		f.Reminders = slices.DeleteFunc(f.Reminders, func(r *reminder) bool { return r.isStale(now) })
		f.Threads = slices.DeleteFunc(f.Threads, func(t *thread) bool { return t.isStale(now) })
		return change(f)
	})
	return err
}

// Forget removes some words from the owner's reminders. Each still comes at its time, so that none is lost unseen.
func (b Book) Forget(ctx context.Context, phrases erasure.Phrases) error {
	if !phrases.MayBeInFile(b.Folder.Reminders()) {
		return nil
	}
	return b.update(ctx, time.Now(), func(f *file) error {
		for _, r := range f.Reminders {
			if r.Chat.Owner {
				r.Text = phrases.Mask(r.Text)
			}
		}
		f.Threads = slices.DeleteFunc(f.Threads, func(t *thread) bool { return slices.ContainsFunc(t.Asked, phrases.In) })
		return nil
	})
}

// Check names a file that cannot be read.
func (b Book) Check() error {
	_, err := b.read()
	return err
}
