package persona

import (
	"fmt"

	"ganglion/kit/durable"
	"ganglion/plugins/persona/api"
	"ganglion/plugins/persona/mood"
	"ganglion/sdk/lang"
)

const (
	moodFile     = "mood.json"
	shownMoments = 5
	// The streaks at which the model is told to slow down.
	failuresInARow, complaintsInARow = 3, 2
)

func (c *call) loadMood() (mood.State, error) {
	state := mood.State{Version: formatVersion, At: c.now, History: []api.Moment{}}
	_, err := durable.ReadDocument(c.path(moodFile), formatVersion, &state)
	return state.After(c.now), err
}

func (c *call) changeMood(change func(mood.State) mood.State) error {
	unlock, err := durable.Lock(c.ctx, c.path(".lock"))
	if err != nil {
		return err
	}
	defer unlock()
	state, err := c.loadMood()
	if err != nil {
		return err
	}
	return durable.WriteDocument(c.path(moodFile), change(state))
}

func (c *call) feel(event string) error {
	if !c.config.Emotion.Enabled {
		return nil
	}
	return c.changeMood(func(state mood.State) mood.State { return state.With(event, c.now) })
}

// moodLine is about the work, and never about how the agent feels.
func (c *call) moodLine() string {
	if !c.config.Emotion.Enabled || !c.withOwner() {
		return ""
	}
	switch state, _ := c.loadMood(); { // `persona state` names a file that cannot be read.
	case state.Failures >= failuresInARow:
		return fmt.Sprintf("Your last %d commands failed. Slow down, and check your assumptions before the next.", state.Failures)
	case state.Complaints >= complaintsInARow:
		return "The user has been unhappy with your last answers. Slow down, and check your work before you reply."
	}
	return ""
}

var moodWords = map[string]lang.Text{
	"calm": lang.T("calm", "平静"), "content": lang.T("content", "不错"), "pleased": lang.T("pleased", "愉快"), "low": lang.T("low", "低落"), "tense": lang.T("tense", "紧张"),
	mood.Praise: lang.T("praise", "表扬"), mood.Complaint: lang.T("a complaint", "不满"), mood.Correction: lang.T("a correction", "纠正"),
	mood.Success: lang.T("a command worked", "命令成功"), mood.Recovery: lang.T("a command worked after a failure", "失败后成功"), mood.Failure: lang.T("a command failed", "命令失败"),
}

func (c *call) state(in api.StateInput) (api.Standing, error) {
	if err := c.setClock(in.Now); err != nil {
		return api.Standing{}, err
	}
	s, err := c.load()
	if err != nil {
		return api.Standing{}, err
	}
	standing := api.Standing{History: []api.Moment{}, Setup: s.Status, Profile: merged(s.Profile, c.fromFiles()), Directive: c.directive(s)}
	lines := []lang.Text{c.opening(s, stateOpening), c.describe(s)}
	if !c.config.Emotion.Enabled {
		standing.Text = c.say(lang.Lines(append(lines, lang.T("Emotion is turned off.", "情感系统已关闭。"))...))
		return standing, nil
	}
	state, err := c.loadMood()
	e := state.Emotion()
	lines = append(lines, lang.T("Mood: ", "心情：").Then(moodWords[e.Mood]).Then(lang.T(". Energy %d, connection %d, stress %d. Level %d, %d XP.", "。精力 %d，默契 %d，压力 %d。等级 %d，经验 %d。", e.Energy, e.Connection, e.Stress, e.Level, e.XP)))
	for _, moment := range state.History[max(0, len(state.History)-shownMoments):] {
		lines = append(lines, lang.Plain(moment.Time.In(c.zone).Format("01-02 15:04 ")).Then(moodWords[moment.Event]).Then(lang.Plain(" → ")).Then(moodWords[moment.Mood]))
	}
	standing.Emotion, standing.History, standing.Text = &e, state.History, c.say(lang.Lines(lines...))
	return standing, err
}
