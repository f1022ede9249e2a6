// Package transfer writes memories out as JSON Lines, and reads them in again. Other tools' own files are for package importer.
package transfer

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ganglion/kit/durable"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/access"
	"ganglion/plugins/memory-system/internal/conversation"
	"ganglion/plugins/memory-system/internal/store"
	"ganglion/plugins/memory-system/internal/stored"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// Transfer serves one agent.
type Transfer struct {
	Store         *store.Store
	Conversations *conversation.Folder
	Host          sdk.Host
}

// Export implements api.Export. It gives all that is at the caller's home, superseded and P0 memories too, oldest first.
// It says so when it is not whole, since it would pass for a backup otherwise.
func (t *Transfer) Export(ctx context.Context, caller sdk.Caller, _ sdk.None) (api.Exported, error) {
	exported, err := access.Read(ctx, t.Store, caller, exportReadable)
	if !exported.Succeeded() {
		_, _ = sdk.Progress.Call(ctx, t.Host, caller, sdk.Notice{Text: leftOut(exported).In(caller.Lang)}) // The exit code says it too.
	}
	return exported, err
}

func leftOut(exported api.Exported) (warning lang.Text) {
	if len(exported.Locked) > 0 {
		warning = lang.T("Left out, because their key is missing: %s. Restore ganglion/keys/p0.age-key from a backup.",
			"以下记忆因找不到密钥而未导出：%s。请从备份恢复 ganglion/keys/p0.age-key。", strings.Join(exported.Locked, ", "))
	}
	for _, problem := range exported.Unread {
		warning = lang.Lines(warning, lang.T("Left out: %s", "未导出：%s", problem))
	}
	return warning
}

func exportReadable(view *access.View) (api.Exported, error) {
	var memories []api.Memory
	var locked []string
	scopes := stored.ScopesOf(view.Homes())
	err := view.Tx.Scan(func(ref search.Ref) bool { return slices.Contains(scopes, ref.Scope) }, func(entry stored.Entry) {
		// A model's export is nobody's explicit request for P0.
		if !view.AtHome(entry) || entry.Privacy == api.P0 && view.Caller.Author() == sdk.Model {
			return
		}
		memory, ok := view.ShowQuoted(entry, access.Asked)
		memory.Cues = entry.Cues
		switch {
		case !ok:
		case view.Tx.Unseal(entry).Locked:
			locked = append(locked, entry.ID)
		default:
			memories = append(memories, memory)
		}
	})
	if err != nil {
		return api.Exported{}, err
	}
	slices.SortStableFunc(memories, func(a, b api.Memory) int { return cmp.Compare(a.Time.Unix(), b.Time.Unix()) })
	lines, err := durable.EncodeLines(memories...)
	exported := api.Exported{Count: len(memories), Locked: locked, Lines: string(lines)}
	if view.Caller.OwnerInPrivate() {
		inspector := view.Tx.Inspect()
		exported.Unread = inspector.Problems(inspector.Flaws(), view.Caller.Lang)
	}
	return exported, err
}
