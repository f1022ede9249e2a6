package memory

import (
	"os"
	"testing"

	"ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func TestForgettingLeavesTheTextNowhere(t *testing.T) {
	r := newRig(t)
	caller := r.inWorkspace()
	theirs := r.Write("workspace/MEMORY.md", "- 很早记的：旧地址是青山路八号\n- 别的事\n")
	id := r.save("旧地址是青山路七号")
	sdktest.Must(r.Rig, api.Correct, owner, api.CorrectInput{IDInput: api.IDInput{ID: id}, Text: "旧地址是青山路八号"})
	r.Say(caller, "提一句，旧地址是青山路八号")
	r.Say(caller, "这周在重构支付网关")
	r.endSession("new")
	r.Say(caller, "再说一遍，旧地址是青山路八号")
	r.Write(memoryDir+"/daily/.1.ganglion-tmp", "旧地址是青山路八号")
	backup := r.export(owner)

	reply := r.Say(caller, "忘记 旧地址").Reply
	holds(t, reply, "已忘记："+id)
	holds(t, reply, theirs)
	for _, everything := range []any{r.Stored("ganglion"), r.export(owner), r.search(caller, "青山路"), r.Say(caller, "我的旧地址是什么").Context} {
		lacks(t, everything, "青山路")
	}
	holds(t, r.Stored("workspace"), "青山路八号")
	holds(t, r.current(), "重构支付网关")
	holds(t, sdktest.Must(r.Rig, api.History, owner, api.HistoryInput{ID: id}).Events, "forget")
	sdktest.Refused(r.Rig, sdk.Denied, api.Undo, owner, api.UndoInput{})

	sdktest.Equal(t, r.importLines(backup, `{"text": "旧地址是青山路七号。"}`).Imported, 0)
	r.Say(owner, "记住 旧地址是青山路八号")
	holds(t, r.search(owner, "青山路"), "八号")
}

func TestForgetsAtOnceOnlyBeyondDoubt(t *testing.T) {
	r := newRig(t)
	first, second := r.save("公司地址在南山"), r.save("仓库地址在北郊")
	r.save("The team meets at noon")
	r.save("车位是 B2-117")
	for message, candidates := range map[string]string{"忘记 地址": second, "请忘掉我的车位号": "B2-117"} {
		said := r.Say(owner, message)
		holds(t, said.Reply, "还没有删除")
		holds(t, said.Reply, candidates)
	}
	sdktest.Equal(t, sdktest.Must(r.Rig, api.Forget, owner, api.ForgetInput{Query: "tea"}).Forgotten, []string{})
	for _, message := range []string{"忘记密码怎么办", "Forget my question"} {
		sdktest.Equal(t, r.Say(owner, message).Handled, false)
	}
	sdktest.Equal(t, r.stats().Total, 4)
	holds(t, r.Say(owner, "忘记 "+first+"，"+second).Reply, "已忘记")
	holds(t, r.Say(owner, "Forget that the TEAM meets at noon.").Reply, "Forgotten")
	sdktest.Equal(t, r.current(), []string{"车位是 B2-117"})
}

func TestSecretsAreSealed(t *testing.T) {
	r := newRig(t)
	lacks(t, r.Say(owner, "记住 wifi 密码是 orchid77").Reply, "orchid77")
	plain := r.save("保险箱藏在 walnut 柜子里")
	sdktest.Must(r.Rig, api.Correct, owner, api.CorrectInput{IDInput: api.IDInput{ID: plain}, Text: "保险箱藏在 maple 柜子里"})
	sdktest.Must(r.Rig, api.Share, owner, api.ShareInput{IDInput: api.IDInput{ID: plain}, Privacy: api.P0})
	r.Say(owner, "记住 wifi 密码是 orchid88")
	for _, word := range []string{"orchid", "walnut", "maple"} {
		lacks(t, r.Stored("ganglion"), word)
		lacks(t, r.Say(owner, "我的 wifi 密码是什么，保险箱藏在哪").Context, word)
		lacks(t, r.Say(owner, "你还记得什么").Reply, word)
	}
	sdktest.Equal(t, r.search(owner, "wifi"), []string{"wifi 密码是 orchid88"})
	sdktest.Equal(t, sdktest.Must(r.Rig, api.Undo, owner, api.UndoInput{ID: plain}).Privacy, api.P1)
	holds(t, sdktest.Must(r.Rig, api.Undo, owner, api.UndoInput{ID: plain}).Text, "walnut")

	if err := os.RemoveAll(r.Root + "/ganglion/keys"); err != nil {
		t.Fatal(err)
	}
	keyless := rig{sdktest.Open(t, r.Root, "")}
	sdktest.Equal(t, keyless.search(owner, "wifi 保险箱"), []string{"保险箱藏在 walnut 柜子里"})
	holds(t, keyless.stats().Index.Problems, "does not open")
	sdktest.Equal(t, sdktest.Must(keyless.Rig, api.Export, owner, sdk.None{}).Succeeded(), false)
	sdktest.Refused(keyless.Rig, sdk.Storage, api.Save, owner, api.SaveInput{Text: "my PIN is 4821"})
}

func TestForgetTakesEarlierValuesAlong(t *testing.T) {
	r := newRig(t)
	id := r.save("My therapist is Dr Quill")
	sdktest.Must(r.Rig, api.Correct, owner, api.CorrectInput{IDInput: api.IDInput{ID: id}, Text: "My therapist is Dr Osei"})
	sdktest.Equal(t, api.IDsOf(sdktest.Must(r.Rig, api.Forget, owner, api.ForgetInput{Query: "Quill"}).Candidates), []string{id})
	r.save("我住在青岛")
	r.save("我住在厦门")
	holds(t, r.Say(owner, "忘记 我住在厦门").Reply, "1 条旧内容")
	lacks(t, r.Stored("ganglion"), "青岛")
}
