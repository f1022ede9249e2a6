package mood

import (
	"context"
	"path/filepath"
	"time"

	"ganglion/kit/durable"
	"ganglion/plugins/persona/api"
)

const (
	file          = "mood.json"
	formatVersion = 1
)

// Store holds a State for each agent.
type Store struct {
	FolderOf func(agent string) string
}

func (s Store) doc(agent string, now time.Time) durable.Doc[State] {
	return durable.Doc[State]{
		Path:    filepath.Join(s.FolderOf(agent), file),
		Version: formatVersion,
		Default: func() State { return State{Version: formatVersion, At: now, History: []api.Moment{}} },
	}
}

// Read gives the state as it is at a time.
func (s Store) Read(agent string, now time.Time) (State, error) {
	state, err := s.doc(agent, now).Read()
	state.Fade(now)
	return state, err
}

// Update brings the state up to a time and changes it, under its lock.
func (s Store) Update(ctx context.Context, agent string, now time.Time, change func(*State)) error {
	_, err := s.doc(agent, now).Update(ctx, func(state *State) error {
		state.Fade(now)
		change(state)
		return nil
	})
	return err
}

// Record lets an event move the stored state.
func (s Store) Record(ctx context.Context, agent, event string, now time.Time) error {
	return s.Update(ctx, agent, now, func(state *State) { state.record(event, now) })
}
