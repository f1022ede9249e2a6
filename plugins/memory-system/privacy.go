package memory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ganglion/kit/redact"
	"ganglion/kit/search"
	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/store"
	"ganglion/sdk"
	"ganglion/sdk/lang"
)

// purpose is why a memory is being read.
type purpose int

const (
	// asked is a request for particular memories, by words or id. Only it reaches P0.
	asked purpose = iota
	browsing
	injecting
)

// reaches is the privacy table. Every read passes through it twice: on the
// index's labels, and in show on the record itself.
func (v *visit) reaches(atHome bool, label store.Label, why purpose) bool {
	if why == injecting && (label.Has(store.IsUnconfirmed|store.IsWorkspace) || v.caller.Owner && !label.Has(store.IsByOwner)) {
		return false
	}
	switch label.Privacy() {
	case api.P0:
		return atHome && why == asked
	case api.P2, api.P3:
		return atHome || v.caller.InGroup()
	case api.P4:
		return true
	default:
		return atHome
	}
}

// sees filters on the index alone.
func (v *visit) sees(why purpose) func(search.Facets) bool {
	home := v.caller.Home()
	scope := store.ScopeOf(home)
	return func(facets search.Facets) bool {
		return v.reaches(home != "" && facets.Scope == scope, store.Label(facets.Label), why)
	}
}

const (
	hotWeight     = 1.25
	dormantWeight = 0.85
)

// view is the current memories that the caller may see, weighed by tier.
func (v *visit) view(why purpose) search.View {
	sees := v.sees(why)
	return search.View{
		Key: fmt.Sprint(v.caller.Home(), v.caller.Owner, v.caller.InGroup(), why),
		Weight: func(facets search.Facets) float32 {
			switch label := store.Label(facets.Label); {
			case label.Has(store.IsSuperseded) || !sees(facets):
				return 0
			case label.Has(store.IsHot):
				return hotWeight
			case label.Has(store.IsDormant):
				return dormantWeight
			}
			return 1
		},
	}
}

func (v *visit) atHome(entry store.Entry) bool { return entry.Home == v.caller.Home() }

func (v *visit) mayRead(entry store.Entry, why purpose) bool {
	return !entry.Outdated && v.reaches(v.atHome(entry), store.Label(entry.Facets().Label), why) && (entry.Privacy != api.P0 || entry.By() == v.caller.Person())
}

// show is the only way from a record to a caller.
func (v *visit) show(entry store.Entry, why purpose) (api.Memory, bool) {
	if !v.mayRead(entry, why) {
		return api.Memory{}, false
	}
	entry = v.store.Unseal(entry)
	memory := api.Memory{
		ID: entry.ID, Text: entry.Text, Time: entry.Time.In(v.zone), Type: entry.Type, Tags: append([]string{}, entry.Tags...),
		Emotion: entry.Weight(), Important: entry.Important, Privacy: entry.Privacy, Origin: entry.Origin, Tier: entry.Tier,
		Status: cmp.Or(entry.Status, api.Active), SupersededBy: entry.SupersededBy, Unconfirmed: entry.Unconfirmed,
		By: v.authorOf(entry), Speaker: entry.Speaker, Session: entry.Session,
	}
	if entry.Locked {
		memory.Text = lang.T("(locked: its key is missing)", "（已锁定：找不到密钥）").In(v.caller.Lang)
	}
	if entry.Tier == api.Workspace {
		memory.File = v.store.WorkspacePath(entry)
	}
	if !v.atHome(entry) {
		memory.Session = ""
	}
	if v.masked(entry) {
		memory.Text, memory.Speaker = redact.Details(memory.Text), redact.Details(memory.Speaker)
		// A day that is masked in the text must not show beside it.
		memory.Tags = slices.DeleteFunc(memory.Tags, func(tag string) bool { return strings.HasPrefix(tag, api.TagDate) })
		for i, tag := range memory.Tags {
			memory.Tags[i] = redact.Details(tag)
		}
	}
	return memory, true
}

// authorOf is "" for the caller's own. A sender's id can be a phone number, so only the owner and the sender's own group see it.
func (v *visit) authorOf(entry store.Entry) string {
	author := entry.By()
	switch {
	case author == v.caller.Person():
		return ""
	case author == sdk.OwnerKey:
		return author
	case v.caller.OwnerInPrivate() || v.atHome(entry):
		return sdk.AddressOf(author)
	}
	return api.Someone
}

func (v *visit) masked(entry store.Entry) bool { return entry.Privacy == api.P2 && !v.atHome(entry) }

func (v *visit) showAll(entries []store.Entry, why purpose) []api.Memory {
	memories := []api.Memory{}
	for _, entry := range entries {
		if memory, ok := v.show(entry, why); ok {
			memories = append(memories, memory)
		}
	}
	return memories
}

// wrote reports whether the caller may change a record: its author, at its home.
func (v *visit) wrote(entry store.Entry) bool {
	return v.atHome(entry) && entry.By() == v.caller.Person() && entry.Tier != api.Workspace
}

// mayForget also lets the owner remove what others have put within the owner's sight.
func (v *visit) mayForget(entry store.Entry) bool {
	return v.wrote(entry) || v.caller.Owner && entry.By() != sdk.OwnerKey && v.mayRead(entry, asked)
}

// byID gives the record with an id that the caller may read, unsealed. To them, any other does not exist.
func (v *visit) byID(id string) (store.Entry, error) {
	entries, err := v.store.ByID(id)
	if err != nil {
		return store.Entry{}, err
	}
	at := slices.IndexFunc(entries, func(entry store.Entry) bool {
		return v.mayRead(entry, asked) && (entry.Status != api.Superseded || v.atHome(entry))
	})
	if at < 0 {
		return store.Entry{}, unknownID(id)
	}
	return v.store.Unseal(entries[at]), nil
}

func unknownID(id string) error {
	return sdk.Fail(sdk.NotFound, lang.T("there is no memory %q here", "这里没有编号为 %q 的记忆", lang.Clip(id, 60)), lang.T("A search shows each memory's id.", "搜索结果中会显示每条记忆的编号。"))
}

// ownByID is byID for a record that the caller is about to change.
func (v *visit) ownByID(id string) (store.Entry, error) {
	entry, err := v.byID(id)
	switch {
	case err != nil:
		return entry, err
	case !v.wrote(entry):
		return entry, sdk.Fail(sdk.Denied, lang.T("only its author can change %s, in the chat where it was saved", "只有作者本人才能在保存它的对话里修改 %s", id), lang.T("Ask them to.", "请让对方来操作。"))
	case entry.Locked:
		return entry, sdk.Fail(sdk.Storage, lang.T("%s is encrypted, and its key is missing", "%s 已加密，但找不到密钥", id), lang.T("Restore ganglion/keys/p0.age-key from a backup.", "请从备份恢复 ganglion/keys/p0.age-key。"))
	}
	return entry, nil
}

// mayKeep refuses a caller whose words must not be stored, or could not be given back to them alone.
func (v *visit) mayKeep() error {
	switch {
	case v.caller.Incognito:
		return sdk.Fail(sdk.Denied, lang.T("nothing is saved from an incognito session", "无痕会话中不会保存任何内容"), lang.T("Say it again in an ordinary chat.", "请在普通对话中再说一次。"))
	case v.caller.Home() == "" || v.caller.Person() == "":
		return sdk.Fail(sdk.Denied, lang.T("it is not known whose memory this would be", "无法确定这条记忆属于谁"), lang.T("Save it from a chat or a terminal.", "请在聊天或终端中保存。"))
	}
	return nil
}
