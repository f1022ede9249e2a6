// Package mood is the agent's emotion: figures that observed events move, and that time brings back to rest.
package mood

import (
	"cmp"
	"math"
	"time"

	"ganglion/plugins/persona/api"
)

// The events.
const (
	Praise     = "praise"
	Complaint  = "complaint"
	Correction = "correction"
	Success    = "success"
	Recovery   = "recovery" // A success straight after a failure.
	Failure    = "failure"
)

const (
	keptMoments = 100
	// A streak is over after this long without another of its kind.
	streakLasts = 30 * time.Minute
	xpPerLevel  = 20
)

// figures are each a distance from rest.
type figures struct {
	Cheer      float64 `json:"cheer"`
	Energy     float64 `json:"energy"`
	Connection float64 `json:"connection"`
	Stress     float64 `json:"stress"`
}

var (
	rest          = figures{0, 80, 30, 10}
	halfLifeHours = figures{6, 4, 30 * 24, 2}
	effects       = map[string]struct {
		figures
		xp int
	}{
		Praise: {figures{25, 5, 4, -10}, 5}, Complaint: {figures{-25, -5, -2, 15}, 0}, Correction: {figures{-5, 0, 1, 5}, 1},
		Success: {figures{3, -0.5, 0, -3}, 1}, Recovery: {figures{15, 2, 0, -15}, 5}, Failure: {figures{-8, -3, 0, 15}, 0},
	}
)

// State is as it is stored. The zero value is at rest.
type State struct {
	Version int       `json:"version"`
	At      time.Time `json:"at"`
	figures
	XP int `json:"xp"`
	// Failures and Complaints are the streaks, as of Troubled.
	Failures   int          `json:"failures"`
	Complaints int          `json:"complaints"`
	Troubled   time.Time    `json:"troubled,omitzero"`
	History    []api.Moment `json:"history"`
	// Imported means that an old tool's state was taken over, and ImportedXP is its share of XP.
	Imported   bool `json:"imported,omitempty"`
	ImportedXP int  `json:"imported_xp,omitempty"`
}

// From gives the state that had these figures, from 0 to 100, at a time. A nil figure is at rest.
func (s State) From(energy, connection, stress *float64, at time.Time) State {
	away := func(figure *float64, rest float64) float64 { return *cmp.Or(figure, &rest) - rest }
	s.At, s.figures = at, figures{0, away(energy, rest.Energy), away(connection, rest.Connection), away(stress, rest.Stress)}
	return s
}

// After gives the state at a later time. A clock that went back changes nothing.
func (s State) After(now time.Time) State {
	hours := max(0, now.Sub(s.At).Hours())
	fade := func(value, halfLife float64) float64 { return value * math.Exp2(-hours/halfLife) }
	s.At, s.figures = now, figures{fade(s.Cheer, halfLifeHours.Cheer), fade(s.Energy, halfLifeHours.Energy), fade(s.Connection, halfLifeHours.Connection), fade(s.Stress, halfLifeHours.Stress)}
	if now.Sub(s.Troubled) > streakLasts {
		s.Failures, s.Complaints = 0, 0
	}
	return s
}

// With gives the state after an event.
func (s State) With(event string, now time.Time) State {
	s = s.After(now)
	switch event {
	case Success:
		if s.Failures > 0 {
			event, s.Failures = Recovery, 0
		}
	case Failure:
		s.Failures, s.Troubled = s.Failures+1, now
	case Complaint:
		s.Complaints, s.Troubled = s.Complaints+1, now
	case Praise:
		s.Failures, s.Complaints = 0, 0
	}
	effect := effects[event]
	within := func(value, rest, lowest float64) float64 { return max(lowest-rest, min(100-rest, value)) }
	s.figures = figures{within(s.Cheer+effect.Cheer, rest.Cheer, -100), within(s.Energy+effect.Energy, rest.Energy, 0), within(s.Connection+effect.Connection, rest.Connection, 0), within(s.Stress+effect.Stress, rest.Stress, 0)}
	s.XP += effect.xp
	// A day's routine successes would crowd out what is worth looking back on.
	if last := len(s.History) - 1; event == Success && last >= 0 && s.History[last].Event == Success {
		s.History = s.History[:last]
	}
	s.History = append(s.History[max(0, len(s.History)+1-keptMoments):], api.Moment{Time: now, Event: event, Emotion: s.Emotion()})
	return s
}

// Emotion is the state as it is shown.
func (s State) Emotion() api.Emotion {
	whole := func(value float64) int { return int(math.Round(value)) }
	e := api.Emotion{Mood: "calm", Energy: whole(rest.Energy + s.Energy), Connection: whole(rest.Connection + s.Connection), Stress: whole(rest.Stress + s.Stress), XP: s.XP, Level: 1 + int(math.Sqrt(float64(s.XP)/xpPerLevel))}
	switch {
	case e.Stress >= 50:
		e.Mood = "tense"
	case s.Cheer <= -15:
		e.Mood = "low"
	case s.Cheer >= 45:
		e.Mood = "pleased"
	case s.Cheer >= 15:
		e.Mood = "content"
	}
	return e
}
