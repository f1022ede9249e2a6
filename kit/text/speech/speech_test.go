package speech_test

import (
	"fmt"
	"testing"

	"ganglion/kit/text/speech"
)

func check(t *testing.T, holds func(string) bool, yes, no []string) {
	t.Helper()
	for want, texts := range map[bool][]string{true: yes, false: no} {
		for _, text := range texts {
			if holds(text) != want {
				t.Errorf("%q: want %v", text, want)
			}
		}
	}
}

func TestIsQuestion(t *testing.T) {
	check(t, speech.IsQuestion, []string{
		"我的车位在哪", "明天下雨吗", "這是什麼", "他几点到", "真的？我不信", "不管多贵，哪家最好",
		"Where do I park", "lunch at noon?", "Is it raining", "how to reset the router", "Really? I doubt it.",
	}, []string{
		"", "我对花生过敏", "我什么都吃", "哪怕下雨也去", "我不怎么喝咖啡", "无论是谁都要登记",
		"I live in Leeds", "Do not use tabs", "When I say ship, deploy it", "What a day", "see https://example.com/a?b=1", "Island trips are fun",
	})
}

func TestEndsAsQuestion(t *testing.T) {
	check(t, speech.EndsAsQuestion,
		[]string{"你记得吗", "那我呢", "在哪？", "really? "},
		[]string{"有问题找谁：张三", "my hint is 'first pet?' in lower case"})
}

func TestIsCorrection(t *testing.T) {
	check(t, speech.IsCorrection, []string{
		"你记错了，是周三", "不对，应该用 pnpm", "不是周三，是周四", "錯了，端口是8081", "我说的是测试环境", "别用 npm，用 pnpm", "不行，必须先备份",
		"No, that's wrong, it's Wednesday", "That’s not what I asked", "I meant Celsius", "no i said Tuesday", "wrong file", "use ruff instead of black",
	}, []string{
		"", "不错", "不是很急", "不对吗", "我记错了", "这个图不对称", "明天是周三",
		"no", "No problem", "No, thanks", "That's not bad", "Nothing is wrong", "Now it works", "wrongly accused",
	})
}

func TestInstruction(t *testing.T) {
	for text, want := range map[string]string{
		"不对，应该用 PNPM。":             "应该用 PNPM",
		"别用 npm，用 pnpm":            "别用 npm，用 pnpm",
		"No, use Ruff, not black.": "use Ruff, not black",
		"你记错了，是周三":                 "",
		"不对，应该用 pnpm 吗？":           "",
		"Use the stairs":           "",
	} {
		if got, ok := speech.Instruction(text); got != want || ok != (want != "") {
			t.Errorf("%q gave %q, %v", text, got, ok)
		}
	}
}

func TestOwn(t *testing.T) {
	for message, want := range map[string]string{
		"我对花生过敏":                                     "我对花生过敏",
		"重要：我对花生过敏":                                  "重要：我对花生过敏",
		"帮我翻译：我对花生过敏":                                "帮我翻译",
		"我对花生过敏。这是客户发来的":                             "",
		"I am allergic to nuts":                      "I am allergic to nuts",
		"Translate this. I am allergic to nuts.":     "Translate this.",
		"Anna: I am allergic to nuts":                "Anna",
		"I like tea\n> I am allergic to nuts":        "I like tea",
		"I am allergic to nuts. How should I reply?": "",
	} {
		if got := speech.Own(message); got != want {
			t.Errorf("%q gave %q, want %q", message, got, want)
		}
	}
}

func TestIsRemark(t *testing.T) {
	check(t, speech.IsRemark,
		[]string{"很难记", "在抽屉里", "过期了", "hard to find", "stored in a vault", "wrong", "the same as before"},
		[]string{"杭州西湖区", "张三", "b2-117", "hunter2", "12 baker street"})
}

func Example() {
	const message = "No, use pnpm."
	fmt.Println(speech.IsQuestion(message), speech.IsCorrection(message))
	fmt.Println(speech.Instruction(message))
	// Output:
	// false true
	// use pnpm true
}
