package memory

import (
	"strings"
	"testing"

	"ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

// mention puts a sentence in a summary, and in the makings of the next.
func (r rig) mention(sentence string) {
	r.T.Helper()
	r.Say(owner, "This week I am rebuilding the payment gateway")
	r.Say(owner, sentence)
	r.endSession("new")
	r.Say(owner, sentence)
}

func (r rig) hide(id string) {
	r.T.Helper()
	sdktest.Must(r.Rig, api.Share, owner, api.ShareInput{IDInput: api.IDInput{ID: id}, Privacy: api.P0})
}

func TestForgetTakesItsWordsOutOfOtherSentences(t *testing.T) {
	for _, c := range []struct{ saved, mentioned, request, word string }{
		{"我的前任叫林小满", "昨天在地铁上碰到林小满了，有点尴尬", "忘记 林小满", "林小满"},
		{"My landlord is Mr Ashgrove", "I argued with Ashgrove about the boiler today", "Please forget Ashgrove", "shgrove"},
		{"My therapist is Dr Quill", "I saw my therapist on Monday about the panic attacks", "Forget my therapist", "therapist"},
	} {
		r := newRig(t)
		id := r.save(c.saved)
		r.mention(c.mentioned)
		holds(t, r.Say(owner, c.request).Reply, id)
		r.endSession("new")
		lacks(t, r.Stored("ganglion"), c.word)
		holds(t, r.current(), "payment gateway")
	}
}

func TestWordsThatWereOnlySaidAreNotSummarizedAfterAForget(t *testing.T) {
	r := newRig(t)
	r.Say(owner, "昨天在地铁上碰到林小满了，有点尴尬")
	r.Say(owner, "这周在重构支付网关")
	r.Say(owner, "忘记 林小满")
	r.endSession("new")
	lacks(t, r.Stored("ganglion"), "林小满")
	holds(t, r.current(), "支付网关")
}

func TestP0LeavesNoReadableCopy(t *testing.T) {
	const text = "The spare key is under the walnut planter"
	for name, hide := range map[string]func(r rig){
		"a summary, on a share": func(r rig) {
			id := r.save(text)
			r.mention(text)
			r.hide(id)
		},
		"a summary, on a save": func(r rig) {
			r.mention(text)
			r.save(text, api.SaveInput{Privacy: api.P0})
		},
		"a clipped line of a summary": func(r rig) {
			long := text + strings.Repeat(", past the gate", 10)
			r.mention(long)
			r.save(long, api.SaveInput{Privacy: api.P0})
		},
		"another memory's history": func(r rig) {
			sdktest.Must(r.Rig, api.Correct, owner, api.CorrectInput{IDInput: api.IDInput{ID: r.save(text)}, Text: "The spare key is with a neighbour"})
			r.save(text, api.SaveInput{Privacy: api.P0})
		},
		"a superseded twin": func(r rig) {
			r.save("I live in walnut street")
			r.save("I live in Harbour Row")
			r.save("I live in walnut street", api.SaveInput{Privacy: api.P0})
		},
		"the page of topics": func(r rig) {
			ids := []string{r.save(text), r.save("A walnut cake for Sunday"), r.save("Sand the walnut desk")}
			sdktest.Must(r.Rig, api.Topics, owner, sdk.None{})
			holds(r.T, r.Stored("ganglion/agents/main/memory/TOPICS.md"), "walnut")
			for _, id := range ids {
				r.hide(id)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			hide(r)
			r.endSession("new")
			lacks(t, r.Stored("ganglion"), "walnut")
			holds(t, r.search(owner, "walnut"), "walnut")
		})
	}
}

func TestASealedSummaryLosesForgottenWordsToo(t *testing.T) {
	r := newRig(t)
	id := r.save("My landlord is Mr Ashgrove")
	r.mention("My landlord is Mr Ashgrove")
	r.hide(sdktest.Must(r.Rig, api.Search, owner, api.SearchInput{Query: "payment gateway"}).Results[0].ID)
	sdktest.Equal(t, sdktest.Must(r.Rig, api.Forget, owner, api.ForgetInput{Query: id}).AlsoIn, nil)
	lacks(t, r.export(owner), "Ashgrove")
	holds(t, r.export(owner), "payment gateway")
	lacks(t, r.Stored("ganglion"), "payment gateway")
}

func TestAForgetThatCouldNotReadEverythingSaysSo(t *testing.T) {
	r := newRig(t)
	r.Write(memoryDir+"/daily/2026-01-01.md", "<!-- ganglion-memory 99 -->\n- 我的前任叫林小满\n")
	holds(t, r.Say(owner, "忘记 林小满").Reply, "2026-01-01.md", "无法读取")
	lacks(t, sdktest.Must(r.Rig, api.Forget, stranger, api.ForgetInput{Query: "林小满"}), "2026-01-01.md")
}

func TestADamagedKeyIsNamedAndKept(t *testing.T) {
	r := newRig(t)
	r.Write("ganglion/keys/p0.age-key", "garbage")
	holds(t, r.Say(owner, "记住 wifi 密码是 orchid77").Reply, "无法使用密钥", "p0.age-key")
	sdktest.Equal(t, r.Stored("ganglion/keys/p0.age-key"), "garbage")
}

func TestAForgetByTheModelCostsNoSummary(t *testing.T) {
	r := newRig(t)
	id := r.save("My landlord is Mr Ashgrove")
	r.Say(owner, "This week I am rebuilding the payment gateway")
	byModel := owner
	byModel.Via = sdk.ViaTool
	sdktest.Must(r.Rig, api.Forget, byModel, api.ForgetInput{Query: id})
	r.endSession("new")
	sdktest.Holds(t, r.current(), "payment gateway")
}

func TestAForgetThatFailsAfterItsLinesAreGoneStillReachesTheCopies(t *testing.T) {
	r := newRig(t)
	id := r.save("My landlord is Mr Ashgrove")
	r.Say(owner, "I told the bank that my landlord is Mr Ashgrove")
	r.Write(memoryDir+"/TOPICS.md/in the way", "so that it cannot be removed")
	forgotten := sdktest.Must(r.Rig, api.Forget, owner, api.ForgetInput{Query: id})
	sdktest.Holds(t, forgotten.Failures, "TOPICS.md")
	sdktest.Lacks(t, r.Stored("ganglion"), "Ashgrove")
}
