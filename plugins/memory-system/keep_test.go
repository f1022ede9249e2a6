package memory

import (
	"testing"

	"ganglion/plugins/memory-system/api"
	"ganglion/sdk/sdktest"
)

func TestRememberThisKeepsWhatItPointsAt(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	sdktest.Equal(t, r.Say(owner, "记住这个").Handled, false)

	r.Converse(owner, "备用钥匙在鞋柜第二层", "好的，需要我做什么吗？")
	holds(t, r.Say(owner, "记住这个").Reply, "已记住：备用钥匙在鞋柜第二层（")

	r.Converse(owner, "五香粉怎么配", "八角165克，小茴香135克。")
	r.Converse(owner, "谢谢", "不客气")
	holds(t, sdktest.Open(t, r.Root, "").Say(owner, "要得 把这个记下来").Reply, "八角165克")

	holds(t, r.Hear(owner, sdktest.Turn{Text: "ok, remember this", Quoted: "I am allergic to penicillin"}).Reply, "penicillin")
	holds(t, r.Say(owner, "五香粉的配方是什么").Context, "(kept from an answer) 五香粉怎么配 → 八角165克")
	holds(t, r.Say(owner, "who is allergic to penicillin?").Context, "(kept from a quoted message) I am allergic")
	lacks(t, r.Say(owner, unrelated).Context, "penicillin")
	lacks(t, r.export(owner), "unconfirmed")
}

func TestRememberThisKeepsNothingOfAnotherSessionOrOfAMaskedText(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.Converse(owner, "备用钥匙在鞋柜第二层", "好的")
	r.endSession("new")
	sdktest.Equal(t, r.Say(owner, "记住这个").Handled, false)
	r.Converse(owner, "my wifi password is swordfish77", "ok")
	sdktest.Equal(t, r.Say(owner, "remember that").Handled, false)
	r.Converse(owner, "备用钥匙在鞋柜第二层", "好的")
	sdktest.Equal(t, r.Say(stranger, "记住这个").Handled, false)
	for _, other := range []string{"别记住这个", "yes, save it", "把这个存一下"} {
		sdktest.Equal(t, r.Say(owner, other).Handled, false)
	}
	r.Hear(owner, sdktest.Turn{Text: "should I save this, or is it a scam?", Quoted: "I am allergic to penicillin"})
	lacks(t, r.Stored("ganglion"), "penicillin")
}

func TestTheModelsAnswerProvesAFactOnlyWhenTheOwnerAsksToKeepIt(t *testing.T) {
	t.Parallel()
	discount := fact{Text: "过节的活动是满88减12。", Quote: "满88减12"}
	for reaction, learned := range map[string]int{"这个可以 帮我存到起 以后过节都照这个来": 1, "那我再想想别的办法": 0} {
		s := newStudent(t, "")
		s.Converse(owner, "国庆想搞个活动你给我定个满减", "建议满88减12，只做三天。")
		s.Say(owner, reaction)
		result := s.learn(discount)
		sdktest.Equal(t, result.Learned, learned)
		for _, memory := range result.Facts {
			sdktest.Equal(t, memory.Source, api.FromAnswer)
		}
	}
}

func TestARequestBesideAPhraseReachesTheModel(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.save("我对花生过敏")
	r.save("my shoe size is 42")
	for _, message := range []string{
		"记住我不吃辣帮我找家餐厅", "Remember, the audience is five year olds. Rewrite it.", "你记得我对花生过敏吗 那花生油能吃吗",
		"do you remember my shoe size convert it", "记一下 十分钟后提醒我关火",
	} {
		if r.Say(owner, message).Handled {
			t.Errorf("%q was swallowed", message)
		}
	}
	holds(t, r.current(), "我不吃辣")
	lacks(t, r.current(), "餐厅")
	lacks(t, r.current(), "audience")
}
