// Package heartbeat is the heartbeat plugin. It sends reminders, and does the agent's upkeep and the user's jobs, when they are due,
// and spends nothing when they are not.
package heartbeat

import (
	"context"
	"errors"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"ganglion/kit/digest"
	"ganglion/kit/job"
	"ganglion/kit/text/when"
	loop "ganglion/plugins/autoresearch-loop/api"
	notes "ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/heartbeat/api"
	"ganglion/plugins/heartbeat/internal/notify"
	"ganglion/plugins/heartbeat/internal/report"
	"ganglion/plugins/heartbeat/internal/scheduler"
	memory "ganglion/plugins/memory-system/api"
	tasks "ganglion/plugins/task-tree/api"
	"ganglion/sdk"
)

// New returns the plugin.
func New() sdk.Plugin {
	return sdk.Define(sdk.Definition[Config, *service]{
		ID:          "heartbeat",
		Groups:      map[string]string{"heartbeat": "Reminders, and recurring jobs", "skills": "The installed skills"},
		Data:        []string{"ganglion/agents/{agent}/heartbeat"},
		RunsSecrets: true,
		Calls: []string{
			sdk.RunAgent.Name, sdk.Complete.Name, sdk.Reach.Name, sdk.Embed.Name, sdk.Progress.Name, sdk.Notify.Name, sdk.ExecLimit.Name, api.Resume.Name,
			sdk.Confirm.Name, sdk.FindWay.Name, sdk.Await.Name, sdk.Remind.Name, memory.Save.Name, memory.Dated.Name, memory.Attach.Name,
			memory.Cleanup.Name, memory.Topics.Name, memory.Overflow.Name, memory.Recent.Name,
			notes.Search.Name, loop.List.Name, tasks.List.Name, tasks.CarryOn.Name,
		},
		Start:    start,
		Phrases:  phrases,
		Slash:    slashCommands,
		Features: features,
		Handlers: []sdk.Handler[*service]{
			sdk.Handle(api.Remind, (*service).remind),
			sdk.Handle(api.ListReminders, (*service).listReminders),
			sdk.Handle(api.MoveReminder, (*service).moveReminder),
			sdk.Handle(api.CancelReminder, (*service).cancelReminder),
			sdk.Handle(api.ShowAgenda, (*service).showAgenda),
			sdk.Handle(api.Tick, (*service).tick),
			sdk.Handle(api.Status, (*service).status),
			sdk.Handle(api.Add, (*service).add),
			sdk.Handle(api.Foresee, (*service).foresee),
			sdk.Handle(api.Remove, (*service).remove),
			sdk.Handle(api.Pause, (*service).pause),
			sdk.Handle(api.Resume, (*service).resume),
			sdk.Handle(api.Import, (*service).importChecklist),
			sdk.Handle(api.MakeReport, (*service).makeReport),
			sdk.Handle(api.History, (*service).history),
			sdk.Handle(api.ListProposals, (*service).listProposals),
			sdk.Handle(api.Accept, (*service).accept),
			sdk.Handle(api.Dismiss, (*service).dismiss),
			sdk.Handle(api.ListSkills, (*service).listSkills),
			sdk.Handle(api.SimilarSkills, (*service).similarSkills),
			sdk.Handle(api.UnusedSkills, (*service).unusedSkills),

			sdk.Handle(sdk.OnMessage, (*service).onMessage).At(-20),
			sdk.Handle(sdk.OnHeard, (*service).onHeard).SparingSay(),
			sdk.Handle(sdk.OnToolUse, (*service).onToolUse),
			sdk.Handle(sdk.OnPoll, (*service).onPoll),
			sdk.Handle(sdk.OnTick, (*service).onTick),
			sdk.Handle(sdk.OnEmbed, (*service).onEmbed),
			sdk.Handle(sdk.OnImport, (*service).onImport),
			sdk.Handle(sdk.OnForget, (*service).onForget),
			sdk.Handle(sdk.OnSettle, (*service).onSettle),
			sdk.Handle(sdk.OnCheckup, (*service).onCheckup),
		},
	})
}

type service struct {
	env    sdk.Env
	config Config
	host   sdk.Host
	keys   *digest.Keys
	zone   func() *time.Location
	ticks  *job.Group

	mu     sync.Mutex
	agents map[string]*agent
}

// start opens no file, not even the time zone's: the plugin starts for every message, and most need only be counted.
func start(env sdk.Env, config Config, host sdk.Host) (*service, error) {
	return &service{
		env:    env,
		config: config,
		host:   host,
		keys:   digest.Open(env.Root),
		zone:   sync.OnceValue(func() *time.Location { return zoneOf(env) }),
		ticks:  job.NewGroup(),
		agents: map[string]*agent{},
	}, nil
}

func zoneOf(env sdk.Env) *time.Location {
	zone, err := env.Location()
	if err != nil { // The host only names a zone that it could load.
		slog.Warn("the time zone cannot be loaded, so the system's is used", "error", err)
		return time.Local
	}
	return zone
}

// Close ends the jobs under way, and writes down what has been counted.
func (s *service) Close() error {
	err := s.ticks.Close()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	s.mu.Lock()
	agents := slices.Collect(maps.Values(s.agents))
	s.mu.Unlock()
	for _, a := range agents {
		err = errors.Join(err, a.activity.Flush(ctx))
	}
	return err
}

// agent gives the parts that serve the caller's agent.
func (s *service) agent(caller sdk.Caller) *agent {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.agents[caller.Agent] == nil {
		s.agents[caller.Agent] = newAgent(caller.Agent, s.env, s.config, s.host, s.keys)
	}
	return s.agents[caller.Agent]
}

// now is in the user's zone, which the parts take from it.
func (s *service) now() time.Time { return time.Now().In(s.zone()) }

// clock stands still at the time that a call gives, if it gives one.
func (s *service) clock(at api.At) (scheduler.Clock, error) {
	if at.Now == "" {
		return s.now, nil
	}
	given, err := when.Parse(at.Now, s.zone())
	return func() time.Time { return given.In(s.zone()) }, err
}

func (s *service) tick(ctx context.Context, caller sdk.Caller, in api.TickInput) (api.Ticked, error) {
	clock, err := s.clock(in.At)
	if err != nil {
		return api.Ticked{}, err
	}
	a := s.agent(caller)
	sent := []api.Message{}
	ctx = notify.Noting(ctx, &sent)
	var othersErr error
	if in.Job == "" {
		othersErr = errors.Join(a.reminders.Deliver(ctx, caller.Unattended(), clock()), a.desk.Make(ctx, caller.Unattended(), clock()))
	}
	ticked, err := a.scheduler.Tick(ctx, caller, clock, in.Job)
	ticked.Sent = sent
	return ticked, errors.Join(err, othersErr)
}

func (s *service) status(ctx context.Context, caller sdk.Caller, at api.At) (api.Overview, error) {
	clock, err := s.clock(at)
	if err != nil {
		return api.Overview{}, err
	}
	return s.agent(caller).reporter.Status(ctx, caller.Lang, clock())
}

func (s *service) add(ctx context.Context, caller sdk.Caller, in api.Job) (api.Changed, error) {
	return s.agent(caller).editor.Add(ctx, caller, s.now(), in)
}

func (s *service) foresee(_ context.Context, caller sdk.Caller, in api.Job) (sdk.Question, error) {
	return s.agent(caller).editor.Foresee(caller, s.now(), in)
}

func (s *service) remove(ctx context.Context, caller sdk.Caller, in api.Named) (api.Changed, error) {
	return s.agent(caller).editor.Remove(ctx, caller.Lang, s.now(), in.Name)
}

func (s *service) pause(ctx context.Context, caller sdk.Caller, in api.Named) (api.Changed, error) {
	return s.agent(caller).editor.Pause(ctx, caller.Lang, s.now(), in.Name)
}

func (s *service) resume(ctx context.Context, caller sdk.Caller, in api.Named) (api.Changed, error) {
	return s.agent(caller).editor.Resume(ctx, caller.Lang, s.now(), in.Name)
}

func (s *service) importChecklist(ctx context.Context, caller sdk.Caller, in api.ImportInput) (api.Changed, error) {
	return s.agent(caller).importer.Copy(ctx, caller, s.now(), in)
}

func (s *service) makeReport(ctx context.Context, caller sdk.Caller, in api.ReportInput) (api.Report, error) {
	clock, err := s.clock(in.At)
	if err != nil {
		return api.Report{}, err
	}
	kind := report.Standup
	if in.Weekly {
		kind = report.Weekly
	}
	return s.agent(caller).reporter.Compose(ctx, caller, kind, kind.Period(clock()))
}

func (s *service) history(_ context.Context, caller sdk.Caller, in api.HistoryInput) (api.Ticked, error) {
	return s.agent(caller).reporter.History(caller.Lang, in)
}

func (s *service) listProposals(_ context.Context, caller sdk.Caller, _ sdk.None) (api.Proposals, error) {
	open, err := s.agent(caller).inbox.Open(caller.Lang)
	return api.Proposals{Proposals: open}, err
}

func (s *service) accept(ctx context.Context, caller sdk.Caller, in api.ProposalID) (api.Changed, error) {
	return s.agent(caller).inbox.Accept(ctx, caller, in.ID)
}

func (s *service) dismiss(ctx context.Context, caller sdk.Caller, in api.ProposalID) (api.Changed, error) {
	return s.agent(caller).inbox.Dismiss(ctx, caller.Lang, in.ID)
}

func (s *service) listSkills(ctx context.Context, caller sdk.Caller, in api.SkillsInput) (api.SkillList, error) {
	return s.agent(caller).skills.List(ctx, caller, in.Category)
}

func (s *service) similarSkills(ctx context.Context, caller sdk.Caller, in api.SimilarInput) (api.SkillRanking, error) {
	return s.agent(caller).skills.Similar(ctx, caller, in)
}

func (s *service) unusedSkills(ctx context.Context, caller sdk.Caller, _ sdk.None) (api.SkillRanking, error) {
	return s.agent(caller).skills.Unused(ctx, caller, s.now())
}
