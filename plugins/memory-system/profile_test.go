package memory

import (
	"fmt"
	"strings"
	"testing"

	"ganglion/plugins/memory-system/api"
	"ganglion/sdk/sdktest"
)

const unrelated = "帮我写一个快速排序"

func TestTheProfileRidesInItsPersonsDirectChatAlone(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Say(owner, "记住 我女儿对青霉素过敏")
	r.save("the boiler's stopcock is under the stairs", api.SaveInput{Important: true, Privacy: api.P3})
	r.importLines(`{"text": "My name is Yiran", "core": true}`, `{"text": "the printer is upstairs"}`)
	r.Say(owner, unrelated)
	attached := r.Say(owner, "医生开了阿莫西林，能吃吗").Context
	holds(t, attached, "青霉素", "stopcock", "Yiran")
	lacks(t, attached, "printer")
	sdktest.Equal(t, r.Say(owner, "好的").Context, "")
	sdktest.Equal(t, r.Say(stranger, unrelated).Context, "")
	sdktest.Equal(t, r.Say(sdktest.OwnerInGroup, unrelated).Context, "")
	holds(t, r.export(owner), `"core":true`)
}

func TestTheProfileIsShownAndChangedByChat(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.save("我对花生过敏")
	id := r.save("I play the erhu")
	holds(t, r.Say(owner, "我的档案").Reply, "1. 我对花生过敏")
	lacks(t, r.Say(owner, "把 1 移出档案").Reply, "花生")
	holds(t, r.Say(owner, "add "+id+" to my profile").Reply, "erhu")
	r.Say(owner, unrelated)
	attached := r.Say(owner, unrelated).Context
	holds(t, attached, "erhu")
	lacks(t, attached, "花生")
	holds(t, r.search(owner, "花生"), "过敏")
	sdktest.Equal(t, r.Say(owner, "add a photo to my profile").Handled, false)
}

func TestNoRuleStopsApplyingUnsaid(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Say(owner, "我的偏好是 绝对不要替我发任何邮件")
	refused := ""
	for i := 0; refused == ""; i++ {
		rule := fmt.Sprintf("in report %d %s", i, strings.Repeat("the totals come first and ", 4))
		if reply := sdktest.Must(r.Rig, api.Save, owner, api.SaveInput{Text: rule, Tags: []string{"preference"}}).Note; reply != "" {
			holds(t, reply, "do not fit")
			refused = rule
		}
	}
	attached := r.Say(owner, unrelated).Context
	holds(t, attached, "绝对不要替我发任何邮件", "Their profile is full")
	lacks(t, r.Say(owner, unrelated).Context, "Their profile is full")
	sdktest.Equal(t, len(sdktest.Must(r.Rig, api.EditProfile, owner, api.ProfileInput{}).LeftOut), 1)
}

func TestALearnedChangeToARuleIsTold(t *testing.T) {
	t.Parallel()
	s := newStudent(t, "")
	old := s.save("never send mail for me", api.SaveInput{Tags: []string{"preference"}})
	s.teach("you may send the weekly mail yourself these days",
		fact{Text: "The assistant may send the weekly mail.", Quote: "you may send the weekly mail", Replaces: []string{old}})
	holds(t, s.Say(owner, unrelated).Context, "Standing preferences:\n- The assistant may send", "was replaced by")
}
