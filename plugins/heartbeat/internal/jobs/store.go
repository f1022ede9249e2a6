package jobs

import (
	"context"
	"errors"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/erasure"
	"ganglion/plugins/heartbeat/internal/folder"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const stateVersion = 1

// Store holds one agent's State, and the history of its runs.
type Store struct{ Folder folder.Folder }

// Read gives the state as it is on the day of now.
func (s Store) Read(now time.Time) (*State, error) {
	state := &State{Version: stateVersion, Jobs: map[string]*JobState{}, Approved: map[string]string{}}
	if _, err := durable.ReadDocument(s.Folder.State(), stateVersion, state); err != nil {
		return nil, warnOfPauses(err)
	}
	state.beginDay(now)
	return state, nil
}

// warnOfPauses adds to the advice on a damaged state, since moving it away starts every paused job.
func warnOfPauses(err error) error {
	if !sdk.HasCode(err, sdk.Storage) {
		return err
	}
	english := sdk.Explain(err, lang.English)
	chinese := sdk.Explain(err, lang.Chinese)
	warning := lang.T(" It holds the pauses: without it every job in %s runs when due, so first take out those that should not.",
		"它记录着哪些定时作业已暂停：没有它，%s 中的定时作业到期都会运行，请先删掉不该运行的。", folder.ChecklistName)
	return sdk.Fail(sdk.Storage,
		lang.Text{English: english.Message, Chinese: chinese.Message},
		lang.Text{English: english.Hint, Chinese: chinese.Hint}.Then(warning))
}

// Write replaces the state. The caller holds the folder's lock.
func (s Store) Write(state *State) error { return durable.WriteDocument(s.Folder.State(), state) }

// Update changes the state under the folder's lock. If change fails, the state is not written.
func (s Store) Update(ctx context.Context, now time.Time, change func(*State) error) error {
	return s.Folder.WithLock(ctx, func() error {
		state, err := s.Read(now)
		if err != nil {
			return err
		}
		if err := change(state); err != nil {
			return err
		}
		return s.Write(state)
	})
}

// Forget removes some words from the history and the state.
func (s Store) Forget(ctx context.Context, phrases erasure.Phrases) error {
	if !s.Folder.Exists() {
		return nil
	}
	return s.Folder.WithLock(ctx, func() error {
		return errors.Join(
			phrases.Scrub(s.Folder.History(), "job", "command", "output", "reason", "en", "zh"),
			phrases.Scrub(s.Folder.State(), "held", "top", "reason", "en", "zh"),
		)
	})
}
