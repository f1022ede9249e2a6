package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func isolate(t *testing.T, files map[string]string) string {
	home := t.TempDir()
	for _, name := range []string{"OPENCLAW_STATE_DIR", "OPENCLAW_HOME", "OPENCLAW_PROFILE", "OPENCLAW_CONFIG_PATH", "OPENCLAW_WORKSPACE_DIR"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", home)
	for name, content := range files {
		path := filepath.Join(home, ".openclaw", name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return home
}

func TestLocate(t *testing.T) {
	for setting, want := range map[string]string{
		"OPENCLAW_PROFILE=default":   ".openclaw",
		"OPENCLAW_PROFILE=work":      ".openclaw-work",
		"OPENCLAW_HOME=~/svc":        "svc/.openclaw",
		"OPENCLAW_HOME=undefined":    ".openclaw",
		"OPENCLAW_STATE_DIR=~/state": "state",
	} {
		home := isolate(t, nil)
		name, value, _ := strings.Cut(setting, "=")
		t.Setenv(name, value)
		if got, err := Locate(); err != nil || got.Root != filepath.Join(home, want) || filepath.Dir(got.File) != got.Root {
			t.Errorf("%s gave %+v, %v", setting, got, err)
		}
	}
}

func TestJSON5WithIncludesAndVariables(t *testing.T) {
	home := isolate(t, map[string]string{
		"openclaw.json": "\uFEFF// mine\r\n{\r\n" +
			" plugins: { entries: { ganglion: { config: { $include: ['parts/a.json5', 'parts/b.json5'], c: 'own', }, }, }, },\r\n" +
			" commands: { ownerAllowFrom: ['telegram:111', 42] }, agents: { defaults: { workspace: '~/ws' } } } // end",
		"parts/a.json5": `{ a: { x: 1, y: 1 }, c: "a" }`,
		"parts/b.json5": `{ a: { $include: "./y.json5" }, b: "${ZONE} $${ZONE} ${UNSET_HERE}" }`,
		"parts/y.json5": `{ y: 2 }`,
	})
	t.Setenv("ZONE", "东八区")
	loaded, err := Load()
	if want := `{"a":{"x":1,"y":2},"b":"东八区 ${ZONE} ${UNSET_HERE}","c":"own"}`; err != nil || string(loaded.Section()) != want {
		t.Fatalf("got %s, %v", loaded.Section(), err)
	}
	if !loaded.IsOwner("telegram", "111") || !loaded.IsOwner("", "111") || !loaded.IsOwner("slack", "42") ||
		loaded.IsOwner("slack", "111") || loaded.IsOwner("", "") {
		t.Error("the owners are wrong")
	}
	if got, _ := loaded.Workspace("main"); got != filepath.Join(home, "ws") {
		t.Errorf("the workspace is %s", got)
	}
}

func TestABadFileNamesTheCause(t *testing.T) {
	for content, want := range map[string]string{
		"{\n a: 1\n b: 2 }":             "openclaw.json line 3",
		`{ $include: "openclaw.json" }`: "circle",
		`{ $include: "gone.json5" }`:    "gone.json5",
		`{ plugins: [] }`:               "plugins cannot be of type array",
	} {
		isolate(t, map[string]string{"openclaw.json": content})
		if _, err := Load(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", content, err)
		}
	}
}

// The shape is that of OpenClaw 2026.9.6's docs/gateway/config-tools/tool-policy.md.
func TestAProvidersListsLimitExecForTheAgentsThatUseIt(t *testing.T) {
	const tools = `tools: {byProvider: {zai: {deny: ["exec"]}, "qwen/max": {profile: "minimal"}, openai: {allow: ["group:runtime"]}}}`
	for model, want := range map[string]string{
		`"zai/glm"`: "tools.byProvider.zai",
		`{primary: "openai/gpt", fallbacks: ["qwen/max"]}`: "tools.byProvider.qwen/max",
		`"an-alias"`:   "tools.byProvider.qwen/max",
		`"openai/gpt"`: "",
		`{primary: "an-alias", fallbacks: ["openai/gpt"]}`: "tools.byProvider.qwen/max",
		`"qwen/max-2"`:     "",
		`"zai-coding/glm"`: "",
		`"qwen/plus"`:      "",
	} {
		isolate(t, map[string]string{"openclaw.json": `{` + tools + `, agents: {defaults: {model: ` + model + `}}}`})
		c, err := Load()
		if got := c.ExecLimit("main", ""); err != nil || got != want {
			t.Errorf("%s: %q, %v", model, got, err)
		}
	}
}
