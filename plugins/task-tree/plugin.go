// Package tasks is the task-tree plugin: it splits a goal, has a model write and repair scripts, and closes a task only on evidence.
package tasks

import (
	"context"
	"slices"

	"ganglion/kit/job"
	"ganglion/kit/run/local"
	"ganglion/kit/run/sandbox"
	"ganglion/plugins/task-tree/api"
	"ganglion/plugins/task-tree/internal/attempt"
	"ganglion/plugins/task-tree/internal/board"
	"ganglion/plugins/task-tree/internal/engine"
	"ganglion/plugins/task-tree/internal/evidence"
	"ganglion/plugins/task-tree/internal/execute"
	"ganglion/plugins/task-tree/internal/experience"
	"ganglion/plugins/task-tree/internal/importer"
	"ganglion/plugins/task-tree/internal/manual"
	"ganglion/plugins/task-tree/internal/phrase"
	"ganglion/plugins/task-tree/internal/runs"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// New returns the plugin.
func New() sdk.Plugin {
	return sdk.Define(sdk.Definition[Config, *service]{
		ID:          "task-tree",
		Groups:      map[string]string{"task": "Tasks that close only on a check"},
		Data:        []string{"ganglion/agents/{agent}/tasks"},
		RunsSecrets: true,
		Calls: slices.Concat(
			[]string{sdk.Complete.Name, sdk.Reach.Name},
			[]string{sdk.Notify.Name, sdk.Remind.Name, sdk.Progress.Name, sdk.Confirm.Name, sdk.ExecLimit.Name},
			experience.Calls,
			[]string{api.Run.Name, api.Resume.Name, api.Done.Name}, // For the phrases; see perform.
		),
		Start:   start,
		Phrases: phrase.All,
		Slash: []sdk.Slash{
			{Name: "goals", Op: api.List.Name, Summary: lang.T("Show the task tree", "查看任务树")},
		},
		Handlers: []sdk.Handler[*service]{
			sdk.Handle(api.Run, (*service).run),
			sdk.Handle(api.Add, (*service).add),
			sdk.Handle(api.Next, (*service).next),
			sdk.Handle(api.Done, (*service).done),
			sdk.Handle(api.Show, (*service).show),
			sdk.Handle(api.List, (*service).list),
			sdk.Handle(api.Edit, (*service).edit),
			sdk.Handle(api.Remove, (*service).remove),
			sdk.Handle(api.Stop, (*service).stop),
			sdk.Handle(api.Resume, (*service).resume),
			sdk.Handle(api.Approve, (*service).approve),
			sdk.Handle(api.Experience, (*service).experience),
			sdk.Handle(api.Import, (*service).importExperience),
			sdk.Handle(api.CarryOn, (*service).carryOn),

			sdk.Handle(sdk.OnMessage, (*service).onMessage).At(-5),
			sdk.Handle(sdk.OnTick, (*service).onTick),
			sdk.Handle(sdk.OnForget, (*service).onForget),
			sdk.Handle(sdk.OnCheckup, (*service).onCheckup),
		},
	})
}

// service holds the plugin's parts.
type service struct {
	host     sdk.Host
	boards   board.Store
	logs     evidence.Store
	runs     runs.Store
	executor *execute.Executor
	notebook experience.Notebook
	tracker  *manual.Tracker
	engine   *engine.Engine
}

func start(env sdk.Env, config Config, host sdk.Host) (*service, error) {
	dir := func(agent string) string { return env.AgentDir(agent, "tasks") }
	s := &service{
		host:     host,
		boards:   board.Store{Dir: dir, MaxDepth: config.MaxDepth},
		logs:     evidence.Store{Dir: dir},
		runs:     runs.Store{Dir: dir},
		notebook: experience.Notebook{Host: host},
	}
	s.executor = &execute.Executor{
		Host:           host,
		Runner:         sandbox.Runner{Inner: local.Runner{}, Wrapper: config.Wrapper, Hidden: env.Root, Readable: execute.VirtualEnvFolders},
		Wrapper:        config.Wrapper,
		Python:         config.Python,
		PassEnv:        config.PassEnv,
		TimeoutSeconds: config.TimeoutSeconds,
		OutputEncoding: env.OutputEncoding,
	}
	s.tracker = &manual.Tracker{Boards: s.boards, Logs: s.logs, Runs: s.runs, Executor: s.executor}
	worker := &attempt.Worker{
		Host:      host,
		Boards:    s.boards,
		Logs:      s.logs,
		Executor:  s.executor,
		Notebook:  s.notebook,
		MaxTries:  config.MaxTries,
		MaxTokens: config.MaxTokens,
	}
	s.engine = &engine.Engine{
		Host:          host,
		Boards:        s.boards,
		Logs:          s.logs,
		Runs:          s.runs,
		Executor:      s.executor,
		Worker:        worker,
		Background:    job.NewGroup(),
		MaxModelCalls: config.MaxModelCalls,
	}
	return s, nil
}

// Close interrupts the runs in the background, and waits for them.
func (s *service) Close() error { return s.engine.Background.Close() }

func (s *service) run(ctx context.Context, caller sdk.Caller, in api.RunInput) (api.Outcome, error) {
	return s.engine.Run(ctx, caller, in)
}

func (s *service) resume(ctx context.Context, caller sdk.Caller, in api.ResumeInput) (api.Outcome, error) {
	return s.engine.Resume(ctx, caller, in)
}

func (s *service) approve(ctx context.Context, caller sdk.Caller, in api.ApproveInput) (api.Outcome, error) {
	return s.engine.Approve(ctx, caller, in)
}

func (s *service) stop(ctx context.Context, caller sdk.Caller, in api.Within) (api.Tasks, error) {
	return s.engine.Stop(ctx, caller, in)
}

func (s *service) carryOn(ctx context.Context, caller sdk.Caller, in api.CarryOnInput) (api.Carried, error) {
	return s.engine.CarryOn(ctx, caller, in)
}

func (s *service) add(ctx context.Context, caller sdk.Caller, in api.AddInput) (api.Task, error) {
	return s.tracker.Add(ctx, caller, in)
}

func (s *service) next(ctx context.Context, caller sdk.Caller, in api.Within) (api.Offer, error) {
	return s.tracker.Next(ctx, caller, in)
}

func (s *service) done(ctx context.Context, caller sdk.Caller, in api.Named) (api.Outcome, error) {
	return s.tracker.Done(ctx, caller, in)
}

func (s *service) show(ctx context.Context, caller sdk.Caller, in api.Named) (api.Task, error) {
	return s.tracker.Show(ctx, caller, in)
}

func (s *service) list(ctx context.Context, caller sdk.Caller, in api.ListInput) (api.Tasks, error) {
	return s.tracker.List(ctx, caller, in)
}

func (s *service) edit(ctx context.Context, caller sdk.Caller, in api.EditInput) (api.Task, error) {
	return s.tracker.Edit(ctx, caller, in)
}

func (s *service) remove(ctx context.Context, caller sdk.Caller, in api.Named) (api.Removed, error) {
	return s.tracker.Remove(ctx, caller, in)
}

func (s *service) experience(ctx context.Context, caller sdk.Caller, in api.ExperienceInput) (api.Lessons, error) {
	return s.notebook.List(ctx, caller, in.Limit)
}

func (s *service) importExperience(ctx context.Context, caller sdk.Caller, in api.ImportInput) (api.Imported, error) {
	return importer.Import(ctx, caller, s.notebook, in.File)
}
