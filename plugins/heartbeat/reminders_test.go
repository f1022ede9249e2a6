//go:build unix

package heartbeat

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ganglion/plugins/heartbeat/api"
	memory "ganglion/plugins/memory-system/api"
	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func later(wait time.Duration) string { return time.Now().Add(wait).Format(time.RFC3339) }

// sentAt ticks, and gives the messages that the tick made.
func (r *rig) sentAt(now string) string {
	r.T.Helper()
	var texts []string
	for _, message := range sdktest.Must(r.Rig, api.Tick, r.owner, api.TickInput{At: api.At{Now: now}}).Sent {
		texts = append(texts, message.Text)
	}
	return strings.Join(texts, "|")
}

func (r *rig) remind(now, text, at string) api.Reminded {
	r.T.Helper()
	return sdktest.Must(r.Rig, api.Remind, r.owner, api.RemindInput{Text: text, When: at, At: api.At{Now: now}})
}

func (r *rig) reminders(caller sdk.Caller) (all []api.Reminder) {
	r.T.Helper()
	return sdktest.Must(r.Rig, api.ListReminders, caller, api.At{}).Reminders
}

func (r *rig) reply(caller sdk.Caller, text string) string {
	r.T.Helper()
	return r.Say(caller, text).Reply
}

func TestAReminderComesOnceAcrossARestart(t *testing.T) {
	r := newRig(t, noRhythms+`, "quiet_hours": "00:00-23:59"`)
	sdktest.Holds(t, r.reply(sdktest.Owner, "记一下 十分钟后提醒我关火"), "已设置提醒", "关火")
	r.Say(sdktest.Owner, "hello")
	sdktest.Lacks(t, r.Stored("ganglion/agents/main/memory"), "关火")
	sdktest.Equal(t, r.sentAt(later(9*time.Minute)), "")
	r = r.restart()
	sdktest.Equal(t, r.sentAt(later(10*time.Minute+time.Second)), "⏰ 提醒：关火")
	sdktest.Equal(t, r.restart().sentAt(later(11*time.Minute)), "")
	sdktest.Equal(t, r.Sent(), []string{"⏰ 提醒：关火"})
}

func TestTheGatewaySendsOneBetweenItsTicks(t *testing.T) {
	r := newRig(t, noRhythms)
	r.Say(sdktest.Owner, "remind me in 2 seconds to look up")
	sdktest.Eventually(t, "the reminder", func() bool { return len(r.Sent()) == 1 })
	sdktest.Eventually(t, "the model hears of it", func() bool { return strings.Contains(r.Say(sdktest.Owner, "done, what now?").Context, "look up") })
}

func TestOneThatRepeatsKeepsTheWallClockAndMakesUpOnce(t *testing.T) {
	r := newRig(t, noRhythms)
	sdktest.Holds(t, r.remind("2026-03-06 12:00", "pill", "every day 8am").Message, "every day at 08:00", "tomorrow (Sat 7 Mar)")
	for _, c := range [][2]string{
		{"2026-03-07 08:00", "⏰ Reminder: pill"},
		{"2026-03-07 08:01", ""},
		{"2026-03-08 07:59", ""}, // The clocks have gone forward.
		{"2026-03-08 08:00", "⏰ Reminder: pill"},
		{"2026-03-12 15:00", "⏰ Reminder: pill (late: it was due at 03-09 08:00)"},
		{"2026-03-12 15:01", ""},
		{"2056-01-01 08:00", "⏰ Reminder: pill"},
		{"2026-03-13 07:00", ""}, // A wrong clock is put right.
		{"2026-03-13 08:00", "⏰ Reminder: pill"},
	} {
		sdktest.Equal(t, c[0]+r.sentAt(c[0]), c[0]+c[1])
	}
}

func TestAnUnclearTimeIsAskedAbout(t *testing.T) {
	r := newRig(t, noRhythms)
	for _, c := range []struct {
		said []string
		want string
	}{
		{[]string{"记住 提醒我交电费", "后天上午十点吧"}, "10:00：交电费"},
		{[]string{"remind me on 5 March at 6 to ring Al", "pm"}, "5 Mar"},
		{[]string{"下周提醒我下午三点理发", "3月6日"}, "15:00：理发"},
		{[]string{"每天提醒我吃药", "晚上九点"}, "每天 21:00：吃药"},
		{[]string{"提醒我买牛奶", "算了"}, "不设置"},
	} {
		before := len(r.reminders(sdktest.Owner))
		sdktest.Equal(t, strings.ContainsAny(r.reply(sdktest.Owner, c.said[0]), "?？"), true)
		sdktest.Equal(t, len(r.reminders(sdktest.Owner)), before)
		r = r.restart()
		sdktest.Holds(t, r.reply(sdktest.Owner, c.said[1]), c.want)
	}
	r.Say(sdktest.Owner, "提醒我买牛奶")
	other := r.Say(sdktest.Owner, "等孩子睡了以后")
	sdktest.Holds(t, other.Context, "买牛奶", "none is set")
	sdktest.Equal(t, r.Say(sdktest.Owner, "明天九点").Handled, false)
}

func TestWhatCodeIsNotSureOfGoesToTheModel(t *testing.T) {
	r := newRig(t, noRhythms)
	for _, text := range []string{"记住 明天如果下雨提醒我带伞", "记一下 十分钟后提醒我关火，另外帮我查下天气"} {
		said := r.Say(sdktest.Owner, text)
		sdktest.Equal(t, said.Handled, false)
		sdktest.Holds(t, said.Context, "ganglion_heartbeat")
	}
	sdktest.Holds(t, r.Say(sdktest.Owner, "记住 我妈每天提醒我吃药").Context, "Saved m_")
	r.Hear(sdktest.Owner, sdktest.Turn{Text: "十分钟后提醒我关火", DryRun: true})
	r.Hear(sdktest.Owner, sdktest.Turn{Text: "十分钟后提醒我关火", Forwarded: true})
	sdktest.Equal(t, len(r.reminders(sdktest.Owner)), 0)
	sdktest.Holds(t, r.reply(sdktest.Owner, "记住 妈妈的生日是3月5日，每年提前一天提醒我"), "每年3月5日", "3月4日", "已记住")
}

func TestRemindersAreChangedInChat(t *testing.T) {
	r := newRig(t, noRhythms)
	say := func(text string, want ...string) { t.Helper(); sdktest.Holds(t, r.reply(sdktest.Owner, text), want...) }
	say("3月5日下午三点提醒我取快递", "15:00")
	say("改到四点", "3月5日", "16:00")
	say("推迟半小时", "16:30")
	say("3月6日上午九点提醒我寄快递", "09:00")
	say("remind me every Monday at 9am to call the dentist", "every Mon")
	say("取消快递的提醒", "是哪一条", "1. ", "2. ")
	say("第二个", "已取消", "寄快递")
	say("move the dentist reminder to 10:30", "every Mon at 10:30")
	r.Say(sdktest.Owner, "what a day")
	for _, text := range []string{"改到五点", "取消", "取消提醒 2", "不用提醒我浇花了"} {
		sdktest.Equal(t, r.Say(sdktest.Owner, text).Handled, false)
	}
	say("我有哪些提醒？", "取快递", "dentist")
	say("stop reminding me to call the dentist", "Cancelled")
	say("取消所有提醒", "已取消 1 条", "取快递")
	say("my reminders", "No reminder")
}

func TestAChangeGoesNoFurtherThanItsWords(t *testing.T) {
	for _, c := range []struct{ set, then, want string }{
		{"每天0点提醒我吃药", "取消明天的提醒", "那天不提醒"},
		{"每天早上8点和晚上8点提醒我吃药", "把晚上8点的提醒改到9点", ""},
		{"每天早上8点和晚上8点提醒我吃药", "改到9点", "没有改动"},
		{"每周一早上9点提醒我开会", "取消每周五的提醒", ""},
		{"每周一早上9点提醒我开会", "开会的提醒取消了？", ""},
		{"remind me on 5 March at 9am to call Bo", "delete all my reminders about work", ""},
		{"remind me on 5 March at 9am to call Bo", "cancel the 9am reminder to see the dentist", ""},
		{"remind me on 5 March at 9am to call Bo", "remind me again at 5pm", "Reminder set"},
		{"3月5日早上6点叫我起床", "改到5点半", "05:30"},
		{"3月5日晚上11点提醒我睡觉", "改到12点", "3月6日"},
		{"3月5日中午12点提醒我开会", "改到6点", "18:00"},
	} {
		t.Run(c.then, func(t *testing.T) {
			r := newRig(t, noRhythms)
			r.Say(sdktest.Owner, c.set)
			reply := r.reply(sdktest.Owner, c.then)
			sdktest.Holds(t, reply, c.want)
			sdktest.Equal(t, []bool{reply == "", len(r.reminders(sdktest.Owner)) > 0}, []bool{c.want == "", true})
		})
	}
}

func TestAFactThatComesWithAReminderIsKeptAsAMemoryOnly(t *testing.T) {
	r := newRig(t, noRhythms)
	sdktest.Holds(t, r.reply(sdktest.Owner, "记住 我对花生过敏，提醒我别点花生"), "已记住", "什么时候")
	sdktest.Holds(t, r.reply(sdktest.Owner, "记住 保险柜在书房画后面，密码是 884422，3月5日9点提醒我换锁"), "换锁", "私密")
	sdktest.Lacks(t, r.Stored("ganglion/agents/main/heartbeat"), "保险柜")
}

func TestASnoozeKeepsARepeat(t *testing.T) {
	r := newRig(t, noRhythms)
	r.remind(later(-25*time.Hour), "吃药", "每天 "+time.Now().Add(-25*time.Hour).In(time.UTC).Format("15:04"))
	r.Tick()
	sdktest.Eventually(t, "the first", func() bool { return len(r.Sent()) == 1 && r.reminders(r.owner)[0].At.After(time.Now()) })
	sdktest.Holds(t, r.reply(sdktest.Owner, "十分钟后再提醒我"), "吃药")
	sdktest.Equal(t, len(r.reminders(r.owner)), 2)

	r.remind(later(-time.Minute), "stretch", "30s")
	r.sentAt("")
	sdktest.Holds(t, r.reply(sdktest.Owner, "snooze"), "Moved", "stretch")
	sdktest.Equal(t, r.sentAt(later(10*time.Minute+time.Second)), "⏰ 提醒：吃药|⏰ 提醒：stretch")
}

func TestOthersHaveTheirOwnWithinALimit(t *testing.T) {
	r := newRig(t, noRhythms)
	r.Say(sdktest.Stranger, "in 10 minutes remind me to feed the cat")
	r.Say(sdktest.OwnerInGroup, "10分钟后提醒大家开会")
	r.Say(sdktest.Owner, "10分钟后提醒我买礼物")
	sdktest.Lacks(t, r.reply(sdktest.GuestInGroup, "我的提醒"), "礼物")
	sdktest.Lacks(t, r.reply(sdktest.Owner, "我的提醒"), "cat")
	sdktest.Holds(t, r.reply(sdktest.GuestInGroup, "取消开会的提醒"), "别人设置的")
	sdktest.Equal(t, r.Say(sdktest.GuestInGroup, "不用提醒我了").Handled, false)
	sdktest.Refused(r.Rig, sdk.NotFound, api.CancelReminder, sdktest.Stranger, api.ReminderID{ID: r.reminders(sdktest.Owner)[1].ID})
	sdktest.Refused(r.Rig, sdk.Denied, api.Remind, sdk.Caller{}, api.RemindInput{Text: "x", When: "10m"})
	sdktest.Holds(t, r.reply(sdktest.Stranger, "remind me every 5 minutes to blink"), "once an hour")

	r.FailSends(errors.New("the chat is down"))
	r.sentAt(later(11 * time.Minute))
	sdktest.Lacks(t, r.Say(sdktest.Owner, "anything new?").Context, "cat")
	r.FailSends(nil)
	r.Tick()
	sdktest.Equal(t, r.SentTo(sdktest.Stranger), []string{"⏰ Reminder: feed the cat"})
	sdktest.Equal(t, r.SentTo(sdktest.GuestInGroup), []string{"⏰ 提醒：开会"})

	for i := range 20 {
		sdktest.Must(r.Rig, api.Remind, sdktest.Stranger, api.RemindInput{Text: fmt.Sprint(i), When: "2h"})
	}
	sdktest.Holds(t, r.reply(sdktest.Stranger, "remind me in 3 hours to stop"), "the limit")
}

func TestATerminalSaysWhenNothingCouldDeliver(t *testing.T) {
	gateway := newRig(t, noRhythms)
	terminal := sdktest.Open(t, gateway.Root, "")
	in := api.RemindInput{Text: "stir", When: "10m"}
	sdktest.Holds(t, sdktest.Must(terminal, api.Remind, gateway.owner, in).Warning, "Nothing is running")
	gateway.Tick()
	sdktest.Equal(t, sdktest.Must(terminal, api.Remind, gateway.owner, in).Warning, "")
	gateway.Close()
	sdktest.Holds(t, terminal.Say(sdktest.Owner, "十分钟后提醒我关火").Reply, "没有能发送提醒的程序")
	for _, at := range []string{"2001-01-01 09:00", "soonish", "next week"} {
		sdktest.Refused(terminal, sdk.InvalidInput, api.Remind, gateway.owner, api.RemindInput{Text: "x", When: at})
	}
}

func TestAReminderKeepsNoSecretOrForgottenWords(t *testing.T) {
	r := newRig(t, noRhythms)
	sdktest.Holds(t, r.reply(sdktest.Owner, "10分钟后提醒我改路由器，密码是 Xk29!pqLm7"), "没有保存")
	r.Say(sdktest.Owner, "记住 周律师的事务所在滨江")
	r.remind("", "周律师的事务所在滨江", "20m")
	sdktest.Must(r.Rig, memory.Forget, r.owner, memory.ForgetInput{Query: "周律师的事务所在滨江"})
	for _, gone := range []string{"Xk29", "滨江"} {
		sdktest.Lacks(t, r.Stored("ganglion/agents/main/heartbeat"), gone)
	}
	sdktest.Equal(t, len(r.reminders(r.owner)), 2)
}

func TestEveryReminderComesOnceWhoeverTicks(t *testing.T) {
	r := newRig(t, noRhythms)
	other := open(t, r.Root, noRhythms)
	now, count := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC), 0
	sdktest.PropertyTimes(t, 8, func(t *rapid.T) {
		var texts []string
		for _, minutes := range rapid.SliceOfN(rapid.IntRange(1, 600), 1, 4).Draw(t, "waits") {
			count++
			texts = append(texts, fmt.Sprintf("errand-%d.", count))
			r.remind(now.Format(time.RFC3339), texts[len(texts)-1], fmt.Sprintf("%dm", minutes))
		}
		for _, minutes := range append(rapid.SliceOfN(rapid.IntRange(0, 300), 0, 3).Draw(t, "steps"), 600) {
			now = now.Add(time.Duration(minutes) * time.Minute)
			var ticking sync.WaitGroup
			ticking.Go(func() { other.sentAt(now.Format(time.RFC3339)) })
			r.sentAt(now.Format(time.RFC3339))
			ticking.Wait()
		}
		for _, text := range texts {
			if times := strings.Count(fmt.Sprint(r.Sent(), other.Sent()), text); times != 1 {
				t.Fatalf("%s came %d times", text, times)
			}
		}
	})
}
