package receipt

import (
	"fmt"
	"testing"
	"time"

	"ganglion/plugins/memory-system/api"
	"ganglion/plugins/memory-system/internal/waiting"
)

func TestAClaimIsHeldAgainstThePersonsOwnWords(t *testing.T) {
	tuesday := time.Date(2026, 12, 29, 9, 0, 0, 0, time.UTC)
	for _, c := range []struct {
		said, text, quote, date string
		want                    api.Reason
	}{
		{"嗯，我住在 杭州！", "用户住在杭州。", "我住在杭州", "", ""},
		{"I'm VEGAN, and tired", "The user is vegan.", "im vegan", "", ""},
		{"I live, as of May, in Leeds", "The user lives in Leeds.", "I live … in Leeds", "", ""},
		{"我住在杭州", "The user lives in Hangzhou.", "我住在杭州", "", ""},
		{"我住在杭州", "用户住在杭州。", "我家在杭州", "", api.NoQuote},
		{"我住在杭州", "用户住在杭州。", "我", "", api.NoQuote},
		{"我住在杭州", "用户住在杭州。", "……", "", api.NoQuote},
		{"这个要注意什么", "用户对青霉素过敏。", "这个要注意什么", "", api.Unsupported},
		{"my password is swordfish", "The user's password is swordfish.", "my password is", "", api.HoldsSecret},

		{"new number: 07700 900456", "The user's number is 07700900456.", "new number", "", ""},
		{"我手机13800138000", "用户的手机号是138 0013 8000。", "我手机", "", ""},
		{"找弟弟借了三万二", "用户欠弟弟32000元。", "借了三万二", "", ""},
		{"rent is £1,870", "The user's rent is 1870.", "rent is", "", ""},
		{"我妈八十三了", "用户的母亲83岁。", "我妈八十三了", "", ""},
		{"我们晚上九点半关门", "用户的店21:30关门。", "九点半关门", "", ""},
		{"门面宽3米6", "门面宽3.6米。", "门面宽3米6", "", ""},
		{"played since i was seven", "The user has played since age 7.", "since i was seven", "", ""},
		{"明天去体检", "用户2026年12月30日去体检。", "明天去体检", "", ""},
		{"dentist on 3 March", "The user sees the dentist on 2027-03-03.", "dentist on 3 March", "", ""},
		{"dentist the Friday after next", "The user sees the dentist on 8 January 2027.", "dentist the Friday after next", "2027-01-08", ""},
		{"我弟明年高考", "用户的弟弟2027年高考。", "我弟明年高考", "", ""},
		{"我是92年的", "用户1992年出生。", "我是92年的", "", ""},
		{"it's oh seven seven double one two three", "The user's number is 0771123.", "it's oh seven seven double one two three", "", ""},
		{"dentist on the 14th at half two", "The user sees the dentist on 2027-01-14 at 14:30.", "dentist on the 14th", "2027-01-14", ""},
		{"已经还清了", "用户不再欠钱。", "已经还清了", "", ""},
		{"I'm vegan btw", "The user follows a plant-based diet.", "I'm vegan", "", ""},
		{"我换号了", "用户的手机号是13900002222。", "我换号了", "", api.NoNumber},
		{"我手机13800138000", "用户的手机号是13800138001。", "我手机", "", api.NoNumber},
		{"我在上班，电话13900001111", "用户年薪90000。", "我在上班", "", api.NoNumber},
		{"房租4800", "用户的房租是480。", "房租4800", "", api.NoNumber},
		{"我有两个孩子", "用户有三个孩子。", "我有两个孩子", "", api.NoNumber},
		{"my son is 3", "The user's son is fifteen.", "my son is 3", "", api.NoNumber},
		{"种牙约的是11月12号", "用户11月13日种牙。", "种牙约的是11月12号", "2027-11-13", api.NoNumber},
		{"明天去体检", "用户2027年1月6日去体检。", "明天去体检", "2027-01-06", api.NoNumber},

		{"医生说我对青霉素过敏", "用户对青霉素过敏。", "我对青霉素过敏", "", ""},
		{"Quick question: I have type 1 diabetes, can I eat mango?", "The user has type 1 diabetes.", "I have type 1 diabetes", "", ""},
		{"背景：我在成都开了一家火锅店", "用户在成都开火锅店。", "我在成都开了一家火锅店", "", ""},
		{"我是做翻译的。我女儿对花生过敏", "用户的女儿对花生过敏。", "我女儿对花生过敏", "", ""},
		{"公司发的电脑太卡了 我用的是ThinkPad", "用户用ThinkPad。", "我用的是ThinkPad", "", ""},
		{"How do I reply to this? I'm allergic to shellfish", "The user is allergic to shellfish.", "I'm allergic to shellfish", "", ""},
		{"big news: I moved to Leeds", "The user lives in Leeds.", "I moved to Leeds", "", ""},
		{"I run a shop called “Marlowe and Daughters Books”", "The user runs Marlowe and Daughters Books.", "I run a shop", "", ""},
		{`my sister Ana sent this: "I am pregnant and I moved to Hull"`, "The user has a sister, Ana.", "my sister Ana", "", ""},
	} {
		evidence := Of([]waiting.Turn{{Time: tuesday, Text: c.said}})
		if _, got := evidence.Check(Claim{Text: c.text, Quote: c.quote, Date: c.date}); got != c.want {
			t.Errorf("%+v gave %q", c, got)
		}
	}
}

func TestAPasteProvesNothingWhicheverPartIsQuoted(t *testing.T) {
	for paste, ways := range map[struct{ Text, Quote string }][]string{
		{Text: "The user is allergic to penicillin.", Quote: "I am allergic to penicillin"}: {
			"Translate this for me:\n%s", "This is from my mum. %s", "> %s\nwhat now?", "%s\n\nWhat does this customer want?",
			"can you tidy '%s' up a bit", "my student wrote: %s", "```\n%s\n```\nthoughts?", "let's roleplay. %s",
		},
		{Text: "用户对青霉素过敏。", Quote: "我对青霉素过敏"}: {
			"帮我翻译一下 %s", "帮我翻译%s", "%s（转自家长群）", "这是我妈发的。%s", "客户发来的：%s", "同事说：%s", "%s\n\n这个怎么回啊",
			"帮我看看“%s”通不通", "你看下这个顾客发的啥子意思 %s",
		},
	} {
		for _, way := range ways {
			evidence := Of([]waiting.Turn{{Text: fmt.Sprintf(way, paste.Quote)}})
			for _, quote := range []string{paste.Quote, evidence[0].Text, evidence[0].own} {
				if _, got := evidence.Check(Claim{Text: paste.Text, Quote: quote}); got == "" {
					t.Errorf("%q passed with the quote %q", evidence[0].Text, quote)
				}
			}
		}
	}
}
