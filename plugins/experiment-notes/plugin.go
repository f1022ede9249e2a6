// Package notes is the experiment-notes plugin: it learns from the agent's commands, and hands over a fix when its error returns.
package notes

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"ganglion/plugins/experiment-notes/api"
	"ganglion/plugins/experiment-notes/internal/advice"
	"ganglion/plugins/experiment-notes/internal/catalog"
	"ganglion/plugins/experiment-notes/internal/gitsync"
	"ganglion/plugins/experiment-notes/internal/importer"
	"ganglion/plugins/experiment-notes/internal/store"
	"ganglion/plugins/experiment-notes/internal/watch"
	memory "ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// New returns the plugin.
func New() sdk.Plugin {
	return sdk.Define(sdk.Definition[Config, *service]{
		ID:     "experiment-notes",
		Groups: map[string]string{"notes": "What was tried before, what failed and what fixed it"},
		Calls:  []string{memory.Exchange.Name, sdk.Embed.Name, sdk.Progress.Name},
		Start:  start,
		Slash: []sdk.Slash{
			{Name: "notes", Op: api.Search.Name, Summary: lang.T("Search past failures and fixes", "搜索以往的失败和修复办法")},
			{Name: "lessons", Op: api.Lessons.Name, Summary: lang.T("List the lessons learned", "列出经验教训")},
		},
		Data: []string{"memory/experiments"},
		Handlers: []sdk.Handler[*service]{
			inStore(api.Log, catalog.Log),
			sdk.Handle(api.Search, (*service).search),
			sdk.Handle(api.Similar, (*service).similar),
			inStore(api.Lessons, catalog.Lessons),
			inStore(api.Stats, catalog.Stats),
			inStore(api.Distill, catalog.Distill),
			inStore(api.Match, advice.Match),
			sdk.Handle(api.Observe, (*service).observe),
			inStore(api.Prune, catalog.Prune),
			inStore(api.Share, catalog.Share),
			inStore(api.Restore, catalog.Restore),
			sdk.Handle(api.Forget, (*service).forget),
			sdk.Handle(api.Sync, (*service).sync),

			sdk.Handle(sdk.OnHeard, (*service).onHeard).IfUnanswered(),
			sdk.Handle(sdk.OnPrompt, (*service).onPrompt),
			sdk.Handle(sdk.OnToolResult, (*service).onToolResult),
			sdk.Handle(sdk.OnSessionEnd, (*service).onSessionEnd),
			sdk.Handle(sdk.OnForget, (*service).onForget),
			sdk.Handle(sdk.OnSettle, (*service).onSettle),
			sdk.Handle(sdk.OnEmbed, (*service).onEmbed),
			sdk.Handle(sdk.OnImport, (*service).onImport),
			sdk.Handle(sdk.OnCheckup, (*service).onCheckup),
		},
	})
}

type service struct {
	config Config
	host   sdk.Host

	notes    *store.Store
	watcher  *watch.Watcher
	searcher catalog.Searcher
	syncer   gitsync.Syncer
	importer importer.Importer
}

func start(env sdk.Env, config Config, host sdk.Host) (*service, error) {
	zone, err := env.Location()
	notes := store.Open(env.Root, env.Embedder)
	return &service{
		config:   config,
		host:     host,
		notes:    notes,
		watcher:  watch.New(notes, watch.Options{Capture: config.AutoCapture, Deliver: config.Deliver}),
		searcher: catalog.Searcher{Notes: notes, Host: host},
		syncer:   gitsync.Syncer{Notes: notes, Host: host, ConfiguredRemote: config.SyncRemote},
		importer: importer.Importer{Notes: notes, Zone: zone},
	}, err
}

// inStore binds an operation that needs only the store. Unless the operation is read-only, it runs under the write lock.
func inStore[In, Out any](op sdk.Op[In, Out], run func(*store.Tx, sdk.Caller, In) (Out, error)) sdk.Handler[*service] {
	return sdk.Handle(op, func(s *service, ctx context.Context, caller sdk.Caller, in In) (out Out, err error) {
		enter := s.notes.Write
		if op.ReadOnly {
			enter = s.notes.Read
		}
		err = enter(ctx, func(tx *store.Tx) (err error) {
			out, err = run(tx, caller, in)
			return err
		})
		return out, err
	})
}

func (s *service) search(ctx context.Context, caller sdk.Caller, in api.SearchInput) (api.Notes, error) {
	return s.searcher.Search(ctx, caller, in)
}

func (s *service) similar(ctx context.Context, caller sdk.Caller, in api.SimilarInput) (api.Notes, error) {
	return s.searcher.Similar(ctx, caller, in)
}

// observe treats a command as the hook does.
func (s *service) observe(ctx context.Context, caller sdk.Caller, in api.ObserveInput) (api.Observed, error) {
	if (strings.TrimSpace(in.Cmd) == "") == (in.Edited == "") {
		return api.Observed{}, sdk.Fail(sdk.InvalidInput,
			lang.T("it takes a command or an edit, one at a time", "每次只能报告一条命令或一次修改"),
			lang.T("Give --cmd with --exit-code and --output, or --edited with --change.", "请给出 --cmd、--exit-code 和 --output，或 --edited 和 --change。"))
	}
	result := sdk.ToolResult{Command: in.Cmd, Output: in.Output, Edited: in.Edited, Change: in.Change, NoExitCode: in.ExitCode == nil}
	if in.ExitCode != nil {
		result.ExitCode = *in.ExitCode
	}
	result.Dir = cmp.Or(in.Dir, caller.Dir)
	if in.Dir != "" && !filepath.IsAbs(in.Dir) {
		result.Dir = filepath.Join(caller.Dir, in.Dir)
	}
	caller.Session = cmp.Or(in.Session, caller.Session)
	hint, err := s.watcher.Ran(ctx, caller, result)
	return api.Observed{Hint: hint}, err
}

func (s *service) forget(ctx context.Context, caller sdk.Caller, in api.IDInput) (api.Forgotten, error) {
	err := s.notes.Write(ctx, func(tx *store.Tx) error { return catalog.Delete(ctx, tx, caller, in.ID) })
	return api.Forgotten{Forgotten: []string{in.ID}, StillIn: s.syncer.LastRemote()}, err
}

func (s *service) sync(ctx context.Context, caller sdk.Caller, in api.SyncInput) (api.Synced, error) {
	return s.syncer.Sync(ctx, caller, in)
}
