// Package notify sends the owner messages, and holds them through the quiet hours.
package notify

import (
	"context"
	"log/slog"
	"time"

	"ganglion/plugins/heartbeat/internal/jobs"
	"ganglion/plugins/heartbeat/internal/schedule"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const maxHeld = 20

// A Notifier writes to one agent's owner.
type Notifier struct {
	Host       sdk.Host
	Store      jobs.Store
	QuietHours string
}

// IsQuiet reports whether messages must wait.
func (n Notifier) IsQuiet(now time.Time) bool {
	window, _ := schedule.ParseWindow(n.QuietHours) // The status names a bad one.
	return window.Holds(now)
}

// Tell sends a message, or holds it. Only the newest of those held are kept.
func (n Notifier) Tell(ctx context.Context, caller sdk.Caller, now time.Time, text lang.Text) error {
	if !n.IsQuiet(now) {
		return n.send(ctx, caller, text.In(caller.Lang))
	}
	slog.Debug("a message is held for the quiet hours")
	return n.Store.Update(ctx, now, func(s *jobs.State) error {
		newest := s.Held[max(0, len(s.Held)+1-maxHeld):]
		s.Held = append(newest, text.In(caller.Lang))
		return nil
	})
}

// SendHeld sends what has waited, once the quiet hours are over. It drops each message only after sending it.
func (n Notifier) SendHeld(ctx context.Context, caller sdk.Caller, now time.Time) error {
	if n.IsQuiet(now) {
		return nil
	}
	for {
		state, err := n.Store.Read(now)
		if err != nil || len(state.Held) == 0 {
			return err
		}
		if err := n.send(ctx, caller, state.Held[0]); err != nil {
			return err
		}
		err = n.Store.Update(ctx, now, func(s *jobs.State) error {
			s.Held = s.Held[1:]
			return nil
		})
		if err != nil {
			return err
		}
	}
}

func (n Notifier) send(ctx context.Context, caller sdk.Caller, text string) error {
	_, err := Send(ctx, n.Host, caller, sdk.Notice{Text: text})
	return err
}
