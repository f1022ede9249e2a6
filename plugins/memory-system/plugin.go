// Package memory is the memory-system plugin: it keeps what people ask it to, and brings it back when it bears on a turn.
package memory

import (
	"context"
	"errors"
	"sync"
	"time"

	"ganglion/kit/vector"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Config is the plugin's section of the config.
type Config struct {
	DormantDays      int      `json:"dormant_days,omitempty" jsonschema:"minimum=1,maximum=36500,default=30" jsonschema_description:"Days without use after which cleanup marks a low-emotion memory dormant."`
	ArchiveDays      int      `json:"archive_days,omitempty" jsonschema:"minimum=1,maximum=36500,default=90" jsonschema_description:"Days without use after which cleanup archives a memory that is not important."`
	MinEmotionForget float64  `json:"min_emotion_forget,omitempty" jsonschema:"minimum=0,maximum=1,default=0.3" jsonschema_description:"Emotional weight under which a memory can go dormant."`
	InjectCharacters int      `json:"inject_characters,omitempty" jsonschema:"minimum=0,maximum=2000,default=2000" jsonschema_description:"The most that is attached to one turn; 0 attaches nothing."`
	FollowLinks      bool     `json:"follow_links,omitempty" jsonschema:"default=true" jsonschema_description:"Let a search follow a shared name or thing to a memory that has the rest of the question."`
	AutoSave         AutoSave `json:"auto_save,omitempty" jsonschema_description:"What is saved from direct chats without being asked."`
}

// AutoSave switches each kind of automatic saving.
type AutoSave struct {
	Enabled             bool `json:"enabled,omitempty" jsonschema:"default=true" jsonschema_description:"false turns off all of the below."`
	BootstrapComplete   bool `json:"bootstrap_complete,omitempty" jsonschema:"default=true" jsonschema_description:"The agent's identity, when its first-run set-up ends."`
	PreferenceSet       bool `json:"preference_set,omitempty" jsonschema:"default=true" jsonschema_description:"A preference stated in passing."`
	ImportantEvent      bool `json:"important_event,omitempty" jsonschema:"default=true" jsonschema_description:"A life event, an allergy, or what the user marks as important."`
	ConversationSummary bool `json:"conversation_summary,omitempty" jsonschema:"default=true" jsonschema_description:"The user's main points, when a conversation ends, resets or is compacted."`
}

// New returns the plugin.
func New() sdk.Plugin {
	return sdk.Define(sdk.Definition[Config, *service]{
		ID:     "memory-system",
		Groups: map[string]string{"memory": "The user's lasting memory"},
		Calls:  []string{sdk.Progress.Name, sdk.Embed.Name, sdk.Erase.Name},
		Start:  start,
		Slash:  slashCommands,
		Data:   []string{"ganglion/agents/{agent}/memory"},
		Handlers: []sdk.Handler[*service]{
			sdk.Handle(api.Save, (*service).saveDated),
			sdk.Handle(api.Search, (*service).search),
			recalls(api.Browse, func(_ *visit, in api.BrowseInput) string { return in.Query }, (*visit).browse),
			reads(api.Related, (*visit).related),
			reads(api.Graph, (*visit).graph),
			reads(api.Today, (*visit).today),
			reads(api.Recent, (*visit).recent),
			reads(api.ListPreferences, (*visit).preferences),
			reads(api.Longterm, (*visit).longterm),
			reads(api.Overview, (*visit).overview),
			writes(api.Correct, (*visit).correct),
			writes(api.Share, (*visit).share),
			writes(api.Forget, (*visit).forget),
			writes(api.Topics, (*visit).topics),
			writes(api.Overflow, (*visit).overflow),
			reads(api.History, (*visit).history),
			writes(api.Undo, (*visit).undo),
			writes(api.Archive, (*visit).archive),
			reads(api.Stats, (*visit).stats),
			visits(api.Cleanup, (*visit).cleanup),
			visits(api.Import, (*visit).importFile),
			sdk.Handle(api.Export, (*service).export),
			visits(api.Exchange, (*visit).exchange),

			sdk.Handle(sdk.OnMessage, (*service).onMessage),
			// Last, because it can fill whatever budget the others leave.
			recalls(sdk.OnPrompt, (*visit).promptQuery, (*visit).onPrompt).At(100),
			sdk.Handle(sdk.OnSessionEnd, (*service).onSessionEnd),
			recalls(sdk.OnSearch, func(_ *visit, in sdk.Lookup) string { return in.Query }, (*visit).onSearch),
			sdk.Handle(sdk.OnEmbed, (*service).onEmbed),
			writes(sdk.OnSettle, (*visit).onSettle),
			reads(sdk.OnCheckup, (*visit).onCheckup),
			sdk.Handle(sdk.OnImport, (*service).onImport),
		},
	})
}

type service struct {
	env    sdk.Env
	config Config
	host   sdk.Host
	zone   *time.Location

	mu     sync.Mutex
	stores map[string]*store.Store // By agent.
}

func start(env sdk.Env, config Config, host sdk.Host) (*service, error) {
	zone, err := env.Location()
	return &service{env: env, config: config, host: host, zone: zone, stores: map[string]*store.Store{}}, err
}

func (s *service) Close() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, open := range s.stores {
		err = errors.Join(err, open.Close())
	}
	return err
}

// visit is one call: a caller, at their agent's store.
type visit struct {
	*service
	ctx    context.Context
	caller sdk.Caller
	store  *store.Store
	now    time.Time
	sense  vector.Vector // Of the query, once ponder has got it.
	// patience, if set, is how long to wait for the store.
	patience time.Duration
	// erasures are what the other plugins have yet to hear of, and left is where the words stay.
	erasures []sdk.Erasure
	left     sdk.Leftovers
}

func (s *service) visit(ctx context.Context, caller sdk.Caller) *visit {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stores[caller.Agent] == nil {
		dir := s.env.AgentDir(caller.Agent, "memory")
		s.stores[caller.Agent] = store.Open(store.Options{Dir: dir, Root: s.env.Root, Embedder: s.env.Embedder, Zone: s.zone, Upgrade: conversationsIn(dir).upgrade})
	}
	return &visit{service: s, ctx: ctx, caller: caller, store: s.stores[caller.Agent], now: time.Now().In(s.zone).Truncate(time.Second)}
}

// access is store.Store's Read or Write.
type access func(*store.Store, context.Context, func() error) error

func within[In, Out any](v *visit, enter access, method func(*visit, In) (Out, error), in In) (out Out, err error) {
	waiting, cancel := context.WithCancel(v.ctx)
	if v.patience > 0 {
		defer time.AfterFunc(v.patience, cancel).Stop()
	}
	defer cancel()
	err = enter(v.store, waiting, func() (err error) {
		v.erasures, v.left = nil, sdk.Leftovers{} // The store repeats a call that met a stale index.
		out, err = method(v, in)
		return err
	})
	if errors.Is(err, context.Canceled) && v.ctx.Err() == nil {
		return out, errBusy()
	}
	if err != nil {
		return out, err
	}
	left := v.announce()
	if result, ok := any(&out).(interface{ Include(sdk.Leftovers) }); ok {
		result.Include(left)
	}
	return out, nil
}

func errBusy() error {
	return sdk.Fail(sdk.Timeout, lang.T("other work is holding the memories", "记忆库正被其他工作占用"), lang.T("Please say it again in a moment.", "请稍后再说一次。"))
}

// visits is for an operation that enters the store by itself.
func visits[In, Out any](op sdk.Op[In, Out], method func(*visit, In) (Out, error)) sdk.Handler[*service] {
	return sdk.Handle(op, func(s *service, ctx context.Context, caller sdk.Caller, in In) (Out, error) {
		return method(s.visit(ctx, caller), in)
	})
}

func handle[In, Out any](op sdk.Op[In, Out], enter access, method func(*visit, In) (Out, error)) sdk.Handler[*service] {
	return sdk.Handle(op, func(s *service, ctx context.Context, caller sdk.Caller, in In) (Out, error) {
		return within(s.visit(ctx, caller), enter, method, in)
	})
}

func reads[In, Out any](op sdk.Op[In, Out], method func(*visit, In) (Out, error)) sdk.Handler[*service] {
	return handle(op, (*store.Store).Read, method)
}

func writes[In, Out any](op sdk.Op[In, Out], method func(*visit, In) (Out, error)) sdk.Handler[*service] {
	return handle(op, (*store.Store).Write, method)
}
