package memory

import (
	"ganglion/kit/config"
	"ganglion/kit/digest"
	"ganglion/plugins/memory-system/internal/chat"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/exchange"
	"ganglion/plugins/memory-system/internal/forget"
	"ganglion/plugins/memory-system/internal/importer"
	"ganglion/plugins/memory-system/internal/inject"
	"ganglion/plugins/memory-system/internal/learn"
	"ganglion/plugins/memory-system/internal/links"
	"ganglion/plugins/memory-system/internal/recall"
	"ganglion/plugins/memory-system/internal/revise"
	"ganglion/plugins/memory-system/internal/save"
	"ganglion/plugins/memory-system/internal/scrub"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/transfer"
	"ganglion/plugins/memory-system/internal/upkeep"
	"ganglion/sdk"
)

// agent is one agent's memory. Its methods put together the parts that do the work, which keep nothing between calls.
type agent struct {
	store         *store.Store
	conversations *conversation.Folder
	host          sdk.Host
	env           sdk.Env
	config        Config
}

// openAgent touches no file.
func (s *service) openAgent(id string) *agent {
	dir := s.env.AgentDir(id, "memory")
	conversations := conversation.Open(dir, digest.Open(s.env.Root))
	options := store.Options{Dir: dir, Root: s.env.Root, Embedder: s.env.Embedder, Zone: s.zone, Upgrade: conversations.Upgrade}
	return &agent{store: store.Open(options), conversations: conversations, host: s.host, env: s.env, config: s.config}
}

func (a *agent) scrubber() *scrub.Scrubber {
	return &scrub.Scrubber{Store: a.store, Conversations: a.conversations, Host: a.host}
}

func (a *agent) saver() *save.Saver {
	return &save.Saver{Store: a.store, Conversations: a.conversations, Scrubber: a.scrubber()}
}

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
	return &inject.Injector{Searcher: a.searcher(), Conversations: a.conversations, Characters: a.config.InjectCharacters}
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
		Host:          a.host,
	}
}

func (a *agent) learner() *learn.Learner {
	settings := learn.Settings(a.config.AutoSave)
	return &learn.Learner{Conversations: a.conversations, Saver: a.saver(), Scrubber: a.scrubber(), Settings: settings}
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
