package facts

import "testing"

func TestSlots(t *testing.T) {
	for _, c := range []struct {
		earlier, later       string
		preference, replaces bool
	}{
		{"我的车位是 B2-117", "车位换到 B3-201 了", false, true},
		{"我住在杭州", "我搬到上海了", false, true},
		{"會議室在三樓", "会议室在五楼", false, true},
		{"我的名字是路飞", "我叫索隆", false, true},
		{"我喜欢咖啡", "我不喜欢咖啡了", false, true},
		{"我最喜欢的颜色是蓝色", "我最喜欢的颜色是绿色", false, true},
		{"staging is on port 8443", "Staging is on port 9443", false, true},
		{"My phone number is 555-0100", "my new phone number is 555-0199", false, true},
		{"I live in Leeds", "I moved to York", false, true},
		{"standup is at 9:30", "Standup moved to 10", false, true},
		{"深色主题", "light mode", true, true},
		{"简洁的回答", "详细的回答", true, true},
		{"编辑器用 vim", "编辑器用 emacs", true, true},

		{"我对花生过敏", "我对花生不过敏了", false, true},

		{"我住在成都", "我住酒店要无烟房", false, false},
		{"我叫李雷", "我叫了一份外卖", false, false},
		{"我儿子叫小宝", "我儿子姓王", false, false},
		{"我的车位是B2-17", "我的车位在维修", false, false},
		{"周会在三楼", "周会在周一上午十点", false, false},
		{"the standup is at 9:30", "the standup is in room 4B", false, false},
		{"I live in Leeds", "I moved to a standing desk", false, false},
		{"I work at Siemens", "I work at night", false, false},
		{"my flight is BA117", "my flight is delayed", false, false},
		{"tabs in Go", "spaces in Python", true, false},
		{"叫我老王", "以后不要叫我起床", true, false},
		{"我喜欢茶", "我喜欢猫", false, false},
		{"我对花生过敏", "我对芒果过敏", false, false},
		{"小王是医生", "小王是北京人", false, false},
		{"我老婆是医生", "我老婆是北京人", false, false},
		{"我的朋友叫小王", "我的朋友叫小李", false, false},
		{"我的生日是5月2日", "女儿的生日是6月1日", false, false},
		{"我在学日语", "我在减肥", false, false},
		{"这是第 1 条", "这是第 2 条", false, false},
		{"Redis is fast", "Redis is open source", false, false},
		{"this is note 1", "this is note 2", false, false},
		{"my son is 7", "my son is left-handed", false, false},
		{"简洁的回答", "中文回答", true, false},
		{"用中文回答", "代码注释用英文", true, false},
		{"绿茶", "红茶", true, false},
	} {
		earlier, later := Slot(c.earlier, c.preference), Slot(c.later, c.preference)
		if (earlier != "" && earlier == later) != c.replaces {
			t.Errorf("%q is %q, and %q is %q", c.earlier, earlier, c.later, later)
		}
	}
}

func TestNotice(t *testing.T) {
	for message, want := range map[string]Noticed{
		"我对海鲜过敏，帮我推荐个餐厅":                         {Vital, "我对海鲜过敏"},
		"Big news. We just got engaged!":         {Milestone, "We just got engaged"},
		"From now on, answer in English.":        {Standing, "From now on, answer in English"},
		"我不吃香菜":                                  {Taste, "我不吃香菜"},
		"我毕业论文写不完了":                              {},
		"我对这个方案过敏":                               {},
		"以后别说了":                                  {},
		"My friend wrote this. I am pregnant.":   {},
		"我喜欢你的回答":                                {},
		"我喜欢什么？":                                 {},
		"I love it":                              {},
		"If I got married, would my taxes rise?": {},
		"Translate: I love cats":                 {},

		"I am allergic to shellfish. Where can we eat tonight?":               {Vital, "I am allergic to shellfish"},
		"I am allergic to cats. Oh well, so much for the lodger.":             {},
		"I don't like early calls. Should I hire her?":                        {},
		"Morning all, a few notes before the retreat. I am allergic to nuts.": {},
		"报名表里填的是这些。我对花粉过敏。":                                                   {},
		"我不吃羊肉\n（新室友的要求）":                                                     {},
	} {
		if got := append(Notice(message), Noticed{})[0]; got != want {
			t.Errorf("%q gave %+v", message, got)
		}
	}
}

func TestANameThatMayBeAnAdjectiveReplacesNothing(t *testing.T) {
	for text, want := range map[string]bool{
		"my name is Irish": true, "My surname is Portuguese.": true, "my last name is Welsh": true,
		"my name is Iris": false, "my name is now Manish": false, "my favourite food is Japanese": false,
	} {
		if MayDescribe(text) != want {
			t.Errorf("%q is not %v", text, want)
		}
	}
}
