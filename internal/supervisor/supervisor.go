// Package supervisor keeps a plugin's process: it starts it, notices when it dies or freezes, and ends it.
package supervisor

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

	"ganglion/internal/faults"
	"ganglion/internal/wire"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const (
	crashBudget  = 5
	crashWindow  = 10 * time.Minute
	firstBackoff = 100 * time.Millisecond
	pingTimeout  = time.Second
)

// Supervisor keeps one plugin's process: it starts it on first use, and again
// after a crash, until crashBudget crashes fall within crashWindow.
type Supervisor struct {
	id     string
	launch Launch
	faults *faults.Log

	mu       sync.Mutex
	current  *process
	starting *attempt
	crashes  []time.Time
	closed   bool
}

// New starts no process.
func New(id string, launch Launch, log *faults.Log) *Supervisor {
	return &Supervisor{id: id, launch: launch, faults: log}
}

// Start starts the process, unless it runs.
func (s *Supervisor) Start(ctx context.Context) error {
	_, err := s.ensure(ctx)
	return err
}

// attempt is a start in progress, which outlasts a caller that gives up on it.
type attempt struct {
	done    chan struct{}
	process *process
	err     error
}

// death is the error of a call that the plugin's process did not survive.
type death struct{ cause *sdk.Error }

func (d death) Error() string { return d.cause.Error() }
func (d death) Unwrap() error { return d.cause }

// IsDeath reports whether a call failed because the process died or froze during it.
func IsDeath(err error) bool {
	_, ok := errors.AsType[death](err)
	return ok
}

// Call implements sdk.Host.
func (s *Supervisor) Call(ctx context.Context, request sdk.Request) (sdk.Response, error) {
	var response sdk.Response
	body, err := json.Marshal(request)
	if err != nil {
		return response, err
	}
	p, err := s.ensure(ctx)
	if err != nil {
		return response, err
	}
	reply, err := wire.Send(ctx, p.conn, wire.Message{Method: wire.Call, Chain: wire.ChainOf(ctx), Body: body})
	if err != nil {
		return response, s.diagnose(ctx, p, request.Op, err)
	}
	err = wire.Unpack(reply, &response, &sdk.Error{})
	return response, err
}

// diagnose tells a plugin that is merely slow from one that is dead or frozen.
func (s *Supervisor) diagnose(ctx context.Context, p *process, op string, err error) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err()
	}
	if p.signal(wire.Ping, pingTimeout) {
		if deadline, ok := ctx.Deadline(); ok && !time.Now().Before(deadline) {
			return context.DeadlineExceeded
		}
		return err
	}
	s.recordCrash(p, "died or froze during "+op)
	return death{sdk.Fail(sdk.Unavailable, lang.T("%s stopped answering during %s", "%s 在执行 %s 时失去响应", s.id, op),
		lang.T(
			"It restarts on the next call. Check whether a change took effect before you repeat it.",
			"下次调用时它会重启。重试修改之前，请先确认是否已经生效。"))}
}

// recordCrash ends a failed process and counts the crash, once however many calls saw it.
func (s *Supervisor) recordCrash(p *process, cause string) {
	s.mu.Lock()
	first := s.current == p
	if first {
		s.current = nil
		s.crashes = append(s.crashes, time.Now())
	}
	s.mu.Unlock()
	p.kill()
	if first {
		s.faults.Record(s.id, cause, nil)
	}
}

func (s *Supervisor) running() *process {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

func (s *Supervisor) ensure(ctx context.Context) (*process, error) {
	if p := s.running(); p != nil && p.client.Exited() {
		s.recordCrash(p, "exited")
	}
	p, pending, err := s.currentOrStart()
	if pending == nil {
		return p, err
	}
	select {
	case <-pending.done:
		return pending.process, pending.err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *Supervisor) currentOrStart() (*process, *attempt, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.closed:
		return nil, nil, context.Canceled
	case s.current != nil || s.starting != nil:
		return s.current, s.starting, nil
	}
	s.crashes = slices.DeleteFunc(s.crashes, func(at time.Time) bool { return time.Since(at) > crashWindow })
	if len(s.crashes) >= crashBudget {
		return nil, nil, sdk.Fail(sdk.Unavailable,
			lang.T(
				"%s crashed %d times in %.0f minutes and is left stopped",
				"%[1]s 在 %.0[3]f 分钟内崩溃了 %[2]d 次，已暂停",
				s.id, crashBudget, crashWindow.Minutes()),
			lang.T(
				"`ganglion doctor` shows the causes. It is tried again after that time, or when the Gateway restarts.",
				"`ganglion doctor` 会显示原因。这段时间过后或 Gateway 重启后会再次尝试。"))
	}
	var wait time.Duration
	if count := len(s.crashes); count > 0 {
		wait = time.Until(s.crashes[count-1].Add(firstBackoff << (count - 1)))
	}
	s.starting = &attempt{done: make(chan struct{})}
	go s.start(s.starting, wait)
	return nil, s.starting, nil
}

func (s *Supervisor) start(pending *attempt, wait time.Duration) {
	defer close(pending.done)
	time.Sleep(wait)
	p, err := s.launch.start()
	if err != nil {
		s.faults.Record(s.id, "did not start", err)
		pending.err = sdk.Fail(sdk.Unavailable,
			lang.T("%s did not start: %v", "%s 无法启动：%v", s.id, err),
			lang.T(
				"Check its config, and for an outside plugin its path and sha256.",
				"请检查它的配置；若是外部插件，还要检查 path 和 sha256。"))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	pending.process = p
	s.current = p
	s.starting = nil
	if err != nil {
		s.crashes = append(s.crashes, time.Now())
	}
}

// Close stops the process for good.
func (s *Supervisor) Close() {
	s.mu.Lock()
	s.closed = true
	pending := s.starting
	s.mu.Unlock()
	if pending != nil {
		<-pending.done
	}
	s.Rest()
}

// Rest stops the process, which a later call starts again.
func (s *Supervisor) Rest() {
	s.mu.Lock()
	p := s.current
	s.current = nil
	s.mu.Unlock()
	if p != nil {
		p.signal(wire.Stop, stopTimeout)
		p.kill()
	}
}

// PID is 0 while no process runs.
func (s *Supervisor) PID() int {
	if p := s.running(); p != nil {
		return p.pid
	}
	return 0
}
