package persona

import (
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	notes "ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/persona/api"
	"ganglion/plugins/persona/mood"
	"ganglion/plugins/persona/understand"
	tasks "ganglion/plugins/task-tree/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	ending            = `[\s.!?。~]*$`
	longestPhrase     = 100
	longestCorrection = 200
	// manySteps is how many a request must spell out to be pointed to task-tree.
	manySteps = 3
)

var phrases = []struct {
	intent  string
	pattern words.Pattern
	isOn    func(Config) bool
	answer  func(*call) (sdk.Renderer, error)
}{
	{"persona_init", words.NewPattern(`^(?:(?:重新|继续)?(?:设置|初始化)人设|初始化|(?:set ?up|init) (?:your )?persona|/persona(?:@\w+)?(?: init)?|/bootstrap)` + ending),
		func(c Config) bool { return c.Bootstrap.Enabled }, func(c *call) (sdk.Renderer, error) { return c.setUp(c.begin) }},
	{"persona_state", words.NewPattern(`^(?:(?:查看|你的)?情[感绪]状态|emotion(?:al)? (?:state|status)|/?persona state)` + ending),
		func(c Config) bool { return c.Emotion.Enabled }, func(c *call) (sdk.Renderer, error) { return c.state(api.StateInput{}) }},
	{"persona_receipts", words.NewPattern(`^(?:你?刚[才刚]你?都?(?:做|干|执行|运行|跑)了(?:些?什么|啥|哪些)(?:命令)?[呀啊]?|what did you (?:just|actually|really) (?:do|run))` + ending),
		func(c Config) bool { return c.Output.Enabled }, func(c *call) (sdk.Renderer, error) { return c.listReceipts(api.ReceiptsInput{Limit: listedInChat}) }},
}

func (c *call) analyze(in api.AnalyzeInput) (api.Analysis, error) {
	if !c.config.Input.Enabled {
		return api.Analysis{}, off("input")
	}
	err := c.setClock(in.Now)
	return understand.Read(in.Text, c.now), err
}

func (c *call) onMessage(message sdk.Message) (sdk.Verdict, error) {
	if !c.withOwner() {
		return sdk.Verdict{}, nil
	}
	if verdict := c.obey(message); verdict.Handled || message.DryRun || !c.mayKeep() || c.caller.FromModel() {
		return verdict, nil
	}
	s, err := c.load()
	if err == nil && c.isAsking(s) && !message.Late {
		setup, err := c.setUp(func(s *stored) lang.Text { return c.answer(s, message.Text) })
		if setup.Message != "" || err != nil {
			return sdk.Verdict{Handled: true, Intent: "persona_init", Reply: setup.Message}, err
		}
	}
	return sdk.Verdict{}, errors.Join(err, c.learnStyle(message.Text), c.react(message.Text))
}

func (c *call) obey(message sdk.Message) sdk.Verdict {
	folded := words.Fold(strings.TrimSpace(lang.Clip(message.Text, longestPhrase)))
	for _, phrase := range phrases {
		if !phrase.isOn(c.config) || message.Late || !phrase.pattern.In(folded) {
			continue
		}
		verdict := sdk.Verdict{Handled: true, Intent: phrase.intent, Reply: c.say(lang.T("persona would answer this.", "这条消息会由 persona 回答。"))}
		if message.DryRun {
			return verdict
		}
		result, err := phrase.answer(c)
		verdict.Reply = sdk.ReplyWith(result, err, c.caller.Lang)
		return verdict
	}
	return sdk.Verdict{}
}

func (c *call) react(text string) error {
	if !c.config.Input.Enabled || strings.HasPrefix(text, "/") {
		return nil
	}
	switch analysis := understand.Read(text, c.now); analysis.Intent {
	case api.Praise:
		// A warm greeting is no praise.
		if words.HasSubstance(text) || analysis.Sentiment == "positive" {
			return c.feel(mood.Praise)
		}
	case api.Complaint:
		return c.feel(mood.Complaint)
	case api.Correction:
		if !speech.IsCorrection(text) { // The classifier alone is not sure enough to act on.
			return nil
		}
		if utf8.RuneCountInString(text) <= longestCorrection {
			_, _ = notes.Correction.Call(c.ctx, c.host, c.caller, notes.CorrectionInput{Text: text}) // Notes may be off.
		}
		return c.feel(mood.Correction)
	}
	return nil
}

var stepMark = words.NewPattern(`(?m)^\s*\d+[.)、]|首先|(?:^|[,;。我你请])先|然后|接着|,再|最后|\b(?:first|then|after that|next,|finally)\b`)

func (c *call) onPrompt(prompt sdk.Prompt) (sdk.Attachment, error) {
	s, err := c.load()
	if err != nil || c.caller.Audience == sdk.Background {
		return sdk.Attachment{}, err
	}
	if c.mayKeep() && !prompt.DryRun {
		c.withTurn(func(t *turn) { *t = turn{run: c.caller.Run} })
	}
	lines := []lang.Text{lang.Plain(c.moodLine())}
	if c.withOwner() && c.config.Input.Enabled && speech.IsCorrection(prompt.Text) && understand.Read(prompt.Text, c.now).Intent == api.Correction {
		lines = append(lines, lang.Plain("The user is correcting you. Redo that part their way, and check what else rested on the mistake."))
	}
	if c.withOwner() && c.config.Cognition.Enabled && len(stepMark().FindAllString(words.Fold(lang.Clip(prompt.Text, 2000)), manySteps)) == manySteps {
		if tool, _ := sdk.Offers.Call(c.ctx, c.host, c.caller, sdk.Named{Name: tasks.Add.Name}); tool.Offered { // With no answer, say nothing.
			lines = append(lines, lang.Plain("This request has several steps. Track them with the ganglion_task tool, with a check for each."))
		}
	}
	if c.mayOffer(s) {
		lines = append(lines, lang.T("After your answer, tell the user in one sentence that they can give you a name and a manner by saying “set up persona”.", "回答之后，用一句话告诉用户：说“设置人设”可以给你起名字、定风格。"))
		if !prompt.DryRun {
			_, err = c.update(func(s *stored) { s.Offered = true })
		}
	}
	if body := c.say(lang.Lines(append(lines, lang.Plain(c.directive(s)))...)); body != "" {
		return sdk.Attachment{Context: sdk.Fence("persona", "For this reply:", body)}, err
	}
	return sdk.Attachment{}, err
}

// onSessionEnd sets an open question aside, since /new means another subject. All else is on disk already.
func (c *call) onSessionEnd(end sdk.SessionEnd) (none sdk.None, err error) {
	s, err := c.load()
	if err == nil && c.isAsking(s) && (end.Reason == "new" || end.Reason == "reset") {
		_, err = c.update(func(s *stored) { s.Asked = time.Time{} })
	}
	return none, err
}
