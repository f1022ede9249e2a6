// Package watch learns from the agent at work: it pairs a failure with what mended it, keeps corrections, and judges the advice given.
package watch

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"time"

	"ganglion/kit/erasure"
	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/store"
	"ganglion/sdk"
)

const maxSessions = 200

// Options are the user's switches.
type Options struct {
	Capture bool // Write notes.
	Deliver bool // Give fixes to the model.
}

// Watcher follows the owner's sessions. It passes over everyone else, groups and incognito sessions.
type Watcher struct {
	notes   *store.Store
	options Options

	mu       sync.Mutex
	sessions map[sessionKey]*session
}

type sessionKey struct{ agent, session string }

func keyOf(caller sdk.Caller) sessionKey {
	return sessionKey{agent: caller.Agent, session: caller.Session}
}

// New gives a watcher that writes to a store.
func New(notes *store.Store, options Options) *Watcher {
	return &Watcher{notes: notes, options: options, sessions: map[sessionKey]*session{}}
}

// Heard starts a turn with the caller's message, and keeps a correction as a lesson on the task before it.
func (w *Watcher) Heard(ctx context.Context, caller sdk.Caller, message string) error {
	return w.inSession(caller, func(s *session) error { return s.heard(ctx, message, caller.Audience) })
}

// Offered records the lessons that ride in this turn, to be judged by how it goes.
func (w *Watcher) Offered(caller sdk.Caller, lessons []api.Note) error {
	return w.inSession(caller, func(s *session) error {
		s.lessons = lessons
		return nil
	})
}

// Ran takes a command or an edit of the agent's, and gives what to tell the model about it.
func (w *Watcher) Ran(ctx context.Context, caller sdk.Caller, result sdk.ToolResult) (hint string, err error) {
	err = w.inSession(caller, func(s *session) (err error) {
		hint, err = s.ran(ctx, caller.Run, result)
		return err
	})
	return hint, err
}

// End writes down the failures that nothing fixed in the caller's session, and stops following it.
func (w *Watcher) End(ctx context.Context, caller sdk.Caller) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	s := cmp.Or(w.sessions[keyOf(caller)], w.newSession(caller))
	delete(w.sessions, keyOf(caller))
	return s.finish(ctx)
}

// Forget keeps words out of the notes that are yet to be written.
func (w *Watcher) Forget(ctx context.Context, agent string, forgotten erasure.Phrases) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, s := range w.sessions {
		if s.agent == agent && forgotten.In(s.request) {
			s.request = ""
		}
	}
	return forgetOpen(ctx, w.notes, forgotten)
}

func (w *Watcher) inSession(caller sdk.Caller, work func(*session) error) error {
	if !caller.OwnerInPrivate() || caller.Incognito {
		slog.Debug("a session is not watched", "owner_in_private", caller.OwnerInPrivate(), "incognito", caller.Incognito)
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	s := w.sessions[keyOf(caller)]
	if s == nil {
		w.makeRoom()
		s = w.newSession(caller)
		w.sessions[keyOf(caller)] = s
	}
	s.touched = time.Now()
	return work(s)
}

func (w *Watcher) newSession(caller sdk.Caller) *session {
	return &session{notes: w.notes, options: w.options, agent: caller.Agent, file: openFile(w.notes, keyOf(caller)), judgedDown: map[string]bool{}}
}

// makeRoom drops idle sessions while there are too many.
func (w *Watcher) makeRoom() {
	for key, s := range w.sessions {
		if len(w.sessions) >= maxSessions && time.Since(s.touched) > openFor {
			delete(w.sessions, key)
		}
	}
}
