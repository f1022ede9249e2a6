package reminders

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"ganglion/kit/redact"
	"ganglion/kit/text/when"
	"ganglion/kit/text/words"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/timing"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// The most reminders that may wait, and how often someone other than the owner may be written to.
const (
	mostOfOwner  = 500
	mostOfPerson = 20
	mostOfChat   = 50
	mostOfOthers = 2000
	othersGap    = time.Hour
)

// Remind implements api.Remind.
func (b Book) Remind(ctx context.Context, caller sdk.Caller, now time.Time, in api.RemindInput) (api.Reminded, error) {
	due, err := dueAt(in.When, now, func(p timing.Phrase) (timing.Due, timing.Doubt) { return p.Resolve(now, words.Fold(in.Text)) })
	if err != nil {
		return api.Reminded{}, err
	}
	return b.add(ctx, caller, now, in.Text, due)
}

// dueAt reads a field that holds a time and nothing else: in words, or as a program writes it.
func dueAt(text string, now time.Time, resolve func(timing.Phrase) (timing.Due, timing.Doubt)) (due timing.Due, _ error) {
	doubt := timing.Unreadable
	if p, ok := timing.FromNow(strings.TrimPrefix(words.Fold(strings.TrimSpace(text)), "+"), now); ok {
		due, doubt = resolve(p)
	} else if at, err := when.Parse(text, now.Location()); err == nil {
		due, doubt = timing.Due{At: at}, 0
		if !at.After(now) {
			doubt = timing.Passed
		}
	}
	if doubt != 0 {
		return due, sdk.Fail(sdk.InvalidInput, lang.T("the time %q is unclear or has passed", "时间 %q 不明确或已经过去", text), doubt.Question())
	}
	return due, nil
}

func (b Book) add(ctx context.Context, caller sdk.Caller, now time.Time, text string, due timing.Due) (api.Reminded, error) {
	text = cmp.Or(strings.TrimSpace(text), lang.T("Time's up", "时间到了").In(caller.Lang))
	r := &reminder{
		ID:     newID(),
		Text:   lang.Clip(redact.Secrets(lang.OneLine(text)), api.MaxReminderText),
		Chat:   caller.Here(),
		Lang:   caller.Lang,
		Due:    due.At,
		Repeat: due.Repeat,
	}
	err := b.update(ctx, now, func(f *file) error {
		if at := slices.IndexFunc(f.Reminders, r.isSame); at >= 0 {
			r = f.Reminders[at]
		} else if err := f.admit(r); err != nil {
			return err
		}
		f.focus(caller, r, now)
		return nil
	})
	if err != nil {
		return api.Reminded{}, err
	}
	message := lang.T("Reminder set for ", "已设置提醒，").Then(r.shown(caller.Lang, now).Line())
	if due.IsAssumed {
		message = lang.Lines(message, lang.T("You gave no hour, so I chose one. Say “move it to 10:30” to change it.", "你没说几点，我先这样定；想改可以说“改到10点半”。"))
	}
	if redact.HasSecret(text) {
		message = lang.Lines(message, lang.T("A secret in it is masked, and was not kept.", "其中的密码或密钥已遮盖，没有保存。"))
	}
	return b.confirm(ctx, caller, now, r, message), nil
}

func newID() string {
	var random [4]byte
	_, _ = rand.Read(random[:]) // It never fails.
	return fmt.Sprintf("r_%x", random)
}

// isSame reports a request that was sent twice.
func (r *reminder) isSame(other *reminder) bool {
	repeatsAlike := (r.Repeat == nil) == (other.Repeat == nil) &&
		(r.Repeat == nil || r.Repeat.Words(r.Due) == other.Repeat.Words(r.Due))
	return r.Text == other.Text && r.Chat == other.Chat && r.Due.Equal(other.Due) && repeatsAlike
}

func (f *file) admit(r *reminder) error {
	count := func(counts func(*reminder) bool) int {
		return len(slices.DeleteFunc(slices.Clone(f.Reminders), func(other *reminder) bool { return !other.isPending() || !counts(other) }))
	}
	own := count(func(other *reminder) bool { return other.person() == r.person() })
	here := count(func(other *reminder) bool { return !other.Chat.Owner && other.Chat.Home() == r.Chat.Home() })
	others := count(func(other *reminder) bool { return !other.Chat.Owner })
	switch {
	case r.person() == "" || r.Chat.Home() == "":
		return sdk.Fail(sdk.Denied, lang.T("it is not known which chat to remind", "不知道该往哪个对话发提醒"), lang.T("Ask in a chat.", "请在聊天中设置。"))
	case r.Chat.Owner && own >= mostOfOwner:
		return tooMany(mostOfOwner)
	case !r.Chat.Owner && own >= mostOfPerson:
		return tooMany(mostOfPerson)
	case !r.Chat.Owner && here >= mostOfChat:
		return tooMany(mostOfChat)
	case !r.Chat.Owner && others >= mostOfOthers:
		return tooMany(mostOfOthers)
	}
	f.Reminders = append(f.Reminders, r)
	return r.checkGap()
}

func tooMany(most int) error {
	return sdk.Fail(sdk.Denied,
		lang.T("no reminder was set, since %d are waiting, which is the limit", "未设置提醒：已有 %d 条在等待，达到了上限", most),
		lang.T("Cancel some; “my reminders” lists them.", "请先取消一些；说“我的提醒”可以查看。"))
}

func (r *reminder) checkGap() error {
	if r.Chat.Owner || r.Repeat == nil || r.Repeat.Gap() >= othersGap {
		return nil
	}
	return sdk.Fail(sdk.Denied,
		lang.T("only the owner's reminders can come more often than once an hour", "只有主人的提醒可以每小时超过一次"),
		lang.T("Choose a longer interval.", "请换一个更长的间隔。"))
}

func (b Book) confirm(ctx context.Context, caller sdk.Caller, now time.Time, r *reminder, message lang.Text) api.Reminded {
	return api.Reminded{Reminder: r.shown(caller.Lang, now), Message: message.In(caller.Lang), Warning: b.Warning(ctx, caller).In(caller.Lang)}
}

// Warning says what would keep a reminder from coming on time to the caller's chat.
func (b Book) Warning(ctx context.Context, caller sdk.Caller) lang.Text {
	way, err := sdk.FindWay.Call(ctx, b.Host, caller, sdk.None{})
	switch {
	case err != nil:
		return lang.T("It could not be checked that a message reaches you. ", "无法确认消息能否送达。").Then(sdk.Wording(err, caller.Lang))
	case !way.Running:
		return lang.T("Nothing is running that could deliver a reminder. Start OpenClaw's Gateway with Ganglion in it; one that is missed then comes late.",
			"现在没有能发送提醒的程序在运行。请启动装有 Ganglion 的 OpenClaw Gateway；错过的提醒会在启动后补发。")
	case way.NoChannel:
		return lang.T("I cannot write to this chat unasked, so a reminder waits for your next message. Ask in a chat app to get it on time.",
			"我无法主动给这个对话发消息，提醒要等你下次说话时才能转告。想准时收到，请在聊天软件里设置。")
	case way.Channel != "" && way.Channel != caller.Channel:
		return lang.T("It will come on %s, since I cannot write here unasked.", "这里无法主动发消息，提醒会发到 %s。", way.Channel)
	}
	return lang.Text{}
}

// List implements api.ListReminders.
func (b Book) List(ctx context.Context, caller sdk.Caller, now time.Time) (api.Reminders, error) {
	f, err := b.read()
	list := api.Reminders{Reminders: []api.Reminder{}}
	for _, r := range f.pending(caller) {
		list.Reminders = append(list.Reminders, r.shown(caller.Lang, now))
	}
	if len(list.Reminders) > 0 {
		list.Warning = b.Warning(ctx, caller).In(caller.Lang)
	}
	return list, err
}
