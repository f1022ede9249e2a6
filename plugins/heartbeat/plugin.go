// Package heartbeat is the heartbeat plugin: it does the agent's upkeep and the user's jobs when they are due, and spends nothing when they are not.
package heartbeat

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"ganglion/kit/digest"
	kitjob "ganglion/kit/job"
	"ganglion/kit/run"
	"ganglion/kit/run/local"
	"ganglion/kit/text/when"
	loop "ganglion/plugins/autoresearch-loop/api"
	notes "ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/heartbeat/api"
	memory "ganglion/plugins/memory-system/api"
	tasks "ganglion/plugins/task-tree/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Config is the plugin's section of the config.
type Config struct {
	DeliverReports  bool   `json:"deliver_reports,omitempty" jsonschema:"default=false" jsonschema_description:"Send the stand-up and the weekly report to the owner. Otherwise they are only shown on request."`
	EndIdlePolls    bool   `json:"end_idle_polls,omitempty" jsonschema:"default=true" jsonschema_description:"End OpenClaw's heartbeat poll with no model call when it carries nothing."`
	DailyModelCalls int    `json:"daily_model_calls,omitempty" jsonschema:"minimum=0,maximum=100000,default=60" jsonschema_description:"The most agent turns that jobs may start in a day."`
	TimeoutSeconds  int    `json:"timeout_seconds,omitempty" jsonschema:"minimum=1,maximum=86400,default=600" jsonschema_description:"The time for each step of a job."`
	QuietHours      string `json:"quiet_hours,omitempty" jsonschema_description:"Such as 23:00-08:00. Jobs still run then, and their messages wait."`

	Topics         []string `json:"topics,omitempty" jsonschema:"maxItems=100" jsonschema_description:"What you care about, for feeds, research and unused skills."`
	Feeds          []string `json:"feeds,omitempty" jsonschema:"maxItems=100" jsonschema_description:"RSS or Atom addresses for the learning scan."`
	ClawHubUpdates bool     `json:"clawhub_updates,omitempty" jsonschema:"default=false" jsonschema_description:"Ask ClawHub once a day for updates to the skills that came from it."`

	Learning     Rhythm `json:"learning,omitempty" jsonschema_description:"Skills, feeds and an audit of recent turns; every 30m."`
	Memory       Rhythm `json:"memory,omitempty" jsonschema_description:"Memory upkeep; every 4h."`
	Improvements Rhythm `json:"improvements,omitempty" jsonschema_description:"Scripts to draft, slow commands and missing settings; every 8h."`
	Standup      Rhythm `json:"standup,omitempty" jsonschema_description:"The day's report; daily 20:00."`
	Weekly       Rhythm `json:"weekly,omitempty" jsonschema_description:"The week's report; Sunday 10:00."`
	Research     Extra  `json:"research,omitempty" jsonschema_description:"The agent researches your topics and its recurring failures with its web tools; daily 09:00. It spends model calls."`
	Tasks        Extra  `json:"tasks,omitempty" jsonschema_description:"Carry on task-tree's open goals; every 30m. It spends model calls, and scripts still wait for your approval."`

	Jobs []api.Job `json:"jobs,omitempty" jsonschema:"maxItems=200" jsonschema_description:"Your own jobs: name, schedule, and a command or a prompt; optionally if, check, dir and timeout."`
}

// Rhythm is built-in work that costs nothing.
type Rhythm struct {
	Enabled  bool   `json:"enabled,omitempty" jsonschema:"default=true" jsonschema_description:"Whether it runs."`
	Schedule string `json:"schedule,omitempty" jsonschema_description:"Another schedule for it."`
}

// Extra is built-in work that is off until the owner accepts it.
type Extra struct {
	Enabled  bool   `json:"enabled,omitempty" jsonschema:"default=false" jsonschema_description:"Whether it runs."`
	Schedule string `json:"schedule,omitempty" jsonschema_description:"Another schedule for it."`
}

var features = []sdk.Feature{
	{Name: "reports", Key: "deliver_reports", Question: lang.T("Send you a stand-up each evening, and a report each week? They use no model.", "每晚给你发日报、每周发周报吗？不会调用模型。")},
	{Name: "research", Key: "research.enabled", Question: lang.T("Let the agent research your topics and its recurring failures each day? It spends model calls.", "让智能体每天调研你关心的话题和它反复遇到的失败吗？这会消耗模型调用。")},
	{Name: "carry-on", Key: "tasks.enabled", Question: lang.T("Carry on open goals in the background? It spends model calls, and scripts still wait for your approval.", "在后台继续推进未完成的目标吗？这会消耗模型调用，脚本仍需你批准。")},
	{Name: "skill-updates", Key: "clawhub_updates", Question: lang.T("Ask ClawHub once a day for updates to your skills?", "每天向 ClawHub 查询一次技能更新吗？")},
}

// New returns the plugin.
func New() sdk.Plugin {
	return sdk.Define(sdk.Definition[Config, *service]{
		ID:          "heartbeat",
		Groups:      map[string]string{"heartbeat": "Recurring, checked jobs", "skills": "The installed skills"},
		Data:        []string{"ganglion/agents/{agent}/heartbeat"},
		RunsSecrets: true,
		Calls: []string{
			sdk.RunAgent.Name, sdk.Reach.Name, sdk.Embed.Name, sdk.Progress.Name, sdk.Notify.Name, sdk.ExecLimit.Name, api.Resume.Name,
			memory.Cleanup.Name, memory.Topics.Name, memory.Overflow.Name, memory.Recent.Name, notes.Search.Name, loop.List.Name, tasks.List.Name, tasks.CarryOn.Name,
		},
		Start: func(env sdk.Env, config Config, host sdk.Host) (*service, error) {
			zone, err := env.Location()
			return &service{
				env: env, config: config, host: host, zone: zone, keys: digest.Open(env.Root),
				work: kitjob.NewGroup(), commands: local.Runner{}, watched: map[string]*activity{},
			}, err
		},
		Slash:    slashCommands,
		Features: features,
		Handlers: []sdk.Handler[*service]{
			handle(api.Tick, (*beat).tick),
			handle(api.Status, (*beat).status),
			handle(api.Add, (*beat).add),
			handle(api.Remove, (*beat).remove),
			handle(api.Pause, (*beat).pause),
			handle(api.Resume, (*beat).resume),
			handle(api.Import, (*beat).importChecklist),
			handle(api.MakeReport, (*beat).report),
			handle(api.History, (*beat).listHistory),
			handle(api.ListProposals, (*beat).listProposals),
			handle(api.Accept, (*beat).accept),
			handle(api.Dismiss, (*beat).dismiss),
			handle(api.ListSkills, (*beat).listSkills),
			handle(api.SimilarSkills, (*beat).similarSkills),
			handle(api.UnusedSkills, (*beat).unusedSkills),

			handle(sdk.OnMessage, (*beat).onMessage).At(-20).When("心跳", "heartbeat", "汇报", "复盘", "p_", "恢复任务", "resume job", "暂停任务", "pause job"),
			handle(sdk.OnHeard, (*beat).onHeard),
			handle(sdk.OnToolUse, (*beat).onToolUse),
			handle(sdk.OnPoll, (*beat).onPoll),
			handle(sdk.OnTick, (*beat).onTick),
			handle(sdk.OnEmbed, (*beat).onEmbed),
			handle(sdk.OnImport, (*beat).onImport),
			handle(sdk.OnForget, (*beat).onForget),
			handle(sdk.OnSettle, (*beat).onSettle),
			handle(sdk.OnCheckup, (*beat).onCheckup),
		},
	})
}

type service struct {
	env    sdk.Env
	config Config
	host   sdk.Host
	zone   *time.Location
	keys   *digest.Keys
	work   *kitjob.Group
	// commands runs the jobs' commands and checks.
	commands run.Runner

	mu      sync.Mutex
	watched map[string]*activity // By agent.

	skillsEmbedded sync.Map // When every skill was last seen to have a vector, by agent.
}

// Close ends the jobs under way, and writes down what has been watched.
func (s *service) Close() error {
	err := s.work.Close()
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	s.mu.Lock()
	agents := slices.Collect(maps.Keys(s.watched))
	s.mu.Unlock()
	for _, agent := range agents {
		err = errors.Join(err, s.beat(ctx, sdk.Caller{Agent: agent}).flush())
	}
	return err
}

// beat is one call, for one agent, at one time.
type beat struct {
	*service
	ctx    context.Context
	caller sdk.Caller
	// now stands still when a call has given it.
	now   time.Time
	fixed bool

	modelCalls int
}

func (s *service) beat(ctx context.Context, caller sdk.Caller) *beat {
	return &beat{service: s, ctx: ctx, caller: caller, now: time.Now().In(s.zone)}
}

func handle[In, Out any](op sdk.Op[In, Out], method func(*beat, In) (Out, error)) sdk.Handler[*service] {
	return sdk.Handle(op, func(s *service, ctx context.Context, caller sdk.Caller, in In) (Out, error) {
		return method(s.beat(ctx, caller), in)
	})
}

func (b *beat) setClock(at api.At) error {
	if at.Now == "" {
		return nil
	}
	now, err := when.Parse(at.Now, b.zone)
	b.now, b.fixed = now.In(b.zone), true
	return err
}

func (b *beat) path(name string) string {
	return filepath.Join(b.env.AgentDir(b.caller.Agent, "heartbeat"), name)
}

func (b *beat) say(text lang.Text) string { return text.In(b.caller.Lang) }

func (b *beat) cause(err error) string { return sdk.Explain(err, b.caller.Lang).Message }
