package memory

import (
	"fmt"
	"strings"
	"testing"

	"ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

// TestThePrivacyTable tries every author, level, reader and path.
func TestThePrivacyTable(t *testing.T) {
	otherGroup, otherChannel := sdktest.GuestInGroup, stranger
	otherGroup.Chat, otherChannel.Channel = "-2", "slack"
	authors := []sdk.Caller{owner, stranger, sdktest.OwnerInGroup, sdktest.GuestInGroup}
	readers := append([]sdk.Caller{otherGroup, otherChannel, {}, {Owner: true}, {Audience: sdk.Background}}, authors...)
	r := newRig(t)
	r.Write("workspace/MEMORY.md", "- workspace note on the zebra\n")
	for a, author := range authors {
		for level := range 5 {
			topic := fmt.Sprintf("topic%c%c", 'a'+a, 'a'+level)
			privacy := api.Privacy(fmt.Sprint("P", level))
			in := api.SaveInput{Text: topic + " payload 90417", Privacy: privacy, Tags: []string{"x"}, Important: true}
			id := sdktest.Must(r.Rig, api.Save, author, in).ID
			for _, reader := range readers {
				atHome := reader.Home() == author.Home()
				byLevel := level == 4 || level >= 2 && reader.InGroup() || atHome && (level > 0 || reader.Person() == author.Person())
				// The owner has spoken in the group, so their direct chat searches it. Lists leave it out.
				asMember := reader.OwnerInPrivate() && author.InGroup() && level > 0
				onRequest := byLevel || asMember
				listed := byLevel && level > 0
				// What another person says of themselves is no answer to the owner's question about their own things.
				isOwn := atHome || author.Owner || !reader.OwnerInPrivate()
				history, _ := api.History.Call(t.Context(), r, reader, api.HistoryInput{ID: id})
				lookup := sdk.Op[sdk.Lookup, sdk.Passages]{Name: "event.search"}
				for path, read := range map[string]struct {
					allowed bool
					got     any
				}{
					"search":   {onRequest, r.search(reader, topic)},
					"recall":   {onRequest && isOwn, r.Say(reader, "do you remember "+topic+"?").Reply},
					"history":  {onRequest, texts(history.Versions)},
					"export":   {onRequest && atHome, r.export(reader)},
					"tag":      {listed, sdktest.Must(r.Rig, api.Search, reader, api.SearchInput{Tag: "x", Limit: 99})},
					"today":    {listed, sdktest.Must(r.Rig, api.Today, reader, api.ListInput{})},
					"longterm": {listed, sdktest.Must(r.Rig, api.Longterm, reader, api.LongtermInput{})},
					"overview": {listed && isOwn, r.Say(reader, "What do you remember?").Reply},
					"lookup":   {listed, sdktest.Must(r.Rig, lookup, reader, sdk.Lookup{Query: topic})},
					"by id":    {listed, sdktest.Must(r.Rig, lookup, reader, sdk.Lookup{ID: id})},
					"injection": {(listed || asMember) && reader.Audience != sdk.Background && (author.Owner || !reader.Owner),
						r.Say(reader, "what is my "+topic).Context},
				} {
					got, masked := fmt.Sprint(read.got), level == 2 && !atHome && !asMember
					if strings.Contains(got, topic+" payload") != read.allowed ||
						strings.Contains(got, topic+" payload 90417") != (read.allowed && !masked) {
						t.Errorf("%s of P%d by %+v for %+v: allowed %v, got %s", path, level, author, reader, read.allowed, got)
					}
				}
				_, err := api.Share.Call(t.Context(), r, reader, api.ShareInput{IDInput: api.IDInput{ID: id}, Privacy: privacy})
				if (err == nil) != (atHome && reader.Person() == author.Person()) {
					t.Errorf("share of P%d by %+v for %+v: %v", level, author, reader, err)
				}
			}
		}
	}
	for _, reader := range readers {
		reader.Workspace = r.inWorkspace().Workspace
		sdktest.Equal(t, len(r.search(reader, "zebra")) > 0, reader.OwnerInPrivate())
	}
}

func TestOthersCannotForgetOrProbe(t *testing.T) {
	r := newRig(t)
	private, shared := r.save("我的工号是 0042"), r.save("值班电话 13800138000", api.SaveInput{Privacy: api.P2})
	for _, caller := range []sdk.Caller{stranger, sdktest.GuestInGroup, sdktest.OwnerInGroup} {
		for query, absent := range map[string]string{private: "m_aaaaaaaaaa", shared: "m_aaaaaaaaaa", "工号": "车位", "值班电话": "机房钥匙"} {
			answer := func(query string) string {
				return strings.ReplaceAll(sdktest.Must(r.Rig, api.Forget, caller, api.ForgetInput{Query: query}).Render("en"), query, "")
			}
			sdktest.Equal(t, answer(query), answer(absent))
		}
		sdktest.Equal(t, r.search(caller, "13800138000"), nil)
		sdktest.Refused(r.Rig, sdk.Denied, api.Cleanup, caller, api.CleanupInput{})
		sdktest.Refused(r.Rig, sdk.Denied, api.Import, caller, api.ImportInput{File: "x"})
	}
	r.Say(stranger, "记住 我的工号是 0099")
	sdktest.Equal(t, r.current(), []string{"值班电话 13800138000", "我的工号是 0042"})
	sdktest.Equal(t, r.search(sdk.Caller{Owner: true, Audience: sdk.Direct, Agent: "other"}, "工号"), nil)

	r.Say(sdktest.GuestInGroup, "记住 买茶叶请找我")
	holds(t, r.Say(sdktest.OwnerInGroup, "忘记 买茶叶").Reply, "已忘记")
	sdktest.Refused(r.Rig, sdk.Denied, api.Save, sdk.Caller{}, api.SaveInput{Text: "whose?"})
}
