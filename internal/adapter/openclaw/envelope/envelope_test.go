package envelope

import "testing"

// Sources: the inbound handlers of @openclaw/feishu, slack, discord and whatsapp 2026.9.5, and of @soimy/dingtalk 3.6.7.
func TestEachChannelsMentionsAndReplies(t *testing.T) {
	for message, want := range map[string]Message{
		`<at user_id="ou_bot">助手</at> 记住 <at user_id="ou_2">小林</at>不吃辣`: {Own: "记住 小林不吃辣"},
		"<@U01> (Bot) remember <@U02> (Sam Okafor) owns <#C03|billing>": {Own: "remember Sam Okafor owns billing"},
		"@Bot remember @Sam owns billing":                               {Own: "remember @Sam owns billing"},
		"@15550001111 remember this\n\n[Replying to Sam id:3EB0]\nI am allergic to nuts\n[/Replying]": {
			Own: "remember this", Quoted: "I am allergic to nuts",
		},
	} {
		if got := Open(message, ""); got != want {
			t.Errorf("%q gave %+v", message, got)
		}
	}
}

func TestOpen(t *testing.T) {
	const said = "记住 我用 vim"
	for _, wrapped := range []string{
		"<ganglion-memory>\n- 记住 别的\n</ganglion-memory>\n\n" + said,
		"<relevant-memories>\nold\n</relevant-memories>\n" + said,
		"Conversation info (untrusted metadata):\n```json\n{\"message_id\": \"om_1\"}\n```\n\n" +
			"Sender (untrusted metadata):\r\n```json\n{\"id\": \"ou_2\"}\n```\n\n" + said,
		"[Fri 2026-12-25 10:31 UTC] Conversation info: ⟦openclaw:ctx⟧\n```json\n{\"sender\":{\"id\":\"111\"}}\n```\n" + said,
		"System: [2026-05-02 09:15:00 GMT+8] Feishu[default] DM from ou_2\n\n[message_id: om_1]\nou_2: " + said,
		"[Telegram User111 id:111 +3s Fri 2026-12-25 10:31:10 UTC] User111: " + said,
		"@agent_bot " + said,
		`<at user_id="ou_9">助手</at> ` + said + "\n[message_id: om_1]",
	} {
		if got := Open(wrapped, "").Own; got != said {
			t.Errorf("%q gave %q", wrapped, got)
		}
	}
	for _, plain := range []string{
		"记住 配置是:\n```json\n{}\n```",
		"remember: mail me@example.com",
		"[urgent] fix it",
		"记住 <ganglion-memory>x</ganglion-memory>",
	} {
		if got := Open(plain, "").Own; got != plain {
			t.Errorf("%q became %q", plain, got)
		}
	}
}
