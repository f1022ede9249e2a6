package pack

import (
	"context"
	"slices"

	"ganglion/internal/adapter/openclaw/envelope"
	"ganglion/internal/adapter/openclaw/setup"
	"ganglion/internal/backup"
	"ganglion/internal/configure"
	"ganglion/internal/doctor"
	"ganglion/internal/embedding"
	"ganglion/internal/erase"
	"ganglion/internal/host"
	"ganglion/internal/host/turn"
	"ganglion/internal/imports"
	"ganglion/kit/config"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// TickOp is one beat of the Gateway's clock.
var TickOp = sdk.Op[sdk.None, sdk.None]{Name: "event.tick", OwnerOnly: true}

// definition lists every operation that is not a plugin's. Help shows the commands in this order.
func (p *Pack) definition() sdk.Definition[sdk.None, sdk.None] {
	openclaw, terminal := p.options.OpenClaw, p.options.Terminal
	messages := p.outbox
	turns := turn.New(p.Host, turn.Options{
		Unwrap:   unwrap,
		ForModel: messages.ForModel,
		WaitsDir: openclaw.Own("cache", "awaited"),
		Log:      p.log,
	})
	agent := turn.Agent{Host: p.Host}
	editor := configure.Editor{Host: p.Host, OpenClaw: openclaw}
	backups := backup.Commands{Host: p.Host, OpenClaw: openclaw, Terminal: terminal}
	setUp := setup.Command{
		ConfigError:  p.options.ConfigError,
		OpenClaw:     openclaw,
		Terminal:     terminal,
		Features:     p.features,
		Expenses:     p.expenses,
		CheckVersion: p.doctor.SupportedVersion,
		Diagnose:     p.diagnoseAfresh,
	}
	return sdk.Definition[sdk.None, sdk.None]{
		ID: "host",
		Groups: map[string]string{
			"plugins": "The plugins that do the work",
			"event":   "What OpenClaw reports",
			"model":   "The agent's model",
			"owner":   "Word to the owner",
		},
		Start: func(sdk.Env, sdk.None, sdk.Host) (sdk.None, error) { return sdk.None{}, nil },
		Slash: []sdk.Slash{{Name: "ganglion", Op: doctor.Op.Name, Summary: lang.T("Check Ganglion's health", "检查 Ganglion 的状态")}},
		Handlers: []sdk.Handler[sdk.None]{
			// Commands.
			serve(turn.SayOp, turn.Simulator{Turns: turns, IsOwner: openclaw.IsOwner}.Say),
			serve(doctor.Op, p.doctor.Diagnose),
			serve(configure.ListOp, editor.List),
			serve(configure.EnableOp, editor.Enable),
			serve(configure.DisableOp, editor.Disable),
			serve(setup.Op, setUp.Run),
			serve(imports.Op, imports.Command{Host: p.Host, Editor: editor, Terminal: terminal}.Run),
			serve(backup.BackupOp, backups.Backup),
			serve(backup.RestoreOp, backups.Restore),
			serve(embedding.CatchUpOp, p.embedding.CatchUp),

			// What OpenClaw reports.
			serve(turn.MessageOp, turns.Message),
			serve(turn.PromptOp, turns.Prompt),
			serve(turn.EndOp, turns.End),
			serve(turn.CommandOp, agent.Command),
			serve(turn.ToolResultOp, agent.ToolResult),
			serve(turn.ToolUseOp, agent.ToolUse),
			serve(turn.LookupOp, agent.Lookup),
			serve(turn.ReplyOp, agent.Reply),
			serve(turn.PollOp, agent.Poll),
			serve(turn.SessionEndOp, agent.SessionEnd),
			serve(TickOp, func(ctx context.Context, caller sdk.Caller, none sdk.None) (sdk.None, error) {
				messages.Attend(ctx)
				host.Tell(ctx, p.Host, sdk.OnTick, caller, none)
				p.embedding.CatchUpLater(caller)
				return none, messages.SendWaiting(ctx, caller)
			}),

			// What plugins ask for.
			serve(sdk.Offers, p.Offers),
			serve(sdk.Await, turns.Await),
			serve(sdk.Erase, erase.Eraser{Host: p.Host, Outbox: messages}.Erase),
			serve(sdk.ExecLimit, p.policy.NameLimit),
			serve(sdk.Notify, messages.Notify),
			serve(sdk.FindWay, messages.FindWay),
			serve(sdk.Remind, messages.Remind),
			serve(sdk.Progress, terminal.Progress),
			serve(sdk.Confirm, terminal.Confirm),
			serve(sdk.Reach, p.model.Reach),
			serve(sdk.Complete, p.model.Complete),
			serve(sdk.RunAgent, p.model.RunAgent),
			serve(sdk.Embed, p.embedding.Embed),
		},
	}
}

func serve[In, Out any](op sdk.Op[In, Out], method func(context.Context, sdk.Caller, In) (Out, error)) sdk.Handler[sdk.None] {
	return sdk.Handle(op, func(_ sdk.None, ctx context.Context, caller sdk.Caller, in In) (Out, error) {
		return method(ctx, caller, in)
	})
}

func unwrap(text, quoted string) (own, others string) {
	letter := envelope.Open(text, quoted)
	return letter.Own, letter.Quoted
}

// features gives the switches that setup offers, with their keys from the top of Ganglion's config.
func (p *Pack) features() (features []sdk.Feature) {
	for _, plugin := range p.Plugins() {
		for _, feature := range plugin.Descriptor.Features {
			feature.Key = plugin.ConfigKey() + "." + feature.Key
			if plugin.Enabled {
				features = append(features, feature)
			}
		}
	}
	return append(features, p.embedding.Features()...)
}

// expenses gives the uses of the model that no switch has turned off, with their keys as in features.
func (p *Pack) expenses() (expenses []sdk.Expense) {
	for _, plugin := range p.Plugins() {
		isOff := func(key string) bool {
			return string(p.options.OpenClaw.Setting(plugin.ConfigKey()+"."+key)) == "false"
		}
		for _, expense := range plugin.Descriptor.Expenses {
			if expense.ModelKey != "" {
				expense.ModelKey = plugin.ConfigKey() + "." + expense.ModelKey
			}
			if plugin.Enabled && !slices.ContainsFunc(expense.Switches, isOff) {
				expenses = append(expenses, expense)
			}
		}
	}
	return expenses
}

// diagnoseAfresh runs doctor on the config as it now is.
func (p *Pack) diagnoseAfresh(ctx context.Context, caller sdk.Caller) (sdk.Findings, error) {
	options := p.options
	options.OpenClaw, options.ConfigError = config.LoadFrom(options.OpenClaw.Paths)
	fresh := New(ctx, options)
	defer fresh.Close()
	diagnosis, err := fresh.doctor.Diagnose(ctx, caller, sdk.None{})
	return diagnosis.Findings, err
}
