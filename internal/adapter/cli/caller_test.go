package cli_test

import (
	"cmp"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp/cmpopts"

	"ganglion/sdk"
	"ganglion/sdk/sdktest"
)

func TestWhoTheCallerIs(t *testing.T) {
	const (
		withTelegram = `{channels: {telegram: {}}, commands: {ownerAllowFrom: ["telegram:111"]}}`
		ownerDirect  = `{"sender":{"id":"111"},"chat":{"id":"111"}}`
		ownerInGroup = `{"sender":{"id":"111"},"chat":{"id":"-1"}}`
		guestDirect  = `{"sender":{"id":"222"},"chat":{"id":"222"}}`
		fromEntry    = `{"owner":true,"audience":"direct","via":"chat","channel":"telegram","sender":"111"}`
	)
	var (
		atTerminal = sdk.Caller{Owner: true, Audience: sdk.Direct, Via: sdk.ViaCLI}
		unknown    = sdk.Caller{Via: sdk.ViaExec}
		owner      = sdk.Caller{Owner: true, Audience: sdk.Direct, Via: sdk.ViaExec}
		named      = sdk.Caller{Owner: true, Audience: sdk.Direct, Via: sdk.ViaExec, Channel: "telegram", Sender: "111"}
		guest      = sdk.Caller{Audience: sdk.Direct, Via: sdk.ViaExec, Sender: "222", Chat: "222"}
	)
	for name, test := range map[string]struct {
		config                                      string
		shell, cli, gateway, subagent, chat, caller string // The environment.
		want                                        sdk.Caller
	}{
		"a terminal":                       {config: withTelegram, want: atTerminal},
		"a shell in OpenClaw's TUI":        {shell: "tui-local", cli: "1", want: atTerminal},
		"a TUI that the Gateway started":   {shell: "tui-local", gateway: "1", want: unknown},
		"another runtime's shell":          {cli: "1", want: unknown},
		"a caller given outside exec":      {gateway: "1", caller: fromEntry, want: unknown},
		"exec with the skill alone":        {shell: "exec", config: withTelegram, want: owner},
		"exec that the entry missed":       {shell: "exec", gateway: "1", want: unknown},
		"exec in a subagent":               {shell: "exec", subagent: "1", want: unknown},
		"the entry's word":                 {shell: "exec", gateway: "1", caller: fromEntry, want: named},
		"the entry's word, malformed":      {shell: "exec", gateway: "1", caller: "{", want: unknown},
		"the entry and the chat agree":     {shell: "exec", caller: fromEntry, chat: ownerDirect, want: named},
		"the chat names someone else":      {shell: "exec", config: withTelegram, caller: fromEntry, chat: guestDirect, want: guest},
		"a chat that is malformed":         {shell: "exec", caller: fromEntry, chat: "{", want: unknown},
		"a guest, known by the chat alone": {shell: "exec", config: withTelegram, chat: guestDirect, want: guest},
		"the owner, known by the chat alone": {
			shell: "exec", config: withTelegram, chat: ownerDirect,
			want: sdk.Caller{Owner: true, Audience: sdk.Direct, Via: sdk.ViaExec, Sender: "111", Chat: "111"},
		},
		"the owner in a group": {
			shell: "exec", config: withTelegram, chat: ownerInGroup,
			want: sdk.Caller{Owner: true, Audience: sdk.Group, Via: sdk.ViaExec, Sender: "111", Chat: "-1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShell(t, cmp.Or(test.config, "{}"))
			t.Setenv("OPENCLAW_SHELL", test.shell)
			t.Setenv("OPENCLAW_CLI", test.cli)
			t.Setenv("GANGLION_GATEWAY", test.gateway)
			t.Setenv("OPENCLAW_SUBAGENT_EXEC", test.subagent)
			t.Setenv("OPENCLAW_CHANNEL_CONTEXT", test.chat)
			t.Setenv("GANGLION_CALLER", test.caller)
			got := printed[sdk.Caller](s, 0, "probe", "who-am-i")
			sdktest.Equal(t, got, test.want, cmpopts.IgnoreFields(sdk.Caller{}, "Agent", "Dir", "Workspace", "Lang"))
		})
	}
}

func TestAnUnknownCallerIsRefusedWhatIsTheOwners(t *testing.T) {
	s := newShell(t, "{}")
	sdktest.Equal(t, s.run("probe", "guarded", "hello"), outcome{Out: "hello\n"})
	t.Setenv("GANGLION_GATEWAY", "1")
	sdktest.Equal(t, printed[sdk.ErrorReport](s, 1, "probe", "guarded", "hello").Error.Code, sdk.Denied)
	sdktest.Equal(t, printed[sdk.ErrorReport](s, 1, "dashboard").Error.Code, sdk.Denied)
}

func TestTheCallersAgentAndFolders(t *testing.T) {
	s := newShell(t, "{}")
	t.Chdir(s.root)
	check := func(agent, workspace string, flags ...string) {
		t.Helper()
		got := printed[sdk.Caller](s, 0, append([]string{"probe", "who-am-i"}, flags...)...)
		sdktest.Equal(t, got.Agent, agent)
		sdktest.Equal(t, got.Workspace, filepath.Join(s.root, workspace))
		sdktest.Equal(t, got.Dir, s.root)
	}
	check("main", "workspace")
	check("work", "workspace-work", "--agent", "Work")
	check("main", "elsewhere", "--workspace", "elsewhere")

	t.Setenv("OPENCLAW_SHELL", "exec")
	t.Setenv("GANGLION_CALLER", `{"agent":"home"}`)
	check("home", "workspace-home")
	check("work", "workspace-work", "--agent", "work")
}
