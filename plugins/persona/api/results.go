package api

import (
	"fmt"
	"time"

	"ganglion/sdk/lang"
)

// Setup is the result of Init.
type Setup struct {
	// Status is not_started, in_progress or completed.
	Status  string  `json:"status"`
	Profile Profile `json:"profile"`
	Message string  `json:"message"` // The next question, or the result.
}

// Render implements sdk.Renderer.
func (s Setup) Render(lang.Code) string { return s.Message }

// Emotion is the agent's state. The three figures run from 0 to 100.
type Emotion struct {
	// Mood is content, pleased, calm, low or tense.
	Mood       string `json:"mood"`
	Energy     int    `json:"energy"`
	Connection int    `json:"connection"`
	Stress     int    `json:"stress"`
	XP         int    `json:"xp"`
	Level      int    `json:"level"`
}

// Moment is an event, with the state just after it.
type Moment struct {
	Time time.Time `json:"time"`
	// Event is praise, complaint, correction, success, recovery or failure.
	Event string `json:"event"`
	Emotion
}

// Standing is the result of State. It has no emotion when that is off.
type Standing struct {
	*Emotion
	History   []Moment `json:"history"`
	Setup     string   `json:"setup"`
	Profile   Profile  `json:"profile"`
	Directive string   `json:"directive"` // What rides in the owner's turns.
	Text      string   `json:"text"`
}

// Render implements sdk.Renderer.
func (s Standing) Render(lang.Code) string { return s.Text }

// Intent is what a message is for.
type Intent string

// The intents.
const (
	Command    Intent = "command"
	Task       Intent = "task"
	Question   Intent = "question"
	Chat       Intent = "chat"
	Confirm    Intent = "confirm"
	Cancel     Intent = "cancel"
	Complaint  Intent = "complaint"
	Praise     Intent = "praise"
	Correction Intent = "correction"
)

// Analysis is what code makes of a message.
type Analysis struct {
	Intent Intent `json:"intent"`
	// Sentiment is positive, negative or neutral.
	Sentiment string   `json:"sentiment"`
	Entities  []Entity `json:"entities"`
}

// Entity is a thing that a message names.
type Entity struct {
	// Type is date, time, number, link, path or code.
	Type string `json:"type"`
	Text string `json:"text"`
	// Value is 2026-05-02 for a date, and RFC 3339 for a time.
	Value string `json:"value"`
}

var inChinese = map[string]string{
	"command": "指令", "task": "任务", "question": "提问", "chat": "闲聊", "confirm": "确认",
	"cancel": "取消", "complaint": "抱怨", "praise": "表扬", "correction": "纠正",
	"positive": "积极", "negative": "消极", "neutral": "中性",
}

// Render implements sdk.Renderer.
func (a Analysis) Render(language lang.Code) string {
	lines := []lang.Text{lang.T("Intent: %[1]s. Sentiment: %[2]s.", "意图：%[3]s。情绪：%[4]s。",
		a.Intent, a.Sentiment, inChinese[string(a.Intent)], inChinese[a.Sentiment])}
	for _, entity := range a.Entities {
		lines = append(lines, lang.Plain(fmt.Sprintf("%s: %s → %s", entity.Type, entity.Text, entity.Value)))
	}
	return lang.Lines(lines...).In(language)
}

// Judgement is the result of Judge.
type Judgement struct {
	Ask    bool   `json:"ask"`
	Reason string `json:"reason,omitempty"`
}

// Render implements sdk.Renderer.
func (j Judgement) Render(language lang.Code) string {
	if j.Ask {
		return lang.T("It would ask: %s", "会请求批准：%s", j.Reason).In(language)
	}
	return lang.T("It would not ask.", "不会请求批准。").In(language)
}

// Receipt is a command that the agent ran, or a file that it wrote.
type Receipt struct {
	Time    time.Time `json:"time"`
	Turn    string    `json:"turn"`
	Command string    `json:"command,omitempty"`
	File    string    `json:"file,omitempty"`
	// ExitCode is null for a file, and for a command that went on in the background.
	ExitCode *int `json:"exit_code"`
}

// Receipts is a list of them, oldest first.
type Receipts struct {
	Results []Receipt `json:"results"`
	Text    string    `json:"text"`
}

// Render implements sdk.Renderer.
func (r Receipts) Render(lang.Code) string { return r.Text }
