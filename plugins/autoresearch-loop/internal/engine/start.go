package engine

import (
	"context"
	"time"

	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/invalid"
	"ganglion/plugins/autoresearch-loop/internal/plan"
	"ganglion/plugins/autoresearch-loop/internal/record"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// baselineWait is how long a start in the Gateway waits to report the baseline, within the message hook's four seconds.
const baselineWait = 2 * time.Second

// Start begins a run that an agent edits. In the Gateway it goes on in the background; elsewhere Start returns when it ends.
func (e *Engine) Start(ctx context.Context, caller sdk.Caller, in api.StartInput) (api.Ended, error) {
	reach, err := sdk.Reach.Call(ctx, e.Host, caller, sdk.None{})
	if err != nil {
		return api.Ended{}, err
	}
	r, err := e.Planner.Plan(ctx, caller, in)
	if err != nil {
		return api.Ended{}, err
	}
	// A chat outside the Gateway ends before a run could, so there the run is only set up.
	onlySetUp := !reach.Resident && (reach.OpenClaw || caller.Via == sdk.ViaChat)
	r.AgentCmd = reach.AgentCmd
	switch {
	case reach.Resident:
		r.Editor = record.ByGateway
	case onlySetUp || reach.Agent():
		r.Editor = record.ByAgentCmd
	default:
		return api.Ended{}, noAgent()
	}
	if r.Editor == record.ByAgentCmd && r.Settings.MaxCost > 0 {
		return api.Ended{}, invalid.Field("max_cost",
			lang.T("an agent command does not say what it costs", "智能体命令不会报告花费"),
			lang.T("Use --max-tokens in place of max_cost, or start the run from a chat.", "请用 --max-tokens 代替 max_cost，或从聊天中发起迭代。"))
	}
	if err := plan.CheckAgentCmd(ctx, r); err != nil {
		return api.Ended{}, err
	}
	d, err := e.create(ctx, r)
	if err != nil {
		return api.Ended{}, err
	}
	if reach.Resident {
		return e.startInBackground(ctx, caller, d)
	}
	defer d.lease.Release()
	if onlySetUp {
		r.Status = api.Interrupted
		r.Note = r.Localize(lang.T(
			"It is set up and not running, since this is not the Gateway. Run it with: ganglion loop resume %s --agent-cmd CMD",
			"已设置好，但这里不是 Gateway，所以尚未运行。请执行：ganglion loop resume %s --agent-cmd 命令", r.ID))
		return api.Ended{Run: r.View(caller)}, nil
	}
	return d.driveInForeground(ctx, caller)
}

// startInBackground hands the driver to a goroutine, and waits a little for the baseline so that the reply can give it.
func (e *Engine) startInBackground(ctx context.Context, caller sdk.Caller, d *driver) (api.Ended, error) {
	id := d.run.ID
	baseline := make(chan error)
	d.starter = baseline
	e.Background.Go(d.driveInBackground)
	select {
	case err := <-baseline:
		if err != nil {
			return api.Ended{}, err
		}
	case <-time.After(baselineWait):
	}
	r, err := e.Store.Observe(ctx, caller.Agent, id) // The driver's own record is the goroutine's now.
	if err != nil {
		return api.Ended{}, err
	}
	r.Note = r.Localize(lang.T("It runs in the background, and reports each keep and the end. Say “stop autoresearch” to stop it.",
		"已在后台运行，每次保留和结束时都会通知你。说“停止迭代”即可停止。"))
	return api.Ended{Run: r.View(caller)}, nil
}

// Begin starts a run that the caller edits, and gives the first brief.
func (e *Engine) Begin(ctx context.Context, caller sdk.Caller, in api.StartInput) (api.Ended, error) {
	r, err := e.Planner.Plan(ctx, caller, in)
	if err != nil {
		return api.Ended{}, err
	}
	if in.Parallel > 1 {
		return api.Ended{}, invalid.Field("parallel",
			lang.T("you make one edit at a time here", "这里由你自己一次做一处修改"),
			lang.T("Use `ganglion loop start` with --agent-cmd.", "请使用 `ganglion loop start` 并加上 --agent-cmd。"))
	}
	r.Settings.Parallel = 0
	r.Settings.MaxCost = 0
	r.Editor = record.ByCaller
	d, err := e.create(ctx, r)
	if err != nil {
		return api.Ended{}, err
	}
	defer d.lease.Release()
	return d.driveForCaller(ctx, caller, noAttempt)
}

func noAgent() error {
	return sdk.Fail(sdk.Unavailable,
		lang.T("there is no agent to make the edits", "没有可以做修改的智能体"),
		lang.T("Pass --agent-cmd or set host.agent_cmd, start it from a chat with the Gateway running, "+
			"or make the edits yourself with `ganglion loop begin`.",
			"请使用 --agent-cmd 或设置 host.agent_cmd；或在 Gateway 运行时从聊天中发起；或用 `ganglion loop begin` 自己做修改。"))
}
