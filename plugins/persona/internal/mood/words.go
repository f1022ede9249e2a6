package mood

import (
	"fmt"
	"strings"
	"time"

	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	"ganglion/plugins/persona/api"
	"ganglion/plugins/persona/internal/intent"
	"ganglion/sdk/lang"
)

const (
	shownMoments = 5
	// These are the streaks at which the model is told to slow down.
	failuresInARow   = 3
	complaintsInARow = 2
)

// EventIn gives the event that a message of the owner's is, if it is one.
func EventIn(message string) (event string, ok bool) {
	if strings.HasPrefix(message, "/") {
		return "", false
	}
	switch intent.Of(message) {
	case api.Praise: // A warm greeting is no praise.
		return Praise, words.HasSubstance(message) || intent.IsPositive(message)
	case api.Complaint:
		return Complaint, intent.IsSureComplaint(message)
	case api.Correction: // The classifier alone is not sure enough to act on.
		return Correction, speech.IsCorrection(message)
	}
	return "", false
}

// Caution is a line for the model after a bad streak, or "". It is about the work, and never about how the agent feels.
func (s *State) Caution() string {
	switch {
	case s.Failures >= failuresInARow:
		return fmt.Sprintf("Your last %d commands failed. Slow down, and check your assumptions before the next.", s.Failures)
	case s.Complaints >= complaintsInARow:
		return "The user has been unhappy with your last answers. Slow down, and check your work before you reply."
	}
	return ""
}

// names has the moods and the events.
var names = map[string]lang.Text{
	"calm":     lang.T("calm", "平静"),
	"content":  lang.T("content", "不错"),
	"pleased":  lang.T("pleased", "愉快"),
	"low":      lang.T("low", "低落"),
	"tense":    lang.T("tense", "紧张"),
	Praise:     lang.T("praise", "表扬"),
	Complaint:  lang.T("a complaint", "不满"),
	Correction: lang.T("a correction", "纠正"),
	Success:    lang.T("a command worked", "命令成功"),
	Recovery:   lang.T("a command worked after a failure", "失败后成功"),
	Failure:    lang.T("a command failed", "命令失败"),
}

// Describe words the state and its last few events for the owner.
func (s *State) Describe(zone *time.Location) lang.Text {
	e := s.Emotion()
	levels := lang.T(". Energy %d, connection %d, stress %d. Level %d, %d XP.", "。精力 %d，默契 %d，压力 %d。等级 %d，经验 %d。",
		e.Energy, e.Connection, e.Stress, e.Level, e.XP)
	lines := []lang.Text{lang.T("Mood: ", "心情：").Then(names[e.Mood]).Then(levels)}
	for _, moment := range s.History[max(0, len(s.History)-shownMoments):] {
		stamp := lang.Plain(moment.Time.In(zone).Format("01-02 15:04 "))
		lines = append(lines, stamp.Then(names[moment.Event]).Then(lang.Plain(" → ")).Then(names[moment.Mood]))
	}
	return lang.Lines(lines...)
}
