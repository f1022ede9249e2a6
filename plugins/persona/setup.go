package persona

import (
	"cmp"
	"strings"
	"time"

	"ganglion/kit/text/words"
	"ganglion/plugins/persona/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// answerWithin is how long a question stays open.
const answerWithin = 30 * time.Minute

var (
	takesDefaults = words.NewPattern(`^(?:开始|完成|就这样|全部默认|start|done|finish|defaults)吧?` + ending)
	skips         = words.NewPattern(`^(?:跳过|默认|随便|都行|skip|default|next)吧?` + ending)
	goesBack      = words.NewPattern(`^(?:上一步|返回|back)` + ending)
	leaves        = words.NewPattern(`^(?:退出|取消|算了|以后再说|稍后|先不了|quit|exit|cancel|stop|later|not now)吧?` + ending)
)

func (c *call) isAsking(s *stored) bool {
	return c.config.Bootstrap.Enabled && s.Status == inProgress && s.Step < len(questions) && c.now.Sub(s.Asked).Abs() < answerWithin
}

// ask moves on to the first question that OpenClaw's own files leave open, or finishes.
func (c *call) ask(s *stored) lang.Text {
	known := c.fromFiles()
	for s.Step < len(questions) && *questions[s.Step].field(&known) != "" {
		s.Step++
	}
	if s.Step >= len(questions) {
		return c.finish(s)
	}
	s.Status, s.Asked, s.Offered = inProgress, c.now, true
	return questions[s.Step].text(s.Step + 1)
}

// finish takes the defaults for what is left, and keeps what was answered.
func (c *call) finish(s *stored) lang.Text {
	known := c.fromFiles()
	s.Profile.Style = cmp.Or(s.Profile.Style, c.config.Output.Style)
	for _, q := range questions {
		if *q.field(&known) == "" {
			*q.field(&s.Profile) = cmp.Or(*q.field(&s.Profile), c.say(q.usual))
		}
	}
	s.Status, s.Step, s.Asked, s.Offered = completed, 0, time.Time{}, true
	return lang.Lines(c.opening(s, setUpOpening), c.describe(s))
}

func (c *call) describe(s *stored) lang.Text {
	p := merged(s.Profile, c.fromFiles())
	var parts []string
	for _, q := range questions {
		if value := *q.field(&p); q.options != nil && value != "" {
			parts = append(parts, c.say(optionOf(q.key, value).label))
		}
	}
	var who lang.Text
	if p.Name != "" {
		who = lang.Plain(lang.OneLine(p.Emoji + " " + p.Name + " · " + p.Role))
	}
	if p.User != "" {
		who = lang.Lines(who, lang.T("I call you %s", "我称呼你为%s", p.User))
	}
	return lang.Lines(who, lang.Plain(strings.Join(parts, " · ")))
}

func (c *call) begin(s *stored) lang.Text {
	s.Lang, s.Redoing = c.caller.Lang, s.Redoing || s.Status == completed
	return lang.Lines(lang.T("Say “skip” or “back” at any question, “start” to take the defaults for the rest, or “later” to leave.", "随时可以说“跳过”或“上一步”；说“开始”则其余用默认值；说“退出”可以下次再继续。"), c.ask(s))
}

// answer gives no reply to a message that is about something else, and sets the questions aside.
func (c *call) answer(s *stored, message string) lang.Text {
	q, folded := questions[s.Step], words.Fold(strings.TrimSpace(message))
	c.caller.Lang = cmp.Or(s.Lang, c.caller.Lang)
	value, fits := q.read(message, c.now)
	if _, isFeedback := taughtBy(message); isFeedback && q.options == nil {
		fits = false
	}
	switch {
	case takesDefaults.In(folded):
		return c.finish(s)
	case skips.In(folded):
		s.Step++
	case goesBack.In(folded):
		known := c.fromFiles()
		for s.Step = max(0, s.Step-1); s.Step > 0 && *questions[s.Step].field(&known) != ""; {
			s.Step--
		}
	case leaves.In(folded):
		s.Asked = time.Time{}
		return lang.T("Your answers are kept. Say “set up persona” to go on.", "已保留你的回答。说“设置人设”即可继续。")
	case fits:
		*q.field(&s.Profile), s.Step = value, s.Step+1
		return lang.Lines(lang.Plain("✓ ").Then(cmp.Or(optionOf(q.key, value).label, lang.Plain(value))), c.ask(s))
	default:
		s.Asked = time.Time{}
		return lang.Text{}
	}
	return c.ask(s)
}

// setUp runs one move of the set-up, and saves the result as memories if that move ends it.
func (c *call) setUp(move func(*stored) lang.Text) (api.Setup, error) {
	var message lang.Text
	s, err := c.update(func(s *stored) { message = move(s) })
	if err != nil {
		return api.Setup{}, err
	}
	if s.Status == completed {
		err = c.remember(s)
	}
	return api.Setup{Status: s.Status, Profile: merged(s.Profile, c.fromFiles()), Message: c.say(message)}, err
}

func (c *call) init(in api.InitInput) (api.Setup, error) {
	switch {
	case in.Reset:
		return c.reset()
	case !c.config.Bootstrap.Enabled:
		return api.Setup{}, off("bootstrap")
	case in.Defaults || in.Profile != (api.Profile{}):
		return c.setUp(func(s *stored) lang.Text {
			for _, q := range questions {
				*q.field(&s.Profile) = cmp.Or(lang.OneLine(*q.field(&in.Profile)), *q.field(&s.Profile))
			}
			return c.finish(s)
		})
	}
	setup, err := c.setUp(c.begin)
	for asking := true; err == nil && asking && setup.Status == inProgress; {
		typed, askErr := sdk.Confirm.Call(c.ctx, c.host, c.caller, sdk.Notice{Text: setup.Message + "\n> "})
		if askErr != nil || !typed.Answered {
			return setup, askErr
		}
		c.now, asking = time.Now().In(c.zone), !leaves.In(words.Fold(typed.Text))
		setup, err = c.setUp(func(s *stored) lang.Text { return c.answerInTerminal(s, cmp.Or(typed.Text, "skip")) })
	}
	return setup, err
}

// answerInTerminal takes any words for a name, since there they can be about nothing else.
func (c *call) answerInTerminal(s *stored, typed string) lang.Text {
	q := questions[min(s.Step, len(questions)-1)]
	if reply := c.answer(s, typed); reply != (lang.Text{}) {
		return reply
	}
	if q.options == nil {
		*q.field(&s.Profile), s.Step = lang.Clip(lang.OneLine(typed), 40), s.Step+1
	}
	return c.ask(s)
}
