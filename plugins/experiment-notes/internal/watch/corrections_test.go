package watch

import (
	"strings"
	"testing"
)

func TestOnlyAMessageThatPutsSomethingRightIsKept(t *testing.T) {
	for want, messages := range map[bool][]string{
		true: {
			"不对，我说的是北京的仓库", "你记错了，是周三", "不是周三，是周四", "更正一下，共十二人", "我问的是为什么，不是怎么做",
			"No, that's wrong, it's Wednesday", "nope, oat milk", "No, I don't eat meat", "No, don't send it to Ann, I meant Bob",
			"No, I meant the staging one, can you redo it?",
		},
		false: {
			"明天是周三", "不对，应该用哪个？", "不不不 不要", "不对啊，怎么又报错了", "更正申报怎么操作",
			"不对，" + strings.Repeat("是北京的仓库", 40),
			"No problem, Wednesday is fine", "No, don't run it.", "No, go ahead", "No, what time is it?", "wrong wrong wrong",
			"That's not what I asked", "I said cancel and you sent it anyway",
		},
	} {
		for _, message := range messages {
			if correctsAFact(message) != want {
				t.Errorf("%q: want %v", message, want)
			}
		}
	}
}
