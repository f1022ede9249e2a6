package memory

import (
	"context"
	"sync/atomic"

	"ganglion/kit/config"
	"ganglion/kit/digest"
	"ganglion/plugins/memory-system/internal/chat"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/exchange"
	"ganglion/plugins/memory-system/internal/extract"
	"ganglion/plugins/memory-system/internal/forget"
	"ganglion/plugins/memory-system/internal/importer"
	"ganglion/plugins/memory-system/internal/inject"
	"ganglion/plugins/memory-system/internal/learn"
	"ganglion/plugins/memory-system/internal/links"
	"ganglion/plugins/memory-system/internal/profile"
	"ganglion/plugins/memory-system/internal/recall"
	"ganglion/plugins/memory-system/internal/receipt"
	"ganglion/plugins/memory-system/internal/revise"
	"ganglion/plugins/memory-system/internal/save"
	"ganglion/plugins/memory-system/internal/scrub"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/transfer"
	"ganglion/plugins/memory-system/internal/upkeep"
	"ganglion/plugins/memory-system/internal/waiting"
	"ganglion/sdk"
)

// agent is one agent's memory. Its methods put together the parts that do the work, which keep nothing between calls.
type agent struct {
	id            string
	queue         *waiting.Queue
	store         *store.Store
	conversations *conversation.Folder
	host          sdk.Host
	env           sdk.Env
	config        Config
	reached       atomic.Pointer[sdk.Reachable]
}

// openAgent touches no file.
func (s *service) openAgent(id string) *agent {
	dir := s.env.AgentDir(id, "memory")
	conversations := conversation.Open(dir, digest.Open(s.env.Root))
	options := store.Options{Dir: dir, Root: s.env.Root, Embedder: s.env.Embedder, Zone: s.zone, Upgrade: conversations.Upgrade}
	return &agent{
		id:            id,
		store:         store.Open(options),
		conversations: conversations,
		queue:         waiting.Open(dir),
		host:          s.host,
		env:           s.env,
		config:        s.config,
	}
}

func (a *agent) scrubber() *scrub.Scrubber {
	return &scrub.Scrubber{Store: a.store, Conversations: a.conversations, Queue: a.queue, Host: a.host}
}

func (a *agent) saver() *save.Saver {
	return &save.Saver{Store: a.store, Conversations: a.conversations, Scrubber: a.scrubber(), Profiles: a.profiles()}
}

func (a *agent) profiles() *profile.Profiles {
	return &profile.Profiles{Store: a.store, Room: a.config.profileRoom()}
}

func (a *agent) lister() *receipt.Lister { return &receipt.Lister{Store: a.store, Queue: a.queue} }

func (a *agent) reviser() *revise.Reviser {
	return &revise.Reviser{Conversations: a.conversations, Scrubber: a.scrubber()}
}

func (a *agent) searcher() *recall.Searcher {
	return &recall.Searcher{Store: a.store, Host: a.host, FollowLinks: a.config.FollowLinks}
}

func (a *agent) grapher() *links.Grapher {
	return &links.Grapher{Store: a.store, Searcher: a.searcher()}
}

func (a *agent) injector() *inject.Injector {
	return &inject.Injector{
		Searcher:      a.searcher(),
		Conversations: a.conversations,
		Profiles:      a.profiles(),
		Queue:         a.queue,
		Characters:    a.config.InjectCharacters,
	}
}

func (a *agent) forgetter() *forget.Forgetter {
	return &forget.Forgetter{Store: a.store, Conversations: a.conversations, Scrubber: a.scrubber(), Searcher: a.searcher(), Host: a.host}
}

func (a *agent) responder() *chat.Responder {
	return &chat.Responder{
		Store:         a.store,
		Conversations: a.conversations,
		Saver:         a.saver(),
		Searcher:      a.searcher(),
		Forgetter:     a.forgetter(),
		Reviser:       a.reviser(),
		Profiles:      a.profiles(),
		Lister:        a.lister(),
		Learner:       a.learner(),
		Host:          a.host,
	}
}

func (a *agent) learner() *learn.Learner {
	saving := a.config.AutoSave
	return &learn.Learner{
		Conversations: a.conversations,
		Saver:         a.saver(),
		Scrubber:      a.scrubber(),
		Searcher:      a.searcher(),
		Queue:         a.queue,
		HasModel:      a.hasModel,
		Settings: learn.Settings{
			Enabled:             saving.Enabled,
			BootstrapComplete:   saving.BootstrapComplete,
			PreferenceSet:       saving.PreferenceSet,
			ImportantEvent:      saving.ImportantEvent,
			ConversationSummary: saving.ConversationSummary,
			Learning:            a.config.learns(),
		},
	}
}

func (a *agent) extractor() *extract.Extractor {
	settings := extract.Settings{
		Enabled:      a.config.learns(),
		DailyCalls:   a.config.Learning.DailyCalls,
		PauseMinutes: a.config.Learning.PauseMinutes,
		Model:        a.config.Learning.Model,
		Preferences:  a.config.AutoSave.PreferenceSet,
		Events:       a.config.AutoSave.ImportantEvent,
	}
	return &extract.Extractor{
		Owner:         a.owner(),
		Queue:         a.queue,
		Conversations: a.conversations,
		Saver:         a.saver(),
		Scrubber:      a.scrubber(),
		Searcher:      a.searcher(),
		Host:          a.host,
		Settings:      settings,
	}
}

// owner is the caller for learning, which no turn is behind.
func (a *agent) owner() sdk.Caller {
	return sdk.Caller{Agent: a.id, Owner: true, Audience: sdk.Direct, Via: sdk.ViaBackground}
}

// reach says how the host reaches a model, which does not change while it runs.
func (a *agent) reach(ctx context.Context) sdk.Reachable {
	if known := a.reached.Load(); known != nil {
		return *known
	}
	reachable, err := sdk.Reach.Call(ctx, a.host, a.owner(), sdk.None{})
	if err == nil {
		a.reached.Store(&reachable)
	}
	return reachable
}

func (a *agent) hasModel(ctx context.Context) bool {
	reachable := a.reach(ctx)
	return reachable.Agent() || reachable.Endpoint
}

func (a *agent) keeper() *upkeep.Keeper {
	return &upkeep.Keeper{
		Store:    a.store,
		Policy:   upkeep.Policy{DormantDays: a.config.DormantDays, ArchiveDays: a.config.ArchiveDays, MinEmotion: a.config.MinEmotionForget},
		OpenClaw: config.Paths{Root: a.env.Root, File: a.env.ConfigFile},
	}
}

func (a *agent) transfer() *transfer.Transfer {
	return &transfer.Transfer{Store: a.store, Conversations: a.conversations, Host: a.host}
}

func (a *agent) exchanger() *exchange.Exchanger {
	return &exchange.Exchanger{Store: a.store, Scrubber: a.scrubber(), Reviser: a.reviser()}
}

func (a *agent) importer() *importer.Importer {
	return &importer.Importer{Store: a.store, Conversations: a.conversations, Env: a.env}
}
