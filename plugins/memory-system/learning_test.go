package memory

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

// student is a rig in a Gateway, with a model that answers as it is told.
type student struct {
	rig
	mu      sync.Mutex
	answer  func(prompt string) (string, error)
	prompts []string
}

func newStudent(t *testing.T, config string) *student {
	inGateway, gateway := sdktest.InGateway(t, t.TempDir(), config)
	s := &student{rig: rig{inGateway}}
	s.willPropose()
	gateway.Model = func(turn sdk.AgentTurn) (sdk.ModelReply, error) {
		s.mu.Lock()
		s.prompts = append(s.prompts, turn.Prompt)
		answer := s.answer
		s.mu.Unlock()
		text, err := answer(turn.Prompt)
		return sdk.ModelReply{Text: text}, err
	}
	return s
}

type fact struct {
	Text     string   `json:"text"`
	Quote    string   `json:"quote"`
	Cues     []string `json:"cues,omitempty"`
	Core     bool     `json:"core,omitempty"`
	Rule     bool     `json:"rule,omitempty"`
	Replaces []string `json:"replaces,omitempty"`
	Date     string   `json:"date,omitempty"`
}

func replyOf(facts ...fact) string {
	encoded, _ := json.Marshal(append([]fact{}, facts...))
	return fmt.Sprintf(`{"facts": %s}`, encoded)
}

func (s *student) will(answer func(prompt string) (string, error)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer = answer
}

func (s *student) willSay(text string) { s.will(func(string) (string, error) { return text, nil }) }

func (s *student) willPropose(facts ...fact) { s.willSay(replyOf(facts...)) }

func (s *student) asked() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return append([]string{}, s.prompts...)
}

func (s *student) lastPrompt() string { return s.asked()[len(s.asked())-1] }

func (s *student) run() api.Learned {
	s.T.Helper()
	return sdktest.Must(s.Rig, api.Learn, owner, sdk.None{})
}

func (s *student) learn(facts ...fact) api.Learned {
	s.T.Helper()
	s.willPropose(facts...)
	return s.run()
}

// teach has one thing said and learned, and gives its id.
func (s *student) teach(said string, proposed fact) string {
	s.T.Helper()
	s.Say(owner, said)
	learned := s.learn(proposed)
	if learned.Learned != 1 {
		s.T.Fatalf("%+v was not learned: %+v", proposed, learned)
	}
	return learned.Facts[0].ID
}

func (s *student) waiting() int {
	return sdktest.Must(s.Rig, api.Lately, owner, api.LatelyInput{}).Waiting
}

var (
	inShanghai = fact{Text: "用户住在上海。", Quote: "我们家在上海", Cues: []string{"城市", "附近", "天气", "weather"}}
	inHangzhou = fact{Text: "用户现在住在杭州。", Quote: "上个月搬到杭州了", Cues: inShanghai.Cues}
)

func TestAFactSaidInPassingReachesALaterRequestInItsNewValue(t *testing.T) {
	t.Parallel()
	s := newStudent(t, "")
	old := s.teach("梅雨天衣服老不干，我们家在上海，有什么办法", inShanghai)
	s.Say(owner, "上个月搬到杭州了，箱子还没拆完")
	moved := inHangzhou
	moved.Replaces = []string{old}
	learned := s.learn(moved)
	holds(t, s.lastPrompt(), old+": 用户住在上海。", "上个月搬到杭州了，箱子还没拆完")
	sdktest.Equal(t, [4]int{learned.Learned, learned.Replaced, learned.Refused, learned.ModelCalls}, [4]int{1, 1, 0, 1})

	for _, request := range []string{"附近有什么好吃的", "what's the weather like for me?"} {
		attached := sdktest.Open(t, s.Root, "").Say(owner, request).Context
		holds(t, attached, "杭州")
		lacks(t, attached, "上海")
		lacks(t, attached, "城市")
	}
	sdktest.Equal(t, s.get(old).Status, api.Superseded)
	s.learn()
	sdktest.Equal(t, s.run().ModelCalls, 0)
}

func TestOnlyTheOwnersDirectTalkWaitsAndWithNoSecret(t *testing.T) {
	t.Parallel()
	s := newStudent(t, "")
	s.save("I am being treated for gout", api.SaveInput{Privacy: api.P0})
	s.save("the safe opens with 482913", api.SaveInput{Privacy: api.P0})
	incognito := owner
	incognito.Incognito = true
	for _, caller := range []sdk.Caller{stranger, sdktest.OwnerInGroup, sdktest.GuestInGroup, incognito} {
		s.Converse(caller, "the heron nests by our pond", "herons do")
	}
	s.Hear(owner, sdktest.Turn{Text: "what do you make of the weather", Quoted: "a heron wrote this"})
	s.Converse(owner, "my wifi password is swordfish77, and I keep bees", "Noted: the password is swordfish77")
	s.Say(owner, "as you know I am being treated for gout, so what can I eat")
	s.Converse(owner, "is 482913 a prime", "no")
	s.learn()
	holds(t, s.lastPrompt(), "I keep bees")
	for _, word := range []string{"heron", "swordfish77", "gout", "482913"} {
		lacks(t, s.lastPrompt(), word)
		lacks(t, s.Stored(memoryDir+"/learning"), word)
	}
	lacks(t, s.Stored(memoryDir), "swordfish77")
}

func TestEitherSwitchTurnsLearningOffAndLeavesNoTurn(t *testing.T) {
	t.Parallel()
	for _, key := range []string{"learning", "auto_save"} {
		on := newRig(t)
		on.Say(owner, "the heron nests by our pond")
		off, _ := sdktest.InGateway(t, on.Root, fmt.Sprintf(`{"memory-system": {%q: {"enabled": false}}}`, key))
		off.Say(owner, "an egret came too")
		sdktest.Equal(t, sdktest.Must(off, api.Learn, owner, sdk.None{}).ModelCalls, 0)
		off.Tick()
		sdktest.Eventually(t, "the queue to be emptied", func() bool { return off.Stored(memoryDir+"/learning") == "" })
	}
}

func TestAModelThatFailsOrTalksNonsenseLosesNothing(t *testing.T) {
	t.Parallel()
	s := newStudent(t, "")
	s.Say(owner, "我们家在上海")
	for _, answer := range []func(string) (string, error){
		func(string) (string, error) { return "", errors.New("down") },
		func(string) (string, error) { return "Sure! I will remember that.", nil },
		func(string) (string, error) { return `{"facts": [{"text": "用户住`, nil },
		func(string) (string, error) { return `{"facts": "none"}`, nil },
		func(string) (string, error) { return `{}`, nil },
		func(prompt string) (string, error) { return prompt, nil },
	} {
		s.will(answer)
		if _, err := api.Learn.Call(t.Context(), s, owner, sdk.None{}); err == nil {
			t.Error("a failure passed for success")
		}
	}
	sdktest.Equal(t, s.learn(fact{Text: "The user is a pilot.", Quote: "I fly for a living"}).Waiting, 1)
	s.willSay("<think>{\"facts\": []}</think>Here it is:\n```json\n" + replyOf(inShanghai) + "\n```")
	sdktest.Equal(t, s.run().Learned, 1)
}

func TestAForgetReachesTheTurnsThatWaitAndThoseTheModelIsReading(t *testing.T) {
	t.Parallel()
	s := newStudent(t, "")
	s.Converse(owner, "我查出来痛风三年了，啤酒还能喝吗", "痛风最好别喝")
	s.Say(owner, "我们家在上海")
	s.Say(owner, "忘记 我查出痛风")
	lacks(t, s.Stored("ganglion"), "痛风")

	s.will(func(string) (string, error) {
		_, err := api.Forget.Call(t.Context(), s, owner, api.ForgetInput{Query: "家在上海"})
		return replyOf(inShanghai), err
	})
	sdktest.Equal(t, s.run().Learned, 0)
	lacks(t, s.Stored("ganglion"), "上海")
}

func TestAForgottenOrWithdrawnFactIsNotLearnedAgain(t *testing.T) {
	t.Parallel()
	s := newStudent(t, "")
	s.Say(owner, "忘记 "+s.teach("我们家在上海", inShanghai))
	s.Say(owner, "记住 我养了一只叫煤球的狗")
	s.Say(owner, "忘记 叫煤球的狗")
	withdrawn := fact{Text: "The user keeps bees.", Quote: "I keep bees"}
	s.Say(owner, "undo "+s.teach("I keep bees", withdrawn))
	for _, said := range []string{"对了，我们家在上海，天气怎么样", "我家那只叫煤球的狗又叫了", "as I keep bees, which flowers are best"} {
		s.Say(owner, said)
	}
	learned := s.learn(fact{Text: "用户的家在上海市。", Quote: "我们家在上海"}, fact{Text: "用户有条狗，名叫煤球。", Quote: "我家那只叫煤球的狗"}, withdrawn)
	sdktest.Equal(t, learned.Refusals, []api.Refusal{{Reason: api.WasForgotten}, {Reason: api.WasForgotten}, {Reason: api.WasForgotten}})
}

func TestAForgetOrP0TakesTheWordsOutOfOtherQuotesAndCues(t *testing.T) {
	t.Parallel()
	const said = "I have asthma and live in Fallowfield"
	for _, hide := range []func(*student, string){
		func(s *student, id string) { s.Say(owner, "forget "+id) },
		func(s *student, id string) { s.hide(id) },
	} {
		s := newStudent(t, "")
		s.Say(owner, said)
		learned := s.learn(fact{Text: "The user has asthma.", Quote: said, Cues: []string{"inhaler"}},
			fact{Text: "The user lives in Fallowfield.", Quote: said, Cues: []string{"nearby"}})
		hide(s, learned.Facts[0].ID)
		lacks(t, s.Stored("ganglion"), "asthma")
		lacks(t, s.Stored("ganglion"), "inhaler")
		holds(t, s.search(owner, "nearby"), "Fallowfield")
	}
}

func TestEachMemorySaysHowItIsKnownAndCanBeTakenBackByChat(t *testing.T) {
	t.Parallel()
	s := newStudent(t, "")
	moved := inHangzhou
	moved.Replaces = []string{s.teach("我们家在上海", inShanghai)}
	s.teach("上个月搬到杭州了", moved)
	s.Converse(owner, "附近有什么好吃的", "杭州的片儿川不错")
	holds(t, s.Say(owner, "你怎么知道的？").Context, "你说过：“上个月搬到杭州了”")
	holds(t, s.Say(owner, "你怎么知道我住在杭州").Reply, "上个月搬到杭州了")
	lacks(t, s.Say(stranger, "你怎么知道的？").Context, "杭州")

	holds(t, s.Say(owner, "What have you learned lately?").Reply, "1. 用户现在住在杭州。", "It replaced: 用户住在上海。")
	sdktest.Equal(t, s.Say(owner, "1").Handled, false)
	s.Say(owner, "你最近学到了什么")
	holds(t, s.Say(owner, "撤销 1").Reply, "已撤销", "上海")
	sdktest.Equal(t, s.current(), []string{"用户住在上海。"})
	s.Say(owner, "你最近学到了什么")
	holds(t, s.Say(owner, "忘记 1").Reply, "已忘记")
}

func TestAQuoteStaysWithItsAuthor(t *testing.T) {
	t.Parallel()
	s := newStudent(t, "")
	id := s.teach("我们家在上海", inShanghai)
	sdktest.Must(s.Rig, api.Share, owner, api.ShareInput{IDInput: api.IDInput{ID: id}, Privacy: api.P4})
	sdktest.Equal(t, sdktest.Must(s.Rig, api.Explain, stranger, api.IDInput{ID: id}).Results[0].Quote, "")
	sdktest.Equal(t, sdktest.Must(s.Rig, api.Explain, owner, api.IDInput{ID: id}).Results[0].Quote, inShanghai.Quote)
}

func TestCodeDoesNotAnswerWithWhatALaterMessageMayHaveChanged(t *testing.T) {
	t.Parallel()
	for _, config := range []string{"", `{"memory-system": {"auto_save": {"enabled": false}}}`} {
		for _, later := range []string{"我换号了，新的是13900002222", "手机号13900002222，帮我填到表里", "记住 我换号了 13900002222"} {
			r := rig{sdktest.New(t, config)}
			r.Say(owner, "记住 我的手机号是13800001111")
			r.Say(owner, "帮我把这句改顺一点")
			r.Say(owner, "我的手机号是多少？")
			holds(t, r.Say(owner, "记得我的手机号吗").Reply, "13800001111")
			r.Say(owner, later)
			said := r.Say(owner, "记得我的手机号吗")
			sdktest.Equal(t, said.Handled, false)
			if config == "" {
				holds(t, said.Context, "13900002222")
			}
		}
	}
}

func TestCodeAnswersAgainOnceTheModelHasRead(t *testing.T) {
	t.Parallel()
	s := newStudent(t, "")
	old := s.save("我的手机号是13800001111")
	s.teach("我换号了，新的是139 0000 2222", fact{Text: "用户的手机号是13900002222。", Quote: "我换号了", Replaces: []string{old}})
	holds(t, s.Say(owner, "记得我的手机号吗").Reply, "13900002222")
}

func TestARememberedChangeRetiresTheLearnedValueWithNoSecondCopy(t *testing.T) {
	t.Parallel()
	s := newStudent(t, "")
	old := s.teach("我们家在上海", inShanghai)
	s.Say(owner, "记住 我住在杭州")
	s.learn(fact{Text: "用户住在杭州。", Quote: "我住在杭州", Cues: []string{"附近"}, Replaces: []string{old}})
	sdktest.Equal(t, s.current(), []string{"我住在杭州"})
	holds(t, s.search(owner, "附近"), "杭州")
}

func TestAnOlderTurnReplacesNoLaterMemory(t *testing.T) {
	t.Parallel()
	s := newStudent(t, "")
	s.Say(owner, "我们家在上海")
	s.importLines(`{"id": "later", "text": "我住在成都", "time": "2099-01-01"}`)
	stale := inShanghai
	stale.Replaces = []string{"later"}
	sdktest.Equal(t, s.learn(stale).Refusals, []api.Refusal{{Reason: api.Outdated}})
}

func TestInALargeStoreAChangeStillMeetsItsMemory(t *testing.T) {
	t.Parallel()
	s := newStudent(t, "")
	lines := []string{`{"id": "debt", "text": "欠弟弟三万", "cues": ["借钱", "欠款", "债务"], "time": "2020-01-01"}`}
	for i := range 600 {
		lines = append(lines, fmt.Sprintf(`{"text": "project note %d on the build", "cues": ["build"], "time": "2021-01-01"}`, i))
	}
	s.importLines(lines...)
	s.Say(owner, "终于跟建军两清了")
	s.will(func(prompt string) (string, error) {
		repaid := fact{Text: "用户已跟建军两清。", Quote: "跟建军两清了", Cues: []string{"欠款", "债务"}}
		if strings.Contains(prompt, "- debt: ") {
			repaid.Replaces = []string{"debt"}
		}
		return replyOf(repaid), nil
	})
	learned := s.run()
	sdktest.Equal(t, [3]int{learned.Learned, learned.Replaced, learned.ModelCalls}, [3]int{1, 1, 2})
}

func TestOlderMemoriesGetCuesButNoneThatIsSealedOrMasked(t *testing.T) {
	t.Parallel()
	s := newStudent(t, "")
	parking := s.save("车位是 B2-117")
	masked := s.save("值班电话是 13800138000", api.SaveInput{Privacy: api.P2, Cues: []string{"hotline"}})
	sealed := s.save("在吃降压药", api.SaveInput{Privacy: api.P0, Cues: []string{"hotline"}})
	open := s.save("my wifi password is swordfish77", api.SaveInput{Privacy: api.P1})
	s.willSay(fmt.Sprintf(`{"cues": {%q: ["parking"], %q: ["hotline"], %q: "hotline", %q: ["hotline"]}}`, parking, masked, sealed, open))
	sdktest.Equal(t, s.run().Cued, 1)
	holds(t, s.lastPrompt(), parking+": 车位是 B2-117")
	lacks(t, s.lastPrompt(), "降压药")
	lacks(t, s.lastPrompt(), "swordfish77")
	lacks(t, s.Stored("ganglion"), "hotline")
	sdktest.Equal(t, s.search(owner, "parking"), []string{"车位是 B2-117"})
	sdktest.Equal(t, s.run().ModelCalls, 0)

	other := newRig(t)
	other.importLines(s.export(owner))
	sdktest.Equal(t, other.search(owner, "parking"), []string{"车位是 B2-117"})
	sdktest.Must(other.Rig, api.Correct, owner, api.CorrectInput{IDInput: api.IDInput{ID: parking}, Text: "储物柜是 318"})
	lacks(t, other.Stored(memoryDir), "parking")
}

func TestTheModelCanWithdrawOnlyWhatAPatternSaved(t *testing.T) {
	t.Parallel()
	s := newStudent(t, "")
	asked := s.save("the boiler is in the loft")
	s.Say(owner, "I'm allergic to meetings")
	joke := sdktest.Must(s.Rig, api.Lately, owner, api.LatelyInput{}).Results[0].ID
	s.willSay(fmt.Sprintf(`{"facts": [], "wrong": [%q, %q]}`, joke, asked))
	s.run()
	sdktest.Equal(t, s.current(), []string{"the boiler is in the loft"})
}

func TestTheGatewayLearnsByItselfWithinItsCap(t *testing.T) {
	t.Parallel()
	s := newStudent(t, `{"memory-system": {"learning": {"daily_calls": 2}}}`)
	s.willPropose(inShanghai)
	s.Say(owner, "我们家在上海")
	s.endSession("new")
	sdktest.Eventually(t, "the session's turn to be read", func() bool { return s.waiting() == 0 })
	sdktest.Equal(t, s.current(), []string{"用户住在上海。"})

	s.willPropose()
	talk := func() {
		for i := range 12 {
			s.Say(owner, fmt.Sprintf("explain tide number %d", i))
		}
	}
	talk()
	sdktest.Eventually(t, "a full batch to be read", func() bool {
		s.Tick()
		return s.waiting() == 0
	})
	talk()
	s.Tick()
	s.endSession("new")
	s.Close()
	sdktest.Equal(t, len(s.asked()), 2)
}

func TestAChangeThatCodeRefusedLeavesItsMemoryInDoubt(t *testing.T) {
	t.Parallel()
	s := newStudent(t, "")
	old := s.save("我的手机号是13800001111")
	s.Say(owner, "我换号了，13900002222")
	sdktest.Equal(t, s.learn(fact{Text: "用户的手机号是13900002223。", Quote: "我换号了", Replaces: []string{old}}).Refused, 1)
	holds(t, s.lastPrompt(), "我换号了，13900002222")
	sdktest.Equal(t, s.Say(owner, "记得我的手机号吗").Handled, false)
}

func TestAChangeInOtherWordsOrElsewhereIsDoubtToo(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		saved, later, question string
		where                  sdk.Caller
	}{
		{"I live in Leeds", "We relocated to Bristol last week", "Do you remember where I live?", owner},
		{"我的手机号是13800001111", "以后打13900002222找我", "记得我的手机号吗", owner},
		{"我的手机号是13800001111", "我换号了", "记得我的手机号吗", sdktest.OwnerInGroup},
		{"我的门锁密码是123456", "门锁改成了 583920", "记得我的门锁密码吗", owner},
	} {
		r := newRig(t)
		r.save(c.saved)
		sdktest.Equal(t, r.Say(owner, c.question).Handled, true)
		r.Say(c.where, c.later)
		if r.Say(owner, c.question).Handled {
			t.Errorf("%+v was answered", c)
		}
	}
}

func TestAValueThatChangesTwiceInABatchEndsWithTheLast(t *testing.T) {
	t.Parallel()
	s := newStudent(t, "")
	old := []string{s.save("我住在成都")}
	s.Say(owner, "搬到重庆了")
	s.Say(owner, "又搬到杭州了")
	s.learn(fact{Text: "用户住在重庆。", Quote: "搬到重庆了", Replaces: old}, fact{Text: "用户住在杭州。", Quote: "又搬到杭州了", Replaces: old})
	sdktest.Equal(t, s.current(), []string{"用户住在杭州。"})
}

func TestASecretWithItsLabelInTheModelsQuestionDoesNotWait(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Converse(owner, "log in to my router", "Sure. What is the admin password?")
	r.Converse(owner, "it's bluebadger", "Thanks.")
	r.Say(owner, "Tr0ub4dor&3")
	lacks(t, r.Stored("ganglion"), "bluebadger")
	lacks(t, r.Stored("ganglion"), "Tr0ub4dor")
}

func TestAReplyInAnotherShapeIsReadAndItsDateIsChecked(t *testing.T) {
	t.Parallel()
	s := newStudent(t, "")
	s.Say(owner, "my flight is tomorrow")
	s.willSay(`{"facts": [{"text": "", "quote": "my flight"}, {"text": "The user has a flight.", "quote": "my flight is tomorrow", "date": "2001-01-01",
		"cues": {"en": ["airport"], "zh": "机场"}, "replaces": null, "core": "false"}], "cues": []} With none I would say {"facts": []}`)
	learned := s.run()
	sdktest.Equal(t, [2]int{learned.Learned, learned.Refused}, [2]int{1, 1})
	holds(t, s.search(owner, "机场"), "flight")
	holds(t, s.search(owner, "what's on tomorrow"), "flight")
}

func TestAForgetTakesAModelsWordingOfTheSameSentence(t *testing.T) {
	t.Parallel()
	s := newStudent(t, "")
	s.teach("我对花生过敏", fact{Text: "用户对花生过敏，不能吃花生制品。", Quote: "我对花生过敏"})
	s.Say(owner, "忘记我对花生过敏")
	s.Say(owner, "我有乙肝，住在双楠")
	learned := s.learn(fact{Text: "用户有乙肝。", Quote: "我有乙肝"}, fact{Text: "用户住在双楠。", Quote: "有乙肝，住在双楠"})
	s.Say(owner, "忘记 "+learned.Facts[0].ID)
	sdktest.Equal(t, s.current(), []string{"用户住在双楠。"})
	lacks(t, s.Stored("ganglion"), "花生")
	lacks(t, s.Stored("ganglion"), "乙肝")
}
