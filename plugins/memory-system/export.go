package memory

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ganglion/kit/durable"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// export gives all that is at the caller's home, superseded and P0 memories too, oldest first.
// It says so when it is not whole, since it would pass for a backup otherwise.
func (s *service) export(ctx context.Context, caller sdk.Caller, none sdk.None) (api.Exported, error) {
	exported, err := within(s.visit(ctx, caller), (*store.Store).Read, (*visit).exportReadable, none)
	var warning lang.Text
	if len(exported.Locked) > 0 {
		warning = lang.T("Left out, because their key is missing: %s. Restore ganglion/keys/p0.age-key from a backup.",
			"以下记忆因找不到密钥而未导出：%s。请从备份恢复 ganglion/keys/p0.age-key。", strings.Join(exported.Locked, ", "))
	}
	for _, problem := range exported.Unread {
		warning = lang.Lines(warning, lang.T("Left out: %s", "未导出：%s", problem))
	}
	if !exported.Succeeded() {
		_, _ = sdk.Progress.Call(ctx, s.host, caller, sdk.Notice{Text: warning.In(caller.Lang)}) // The exit code says it too.
	}
	return exported, err
}

func (v *visit) exportReadable(sdk.None) (api.Exported, error) {
	var memories []api.Memory
	var locked []string
	scope := store.ScopeOf(v.caller.Home())
	err := v.store.Scan(func(ref search.Ref) bool { return ref.Scope == scope }, func(entry store.Entry) {
		// A model's export is nobody's explicit request for P0.
		if !v.atHome(entry) || entry.Privacy == api.P0 && v.caller.FromModel() {
			return
		}
		if memory, ok := v.show(entry, asked); ok && v.store.Unseal(entry).Locked {
			locked = append(locked, entry.ID)
		} else if ok {
			memories = append(memories, memory)
		}
	})
	if err != nil {
		return api.Exported{}, err
	}
	slices.SortStableFunc(memories, func(a, b api.Memory) int { return cmp.Compare(a.Time.Unix(), b.Time.Unix()) })
	lines, err := durable.EncodeLines(memories...)
	exported := api.Exported{Count: len(memories), Locked: locked, Lines: string(lines)}
	if v.caller.OwnerInPrivate() {
		exported.Unread = v.problemsOf(v.store.Flaws())
	}
	return exported, err
}
