package setup

import (
	"cmp"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"ganglion/kit/redact"
	"ganglion/kit/text/words"
	"ganglion/plugins/persona/api"
	"ganglion/plugins/persona/internal/profile"
	"ganglion/plugins/persona/internal/style"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	// answerWithin is how long a question stays open.
	answerWithin = 30 * time.Minute

	ending = `吧?` + sdk.QuestionEnd
)

var (
	takesDefaults = words.NewPattern(`^(?:开始|完成|就这样|全部默认|start|done|finish|defaults)` + ending)
	skips         = words.NewPattern(`^(?:跳过|默认|随便|都行|skip|default|next)` + ending)
	goesBack      = words.NewPattern(`^(?:上一步|返回|back)` + ending)
	leaves        = words.NewPattern(`^(?:退出|取消|算了|以后再说|稍后|先不了|quit|exit|cancel|stop|later|not now)` + ending)
)

// isAsking reports whether the next message may answer a question.
func isAsking(r profile.Record, now time.Time) bool {
	return r.Status == profile.InProgress && r.Step < len(profile.Fields) && now.Sub(r.Asked).Abs() < answerWithin
}

// talk makes one move of the set-up. Each move changes the record in memory, and gives what to say.
type talk struct {
	record   *profile.Record
	known    api.Profile // What OpenClaw's own files say, which is not asked.
	styles   style.Config
	language lang.Code
	now      time.Time
}

func (t *talk) begin() lang.Text {
	t.record.Lang = t.language
	t.record.Redoing = t.record.HasIdentity()
	help := lang.T(
		"Say “skip” or “back” at any question, “start” to take the defaults for the rest, or “later” to leave.",
		"随时可以说“跳过”或“上一步”；说“开始”则其余用默认值；说“退出”可以下次再继续。")
	return lang.Lines(help, t.ask())
}

func (t *talk) isKnown(step int) bool { return profile.Fields[step].Of(t.known) != "" }

// ask moves on to the first question that OpenClaw's own files leave open, or finishes.
func (t *talk) ask() lang.Text {
	r := t.record
	for r.Step < len(profile.Fields) && t.isKnown(r.Step) {
		r.Step++
	}
	if r.Step >= len(profile.Fields) {
		return t.finish()
	}
	r.Status = profile.InProgress
	r.Asked = t.now
	r.Offered = true

	field := profile.Fields[r.Step]
	text := lang.Plain(fmt.Sprintf("%d/%d ", r.Step+1, len(profile.Fields))).Then(field.Question)
	for i, option := range field.Options {
		text = lang.Lines(text, lang.Plain(fmt.Sprintf("%d. ", i+1)).Then(option.Label))
	}
	return text
}

// finish takes the defaults for what is left, and keeps what was answered.
func (t *talk) finish() lang.Text {
	p := &t.record.Profile
	p.Style = cmp.Or(p.Style, t.styles.Default)
	for _, field := range profile.Fields {
		if field.Of(t.known) == "" && field.Of(*p) == "" {
			field.Set(p, field.Default.In(t.language))
		}
	}
	t.record.Complete()
	return lang.Lines(t.styles.Of(*p).SetUpOpening(), profile.Describe(profile.Merge(*p, t.known), t.language))
}

// answer gives no reply to a message that is about something else, and sets the questions aside.
func (t *talk) answer(message string) lang.Text {
	r := t.record
	t.language = cmp.Or(r.Lang, t.language)
	switch folded := words.Fold(strings.TrimSpace(message)); {
	case takesDefaults.In(folded):
		return t.finish()
	case skips.In(folded):
		r.Step++
		return t.ask()
	case goesBack.In(folded):
		r.Step = max(0, r.Step-1)
		for r.Step > 0 && t.isKnown(r.Step) {
			r.Step--
		}
		return t.ask()
	case leaves.In(folded):
		r.Asked = time.Time{}
		return lang.T("Your answers are kept. Say “set up persona” to go on.", "已保留你的回答。说“设置人设”即可继续。")
	}
	field := profile.Fields[r.Step]
	value, ok := readAnswer(field, message, t.now)
	if !ok {
		if option, isFree := readFreely(field, message, t.now); isFree {
			return t.takeFreely(field, option, message)
		}
		slog.Debug("a message does not answer the open question", "question", sdk.Label(field.Key))
		r.Asked = time.Time{}
		return lang.Text{}
	}
	field.Set(&r.Profile, value)
	r.Step++
	taken := cmp.Or(field.Option(value).Label, lang.Plain(value))
	return lang.Lines(lang.Plain("✓ ").Then(taken), t.ask())
}

// takeFreely keeps the words too, since they say more than any option.
func (t *talk) takeFreely(field *profile.Field, option, message string) lang.Text {
	const longestManner = 200
	p := &t.record.Profile
	said := redact.Secrets(lang.OneLine(message))
	if field == profile.Style {
		p.Manner = ""
	}
	field.Set(p, cmp.Or(option, field.Of(*p)))
	p.Manner = lang.Clip(strings.TrimPrefix(p.Manner+"; "+said, "; "), longestManner)
	t.record.Step++
	return lang.Lines(lang.Plain("✓ "+said), t.ask())
}

// answerInTerminal takes any words for a name, since there they can be about nothing else.
func (t *talk) answerInTerminal(typed string) lang.Text {
	if reply := t.answer(typed); reply != (lang.Text{}) {
		return reply
	}
	if field := profile.Fields[t.record.Step]; field.Options == nil {
		field.Set(&t.record.Profile, lang.Clip(lang.OneLine(typed), 40))
		t.record.Step++
	}
	return t.ask()
}
