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
	rest          = figures{Energy: 80, Connection: 30, Stress: 10}
	halfLifeHours = figures{Cheer: 6, Energy: 4, Connection: 30 * 24, Stress: 2}
	effects       = map[string]struct {
		figures
		xp int
	}{
		Praise:     {figures: figures{Cheer: 25, Energy: 5, Connection: 4, Stress: -10}, xp: 5},
		Complaint:  {figures: figures{Cheer: -25, Energy: -5, Connection: -2, Stress: 15}},
		Correction: {figures: figures{Cheer: -5, Connection: 1, Stress: 5}, xp: 1},
		Success:    {figures: figures{Cheer: 3, Energy: -0.5, Stress: -3}, xp: 1},
		Recovery:   {figures: figures{Cheer: 15, Energy: 2, Stress: -15}, xp: 5},
		Failure:    {figures: figures{Cheer: -8, Energy: -3, Stress: 15}},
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

// SetFigures makes the state one that had these figures, from 0 to 100, at a time. A nil figure is at rest.
func (s *State) SetFigures(energy, connection, stress *float64, at time.Time) {
	fromRest := func(figure *float64, rest float64) float64 { return *cmp.Or(figure, &rest) - rest }
	s.At = at
	s.figures = figures{
		Energy:     fromRest(energy, rest.Energy),
		Connection: fromRest(connection, rest.Connection),
		Stress:     fromRest(stress, rest.Stress),
	}
}

// Fade brings the state up to a later time. A clock that went back changes no figure.
func (s *State) Fade(now time.Time) {
	hours := max(0, now.Sub(s.At).Hours())
	s.At = now
	s.Cheer *= math.Exp2(-hours / halfLifeHours.Cheer)
	s.Energy *= math.Exp2(-hours / halfLifeHours.Energy)
	s.Connection *= math.Exp2(-hours / halfLifeHours.Connection)
	s.Stress *= math.Exp2(-hours / halfLifeHours.Stress)
	if now.Sub(s.Troubled) > streakLasts {
		s.endStreaks()
	}
}

func (s *State) endStreaks() {
	s.Failures = 0
	s.Complaints = 0
}

// record applies an event to a state that has been faded to now.
func (s *State) record(event string, now time.Time) {
	switch event {
	case Success:
		if s.Failures > 0 {
			event = Recovery
			s.Failures = 0
		}
	case Failure:
		s.Failures++
		s.Troubled = now
	case Complaint:
		s.Complaints++
		s.Troubled = now
	case Praise:
		s.endStreaks()
	}
	effect := effects[event]
	clamp := func(value, rest, lowest float64) float64 { return max(lowest-rest, min(100-rest, value)) }
	s.Cheer = clamp(s.Cheer+effect.Cheer, rest.Cheer, -100)
	s.Energy = clamp(s.Energy+effect.Energy, rest.Energy, 0)
	s.Connection = clamp(s.Connection+effect.Connection, rest.Connection, 0)
	s.Stress = clamp(s.Stress+effect.Stress, rest.Stress, 0)
	s.XP += effect.xp
	// A day's routine successes would crowd out what is worth looking back on.
	if last := len(s.History) - 1; event == Success && last >= 0 && s.History[last].Event == Success {
		s.History = s.History[:last]
	}
	s.History = append(s.History[max(0, len(s.History)+1-keptMoments):], api.Moment{Time: now, Event: event, Emotion: s.Emotion()})
}

// Emotion is the state as it is shown.
func (s *State) Emotion() api.Emotion {
	whole := func(value float64) int { return int(math.Round(value)) }
	e := api.Emotion{
		Mood:       "calm",
		Energy:     whole(rest.Energy + s.Energy),
		Connection: whole(rest.Connection + s.Connection),
		Stress:     whole(rest.Stress + s.Stress),
		XP:         s.XP,
		Level:      1 + int(math.Sqrt(float64(s.XP)/xpPerLevel)),
	}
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
