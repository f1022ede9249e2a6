// Package loop is the autoresearch-loop plugin: a model edits, and this code measures, keeps or discards, and repeats.
//
// The work is done under internal/. A chat message is read by phrase and answered by chat. A request becomes a record
// through plan, and engine drives that record: it briefs the agent, and has measure give a verdict on each edit.
package loop

import (
	"ganglion/kit/job"
	"ganglion/kit/run/local"
	"ganglion/plugins/autoresearch-loop/api"
	"ganglion/plugins/autoresearch-loop/internal/chat"
	"ganglion/plugins/autoresearch-loop/internal/engine"
	"ganglion/plugins/autoresearch-loop/internal/importer"
	"ganglion/plugins/autoresearch-loop/internal/measure"
	"ganglion/plugins/autoresearch-loop/internal/mirror"
	"ganglion/plugins/autoresearch-loop/internal/phrase"
	"ganglion/plugins/autoresearch-loop/internal/plan"
	"ganglion/plugins/autoresearch-loop/internal/record"
	notes "ganglion/plugins/experiment-notes/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// New returns the plugin.
func New() sdk.Plugin {
	return sdk.Define(sdk.Definition[Config, *service]{
		ID:          "autoresearch-loop",
		Groups:      map[string]string{"loop": "Edit, verify, keep or discard, in a git worktree"},
		Data:        []string{"ganglion/agents/{agent}/loops"},
		RunsSecrets: true,
		Calls: []string{
			sdk.RunAgent.Name, sdk.Reach.Name, sdk.Notify.Name, sdk.Remind.Name, sdk.Progress.Name,
			notes.Similar.Name, notes.Match.Name, notes.Log.Name, notes.Lessons.Name, notes.Forget.Name,
			api.Start.Name, api.Steer.Name, api.Apply.Name, // A phrase goes through the host, which applies OpenClaw's exec policy.
		},
		Start:   newService,
		Phrases: phrase.Gate(),
		Slash: []sdk.Slash{
			{Name: "loop_status", Op: api.Status.Name, Summary: lang.T("Show the latest loop's results", "查看最近一次迭代的结果")},
			{Name: "loop_stop", Op: api.Stop.Name, Summary: lang.T("Stop the loop", "停止迭代")},
		},
		Handlers: []sdk.Handler[*service]{
			sdk.Handle(api.Start, (*service).start),
			sdk.Handle(api.Begin, (*service).begin),
			sdk.Handle(api.Step, (*service).step),
			sdk.Handle(api.Stop, (*service).stop),
			sdk.Handle(api.Steer, (*service).steer),
			sdk.Handle(api.Status, (*service).status),
			sdk.Handle(api.Summary, (*service).summary),
			sdk.Handle(api.Resume, (*service).resume),
			sdk.Handle(api.Apply, (*service).apply),
			sdk.Handle(api.List, (*service).list),
			sdk.Handle(api.Show, (*service).show),
			sdk.Handle(api.Export, (*service).export),
			sdk.Handle(api.MakePage, (*service).page),
			sdk.Handle(api.Clean, (*service).clean),

			sdk.Handle(sdk.OnMessage, (*service).onMessage).At(5),
			sdk.Handle(sdk.OnTick, (*service).onTick),
			sdk.Handle(sdk.OnImport, (*service).onImport),
			sdk.Handle(sdk.OnForget, (*service).onForget),
			sdk.Handle(sdk.OnCheckup, (*service).onCheckup),
		},
	})
}

// service holds the plugin's parts.
type service struct {
	background *job.Group
	store      record.Store
	mirror     mirror.File
	engine     *engine.Engine
	chat       chat.Responder
	importer   importer.Importer
}

func newService(env sdk.Env, config Config, host sdk.Host) (*service, error) {
	s := &service{background: job.NewGroup(), store: record.NewStore(env), mirror: mirror.In(env.Root)}
	planner := plan.Planner{Store: s.store, Defaults: config.defaults()}
	s.engine = &engine.Engine{
		Host:       host,
		Store:      s.store,
		Mirror:     s.mirror,
		Planner:    planner,
		Machine:    measure.Machine{Runner: local.Runner{}, Slurm: config.Slurm.options(), Encoding: env.OutputEncoding},
		Agent:      config.agentLimits(),
		Background: s.background,
	}
	s.chat = chat.Responder{Host: host, Store: s.store, Planner: planner, Engine: s.engine, Background: s.background}
	s.importer = importer.Importer{Env: env, Store: s.store}
	return s, nil
}

// Close interrupts the runs that this process drives, and waits for them to be saved.
func (s *service) Close() error { return s.background.Close() }
