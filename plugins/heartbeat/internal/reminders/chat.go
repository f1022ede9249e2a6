package reminders

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/request"
	"ganglion/plugins/heartbeat/internal/timing"
	memory "ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// FollowWithin is how long a bare "改到四点", or the answer to our question, may take.
	FollowWithin = 30 * time.Minute
	listedInChat = 30
	mostAnswers  = 3

	forModel = "If this message asks for a reminder, none is set or changed yet. Do it with ganglion_heartbeat: remind(text, at), " +
		"with at such as 2027-01-20T09:00 or “every Monday 8:30”. Ask if the time is unclear. Saving a memory reminds nobody."
)

// The intents of verdicts.
var intents = map[request.Kind]string{
	request.Set:    "reminder_set",
	request.List:   "reminder_list",
	request.Cancel: "reminder_cancel",
	request.Move:   "reminder_move",
	request.Snooze: "reminder_snooze",
}

// turn is one message being answered.
type turn struct {
	Book
	caller sdk.Caller
	now    time.Time
	file   file
	// thread is empty unless this message follows straight on from one of ours.
	thread thread
}

// Hear answers a chat message that sets, lists or changes reminders. awaits says whether the next may follow on from it.
func (b Book) Hear(ctx context.Context, caller sdk.Caller, now time.Time, message sdk.Message) (_ sdk.Verdict, awaits bool, _ error) {
	asks := request.Read(message.Text, now)
	f, err := b.read()
	if err != nil && asks.Kind != 0 {
		return sdk.Verdict{Handled: true, Intent: intents[asks.Kind], Reply: sdk.Wording(err, caller.Lang).In(caller.Lang)}, false, nil
	}
	t := turn{Book: b, caller: caller, now: now, file: f}
	if last := f.threadOf(caller); now.Sub(last.Time).Abs() < FollowWithin {
		t.thread = *last
	}
	said := []string{message.Text}
	if answered, ok := t.answered(message.Text); ok {
		asks, said = answered, append(t.thread.Asked, message.Text)
	}
	if t.thread.Asked != nil && request.Declines(message.Text) {
		reply := lang.T("All right, nothing is set or changed.", "好，那就不设置也不改动。")
		return sdk.Verdict{Handled: true, Intent: intents[request.Cancel], Reply: reply.In(caller.Lang)}, false, t.endThread(ctx, message)
	}
	work := t.workFor(asks, said, message)
	if work == nil {
		return t.passOn(asks), false, t.endThread(ctx, message)
	}
	reply := lang.T("heartbeat would answer this.", "这条消息会由 heartbeat 回答。")
	if !message.DryRun {
		if reply, err = work(ctx); err != nil {
			reply = sdk.Wording(err, caller.Lang)
		}
	}
	verdict := sdk.Verdict{Handled: true, Intent: intents[asks.Kind], Text: asks.Text, Reply: reply.In(caller.Lang)}
	if message.Late {
		verdict.Notice = "Ganglion has answered this message, and the person has not been told. Its answer: " + verdict.Reply
	}
	return verdict, !message.DryRun, nil
}

// answered reads a message as the time that was asked about, with the request and the answers before it.
func (t turn) answered(text string) (request.Request, bool) {
	if t.thread.Asked == nil {
		return request.Request{}, false
	}
	asks := request.Read(t.thread.Asked[0], t.thread.Time)
	if asks.Kind != request.Set { // We asked which one.
		asks.Target = words.Canonical(text)
		return asks, numberOf(asks.Target) > 0
	}
	asks.Fact = "" // It was saved when we asked.
	for _, answer := range slices.Concat(t.thread.Asked[1:], []string{text}) {
		when, ok := request.Answer(answer, t.now)
		if !ok {
			return request.Request{}, false
		}
		asks.When = when.Answers(asks.When)
	}
	return asks, true
}

func (t turn) passOn(asks request.Request) sdk.Verdict {
	switch {
	case asks.Kind != 0 && !asks.IsElliptic:
		return sdk.Verdict{ForModel: asks.Kind == request.ForModel || asks.Kind == request.Set, Notice: forModel}
	case t.thread.Asked != nil:
		return sdk.Verdict{Notice: "They had said: “" + lang.Clip(t.thread.Asked[0], 120) + "”, and were asked which or when. " + forModel}
	}
	return sdk.Verdict{}
}

// endThread keeps a later "取消" from being taken for one about a reminder. The numbers of the last list still hold.
func (t turn) endThread(ctx context.Context, message sdk.Message) error {
	if message.DryRun || t.thread.Focus == "" && t.thread.Asked == nil {
		return nil
	}
	return t.update(ctx, t.now, func(f *file) error {
		last := f.threadOf(t.caller)
		last.Focus, last.Asked = "", nil
		return nil
	})
}

// work does what a message asks, and gives the reply.
type work func(context.Context) (lang.Text, error)

// workFor is nil for a message that code is not sure of.
func (t turn) workFor(asks request.Request, said []string, message sdk.Message) work {
	switch asks.Kind {
	case request.Set:
		// With no words of its own, it may be about the message that it replies to.
		if asks.Text == "" && message.Quoted != "" {
			return nil
		}
		return t.setting(asks, said)
	case request.List:
		return t.list
	case request.Cancel, request.Move, request.Snooze:
		return t.changing(asks, message.Text)
	}
	return nil
}

func (t turn) setting(asks request.Request, said []string) work {
	due, doubt := asks.When.Resolve(t.now, words.Fold(said[0]))
	switch {
	case doubt == timing.Unreadable, doubt != 0 && (len(said) > mostAnswers || redact.HasSecret(said[0])): // A question would keep the message.
		return nil
	case doubt != 0:
		return func(ctx context.Context) (lang.Text, error) {
			return lang.Lines(t.remember(ctx, asks.Fact), doubt.Question()), t.ask(ctx, said)
		}
	}
	return func(ctx context.Context) (lang.Text, error) {
		set, err := t.add(ctx, t.caller, t.now, asks.Text, due)
		if err != nil {
			return lang.Text{}, err
		}
		return lang.Lines(lang.Plain(set.Render(t.caller.Lang)), t.remember(ctx, asks.Fact)), nil
	}
}

func (t turn) ask(ctx context.Context, said []string) error {
	return t.update(ctx, t.now, func(f *file) error {
		last := f.threadOf(t.caller)
		last.Focus, last.Time = "", t.now
		last.Asked = said
		return nil
	})
}

// remember saves the fact of "记住 妈妈生日是3月5日，每年提醒我".
func (t turn) remember(ctx context.Context, fact string) lang.Text {
	if fact == "" {
		return lang.Text{}
	}
	saved, err := memory.Save.Call(ctx, t.Host, t.caller, memory.SaveInput{Text: fact})
	if sdk.HasCode(err, sdk.Disabled) {
		return lang.Text{}
	}
	return lang.Plain(sdk.ReplyWith(saved, err, t.caller.Lang))
}

func (t turn) list(ctx context.Context) (lang.Text, error) {
	all, err := t.List(ctx, t.caller, t.now)
	if err != nil {
		return lang.Text{}, err
	}
	if len(all.Reminders) == 0 {
		return lang.Plain(all.Render(t.caller.Lang)), nil
	}
	list, err := t.number(ctx, t.file.pending(t.caller))
	help := lang.T("Say “cancel reminder 1” or “move reminder 1 to 5pm”.", "可以说“取消提醒 1”或“把提醒 1 改到下午5点”。")
	return lang.Lines(list, help, lang.Plain(all.Warning)), err
}

// number lists reminders, and notes their order for "取消提醒 2".
func (t turn) number(ctx context.Context, found []*reminder) (lang.Text, error) {
	var ids []string
	var lines []lang.Text
	for i, r := range found[:min(len(found), listedInChat)] {
		ids = append(ids, r.ID)
		lines = append(lines, lang.T("%d. ", "%d. ", i+1).Then(r.shown(t.caller.Lang, t.now).Line()))
	}
	if more := len(found) - len(ids); more > 0 {
		lines = append(lines, lang.T("And %d later ones.", "另有 %d 条更晚的。", more))
	}
	return lang.Lines(lines...), t.update(ctx, t.now, func(f *file) error {
		*f.threadOf(t.caller) = thread{Home: t.caller.Home(), Person: t.caller.Person(), Time: t.now, Listed: ids}
		return nil
	})
}

func (t turn) changing(asks request.Request, said string) work {
	if asks.All {
		return func(ctx context.Context) (lang.Text, error) { return t.cancelAll(ctx, t.caller, t.now) }
	}
	found := t.meant(asks)
	switch {
	case len(found) == 0: // It may be one of OpenClaw's own.
		return nil
	case len(found) > 1:
		return func(ctx context.Context) (lang.Text, error) {
			list, err := t.number(ctx, found)
			question := lang.T("Which one? Reply with its number.", "是哪一条？请回复序号。")
			return lang.Lines(question, list), errors.Join(err, t.ask(ctx, []string{redact.Secrets(said)}))
		}
	}
	return func(ctx context.Context) (lang.Text, error) {
		changed, err := t.change(ctx, asks, *found[0])
		return lang.Plain(changed.Render(t.caller.Lang)), err
	}
}

// meant gives the reminders that a change may be for.
func (t turn) meant(asks request.Request) []*reminder {
	all := slices.DeleteFunc(slices.Clone(t.file.Reminders), func(r *reminder) bool {
		return !r.isShownTo(t.caller) || asks.Kind == request.Cancel && !r.isPending()
	})
	if asks.Target != "" {
		if found := t.file.named(t.caller, asks.Target, t.now); len(found) > 0 || asks.Kind == request.Cancel {
			return found
		}
		return slices.DeleteFunc(all, func(r *reminder) bool { return !words.Contains(words.Canonical(r.Text), words.Canonical(asks.Target)) })
	}
	if at := slices.IndexFunc(all, func(r *reminder) bool { return r.ID == t.thread.Focus }); at >= 0 {
		return all[at : at+1]
	}
	if asks.IsElliptic || t.thread.Focus != "" {
		return nil
	}
	if asks.Kind != request.Snooze {
		return slices.DeleteFunc(t.file.pending(t.caller), func(r *reminder) bool { return !r.isOf(t.caller) })
	}
	all = slices.DeleteFunc(all, func(r *reminder) bool { return !t.hasJustCome(*r) })
	slices.SortStableFunc(all, func(a, b *reminder) int { return b.Sent.Compare(a.Sent) })
	return all[:min(len(all), 1)]
}

func (t turn) hasJustCome(r reminder) bool { return t.now.Sub(r.Sent).Abs() < snoozeWithin }

func (t turn) change(ctx context.Context, asks request.Request, r reminder) (api.Reminded, error) {
	same := func(f *file) []*reminder {
		return slices.DeleteFunc(slices.Clone(f.Reminders), func(other *reminder) bool { return other.ID != r.ID })
	}
	if asks.Kind == request.Cancel {
		return t.cancel(ctx, t.caller, t.now, same, namesOneDay(asks.Target, t.now))
	}
	hasCome := t.hasJustCome(r) && (r.Repeat != nil || !r.isPending())
	to := func(old timing.Due) (due timing.Due, _ error) {
		var doubt timing.Doubt
		switch {
		case asks.When.IsEmpty() && hasCome:
			due.At = asks.By.After(t.now).Truncate(time.Second)
		case asks.When.IsEmpty():
			due = timing.Due{At: asks.By.After(old.At.In(t.now.Location())), Repeat: old.Repeat}
		case namesOneDay(asks.Target, t.now):
			due, doubt = asks.When.Moves(timing.Due{At: old.At}, t.now)
			due.Repeat = cmp.Or(due.Repeat, old.Repeat)
		default:
			due, doubt = asks.When.Moves(old, t.now)
		}
		if doubt != 0 {
			return due, sdk.Fail(sdk.InvalidInput, lang.T("nothing was changed", "没有改动"), doubt.Question())
		}
		return due, nil
	}
	// One that repeats keeps its times, and comes once more besides. So does one that was someone else's.
	if asks.Kind == request.Snooze && (hasCome && (r.Repeat != nil || !r.mayBeChangedBy(t.caller)) || !hasCome && asks.Again) {
		from := r.Due
		if hasCome {
			from = r.Sent
		}
		due, err := to(timing.Due{At: from})
		if err != nil {
			return api.Reminded{}, err
		}
		return t.add(ctx, t.caller, t.now, r.Text, due)
	}
	return t.move(ctx, t.caller, t.now, same, to)
}
