package host

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"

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

// supervisor keeps one plugin's process: it starts it on first use, and again
// after a crash, until crashBudget crashes fall within crashWindow.
type supervisor struct {
	id     string
	launch launch
	faults *faultLog

	mu       sync.Mutex
	current  *process
	starting *attempt
	crashes  []time.Time
	closed   bool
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

func isDeath(err error) bool {
	_, ok := errors.AsType[death](err)
	return ok
}

func (s *supervisor) Call(ctx context.Context, request sdk.Request) (sdk.Response, error) {
	var response sdk.Response
	body, err := json.Marshal(request)
	if err != nil {
		return response, err
	}
	p, err := s.ensure(ctx)
	if err != nil {
		return response, err
	}
	reply, err := wire.Send(ctx, p.conn, wire.Message{Method: wire.Call, Depth: wire.Depth(ctx), Body: body})
	if err != nil {
		return response, s.diagnose(ctx, p, request.Op, err)
	}
	err = wire.Unpack(reply, &response, &sdk.Error{})
	return response, err
}

// diagnose tells a plugin that is merely slow from one that is dead or frozen.
func (s *supervisor) diagnose(ctx context.Context, p *process, op string, err error) error {
	if errors.Is(ctx.Err(), context.Canceled) {
		return ctx.Err()
	}
	if p.signal(wire.Ping, pingTimeout) {
		if deadline, ok := ctx.Deadline(); ok && !time.Now().Before(deadline) {
			return context.DeadlineExceeded
		}
		return err
	}
	s.bury(p, "died or froze during "+op)
	return death{sdk.Fail(sdk.Unavailable, lang.T("%s stopped answering during %s", "%s 在执行 %s 时失去响应", s.id, op),
		lang.T("It restarts on the next call. Check whether a change took effect before you repeat it.", "下次调用时它会重启。重试修改之前，请先确认是否已经生效。"))}
}

// bury ends a failed process and counts the crash, once however many calls saw it.
func (s *supervisor) bury(p *process, cause string) {
	s.mu.Lock()
	first := s.current == p
	if first {
		s.current, s.crashes = nil, append(s.crashes, time.Now())
	}
	s.mu.Unlock()
	p.kill()
	if first {
		s.faults.record(s.id, cause)
	}
}

func (s *supervisor) running() *process {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

func (s *supervisor) ensure(ctx context.Context) (*process, error) {
	if p := s.running(); p != nil && p.client.Exited() {
		s.bury(p, "exited")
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

func (s *supervisor) currentOrStart() (*process, *attempt, error) {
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
		return nil, nil, sdk.Fail(sdk.Unavailable, lang.T("%s crashed %d times in %.0f minutes and is left stopped", "%[1]s 在 %.0[3]f 分钟内崩溃了 %[2]d 次，已暂停", s.id, crashBudget, crashWindow.Minutes()),
			lang.T("`ganglion doctor` shows the causes. It is tried again after that time, or when the Gateway restarts.", "`ganglion doctor` 会显示原因。这段时间过后或 Gateway 重启后会再次尝试。"))
	}
	var wait time.Duration
	if count := len(s.crashes); count > 0 {
		wait = time.Until(s.crashes[count-1].Add(firstBackoff << (count - 1)))
	}
	s.starting = &attempt{done: make(chan struct{})}
	go s.start(s.starting, wait)
	return nil, s.starting, nil
}

func (s *supervisor) start(pending *attempt, wait time.Duration) {
	defer close(pending.done)
	time.Sleep(wait)
	p, err := s.launch.start()
	if err != nil {
		s.faults.record(s.id, "did not start: "+err.Error())
		pending.err = sdk.Fail(sdk.Unavailable, lang.T("%s did not start: %v", "%s 无法启动：%v", s.id, err), lang.T("Check its config, and for an outside plugin its path and sha256.", "请检查它的配置；若是外部插件，还要检查 path 和 sha256。"))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	pending.process, s.current, s.starting = p, p, nil
	if err != nil {
		s.crashes = append(s.crashes, time.Now())
	}
}

func (s *supervisor) close() {
	s.mu.Lock()
	s.closed = true
	pending := s.starting
	s.mu.Unlock()
	if pending != nil {
		<-pending.done
	}
	s.rest()
}

// rest stops the process, which a later call starts again.
func (s *supervisor) rest() {
	s.mu.Lock()
	p := s.current
	s.current = nil
	s.mu.Unlock()
	if p != nil {
		p.signal(wire.Stop, stopTimeout)
		p.kill()
	}
}

func (s *supervisor) pid() int {
	if p := s.running(); p != nil {
		return p.pid
	}
	return 0
}
