package reminders

import (
	"context"
	"slices"
	"strings"
	"time"

	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/timing"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// named gives the reminders that some words fit: an id, a number from the last list, its own words, or its time.
func (f *file) named(caller sdk.Caller, target string, now time.Time) []*reminder {
	pending := f.pending(caller)
	keep := func(fits func(*reminder) bool) []*reminder {
		return slices.DeleteFunc(slices.Clone(pending), func(r *reminder) bool { return !fits(r) })
	}
	target = words.Canonical(target)
	if number := numberOf(target); number > 0 {
		// A number is good only for the list that was shown, since reminders come and go.
		listed := f.threadOf(caller).Listed
		return keep(func(r *reminder) bool { return number <= len(listed) && r.ID == listed[number-1] })
	}
	if exact := keep(func(r *reminder) bool { return r.ID == target || words.Canonical(r.Text) == target }); len(exact) > 0 {
		return exact
	}
	rest := target
	fitsTime := func(*reminder) bool { return true }
	if phrases := timing.Find(target, now); len(phrases) == 1 {
		rest = strings.Trim(target[:phrases[0].From]+target[phrases[0].To:], " 的")
		fitsTime = func(r *reminder) bool { return phrases[0].Describes(timing.Due{At: r.Due, Repeat: r.Repeat}, now) }
	}
	return keep(func(r *reminder) bool {
		text := words.Canonical(r.Text)
		return words.Contains(text, target) || fitsTime(r) && (rest == "" || words.Contains(text, rest))
	})
}

var numbered = words.NewPattern(`^(?:第|#|no\.? ?)?(\d{1,3}|[一二三四五六七八九十]{1,3})[个条号]?$`)

func numberOf(target string) int {
	if found := numbered().FindStringSubmatch(target); found != nil {
		return int(words.Number(found[1]))
	}
	return 1 + slices.Index([]string{"first", "second", "third", "fourth", "fifth"}, target)
}

// one gives the only reminder among some, if the caller may change it.
func one(caller sdk.Caller, found []*reminder, now time.Time) (*reminder, error) {
	switch {
	case len(found) == 0:
		return nil, sdk.Fail(sdk.NotFound, lang.T("there is no such reminder", "没有找到这条提醒"),
			lang.T("“my reminders” lists them.", "说“我的提醒”可以查看。"))
	case len(found) > 1:
		var lines []lang.Text
		for _, r := range found[:min(len(found), listedInChat)] {
			lines = append(lines, lang.Plain("["+r.ID+"] ").Then(r.shown(caller.Lang, now).Line()))
		}
		return nil, sdk.Fail(sdk.InvalidInput, lang.T("%d reminders fit", "有 %d 条提醒符合", len(found)),
			lang.T("Name one by its id:\n", "请用编号指明：\n").Then(lang.Lines(lines...)))
	case !found[0].mayBeChangedBy(caller):
		return nil, sdk.Fail(sdk.Denied, lang.T("that reminder is someone else's", "这条提醒是别人设置的"), lang.T("Ask them to change it.", "请让对方来修改。"))
	}
	return found[0], nil
}

// A choice picks the reminders that a change is for.
type choice func(*file) []*reminder

func byWords(caller sdk.Caller, target string, now time.Time) choice {
	return func(f *file) []*reminder { return f.named(caller, target, now) }
}

// Cancel implements api.CancelReminder.
func (b Book) Cancel(ctx context.Context, caller sdk.Caller, now time.Time, in api.ReminderID) (api.Reminded, error) {
	return b.cancel(ctx, caller, now, byWords(caller, in.ID, now), namesOneDay(in.ID, now))
}

// namesOneDay reports a target such as 明天的, which is one time of a reminder that repeats.
func namesOneDay(target string, now time.Time) bool {
	return slices.ContainsFunc(timing.Find(words.Canonical(target), now), timing.Phrase.IsOneDay)
}

func (b Book) cancel(ctx context.Context, caller sdk.Caller, now time.Time, choose choice, oneDay bool) (done api.Reminded, _ error) {
	err := b.update(ctx, now, func(f *file) error {
		r, err := one(caller, choose(f), now)
		if err != nil {
			return err
		}
		if oneDay && r.Repeat != nil {
			dayAfter := when.Midnight(r.Due.In(now.Location())).AddDate(0, 0, 1)
			if next := r.Repeat.Next(dayAfter.Add(-time.Second)); !next.IsZero() {
				r.Due = next
				done.Reminder = r.shown(caller.Lang, now)
				done.Message = lang.T("That day is skipped. ", "那天不提醒，之后照常。").Then(done.Line()).In(caller.Lang)
				return nil
			}
		}
		done.Reminder = r.shown(caller.Lang, now)
		done.Message = lang.T("Cancelled: ", "已取消提醒，").Then(done.Line()).In(caller.Lang)
		f.Reminders = slices.DeleteFunc(f.Reminders, func(other *reminder) bool { return other == r })
		return nil
	})
	return done, err
}

// cancelAll names each that goes, so that any can be set again. It leaves other people's alone, even for the owner.
func (b Book) cancelAll(ctx context.Context, caller sdk.Caller, now time.Time) (lang.Text, error) {
	var gone []lang.Text
	err := b.update(ctx, now, func(f *file) error {
		f.Reminders = slices.DeleteFunc(f.Reminders, func(r *reminder) bool {
			goes := r.isPending() && r.isShownTo(caller) && r.isOf(caller)
			if goes {
				gone = append(gone, lang.Plain("- ").Then(r.shown(caller.Lang, now).Line()))
			}
			return goes
		})
		return nil
	})
	return lang.Lines(lang.T("Reminders cancelled: %d", "已取消 %d 条提醒", len(gone)), lang.Lines(gone...)), err
}

// Move implements api.MoveReminder.
func (b Book) Move(ctx context.Context, caller sdk.Caller, now time.Time, in api.MoveInput) (api.Reminded, error) {
	return b.move(ctx, caller, now, byWords(caller, in.ID, now), func(old timing.Due) (timing.Due, error) {
		due, err := dueAt(in.When, now, func(p timing.Phrase) (timing.Due, timing.Doubt) { return p.Moves(old, now) })
		if due.Repeat == nil {
			due.Repeat = old.Repeat
		}
		return due, err
	})
}

func (b Book) move(
	ctx context.Context, caller sdk.Caller, now time.Time, choose choice, to func(old timing.Due) (timing.Due, error),
) (api.Reminded, error) {
	var r *reminder
	err := b.update(ctx, now, func(f *file) (err error) {
		if r, err = one(caller, choose(f), now); err != nil {
			return err
		}
		old := timing.Due{At: r.Due, Repeat: r.Repeat}
		if !r.isPending() {
			old.At = r.Sent
		}
		due, err := to(old)
		r.Due, r.Repeat = due.At, due.Repeat
		f.focus(caller, r, now)
		if err != nil {
			return err
		}
		return r.checkGap()
	})
	if err != nil {
		return api.Reminded{}, err
	}
	return b.confirm(ctx, caller, now, r, lang.T("Moved to ", "已改为").Then(r.shown(caller.Lang, now).Line())), nil
}
