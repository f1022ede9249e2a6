// Package conversation keeps what is pending between one person's turns in one place.
//
// It is a file, because `openclaw agent --local` and `ganglion say` end after each turn. Nothing in it was promised to anyone,
// so a write does not wait for the disk: it outlasts a killed process, and may not outlast a power cut.
package conversation

import (
	"slices"
	"time"

	"ganglion/kit/text/speech"
	"ganglion/kit/text/words"
	"ganglion/plugins/memory-system/internal/facts"
	"ganglion/plugins/memory-system/internal/gist"
	"ganglion/plugins/memory-system/internal/phrase"
	"ganglion/sdk"
)

const (
	keptNotices = 5
	// ListLasts is how long a number can pick from a list.
	ListLasts = 30 * time.Minute
	// PointLength is where a sentence for a summary is clipped, in characters.
	PointLength = 120
)

// State is one conversation's file.
type State struct {
	Version int        `json:"version"`
	Caller  sdk.Caller `json:"caller"`
	// Notices are what was handled without the model since it last heard from this person.
	Notices []Notice `json:"notices,omitempty"`
	// Points are sentences that wait to be stored.
	Points []Point `json:"points,omitempty"`
	// Heard holds the digests of the words of the owner's last messages.
	Heard        [][]string `json:"digests,omitempty"`
	List         *List      `json:"list,omitempty"`
	SetUpPending bool       `json:"set_up_pending,omitempty"`
	Last         *Exchange  `json:"last,omitempty"`
	Doubt        Doubt      `json:"doubt,omitzero"`
	// Unapplied counts the rules that the person has been told do not fit in their profile.
	Unapplied int `json:"unapplied,omitempty"`
}

// Exchange is the owner's last message of substance and its answer, which "记住这个" may point at.
type Exchange struct {
	Time    time.Time `json:"time"`
	Session string    `json:"session"`
	Text    string    `json:"text"`
	Answer  string    `json:"answer,omitempty"`
	Partial bool      `json:"partial,omitempty"` // The answer was masked or cut.
}

// HasLapsed reports whether it is too long ago to be pointed at.
func (e *Exchange) HasLapsed(now time.Time) bool { return now.Sub(e.Time).Abs() > ListLasts }

// WasRequest reports whether the message asked for something, so that what is worth keeping is in the answer.
func (e *Exchange) WasRequest() bool {
	return speech.IsQuestion(e.Text) || gist.MayAsk(words.Fold(e.Text))
}

// LastIn gives the exchange that a message in a session can point at, or nil.
func (s *State) LastIn(session string, now time.Time) *Exchange {
	if s.Last == nil || s.Last.Session != session || s.Last.HasLapsed(now) {
		return nil
	}
	return s.Last
}

// Point waits for its session's summary, or with a Kind to become a memory of its own.
type Point struct {
	Session string     `json:"session"`
	Text    string     `json:"text"`
	Kind    facts.Kind `json:"kind,omitempty"`
	// Due means that it should be in the store by now. It stays here until it is.
	Due bool `json:"due,omitempty"`
}

// List is the candidates of the last forget, in the order that the person saw them.
type List struct {
	IDs  []string  `json:"ids"`
	Via  sdk.Route `json:"via"`
	Time time.Time `json:"time"`
	// Answered means that a message has come since, so that a bare number may be about something else.
	Answered bool `json:"answered,omitempty"`
}

func (s *State) isEmpty() bool {
	hasNoWords := len(s.Points)+len(s.Heard) == 0 && s.Last == nil
	return hasNoWords && len(s.Notices)+s.Unapplied == 0 && s.List == nil && !s.SetUpPending && s.Doubt.isEmpty()
}

// Notify adds a notice for the model, and drops the oldest if there are many.
func (s *State) Notify(next Notice) {
	if next.Intent == phrase.Forget {
		// A later forget answers a list, or takes its place.
		s.Notices = slices.DeleteFunc(s.Notices, func(n Notice) bool { return n.Intent == phrase.Forget && n.Open })
	}
	s.Notices = append(s.Notices[max(0, len(s.Notices)+1-keptNotices):], next)
}

// JustSaved is the id of the memory that the last message saved, or "". A turn of the model's clears the notices.
func (s *State) JustSaved() string {
	if len(s.Notices) == 0 {
		return ""
	}
	last := s.Notices[len(s.Notices)-1]
	if last.Intent != phrase.Remember && last.Intent != phrase.Prefer || len(last.IDs) != 1 {
		return ""
	}
	return last.IDs[0]
}

// DuePoints gives the points that should be in the store by now.
func (s *State) DuePoints() []Point {
	return slices.DeleteFunc(slices.Clone(s.Points), func(p Point) bool { return !p.Due })
}

// OpenList gives the list that a number can pick from, or nil.
func (s *State) OpenList(via sdk.Route, now time.Time) *List {
	if s.List == nil || s.List.Via != via || now.Sub(s.List.Time).Abs() > ListLasts {
		return nil
	}
	return s.List
}

// AnswerList notes that a message has come since the list was shown.
func (s *State) AnswerList() {
	if s.List != nil {
		s.List.Answered = true
	}
}

// LeaveList is AnswerList for a message that is no pick. It closes the list if the talk has moved on.
func (s *State) LeaveList(message string) {
	s.AnswerList()
	if s.List != nil && words.HasSubstance(message) {
		s.List = nil
	}
}

// RenameIDs passes each id that the conversation holds through rename.
func (s *State) RenameIDs(rename func(string) string) {
	renameAll := func(ids []string) {
		for i, id := range ids {
			ids[i] = rename(id)
		}
	}
	for _, n := range s.Notices {
		renameAll(n.IDs)
	}
	renameAll(s.Doubt.Fresh)
	if s.List != nil {
		renameAll(s.List.IDs)
	}
}
