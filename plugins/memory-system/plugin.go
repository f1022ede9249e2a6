// Package memory is the memory-system plugin: it keeps what people ask it to, and brings it back when it bears on a turn.
//
// This package only wires. Each job has a package under internal, and agent.go shows which needs which.
package memory

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"ganglion/kit/job"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/chat"
	"ganglion/plugins/memory-system/internal/exchange"
	"ganglion/plugins/memory-system/internal/extract"
	"ganglion/plugins/memory-system/internal/forget"
	"ganglion/plugins/memory-system/internal/importer"
	"ganglion/plugins/memory-system/internal/inject"
	"ganglion/plugins/memory-system/internal/learn"
	"ganglion/plugins/memory-system/internal/links"
	"ganglion/plugins/memory-system/internal/list"
	"ganglion/plugins/memory-system/internal/phrase"
	"ganglion/plugins/memory-system/internal/profile"
	"ganglion/plugins/memory-system/internal/recall"
	"ganglion/plugins/memory-system/internal/receipt"
	"ganglion/plugins/memory-system/internal/revise"
	"ganglion/plugins/memory-system/internal/save"
	"ganglion/plugins/memory-system/internal/scrub"
	"ganglion/plugins/memory-system/internal/transfer"
	"ganglion/plugins/memory-system/internal/upkeep"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

const dataFolder = "ganglion/agents/{agent}/memory"

// New returns the plugin.
func New() sdk.Plugin {
	return sdk.Define(sdk.Definition[Config, *service]{
		ID:      "memory-system",
		Groups:  map[string]string{"memory": "The user's lasting memory. Search if their past may matter; save when asked"},
		Calls:   []string{sdk.Progress.Name, sdk.Embed.Name, sdk.Erase.Name, sdk.Await.Name, sdk.Complete.Name, sdk.Reach.Name},
		Start:   start,
		Phrases: phrase.Gates(),
		Slash: []sdk.Slash{
			{Name: "remember", Op: api.Save.Name, Summary: lang.T("Save a memory", "保存一条记忆")},
			{Name: "recall", Op: api.Search.Name, Summary: lang.T("Search your memories", "搜索记忆")},
			{Name: "forget", Op: api.Forget.Name, Summary: lang.T("Erase a memory for good", "彻底删除一条记忆")},
			{Name: "memories", Op: api.Overview.Name, Summary: lang.T("Say what is remembered", "看看都记住了什么")},
		},
		Data:     []string{dataFolder},
		Expenses: []sdk.Expense{learningExpense},
		Handlers: []sdk.Handler[*service]{
			handle(api.Save, (*agent).saver, (*save.Saver).Save),
			handle(api.Search, (*agent).searcher, (*recall.Searcher).Search),
			handle(api.Browse, (*agent).searcher, (*recall.Searcher).Browse),
			read(api.Related, links.Related),
			handle(api.Graph, (*agent).grapher, (*links.Grapher).Graph),
			read(api.Today, list.Today),
			read(api.Recent, list.Recent),
			read(api.Dated, list.Dated),
			handle(api.Attach, (*agent).injector, (*inject.Injector).Attach),
			read(api.ListPreferences, list.Preferences),
			read(api.Longterm, list.Longterm),
			read(api.Overview, list.Overview),
			handle(api.EditProfile, (*agent).profiles, (*profile.Profiles).Edit),
			handle(api.Lately, (*agent).lister, (*receipt.Lister).Lately),
			read(api.Explain, receipt.Explain),
			handle(api.Learn, (*agent).extractor, (*extract.Extractor).Learn),
			handle(api.Correct, (*agent).reviser, (*revise.Reviser).Correct),
			handle(api.Share, (*agent).reviser, (*revise.Reviser).Share),
			handle(api.Forget, (*agent).forgetter, (*forget.Forgetter).Forget),
			handle(api.Topics, (*agent).keeper, (*upkeep.Keeper).Topics),
			handle(api.Overflow, (*agent).keeper, (*upkeep.Keeper).Overflow),
			read(api.History, revise.History),
			handle(api.Undo, (*agent).reviser, (*revise.Reviser).Undo),
			handle(api.Archive, (*agent).reviser, (*revise.Reviser).Archive),
			read(api.Stats, upkeep.Stats),
			handle(api.Cleanup, (*agent).keeper, (*upkeep.Keeper).Cleanup),
			handle(api.Import, (*agent).transfer, (*transfer.Transfer).Import),
			handle(api.Export, (*agent).transfer, (*transfer.Transfer).Export),
			handle(api.Exchange, (*agent).exchanger, (*exchange.Exchanger).Exchange),

			handleMeeting(sdk.OnMessage, (*agent).responder, (*chat.Responder).OnMessage),
			handle(sdk.OnHeard, (*agent).learner, (*learn.Learner).OnHeard).IfUnanswered(),
			// Last, because it can fill whatever budget the others leave.
			handleMeeting(sdk.OnPrompt, (*agent).injector, (*inject.Injector).OnPrompt).At(100),
			handle(sdk.OnTurnEnd, (*agent).learner, (*learn.Learner).OnTurnEnd),
			sdk.Handle(sdk.OnSessionEnd, (*service).onSessionEnd),
			sdk.Handle(sdk.OnTick, (*service).onTick).IfData(dataFolder),
			handle(sdk.OnSearch, (*agent).searcher, (*recall.Searcher).OnSearch),
			handle(sdk.OnEmbed, (*agent).searcher, (*recall.Searcher).OnEmbed),
			handle(sdk.OnSettle, (*agent).scrubber, (*scrub.Scrubber).OnSettle),
			sdk.Handle(sdk.OnCheckup, (*service).onCheckup),
			handle(sdk.OnImport, (*agent).importer, (*importer.Importer).OnImport),
		},
	})
}

// handle binds an operation to a method of one part of the caller's agent.
func handle[Part, In, Out any](
	op sdk.Op[In, Out], part func(*agent) Part, method func(Part, context.Context, sdk.Caller, In) (Out, error),
) sdk.Handler[*service] {
	return sdk.Handle(op, func(s *service, ctx context.Context, caller sdk.Caller, in In) (Out, error) {
		return method(part(s.agentOf(caller)), ctx, caller, in)
	})
}

// handleMeeting is handle for the hooks of a chat message. It first notes who has spoken.
func handleMeeting[Part any, In sdk.Message | sdk.Prompt, Out any](
	op sdk.Op[In, Out], part func(*agent) Part, method func(Part, context.Context, sdk.Caller, In) (Out, error),
) sdk.Handler[*service] {
	return sdk.Handle(op, func(s *service, ctx context.Context, caller sdk.Caller, in In) (Out, error) {
		open := s.agentOf(caller)
		if !isDryRun(in) {
			if err := open.store.People().Meet(ctx, caller, time.Now()); err != nil {
				slog.Warn("who spoke was not noted", "error", err)
			}
		}
		return method(part(open), ctx, caller, in)
	})
}

func isDryRun(in any) bool {
	message, _ := in.(sdk.Message)
	prompt, _ := in.(sdk.Prompt)
	return message.DryRun || prompt.DryRun
}

// read binds an operation that needs only the caller's view of the store.
func read[In, Out any](op sdk.Op[In, Out], answer func(*access.View, In) (Out, error)) sdk.Handler[*service] {
	return sdk.Handle(op, func(s *service, ctx context.Context, caller sdk.Caller, in In) (Out, error) {
		return access.Read(ctx, s.agentOf(caller).store, caller, func(view *access.View) (Out, error) { return answer(view, in) })
	})
}

type service struct {
	env    sdk.Env
	config Config
	host   sdk.Host
	zone   *time.Location
	// background runs the learning that no call waits for.
	background *job.Group

	mu     sync.Mutex
	agents map[string]*agent
}

func start(env sdk.Env, settings Config, host sdk.Host) (*service, error) {
	zone, err := env.Location()
	return &service{env: env, config: settings, host: host, zone: zone, background: job.NewGroup(), agents: map[string]*agent{}}, err
}

func (s *service) agentOf(caller sdk.Caller) *agent {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.agents[caller.Agent] == nil {
		s.agents[caller.Agent] = s.openAgent(caller.Agent)
	}
	return s.agents[caller.Agent]
}

// Close ends the learning, whose turns then wait, and writes what the stores have buffered.
func (s *service) Close() error {
	err := s.background.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, open := range s.agents {
		err = errors.Join(err, open.store.Close())
	}
	return err
}
