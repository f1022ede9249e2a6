package envelope

import "testing"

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
