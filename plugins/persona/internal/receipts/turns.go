package receipts

import (
	"slices"
	"sync"

	"ganglion/kit/erasure"
	"ganglion/plugins/persona/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Turns knows, for each agent, the owner's latest turn that went to the model. It is in memory only, and its zero value is ready.
type Turns struct {
	mu      sync.Mutex
	byAgent map[string]turn
}

type turn struct {
	run string
	// said is the owner's own words, in this turn and the one before.
	said     []string
	failing  *api.Receipt // The last real command, if it failed.
	language lang.Code
}

func (t *Turns) update(agent string, change func(*turn)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byAgent == nil {
		t.byAgent = map[string]turn{}
	}
	latest := t.byAgent[agent]
	change(&latest)
	t.byAgent[agent] = latest
}

// Begin makes the caller's run the latest turn.
func (t *Turns) Begin(caller sdk.Caller, said string) {
	t.update(caller.Agent, func(latest *turn) {
		*latest = turn{run: caller.Run, said: append(latest.said[max(0, len(latest.said)-1):], said)}
	})
}

// Said gives the owner's words in the latest two turns, if the caller's is the latest.
func (t *Turns) Said(caller sdk.Caller) []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if latest := t.byAgent[caller.Agent]; caller.Run == "" || latest.run == caller.Run {
		return slices.Clone(latest.said)
	}
	return nil
}

// Ran records the turn's last real command so far.
func (t *Turns) Ran(caller sdk.Caller, receipt api.Receipt, failed bool) {
	t.update(caller.Agent, func(latest *turn) {
		*latest = turn{run: caller.Run, said: latest.said, language: caller.Lang}
		if failed && receipt.ExitCode != nil {
			latest.failing = &receipt
		}
	})
}

// Run is the id of the latest turn, or "".
func (t *Turns) Run(agent string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.byAgent[agent].run
}

// TakeFailureLine says, once, that the last real command of the caller's run failed. Otherwise it gives "".
func (t *Turns) TakeFailureLine(caller sdk.Caller) (line string) {
	t.update(caller.Agent, func(latest *turn) {
		if latest.failing == nil || latest.run == "" || latest.run != caller.Run {
			return
		}
		line = lang.T("⚠ The last command, %s, exited with %d.", "⚠ 最后一条命令 %s 的退出码为 %d。",
			quoted(latest.failing.Command, 80), *latest.failing.ExitCode).In(latest.language)
		latest.failing = nil
	})
	return line
}

// Forget drops a message or a failed command that holds forgotten words.
func (t *Turns) Forget(agent string, forgotten erasure.Phrases) {
	t.update(agent, func(latest *turn) {
		latest.said = slices.DeleteFunc(latest.said, forgotten.In)
		if latest.failing != nil && forgotten.In(latest.failing.Command) {
			latest.failing = nil
		}
	})
}
