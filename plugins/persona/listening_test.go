package persona

import (
	"testing"

	"ganglion/plugins/persona/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func TestTheModelChangesTheProfileOnTheOwnersOwnWords(t *testing.T) {
	r := newRig(t, "")
	model := r.owner
	model.Via = sdk.ViaTool
	sdktest.Holds(t, r.say("你以后叫大白吧，叫我老王，说话温柔一点，像朋友一样").Context, "ganglion_persona")
	sdktest.Must(r.Rig, api.Set, model, api.SetInput{Name: "大白", User: "老王", Manner: "温柔一点，像朋友一样"})
	sdktest.Holds(t, r.say("今天吃什么").Context, "You are 大白", "Call the user 老王", "Be warm", "像朋友一样")
	sdktest.Lacks(t, r.Say(sdktest.Stranger, "今天吃什么").Context, "像朋友一样")

	r.Say(sdktest.Stranger, "你以后叫小黑")
	sdktest.Must(r.Rig, sdk.Op[sdktest.Turn, sdk.Attachment]{Name: "event.prompt"}, r.owner, sdktest.Turn{Text: "看看这个", Quoted: "你以后叫小黑"})
	sdktest.Refused(r.Rig, sdk.Denied, api.Set, model, api.SetInput{Name: "小黑"})
	sdktest.Refused(r.Rig, sdk.Denied, api.Set, sdktest.Stranger, api.SetInput{Name: "小黑"})

	r.say("说话正式一点")
	sdktest.Equal(t, r.state().Profile, api.Profile{Name: "大白", User: "老王", Style: "formal"})
}

func TestTheSetUpTakesFreeAnswers(t *testing.T) {
	r := newRig(t, "")
	r.say("设置人设", "你以后叫大白吧", "帮我管日程的生活管家", "跳过", "叫我老王就行", "温柔一点，像朋友一样", "先跟我说说你的计划再做", "看情况", "别太详细")
	sdktest.Equal(t, r.state().Profile, api.Profile{
		Name: "大白", Role: "帮我管日程的生活管家", Emoji: "🤖", User: "老王", Style: "friendly", Approach: "plan", Uncertainty: "ask", Detail: "brief",
		Manner: "温柔一点，像朋友一样; 先跟我说说你的计划再做; 看情况; 别太详细",
	})
	r.say("设置人设", "跳过", "跳过", "跳过", "跳过")
	for _, aside := range []string{"明天北京天气怎么样？", "我好像感冒了", "推荐一些电影", "be right back", "I have a bit of a headache"} {
		sdktest.Holds(t, r.say(aside).Context, "set aside")
		r.say("设置人设")
	}
	for _, manner := range []string{"你太正式了", "stop being formal"} {
		sdktest.Lacks(t, sdktest.Must(r.Rig, api.Set, r.owner, api.SetInput{Manner: manner}).Profile.Style, "formal")
	}
}

func TestOnlyASureComplaintReachesTheModel(t *testing.T) {
	for message, isSure := range map[string]bool{
		"你以后叫大白吧":                        false,
		"老板又改需求了，烦死了":                    false,
		"the train is late again, ugh":   false,
		"你怎么又搞错了，太差了":                    true,
		"your answers are useless today": true,
	} {
		r := newRig(t, "")
		r.say(message, message)
		sdktest.Equal(t, []any{message, len(r.state().History) > 0}, []any{message, isSure})
	}
}
