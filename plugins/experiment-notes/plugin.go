// Package notes is the experiment-notes plugin: it learns from the agent's commands, and hands over a fix when its error returns.
package notes

import (
	"context"
	"errors"
	"sync"
	"time"

	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/book"
	memory "ganglion/plugins/memory-system/api"
	"ganglion/sdk"
)

// Config is the plugin's section of the config.
type Config struct {
	AutoCapture bool   `json:"auto_capture,omitempty" jsonschema:"default=true" jsonschema_description:"Write notes from the agent's commands and the owner's corrections."`
	Deliver     bool   `json:"deliver,omitempty" jsonschema:"default=true" jsonschema_description:"Add fixes to tool results, and lessons to turns."`
	SyncRemote  string `json:"sync_remote,omitempty" jsonschema_description:"The git remote for ganglion sync."`
}

// New returns the plugin.
func New() sdk.Plugin {
	return sdk.Define(sdk.Definition[Config, *service]{
		ID:     "experiment-notes",
		Groups: map[string]string{"notes": "What was tried before, what failed and what fixed it"},
		Calls:  []string{memory.Exchange.Name, sdk.Embed.Name, sdk.Progress.Name},
		Start: func(env sdk.Env, config Config, host sdk.Host) (*service, error) {
			zone, err := env.Location()
			return &service{config: config, host: host, zone: zone, book: book.Open(env.Root, env.Embedder), watches: map[string]*watch{}}, err
		},
		Slash: slashCommands,
		Data:  []string{"memory/experiments"},
		Handlers: []sdk.Handler[*service]{
			handle(api.Log, (*book.Book).Write, (*service).log),
			sdk.Handle(api.Search, (*service).search),
			sdk.Handle(api.Similar, (*service).similar),
			handle(api.Lessons, (*book.Book).Read, (*service).lessons),
			handle(api.Stats, (*book.Book).Read, (*service).stats),
			handle(api.Distill, (*book.Book).Write, (*service).distill),
			handle(api.Match, (*book.Book).Read, (*service).match),
			handle(api.Prune, (*book.Book).Write, (*service).prune),
			handle(api.Share, (*book.Book).Write, (*service).share),
			handle(api.Restore, (*book.Book).Write, (*service).restore),
			handle(api.Forget, (*book.Book).Write, (*service).forget),
			sdk.Handle(api.Sync, (*service).sync),

			sdk.Handle(sdk.OnMessage, (*service).onMessage).At(10),
			sdk.Handle(sdk.OnPrompt, (*service).onPrompt),
			sdk.Handle(sdk.OnToolResult, (*service).onToolResult),
			sdk.Handle(sdk.OnSessionEnd, (*service).onSessionEnd),
			sdk.Handle(sdk.OnForget, (*service).onForget),
			handle(sdk.OnSettle, (*book.Book).Write, (*service).onSettle),
			sdk.Handle(sdk.OnEmbed, (*service).onEmbed),
			sdk.Handle(sdk.OnImport, (*service).onImport),
			handle(sdk.OnCheckup, (*book.Book).Read, (*service).onCheckup),
		},
	})
}

type service struct {
	config Config
	host   sdk.Host
	zone   *time.Location
	book   *book.Book

	mu      sync.Mutex
	watches map[string]*watch // By agent and session.
}

// Close writes down the failures that nothing has fixed.
func (s *service) Close() (err error) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, w := range s.watches {
		err = errors.Join(err, w.finish(ctx))
	}
	return err
}

// handle runs a method inside the book's Read or Write.
func handle[In, Out any](op sdk.Op[In, Out], enter func(*book.Book, context.Context, func() error) error, method func(*service, sdk.Caller, In) (Out, error)) sdk.Handler[*service] {
	return sdk.Handle(op, func(s *service, ctx context.Context, caller sdk.Caller, in In) (out Out, err error) {
		err = enter(s.book, ctx, func() (err error) {
			out, err = method(s, caller, in)
			return err
		})
		return out, err
	})
}
