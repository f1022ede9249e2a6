package heartbeat

import (
	"context"
	"log/slog"
	"time"

	"ganglion/kit/job"
	"ganglion/plugins/heartbeat/api"
	"ganglion/sdk"
)

// nextBeat is a little over the time between two of the Gateway's ticks.
const nextBeat = 45 * time.Second

// deliverUntilNextBeat sends each reminder at its very second, and not at the tick after it.
func (s *service) deliverUntilNextBeat(caller sdk.Caller) {
	book := s.agent(caller).reminders
	s.ticks.Go(func(ctx context.Context) {
		var last time.Time
		for ctx.Err() == nil {
			next, err := book.Next(s.now())
			if err == nil && (next.IsZero() || next.Equal(last) || time.Until(next) > nextBeat) {
				return
			}
			if err == nil && job.Sleep(ctx, time.Until(next)) == nil {
				err = book.Deliver(ctx, caller, s.now())
			}
			if err != nil {
				slog.Warn("reminders could not be sent", "error", err)
				return
			}
			last = next
			if job.Sleep(ctx, time.Second) != nil { // Another process may be sending.
				return
			}
		}
	})
}

func (s *service) remind(ctx context.Context, caller sdk.Caller, in api.RemindInput) (api.Reminded, error) {
	clock, err := s.clock(in.At)
	if err != nil {
		return api.Reminded{}, err
	}
	if in.Now == "" {
		defer s.keepTime(ctx, caller)
	}
	return s.agent(caller).reminders.Remind(ctx, caller, clock(), in)
}

// keepTime sees to a reminder that is due before the next tick, where this process will still be there.
func (s *service) keepTime(ctx context.Context, caller sdk.Caller) {
	ticker := sdk.Caller{Agent: caller.Agent, Owner: true}.Unattended()
	if reach, _ := sdk.Reach.Call(ctx, s.host, ticker, sdk.None{}); reach.Resident { // Else the next tick does.
		s.deliverUntilNextBeat(ticker)
	}
}

func (s *service) listReminders(ctx context.Context, caller sdk.Caller, at api.At) (api.Reminders, error) {
	clock, err := s.clock(at)
	if err != nil {
		return api.Reminders{}, err
	}
	return s.agent(caller).reminders.List(ctx, caller, clock())
}

func (s *service) moveReminder(ctx context.Context, caller sdk.Caller, in api.MoveInput) (api.Reminded, error) {
	clock, err := s.clock(in.At)
	if err != nil {
		return api.Reminded{}, err
	}
	return s.agent(caller).reminders.Move(ctx, caller, clock(), in)
}

func (s *service) cancelReminder(ctx context.Context, caller sdk.Caller, in api.ReminderID) (api.Reminded, error) {
	return s.agent(caller).reminders.Cancel(ctx, caller, s.now(), in)
}

func (s *service) showAgenda(ctx context.Context, caller sdk.Caller, in api.AgendaInput) (api.Agenda, error) {
	clock, err := s.clock(in.At)
	if err != nil {
		return api.Agenda{}, err
	}
	return s.agent(caller).agenda.Read(ctx, caller, clock(), in.Days), nil
}
