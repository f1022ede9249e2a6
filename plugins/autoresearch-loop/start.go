package loop

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"ganglion/kit/durable"
	"ganglion/kit/job"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// baselineWait is how long a start in the Gateway waits to report the baseline, within the message hook's four seconds.
const baselineWait = 2 * time.Second

func noAgent() error {
	return sdk.Fail(sdk.Unavailable, lang.T("there is no agent to make the edits", "没有可以做修改的智能体"),
		lang.T("Pass --agent-cmd or set host.agent_cmd, start it from a chat with the Gateway running, or make the edits yourself with `ganglion loop begin`.", "请使用 --agent-cmd 或设置 host.agent_cmd；或在 Gateway 运行时从聊天中发起；或用 `ganglion loop begin` 自己做修改。"))
}

// create stores a planned run and takes its lease. Two runs in one repository would disturb each other's timings.
func (s *service) create(ctx context.Context, r *record) (*drive, error) {
	unlock, err := durable.Lock(ctx, filepath.Join(s.runsDir(r.Origin.Agent), ".lock"))
	if err != nil {
		return nil, err
	}
	defer unlock()
	runs, _ := s.all(ctx, r.Origin.Agent) // Doctor names the damaged ones.
	for _, other := range runs {
		if other.Status != api.Running || other.Checkout.Common != r.Checkout.Common {
			continue
		}
		d, err := s.take(ctx, other, time.Second)
		if err != nil {
			return nil, err
		}
		d.taken.Release()
	}
	taken, err := r.store().TakeOrNew(ctx, r.ID, job.Patience)
	if err != nil {
		return nil, err
	}
	taken.Record = r
	d := s.newDrive(taken)
	if err := d.save(); err != nil {
		taken.Release()
		return nil, err
	}
	return d, nil
}

func (s *service) start(ctx context.Context, caller sdk.Caller, in api.StartInput) (api.Ended, error) {
	reach, err := sdk.Reach.Call(ctx, s.host, caller, sdk.None{})
	if err != nil {
		return api.Ended{}, err
	}
	r, err := s.plan(ctx, caller, in)
	if err != nil {
		return api.Ended{}, err
	}
	// A chat outside the Gateway ends before a run could, so there the run is only set up.
	onlySetUp := !reach.Resident && (reach.OpenClaw || caller.Via == sdk.ViaChat)
	if r.Editor, r.AgentCmd = agentCmd, reach.AgentCmd; reach.Resident {
		r.Editor = gateway
	} else if !onlySetUp && !reach.Agent() {
		return api.Ended{}, noAgent()
	}
	if err := r.checkAgentCmd(ctx); err != nil {
		return api.Ended{}, err
	}
	d, err := s.create(ctx, r)
	switch {
	case err != nil:
		return api.Ended{}, err
	case reach.Resident:
		return d.inBackground(ctx, caller)
	}
	defer d.taken.Release()
	if onlySetUp {
		d.Status = api.Interrupted
		d.Note = d.say(lang.T("It is set up and not running, since this is not the Gateway. Run it with: ganglion loop resume %s --agent-cmd CMD", "已设置好，但这里不是 Gateway，所以尚未运行。请执行：ganglion loop resume %s --agent-cmd 命令", d.ID))
		return api.Ended{Run: d.view(caller)}, nil
	}
	return d.inForeground(ctx, caller)
}

func (s *service) begin(ctx context.Context, caller sdk.Caller, in api.StartInput) (api.Ended, error) {
	r, err := s.plan(ctx, caller, in)
	if err != nil {
		return api.Ended{}, err
	}
	r.Editor = byCaller
	d, err := s.create(ctx, r)
	if err != nil {
		return api.Ended{}, err
	}
	defer d.taken.Release()
	return d.forCaller(ctx, caller, nil)
}

func (d *drive) inForeground(ctx context.Context, caller sdk.Caller) (api.Ended, error) {
	d.tell(ctx, lang.Lines(d.Plan(), lang.T("Ctrl-C pauses it, and `ganglion loop resume %s` goes on.", "按 Ctrl-C 可暂停，之后用 `ganglion loop resume %s` 继续。", d.ID)), false)
	err := d.work(ctx, d.untilDone)
	return api.Ended{Run: d.view(caller)}, err
}

func (d *drive) inBackground(ctx context.Context, caller sdk.Caller) (api.Ended, error) {
	id, listener := d.ID, make(chan error)
	d.listener = listener
	d.Go(d.driveAlone)
	select {
	case err := <-listener:
		if err != nil {
			return api.Ended{}, err
		}
	case <-time.After(baselineWait):
	}
	r, err := d.observe(ctx, caller.Agent, id)
	if err != nil {
		return api.Ended{}, err
	}
	r.Note = r.say(lang.T("It runs in the background, and reports each keep and the end. Say “stop autoresearch” to stop it.", "已在后台运行，每次保留和结束时都会通知你。说“停止迭代”即可停止。"))
	return api.Ended{Run: r.view(caller)}, nil
}

func (d *drive) driveAlone(ctx context.Context) {
	defer d.taken.Release()
	if err := d.work(ctx, d.untilDone); err != nil && ctx.Err() == nil && d.StopReason != api.CannotJudge {
		fmt.Fprintln(os.Stderr, "loop", d.ID, "failed:", err)
	}
}
